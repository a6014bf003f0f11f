"""A one-line summary of each of a table's columns."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from cvcore.words import shortened, told_apart

_BARS = 16
_SAMPLE_CELLS = 2_000_000


def binned(values: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Return a histogram's counts and edges. Whole numbers get bins of a whole width, so that the bins are even."""
    low, high = values.min(), values.max()
    if (values == np.rint(values)).all() and high - low < 1e6:
        width = np.ceil((high - low + 1) / most)
        edges = low - 0.5 + width * np.arange(np.ceil((high - low + 1) / width) + 1)
    else:
        edges = np.linspace(low, high, most + 1)
    return np.histogram(values, edges)


def column_overview(frame: pd.DataFrame, texts: Collection[str] = ()) -> pd.DataFrame:
    """Return a row per column: `type`, the `missing` share, its `values` in a few words, and histogram `bars`.

    For a column among `texts`, the bars are of its length in words. In a large table the bars, and the labels that
    are named, come from a seeded sample of the rows.
    """
    most_rows = min(50_000, max(500, _SAMPLE_CELLS // frame.shape[1]))
    sample = frame.sample(most_rows, random_state=0) if len(frame) > most_rows else frame
    rows = [_overview(column, sample[name], name in texts) for name, column in frame.items()]
    return pd.DataFrame(rows, index=frame.columns, columns=["type", "missing", "values", "bars"])


def _overview(column: pd.Series, sample: pd.Series, is_text: bool) -> tuple[str, float, str, list[int]]:
    kind = {"i": "number", "f": "number", "M": "date"}.get(column.dtype.kind, "category")
    missing = float(np.mean(pd.isna(column.array)))
    if missing == 1:
        return kind, missing, "", []
    if is_text and len(cells := sample.dropna().iloc[:5_000]):
        lengths = cells.str.count(r"\S+").to_numpy(dtype=float)
        return "text", missing, shortened(cells.iloc[0], 48), binned(lengths, _BARS)[0].tolist()
    if kind == "category":
        counts = sample.value_counts()
        named = ", ".join(told_apart(counts.index[:3], 20))
        return kind, missing, named + (", …" if len(counts) > 3 else ""), counts.iloc[:_BARS].tolist()
    low, high = np.fmin.reduce(column.to_numpy()), np.fmax.reduce(column.to_numpy())
    span = " to ".join(str(end)[:10] if kind == "date" else _number(end, max(-low, high)) for end in (low, high))
    present = sample.to_numpy()[~np.isnan(sample.to_numpy())].astype(float)
    return kind, missing, span, binned(present, _BARS)[0].tolist() if len(present) else []


def _number(value: float, largest: float) -> str:
    """Return one end of a range as text. `largest` decides for both ends whether thousands are separated."""
    return f"{value:,.0f}" if 10_000 <= largest < 1e15 and abs(value) >= 1000 else f"{value:.4g}"
