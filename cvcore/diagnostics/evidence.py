"""What the table itself shows about dependence and leaks, whatever the user then chooses to do about it."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd


@dataclass(frozen=True, eq=False)
class Entity:
    """A person, device or site that several rows describe."""

    column: str
    labels: pd.Series = field(repr=False)
    """Per row, never missing: a row with no entity has a label of its own."""
    count: int
    noun: str | None
    """What the column's name says they are, such as "speaker"."""
    feature_share: float
    """The share of the features' variation that lies between entities (the intraclass correlation)."""
    target_share: float
    """The same, for the target."""
    unlabelled: int = 0
    """How many rows have no entity."""
    outer: tuple[str, ...] = ()
    """The columns within which `column` starts again, such as the centre."""
    inner: tuple[str, ...] = ()
    """The columns of smaller entities that lie within these, such as a school's classes and pupils."""
    prefix: tuple[str, str] | None = None
    """The pattern and replacement that cut the entity out of an identifier that is text."""
    example: str | None = None
    """One of the entities, when they are only part of the column."""

    @property
    def columns(self) -> tuple[str, ...]:
        """The columns that together tell one entity from another."""
        return (*self.outer, self.column)


@dataclass(frozen=True, eq=False)
class Copies:
    labels: pd.Series = field(repr=False)
    """Per row: one number, from 1 up, for a row and all its copies."""
    kind: Literal["exact", "near", "runs"] = "exact"
    """They match; they differ by a little noise; or they are consecutive windows of one recording."""
    columns: tuple[str, ...] = field(default=(), repr=False)
    """Those in which exact copies match."""
    same_target: bool = True

    @property
    def distinct(self) -> int:
        return int(self.labels.max())

    @property
    def surplus(self) -> int:
        return len(self.labels) - self.distinct


@dataclass(frozen=True)
class Place:
    columns: tuple[str, str]
    """Latitude and longitude, or any north and east."""
    correlation: float
    """Between a row's target and that of the nearest other row; 0 if chance explains it."""
    reach: float | None
    """The distance that joins the points into tight clusters, if they lie in any."""


@dataclass(frozen=True)
class Timing:
    column: str | None
    """None where file order stands for time."""
    sign: Literal["drift", "neighbours", "relation", "lag", "panel", "chosen"]
    """The target's level moves; close rows are alike; a feature's effect moves; a column holds another's
    earlier values. Where none of those shows: the same entities are followed through time, or the user named it."""
    strength: float
    """The share of variation that this accounts for."""
    persistence: float = 0
    """The share of the target's variation that the previous row accounts for."""


@dataclass(frozen=True)
class Leak:
    columns: tuple[str, ...]
    agreement: float
    """How much of the target they give away: 0 is chance and 1 is all of it."""
    how: Literal[
        "value", "blank", "filled", "flags", "zeros", "bands", "sum", "product", "made", "gap", "group mean", "window"
    ] = "value"
    """`cvcore.checks.target_leak` has a sentence for each."""
    beside: tuple[str, ...] = ()
    """Innocent columns that the formula needs too: the area, for a price per square metre."""


@dataclass(frozen=True)
class Counts:
    """The column of a frequency table that says how many cases each row stands for."""

    column: str
    rows: int
    cases: int


@dataclass(frozen=True)
class Evidence:
    entity: Entity | None = None
    copies: Copies | None = None
    timing: Timing | None = None
    leaks: tuple[Leak, ...] = ()
    counts: Counts | None = None
    place: Place | None = None
    interpolated: pd.Index | None = field(default=None, repr=False)
    """The rows that were made by interpolating between two others."""
    time_column: str | None = None
    """The column that best says when each row happened, whether or not the target depends on it."""
    named_entity: Entity | None = None
    """The groups that the user named, measured."""
    named_timing: Timing | None = None
    """The time column that the user named, measured."""
    series: tuple[str, ...] = ()
    """The columns that tell one series from another, where several rows share each time."""
    panel: bool = False
    """Whether the entities are followed along one calendar, like stores by month."""
    time_first: bool = True
    """Whether time, and not the entity, should set the folds where there are both."""

    @property
    def leaking(self) -> set[str]:
        """The columns to leave out."""
        return {name for leak in self.leaks for name in leak.columns}
