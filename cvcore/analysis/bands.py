"""A column's values as a few named sets of rows: its commonest categories, or bands of its numbers or dates."""

from collections.abc import Collection

import numpy as np
import pandas as pd

N_BANDS = 5
MOST_EXACT_NUMBERS = 8
MOST_CATEGORIES = 40
MISSING, OTHER = "(missing)", "(all others)"


def value_bands(column: pd.Series, categorical: bool = False) -> tuple[np.ndarray, list[str]]:
    """Return each row's band, and the bands' names. `categorical` keeps numbers apart, as for numbered groups."""
    codes, values = pd.factorize(column, sort=True)
    sizes = np.bincount(codes[codes >= 0], minlength=len(values))
    if _is_cut(values, categorical):
        band_of, ends = _cut(values, sizes)
        names = [_range(*each) for each in ends]
    else:
        kept = np.sort(np.argsort(-sizes, kind="stable")[:MOST_CATEGORIES])
        band_of = np.full(len(values), len(kept))
        band_of[kept] = np.arange(len(kept))
        names = _written(values[kept]) + ([OTHER] if len(values) > len(kept) else [])
    return np.append(band_of, len(names))[codes], [*names, MISSING]


def joined_bands(column: pd.Series, categorical: bool, names: Collection[str]) -> list[str]:
    """Return some of the names from `value_bands`, with neighbours joined: '1 to 40' for '1 to 20' and '21 to 40'."""
    codes, values = pd.factorize(column, sort=True)
    if not _is_cut(values, categorical):
        return list(names)
    ends = _cut(values, np.bincount(codes[codes >= 0]))[1]
    runs = np.diff([_range(*each) in names for each in ends], prepend=False, append=False).nonzero()[0].reshape(-1, 2)
    joined = [_range(ends[start][0], ends[stop - 1][1]) for start, stop in runs]
    return [*joined, MISSING] if MISSING in names else joined


def _is_cut(values: pd.Index, categorical: bool) -> bool:
    return values.dtype.kind in "iufMm" and not categorical and len(values) > MOST_EXACT_NUMBERS


def _cut(values: pd.Index, sizes: np.ndarray) -> tuple[np.ndarray, list[tuple[str, str]]]:
    """Return the band of each distinct value, and each band's lowest and highest value, written out."""
    middles = (sizes.cumsum() - sizes / 2) / sizes.sum()
    _, firsts, band_of = np.unique((middles * N_BANDS).astype(int), return_index=True, return_inverse=True)
    lasts = np.append(firsts[1:], len(values)) - 1
    return band_of, list(zip(_written(values[firsts]), _written(values[lasts]), strict=True))


def _range(low: str, high: str) -> str:
    return low if low == high else f"{low} to {high}"


def _written(values: pd.Index) -> list[str]:
    """Return distinct values as text, with as many digits as it takes to tell them apart."""
    rounded = ([_rounded(value, digits) for value in values] for digits in range(4, 16))
    return next((names for names in rounded if len(set(names)) == len(names)), list(map(str, values)))


def _rounded(value: object, digits: int) -> str:
    if isinstance(value, pd.Timestamp):
        return value.strftime("%Y-%m-%d %H:%M").removesuffix(" 00:00")
    if isinstance(value, float | np.floating):
        return f"{value:.0f}" if 10**digits <= abs(float(value)) < 1e15 else f"{value:.{digits}g}"
    return str(value)
