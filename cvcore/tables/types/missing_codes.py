"""Numbers such as -999 that are codes for a missing value. Only the evident ones are removed unasked."""

from collections.abc import Sequence

import numpy as np

from cvcore.tables.remarks import Remark
from cvcore.words import listed

_NINES = [float("9" * whole + ".99"[:decimals]) for whole in range(3, 10) for decimals in (0, 2, 3)]
_LOW = frozenset((-1, -9, -99, -99.9, -99.99, -200, -888, -999.25, -32768, *(-nines for nines in _NINES)))
_HIGH = frozenset((99, *_NINES))
_COMPANIONS = frozenset((-7, -8, -77, -88, -97, -98, -997, -998, 77, 88, 97, 98, 777, 888, 997, 998, 9998))
"""Surveys tell "refused" from "don't know". These count only next to one of the others."""
_FIRST_VALUES = 1000


def find_missing_codes(values: np.ndarray, told: Sequence[object] | None, remarks: list[Remark]) -> tuple[float, ...]:
    """Return the numbers among `values` that are to be read as missing."""
    named = tuple(float(cell) for cell in told or () if isinstance(cell, int | float) and (values == cell).any())
    suspects = named or _suspects(values, np.fmin, _LOW) + _suspects(values, np.fmax, _HIGH)
    if not suspects:
        return ()
    removed = named if told is not None else tuple(end for end in suspects if _is_evident(end, suspects, values))
    asked = removed or suspects
    found, spelled = np.isin(values, asked), listed(f"{number:.10g}" for number in asked)
    text = f"read {spelled} as missing" if removed else f"kept {spelled}, which may stand for a missing value,"
    choices = (("A real value", ()), ("Missing", asked))
    remarks.append(Remark(text, option="missing", choices=choices, chosen=removed, cells=int(found.sum())))
    return removed


def _suspects(values: np.ndarray, extreme: np.ufunc, codes: frozenset[float]) -> tuple[float, ...]:
    """Return the likely codes at one end of the values, from the outermost to the last that stands apart."""
    end = float(extreme.reduce(values))
    if end not in codes:
        return ()
    first = np.fromiter(set(values[:_FIRST_VALUES].tolist()) - codes - _COMPANIONS, float)
    low, high = np.fmin.reduce(first, initial=np.inf), np.fmax.reduce(first, initial=-np.inf)
    if low <= high and (end - high <= high - low if end > 0 else low < 0 and low - end <= high - low):
        return ()  # more values only narrow the gap
    rest = values[(values != end) & ~np.isnan(values)]
    if len(rest) < 3:
        return ()
    inner = () if end == -1 else _suspects(rest, extreme, codes | {code for code in _COMPANIONS if code * end > 0})
    return (end, *inner) if inner or _stands_apart(end, values, rest) else ()


def _stands_apart(end: float, values: np.ndarray, rest: np.ndarray) -> bool:
    count = int(np.count_nonzero(values == end))
    if count < 2 and -99 < end < 200:
        return False
    low, high = float(rest.min()), float(rest.max())
    if end == -1:  # only as a common value in what are otherwise counts or amounts
        return low >= 0 and count > 0.05 * len(values) and count > 3 * int((rest < 1).sum()) and high > 10
    return is_far_outside(end, low, high)


def is_far_outside(code: float, low: float, high: float) -> bool:
    """Return whether `code` is negative where no value is, or further from the values than they are spread."""
    return (code < 0 <= low) or min(abs(code - low), abs(code - high)) > high - low > 0


def _is_evident(end: float, suspects: Sequence[float], values: np.ndarray) -> bool:
    """Return whether a code is removed unasked. -1 may mean "never", one -200 a refund, and a high value a cap."""
    if end <= -999:
        return True
    if end == -1 or np.count_nonzero(values == end) < 3:
        return False
    rest = values[~(np.isin(values, suspects) | np.isnan(values))]
    return end < 0 or bool(len(rest) and end - rest.max() > 5 * np.ptp(rest))
