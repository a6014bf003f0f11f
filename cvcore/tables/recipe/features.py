"""Typed columns to the columns of `X`.

Each kind of feature is one function of a column and of settings made of JSON's types. A row's feature depends on that
row alone. The exported script copies these functions, so each may use only `np`, `pd` and its own arguments.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd


def as_number(column: pd.Series) -> pd.Series:
    """Return true and false as 1 and 0."""
    return column.astype(float)


def as_category(column: pd.Series) -> pd.Series:
    """Return numbers that are names as text, the same for 20 and 20.0."""
    return column.astype("str").str.removesuffix(".0") if column.dtype.kind == "f" else column.astype("str")


def tick_box(column: pd.Series) -> pd.Series:
    """Return 1 for a mark and 0 for a blank."""
    return column.notna().astype(int)


def date_part(column: pd.Series, part: str) -> pd.Series:
    """Return one part of each date, such as its month."""
    return getattr(column.dt, part).astype(float)


KINDS: dict[str, Callable[..., pd.Series]] = {
    make.__name__: make for make in (as_number, as_category, tick_box, date_part)
}


@dataclass(frozen=True)
class Feature:
    """One column of `X`: `KINDS[kind](frame[source], **settings)`, or the source unchanged if there is no kind."""

    name: str
    source: str
    kind: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)

    def values(self, frame: pd.DataFrame) -> pd.Series:
        column = frame[self.source]
        return KINDS[self.kind](column, **self.settings) if self.kind else column


def feature_frame(frame: pd.DataFrame, features: Sequence[Feature]) -> pd.DataFrame:
    """Return `X` for the rows of `frame`, whose columns are already typed."""
    unchanged = frame[[feature.name for feature in features if not feature.kind]]
    made = {feature.name: feature.values(frame) for feature in features if feature.kind}
    if not made:
        return unchanged
    return pd.concat([unchanged, pd.DataFrame(made)], axis=1)[[feature.name for feature in features]]
