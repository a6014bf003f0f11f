"""A column's values as a few named sets of rows: its commonest categories, or bands of its numbers or dates."""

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
    if column.dtype.kind in "iufMm" and not categorical and len(values) > MOST_EXACT_NUMBERS:
        middles = (sizes.cumsum() - sizes / 2) / sizes.sum()
        _, firsts, band_of = np.unique((middles * N_BANDS).astype(int), return_index=True, return_inverse=True)
        ends = zip(values[firsts], values[np.append(firsts[1:], len(values)) - 1], strict=True)
        names = [_written(low) if low == high else f"{_written(low)} to {_written(high)}" for low, high in ends]
    else:
        kept = np.sort(np.argsort(-sizes, kind="stable")[:MOST_CATEGORIES])
        band_of = np.full(len(values), len(kept))
        band_of[kept] = np.arange(len(kept))
        names = [_written(value) for value in values[kept]] + [OTHER] * (len(values) > len(kept))
    return np.append(band_of, len(names))[codes], [*names, MISSING]


def _written(value: object) -> str:
    if isinstance(value, pd.Timestamp):
        return value.strftime("%Y-%m-%d %H:%M").removesuffix(" 00:00")
    if isinstance(value, float | np.floating):
        return f"{value:.0f}" if 1e4 <= abs(float(value)) < 1e15 else f"{value:.4g}"
    return str(value)
