"""Classes that were cut from a formula of other columns: a questionnaire's total, a difference, or a ratio."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Leak
from cvcore.diagnostics.leaks.chance import neg_log_p
from cvcore.diagnostics.leaks.cuts import Cuts
from cvcore.diagnostics.leaks.exact_sums import by_weight, logarithms
from cvcore.diagnostics.matrices import standardised

_POWERS = (1, -1, -2, -0.5)
"""Of the second of two columns: a product, a ratio, and a ratio to a square either way round."""


def banded_formula_leak(columns: Sequence[Column], rows: np.ndarray, y: np.ndarray, tries: int) -> Leak | None:
    """Return the columns whose sum or product splits `y`, the class of each of `rows`, as none does alone."""
    if neg_log_p(y, len(columns) ** 3) < 2 * thresholds.NEG_LOG_P_EXCEPTIONS:
        return None
    values = np.array([column.numbers[rows] for column in columns]).T
    tried = ((_cuts(total, y), terms, is_sum) for total, terms, is_sum in _formulas(values, y))
    found = [(cuts, terms, is_sum) for cuts, terms, is_sum in tried if cuts and cuts.is_a_rule]
    # Enough terms, picked with either sign from enough columns, split any classes.
    found = [each for each in found if _is_beyond_chance(y, len(each[1]), tries)]
    if not found or any((cuts := _cuts(each, y)) and cuts.agreement >= thresholds.NEARLY_ALL for each in values.T):
        return None
    cuts, terms, is_sum = max(found, key=lambda each: (each[0].agreement, -len(each[1])))
    return Leak(tuple(columns[place].name for place in sorted(terms)), cuts.agreement, "sum" if is_sum else "product")


def _is_beyond_chance(y: np.ndarray, terms: int, tries: int) -> bool:
    return neg_log_p(y, 1) - math.log(math.comb(tries, terms) * 2**terms) > thresholds.NEG_LOG_P_EXCEPTIONS


def _formulas(values: np.ndarray, y: np.ndarray) -> Iterator[tuple[np.ndarray, list[int], bool]]:
    """Yield sums of more and more of the weightiest columns, and products of two or three, with their terms."""
    inputs = standardised(values)
    # Numbered in the order of their means, classes that are bands of a total rise with it.
    leading = inputs[:, by_weight(values, (y == np.bincount(y).argmax()) * 1.0)[0]]
    bands = np.argsort(np.argsort(np.bincount(y, leading) / np.maximum(np.bincount(y), 1)))[y] * 1.0
    heaviest = by_weight(values, bands)[: thresholds.MOST_TERMS].tolist()
    signs = np.sign(np.linalg.lstsq(inputs[:, heaviest], bands - bands.mean())[0])
    for count, total in enumerate((values[:, heaviest] * signs).cumsum(axis=1).T[1:], 2):
        yield total, heaviest[:count], True
    logs = logarithms(values)
    for terms in (*combinations(heaviest[:3], 2), *combinations(heaviest[:3], 3)):
        for powers in product(_POWERS if len(terms) == 2 else _POWERS[:2], repeat=len(terms) - 1):
            yield logs[:, terms] @ (1, *powers), list(terms), False


def _cuts(values: np.ndarray, y: np.ndarray) -> Cuts | None:
    known = np.isfinite(values)
    return Cuts.best(values[known], y[known]) if known.mean() >= thresholds.FILLED_SHARE and np.ptp(y[known]) else None
