"""Columns that give the target away, alone or as a simple sum or product."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np
import pandas as pd
from scipy.special import gammaln

from cvcore.problem.columns import Column
from cvcore.problem.evidence import Entity, Leak, Timing
from cvcore.problem.formulas import by_weight, find_formula
from cvcore.problem.survey import Survey, level_means, standardised

_CERTAIN = 0.995
_FAR_AHEAD = {"labels": 0.93, "numbers": 0.98}
"""Agreement that is enough for a column whose errors are a fifth of the next best column's, or less."""
_ROWS, _MOST_COLUMNS = 5000, 120
_MOST_FORMULAS, _MOST_BANDS = 3, 12


def find_leaks(survey: Survey, entity: Entity | None, timing: Timing | None) -> tuple[Leak, ...]:
    rows = survey.sample if survey.task == "classification" else survey.sample[:_ROWS]
    columns = _shortlist([c for c in survey.features if not entity or c.name != entity.column], survey)
    # When each entity has one outcome, any fact about it with enough values tells entities apart.
    most_levels = entity.count // 4 if entity and entity.target_share > 0.9 else len(rows) // 3
    if survey.task == "classification":
        y = pd.factorize(survey.target.codes[rows])[0]
        # Nats of luck needed to line these classes up by accident, given this many tries.
        luck = gammaln(len(y) + 1) - gammaln(np.bincount(y) + 1).sum() - np.log(len(survey.features))
        scored = [_class_agreement(column, rows, y, max(most_levels, y.max() + 1), luck) for column in columns]
    else:
        y = survey.target.numbers[rows]
        ranks = _ranks(y)
        scored = [_amount_agreement(column, rows, ranks, most_levels) for column in columns]
        scored += [(Leak((c.name,), _CERTAIN, "bands"), _CERTAIN) for c in columns if _is_banded(c, rows, y)]
    # In a slow series, yesterday's value is almost today's, and it is known in time.
    floor = 1 - 0.1 * (1 - timing.persistence) if timing else 0
    rest = max((leak.agreement for leak, enough in scored if leak.agreement < enough), default=0)
    bar = 1 - (1 - rest) / 5
    passed = (leak for leak, enough in scored if leak.agreement >= max(floor, min(_CERTAIN, max(enough, bar))))
    leaks = list({leak.columns: leak for leak in passed}.values())
    for _ in range(_MOST_FORMULAS):
        taken = {name for leak in leaks for name in leak.columns}
        numeric = [column for column in columns if column.kind != "text" and column.name not in taken]
        formula = _formula(numeric, survey, rows[:_ROWS], y[:_ROWS])
        if not formula or formula.agreement < floor:
            break
        leaks.append(formula)
    return tuple(leaks)


def _shortlist(columns: list[Column], survey: Survey) -> list[Column]:
    """In a wide table, the columns whose values or blanks go most with the target."""
    numeric = [column for column in columns if column.kind != "text"]
    if len(numeric) <= _MOST_COLUMNS:
        return columns
    rows = survey.sample[: max(200, 2_000_000 // len(numeric))]
    values, outcomes = _matrix(numeric, rows), survey.outcomes(rows)
    strength = ((outcomes.T @ standardised(values)) ** 2).sum(axis=0)
    if (blank := np.isnan(values)).any():
        strength = np.maximum(strength, ((outcomes.T @ standardised(blank * 1.0)) ** 2).sum(axis=0))
    best = np.sort(np.argsort(-strength)[:_MOST_COLUMNS])
    return [numeric[place] for place in best] + [column for column in columns if column.kind == "text"]


def _matrix(columns: Sequence[Column], rows: np.ndarray) -> np.ndarray:
    return np.array([column.numbers[rows] for column in columns]).T


def _class_agreement(
    column: Column, rows: np.ndarray, y: np.ndarray, most_levels: int, luck: float
) -> tuple[Leak, float]:
    """The best that the column does alone, and the agreement at which that becomes suspect."""
    name = (column.name,)
    options = [(Leak(name, 0), _CERTAIN)]
    known = column.codes[rows] >= 0 if column.kind == "text" else ~np.isnan(column.numbers[rows])
    if luck > 8 and not known.all():
        options.append((Leak(name, _by_level(known * 1, y), "blank"), _FAR_AHEAD["labels"]))
    usable = known if known.mean() >= 0.7 else np.ones_like(known)
    if luck > 8 and not column.continuous and column.distinct <= min(most_levels, 1000):
        enough = _FAR_AHEAD["labels" if column.distinct <= 2 * (y.max() + 1) else "numbers"]
        options.append((Leak(name, _by_level(column.codes[rows][usable] + 1, y[usable])), enough))
    if luck > 22 and column.kind == "number":
        options.append((Leak(name, _by_threshold(column.numbers[rows][usable], y[usable])), _FAR_AHEAD["numbers"]))
    return max(options, key=lambda option: option[0].agreement)


def _kappa(right: float, y: np.ndarray) -> float:
    chance = ((np.bincount(y) / len(y)) ** 2).sum()
    return float((right / len(y) - chance) / (1 - chance)) if chance < 1 else 0


def _by_level(codes: np.ndarray, y: np.ndarray) -> float:
    """Agreement when each row is given the commonest class among the other rows with its value."""
    classes = y.max() + 1
    counts = np.bincount(codes * classes + y, minlength=(codes.max() + 1) * classes).reshape(-1, classes)
    ordered = np.sort(np.pad(counts, ((0, 0), (1, 0))))
    return _kappa(ordered[ordered[:, -1] - 1 > ordered[:, -2], -1].sum(), y)


def _by_threshold(values: np.ndarray, y: np.ndarray) -> float:
    """Agreement when the sorted values are cut into one stretch for each class."""
    lined_up, sizes = y[np.argsort(values)], np.bincount(y)
    classes = np.argsort(np.bincount(lined_up, np.arange(len(y))) / np.maximum(sizes, 1))
    return _kappa((lined_up == np.repeat(classes, sizes[classes])).sum(), y)


def _ranks(values: np.ndarray) -> np.ndarray:
    _, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (sizes.cumsum() - sizes / 2)[codes]


def _amount_agreement(column: Column, rows: np.ndarray, ranks: np.ndarray, most_levels: int) -> tuple[Leak, float]:
    """The share of variation in the target's ranks that the column accounts for."""
    agreement = 0.0
    if column.kind == "number":
        known = ~np.isnan(column.numbers[rows])
        if known.sum() >= max(20, len(rows) / 2):
            own, target = _ranks(column.numbers[rows][known]), ranks[known]
            own, target = own - own.mean(), target - target.mean()
            agreement = (own @ target) ** 2 / max((own @ own) * (target @ target), 1e-9)
    elif column.kind == "text" and column.distinct <= most_levels and len(rows) >= 20 and ranks.var():
        codes = column.codes[rows] + 1
        errors = ranks - level_means(codes, ranks[:, None])[1][codes, 0]
        agreement = 1 - errors @ errors / (len(rows) - column.distinct - 1) / ranks.var()
    return Leak((column.name,), float(agreement)), _FAR_AHEAD["numbers"]


def _is_banded(column: Column, rows: np.ndarray, y: np.ndarray) -> bool:
    """Whether the column was made by cutting the target into bands. Kinds that really differ leave gaps."""
    if column.continuous or not 2 <= column.distinct <= _MOST_BANDS:
        return False
    codes = column.codes[rows]
    ranges = pd.Series(y).groupby(codes).agg(["min", "max", "size"]).sort_values("min").to_numpy()
    gaps, steps = ranges[1:, 0] - ranges[:-1, 1], np.diff(np.unique(y))
    if len(y) - ranges[:, 2].max() < 15 or len(steps) < 2 * len(ranges):
        return False
    return bool(gaps.min() > 0 and np.median(gaps) <= 10 * np.median(steps))


def _formula(columns: list[Column], survey: Survey, rows: np.ndarray, y: np.ndarray) -> Leak | None:
    if len(columns) < 2:
        return None
    if survey.target.kind == "number" and (found := find_formula(_matrix(columns, rows), survey.target.numbers[rows])):
        terms, agreement, how = found
        return Leak(tuple(columns[place].name for place in terms), agreement, how if len(terms) > 1 else "value")
    return _class_sum(columns, rows, y) if survey.task == "classification" else None


def _class_sum(columns: list[Column], rows: np.ndarray, y: np.ndarray) -> Leak | None:
    """Classes that are bands of a sum or difference of two or three measurements."""
    columns = [column for column in columns if column.continuous or column.distinct > 5]
    if len(columns) < 2 or len(y) - np.bincount(y).max() < 30:
        return None
    values = _matrix(columns, rows)
    heaviest = by_weight(values, y == y[0])[:3]
    for terms in [*combinations(heaviest, 2), *combinations(heaviest, 3)]:
        for signs in product((1, -1), repeat=len(terms) - 1):
            total = values[:, terms] @ (1, *signs)
            known = ~np.isnan(total)
            if known.mean() > 0.5 and (agreement := _by_threshold(total[known], y[known])) >= _CERTAIN:
                return Leak(tuple(columns[place].name for place in sorted(terms)), agreement, "sum")
    return None
