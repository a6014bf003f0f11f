"""Arithmetic that ties the target to other columns: a total, a mean, or a price times a quantity."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import chdtri

from cvcore.diagnostics import thresholds, vocabulary
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Leak
from cvcore.diagnostics.leaks.exact_sums import ExactSum, by_weight, exact_sum, logarithms, rounding_variance
from cvcore.diagnostics.survey import Survey


@dataclass(frozen=True, eq=False)
class Terms:
    """Numbers whose sum may be the target, or its logarithm."""

    values: np.ndarray
    rounding: np.ndarray
    """Per term, the variance that rounding has added."""
    owners: list[tuple[int, ...]]
    """Per term, the positions of the columns that it is made from."""
    logs: bool = False


def formula_leak(columns: Sequence[Column], survey: Survey, rows: np.ndarray) -> Leak | None:
    """Return the columns that the numeric target was worked out from, or the one that was worked out from it."""
    values, y = np.array([column.numbers[rows] for column in columns]).T, survey.target.numbers[rows]
    for terms in _ways_to_combine(values, y):
        target = logarithms(y) if terms.logs else y
        rounding = rounding_variance(y) * (np.nanmean(np.exp(-2 * target.clip(-50))) if terms.logs else 1)
        found = exact_sum(terms.values, terms.rounding, target, rounding, multiples=(1, 2) if terms.logs else (1,))
        if not found:
            continue
        used = [columns[place] for place in sorted({place for term in found.terms for place in terms.owners[term]})]
        is_sum = terms.values is values
        made = _total_among(found, values, y, columns) if is_sum else _ratio_among(used, survey.target, rows)
        names = tuple(column.name for column in used)
        if made:
            return Leak((made.name,), found.agreement, "made", tuple(name for name in names if name != made.name))
        # With any weights and no other useful column, it is the y = 2a + b of a classroom.
        if found.plain or _others_help(survey, names):
            return Leak(names, found.agreement, "sum" if is_sum else "product")
    return None


def _ways_to_combine(values: np.ndarray, y: np.ndarray) -> Iterator[Terms]:
    """Yield the columns, their logarithms with and without rates, and the columns with products of pairs."""
    rounding = np.array([rounding_variance(column) for column in values.T])
    singles: list[tuple[int, ...]] = [(place,) for place in range(values.shape[1])]
    yield Terms(values, rounding, singles)
    if (y > 0).mean() >= 0.5:
        logs = logarithms(values)
        relative = rounding * np.nan_to_num(np.exp(-2 * logs.clip(-50))).mean(axis=0)
        yield Terms(logs, relative, singles, logs=True)
        # A discount or a tax rate enters a product as one minus or plus itself.
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        rates = np.flatnonzero((low >= 0) & (high < 100))
        shares = values[:, rates] / np.where(high[rates] < 1, 1, 100)
        owners = singles + [singles[int(place)] for place in rates]
        for factors in (1 - shares, 1 + shares) if len(rates) else ():
            yield Terms(np.hstack([logs, logarithms(factors)]), np.pad(relative, (0, len(rates))), owners, logs=True)
    pairs: list[tuple[int, ...]] = list(combinations(by_weight(values, y)[:4], 2))
    with np.errstate(over="ignore"):
        products = np.column_stack([values[:, pair].prod(axis=1) for pair in pairs])
    if not np.isinf(products).any():
        yield Terms(np.hstack([values, products]), np.pad(rounding, (0, len(pairs))), singles + pairs)


def _total_among(found: ExactSum, values: np.ndarray, y: np.ndarray, columns: Sequence[Column]) -> Column | None:
    """Return the column that adds up the target and the other terms, unless the target is a difference.

    A difference varies more than either of its terms, or falls below zero where they never do.
    """
    added = np.flatnonzero(found.weights > 0)
    if len(added) != 1 or len(found.terms) == 1:
        return None
    terms = values[:, found.terms]
    varies_most = np.nanstd(terms * found.weights, axis=0).max() < y.std()
    return None if varies_most or y.min() < 0 <= np.nanmin(terms) else columns[found.terms[added[0]]]


def _ratio_among(factors: Sequence[Column], target: Column, rows: np.ndarray) -> Column | None:
    """Return the factor that is the target per unit of the others: by its name, or else by its many more digits."""
    for factor in factors:
        if vocabulary.PER.intersection(factor.words) and set(factor.words).intersection(target.words):
            return factor
    cases = pd.DataFrame([each.numbers[rows] for each in (*factors, target)]).T.dropna().drop_duplicates()
    repeats = len(cases) - cases.nunique().to_numpy()
    finest, second = np.argsort(repeats)[:2]
    clearly = repeats[second] > 2 * repeats[finest] + thresholds.SPARE_ROWS
    return factors[finest] if clearly and finest < len(factors) else None


def _others_help(survey: Survey, names: Sequence[str]) -> bool:
    inputs, owners = survey.inputs(survey.sample)
    links = inputs[:, ~np.isin(owners, names)].T @ survey.outcomes(survey.sample)
    return bool(links.size and (links**2).max() / len(inputs) > chdtri(1, thresholds.FALSE_ALARMS / links.size))
