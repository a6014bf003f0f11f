"""What the table itself shows about dependence and leaks, whatever the user then chooses to do about it."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd


@dataclass(frozen=True, eq=False)
class Entity:
    """A person, device or site that several rows describe."""

    column: str
    labels: pd.Series = field(repr=False)
    """Per row, never missing."""
    count: int
    noun: str | None
    """What the column's name says they are, such as "speaker"."""
    likeness: float
    """The share of the features' variation that lies between entities."""
    target_share: float
    """The same, for the target."""
    stem: tuple[str, str] | None = None
    """The pattern and replacement that cut the entity out of an identifier that is text."""
    example: str | None = None
    """One of the stems, when the entity is only part of the column."""


@dataclass(frozen=True, eq=False)
class Copies:
    labels: pd.Series = field(repr=False)
    """Per row: one number for a row and all its copies."""
    distinct: int
    surplus: int


@dataclass(frozen=True)
class Timing:
    column: str | None
    """None where file order stands for time."""
    sign: Literal["drift", "neighbours", "relation", "lag", "panel", "chosen"]
    """The target's level moves; close rows are alike; a feature's effect moves; a feature holds the previous
    row's target. Where none of those shows: the same entities are followed through time, or the user named it."""
    strength: float
    """The share of variation that this accounts for."""
    persistence: float = 0
    """The share of the target's variation that the previous row accounts for."""


@dataclass(frozen=True)
class Leak:
    columns: tuple[str, ...]
    agreement: float
    """How much of the target they give away: 0 is chance and 1 is all of it."""
    how: Literal["value", "blank", "bands", "sum", "product"] = "value"
    beside: tuple[str, ...] = ()
    """Innocent columns that the formula needs too: the area, for a price per square metre."""
    doubtful: bool = False
    """Whether it may as well be an honest predictor. If so it stays in, and the user is asked."""


@dataclass(frozen=True)
class Evidence:
    entity: Entity | None = None
    copies: Copies | None = None
    timing: Timing | None = None
    leaks: tuple[Leak, ...] = ()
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

    @property
    def leaking(self) -> set[str]:
        """The columns to leave out."""
        return {name for leak in self.leaks if not leak.doubtful for name in leak.columns}
