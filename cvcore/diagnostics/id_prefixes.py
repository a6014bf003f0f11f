"""The parts of a row identifier that could name a person or a device: S01 in phon_R01_S01_1."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cvcore.diagnostics.columns import Column

_BREAK, _PART = r"[-_./:# ]+", r"[^-_./:# ]*"
_SUFFIX = r"(\d)[A-Za-z]+\d*$"
_MOST_CUTS, _CHECKED_ROWS = 4, 2000


def as_text(identifiers: pd.Series) -> pd.Series:
    """Return identifiers as text, with 7.0 written as 7."""
    return identifiers.astype("str").str.removesuffix(".0") if identifiers.dtype.kind in "iuf" else identifiers


def prefix_patterns(column: Column) -> Iterator[tuple[str, str]]:
    """Yield (pattern, replacement) pairs that cut ever more off an identifier's end, and then off its start."""
    known = column.series.dropna()
    sample = as_text(known.iloc[:50])
    if sample.empty or sample.str.fullmatch(r"\D* \D*").mean() > 0.5:
        return  # Words, not codes.
    if sample.str.count(_SUFFIX).mean() > 0.9:
        yield _SUFFIX, r"\1"
    breaks = min(int(sample.str.count(_BREAK).median()), _MOST_CUTS)
    if not breaks and sample.str.contains(r"\d{3}$").all():
        yield from _running_digits(as_text(known.iloc[:: len(known) // _CHECKED_ROWS + 1]))
    for cut in range(1, breaks + 1):
        yield f"(?:{_BREAK}{_PART}){{{cut}}}$", ""
    for cut in range(1, breaks + 1):
        yield f"^(?:{_PART}{_BREAK}){{{cut}}}", ""
        if cut < breaks:
            yield f"^(?:{_PART}{_BREAK}){{{cut}}}({_PART}).*$", r"\1"


def _running_digits(identifiers: pd.Series) -> Iterator[tuple[str, str]]:
    """Yield a pattern that cuts the last digits, if they restart for each prefix, as in P00701 and P00702."""
    for digits in (2, 1):
        endings = pd.to_numeric(identifiers.str[-digits:], errors="coerce").dropna()
        if np.quantile(endings, 0.95) < 0.6 * 10**digits and 1 < endings.nunique() > 0.7 * endings.max():
            yield rf"\d{{{digits}}}$", ""
            return
