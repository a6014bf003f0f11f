"""Numbers such as -999 that stand in for a missing value. Only the evident ones are removed unasked."""

from collections.abc import Sequence

import numpy as np

from cvcore.tables.remarks import Remark
from cvcore.words import listed

_LOW = frozenset((-1, -9, -99, -99.9, -99.99, -200, -888, -999, -999.9, -999.25, -999.99, -9999, -99999, -999999))
_HIGH = frozenset((99, 999, 999.9, 9999, 9999.9, 99999, 999999, 9999999))
_FIRST_VALUES = 1000


def without_stand_ins(values: np.ndarray, told: Sequence[object] | None, remarks: list[Remark]) -> np.ndarray:
    named = tuple(float(cell) for cell in told or () if isinstance(cell, int | float) and (values == cell).any())
    suspects = named or _suspects(values)
    if not suspects:
        return values
    removed = named if told is not None else tuple(end for end in suspects if _is_evident(end, values))
    asked = removed or suspects
    found, spelled = np.isin(values, asked), listed(f"{number:.10g}" for number in asked)
    text = f"read {spelled} as missing" if removed else f"kept {spelled}, which may stand for a missing value,"
    choices = (("A real value", ()), ("Missing", asked))
    remarks.append(Remark(text, option="missing", choices=choices, chosen=removed, cells=int(found.sum())))
    return np.where(found, np.nan, values) if removed else values


def _suspects(values: np.ndarray) -> tuple[float, ...]:
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    ends = [low] * (low in _LOW) + [high] * (high in _HIGH)
    return tuple(end for end in ends if _stands_apart(end, values))


def _others(end: float, values: np.ndarray) -> np.ndarray:
    return values[(values != end) & ~np.isnan(values)]


def _stands_apart(end: float, values: np.ndarray) -> bool:
    first = _others(end, values[:_FIRST_VALUES])
    if end > 0 and len(first) and end - first.max() <= np.ptp(first):  # more values only narrow the gap
        return False
    count, rest = int(np.count_nonzero(values == end)), _others(end, values)
    if len(rest) < 3 or (count < 2 and -99 < end < 200):
        return False
    low, high = float(rest.min()), float(rest.max())
    if end == -1:  # only as a common value in what are otherwise counts or amounts
        return low >= 0 and count > 0.05 * len(values) and count > 3 * int((rest < 1).sum()) and high > 10
    return (end < 0 <= low) or min(abs(end - low), abs(end - high)) > high - low > 0


def _is_evident(end: float, values: np.ndarray) -> bool:
    """-1 often means "never", one -200 can be a refund, and a high value can be a cap or a price."""
    if end <= -999:
        return True
    if end == -1 or np.count_nonzero(values == end) < 3:
        return False
    rest = _others(end, values)
    return end < 0 or bool(end - rest.max() > 5 * np.ptp(rest))
