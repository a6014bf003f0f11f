"""Numbers such as -999 that stand in for a missing value. They are removed only on request."""

from collections.abc import Sequence

import numpy as np

from cvcore.tables.remarks import Remark
from cvcore.words import listed

_LOW = frozenset((-1, -9, -99, -99.9, -99.99, -200, -888, -999, -999.9, -999.25, -999.99, -9999, -99999, -999999))
_HIGH = frozenset((99, 999, 999.9, 9999, 9999.9, 99999, 999999, 9999999))


def without_stand_ins(values: np.ndarray, told: Sequence[object] | None, remarks: list[Remark]) -> np.ndarray:
    named = [float(cell) for cell in told or () if isinstance(cell, int | float)]
    removed = tuple(number for number in named if (values == number).any())
    suspects = removed or _suspects(values)
    if suspects:
        spelled = listed(f"{number:.10g}" for number in suspects)
        text = f"read {spelled} as missing." if removed else f"{spelled} may stand for a missing value, but was kept."
        choices = (("A real value", ()), ("Missing", suspects))
        remarks.append(Remark(text, option="missing", choices=choices, chosen=removed))
    return np.where(np.isin(values, removed), np.nan, values) if removed else values


def _suspects(values: np.ndarray) -> tuple[float, ...]:
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    ends = [low] * (low in _LOW) + [high] * (high in _HIGH)
    return tuple(end for end in ends if _stands_apart(end, values))


def _stands_apart(end: float, values: np.ndarray) -> bool:
    count = int(np.count_nonzero(values == end))
    rest = values[(values != end) & ~np.isnan(values)]
    if len(rest) < 3 or (count < 2 and -99 < end < 200):
        return False
    low, high = float(rest.min()), float(rest.max())
    if end == -1:  # only as a common value in what are otherwise counts or amounts
        return low >= 0 and count > 0.05 * len(values) and count > 3 * int((rest < 1).sum()) and high > 10
    return (end < 0 <= low) or min(abs(end - low), abs(end - high)) > high - low > 0
