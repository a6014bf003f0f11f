"""One column that is a numeric target again: in other units, on another scale, rounded, ranked or in bands."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Leak
from cvcore.diagnostics.leaks.chance import neg_log_p
from cvcore.diagnostics.leaks.cuts import Cuts
from cvcore.diagnostics.matrices import standardised


def amount_leaks(columns: Sequence[Column], rows: np.ndarray, y: np.ndarray, trending: bool) -> list[Leak]:
    """Return the columns that were made from `y` alone.

    However closely a sensor follows the target, its noise puts neighbouring rows out of order, and a conversion
    never does. But where the target is `trending`, whatever rises with time is in order too.
    """
    leaks = []
    for column in columns:
        known = column.known(rows)
        if column.kind == "date" or known.sum() < max(thresholds.FILLED_SHARE * len(rows), thresholds.CURVE_ROWS):
            continue
        values, target = column.numbers[rows][known], y[known]
        few_values = not column.continuous and column.distinct <= thresholds.MOST_BANDS
        if column.kind == "number" and _is_a_conversion(values, target):
            leaks.append(Leak((column.name,), 1))
        elif trending:
            continue
        elif few_values and (agreement := _band_agreement(column.codes[rows][known], target, len(columns))):
            leaks.append(Leak((column.name,), agreement, "bands"))
        elif column.kind == "number" and not few_values and (agreement := _order_agreement(values, target)):
            leaks.append(Leak((column.name,), agreement))
    return leaks


def _is_a_conversion(values: np.ndarray, y: np.ndarray) -> bool:
    """Return whether the rows are in order, and on a straight line when either is plotted plainly or as a logarithm."""
    if _rank_correlation(values, y) ** 2 < thresholds.CERTAIN or len(np.unique(y)) < thresholds.CURVE_ROWS:
        return False
    first, second = (standardised(np.array([x, np.log(x) if x.min() > 0 else x]).T) for x in (values, y))
    return bool(1 - ((first.T @ second / len(y)) ** 2).max() < thresholds.CONVERSION_ERROR) and (
        _share_in_order(values * np.sign(_rank_correlation(values, y)), y) >= thresholds.NEARLY_ALL
    )


def _order_agreement(values: np.ndarray, y: np.ndarray) -> float:
    """Return the share of rows in order beyond chance; 0 if it is too low, or the rows too few to show noise."""
    correlation = _rank_correlation(values, y)
    if len(y) < thresholds.ORDER_ROWS or correlation**2 < thresholds.RIVAL:
        return 0
    share = _share_in_order(values * np.sign(correlation), y)
    chance = _share_in_order(np.random.default_rng(0).permutation(values), y)
    agreement = (share - chance) / max(1 - chance, 1e-9)
    return agreement if agreement >= thresholds.NEARLY_ALL else 0


def _band_agreement(bands: np.ndarray, y: np.ndarray, tries: int) -> float:
    if neg_log_p(bands, tries) < thresholds.NEG_LOG_P_EXCEPTIONS or len(np.unique(bands)) > len(y) / 3:
        return 0
    cuts = Cuts.best(y, bands)
    # Two kinds of thing can lie apart but for a few, as bikes and cars do in price. Three in a row seldom do.
    return cuts.agreement if cuts.is_a_rule and (len(cuts.borders) > 1 or cuts.agreement >= thresholds.CERTAIN) else 0


def _rank_correlation(first: np.ndarray, second: np.ndarray) -> float:
    ranks = standardised(np.array([_ranks(first), _ranks(second)]).T)
    return float(ranks[:, 0] @ ranks[:, 1]) / len(ranks)


def _ranks(values: np.ndarray) -> np.ndarray:
    _, codes, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return (sizes.cumsum() - sizes / 2)[codes]


def _share_in_order(values: np.ndarray, y: np.ndarray) -> float:
    """Return the largest share of rows in which `y` never falls as `values` rise."""
    tails: list[float] = []
    for value in y[np.lexsort((y, values))].tolist():
        place = bisect_right(tails, value)
        tails[place : place + 1] = [value]
    return len(tails) / len(y)
