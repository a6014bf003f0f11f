"""What is predicted, from what, and which rows depend on each other."""

import hashlib
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from cvcore.diagnostics.columns import Task
from cvcore.diagnostics.evidence import Evidence
from cvcore.display import Displayed
from cvcore.errors import InputError, check_made_by
from cvcore.problem.cadence import Cadence
from cvcore.tables.recipe.recipe import Recipe
from cvcore.tables.table import Table
from cvcore.words import counted

Structure = Literal["independent", "groups", "time"]
RoleKind = Literal["feature", "target", "group", "time", "left out"]
AREA = "area of the map"
NO_REFIT = (
    "This needs a model to be fitted, and the table holds only predictions that were made elsewhere. "
    "Use the table that the model learned from."
)


@dataclass(frozen=True)
class Role:
    kind: RoleKind
    reason: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Problem(Displayed):
    """What is predicted, from what, and which rows depend on each other. `define_problem` makes it.

    Attributes
    ----------
    X : DataFrame
    y : Series
        The rows in use, with the table's index.
    target, task, positive, features
        As they were chosen or guessed.
    groups, time : Series or None
    roles : mapping
        What each column does, and why.
    notes : tuple of str
    """

    table: Table
    target: str
    task: Task
    X: pd.DataFrame
    """Columns are numeric (finite or NaN) or text (dtype `str`); dates are already expanded into numbers."""
    y: pd.Series
    positive: Hashable | None
    """The class of interest when there are exactly two."""
    roles: Mapping[str, Role]
    groups: pd.Series | None
    """Per row, never missing: what grouped techniques keep together. Its name is shown to users."""
    time: pd.Series | None
    """Per row, numbers, dates or periods such as 2024-W07, possibly missing: what time-ordered techniques sort by."""
    structure: Structure
    """What a technique must respect to give an honest score."""
    notes: tuple[str, ...]
    key: str
    """Differs whenever the rows, features, target, positive class, groups, time or structure do."""
    features: tuple[str, ...] = ()
    """The table's columns that `X` is made from."""
    recipe: Recipe = field(default_factory=Recipe)
    """What reading and defining decided, as data. It made `X`, and makes the same columns from new rows."""
    overrides: Mapping[str, Any] = field(default_factory=dict)
    """What the user chose: `define_problem(table, **overrides)` gives this problem again."""
    subsample: Mapping[str, int] = field(default_factory=dict)
    """The keywords that `subsample` was given, if these rows are one."""
    evidence: Evidence = field(default_factory=Evidence)
    cadence: Cadence = field(default_factory=Cadence)
    """How often `time` comes round in the whole table."""
    series: pd.DataFrame | None = None
    """Per row, the columns that tell one series from another, where several rows share each time."""
    areas: pd.Series | None = None
    """Per row, the part of the map that it lies in, if the table has coordinates (`evidence.place.columns`)."""
    folds: pd.Series | None = None
    """Per row, its part of the table's own split, if that was chosen: see `cvcore.problem.folds.row_parts`."""
    split_column: str | None = None
    """A column that looks like such a split, whether or not it was chosen."""
    imported: bool = False
    """Whether the table holds predictions that were made elsewhere, so that nothing can be fitted.

    `overrides` are then keywords of `from_predictions`."""

    def __repr__(self) -> str:
        features, rows = counted(len(self.features), "feature"), counted(len(self.y), "row")
        return f"<Problem: {self.task} of {self.target} from {features}, on {rows}>"

    @property
    def tick_boxes(self) -> tuple[str, ...]:
        """The features, and perhaps the target, that hold one mark and blanks. Each is used as 1 and 0."""
        return tuple(self.recipe.tick_boxes)

    @property
    def grouped_by_area(self) -> bool:
        """Whether `groups` are areas of the map."""
        return self.areas is not None and self.groups is not None and self.groups.name == AREA

    @cached_property
    def classes(self) -> np.ndarray:
        """The labels in scikit-learn's order; empty for regression."""
        return np.sort(np.asarray(self.y.unique())) if self.task == "classification" else np.array([])

    @cached_property
    def outcomes(self) -> np.ndarray:
        """The target as numbers: positions in `classes`, or the values themselves."""
        if self.task == "regression":
            return self.y.to_numpy(dtype=float)
        return pd.factorize(self.y, sort=True)[0].astype(np.int32)

    def take(self, positions: np.ndarray, renumber: bool = False) -> "Problem":
        """Return the same problem on some of its rows.

        With `renumber` they are labelled from 0, which gives each copy of a row a label of its own.
        """

        def taken(name: str) -> Any:
            values = getattr(self, name).iloc[positions]
            return values.reset_index(drop=True) if renumber else values

        per_row = ("X", "y", "groups", "time", "series", "areas", "folds")
        key = hashlib.sha256(self.key.encode() + positions.tobytes()).hexdigest()
        return replace(self, **{name: taken(name) for name in per_row if getattr(self, name) is not None}, key=key)


def check_problem(problem: object) -> None:
    """Raise an InputError unless this is a problem that a model can be fitted to."""
    check_made_by("define_problem", Problem, problem)
    if getattr(problem, "imported", False):
        raise InputError(NO_REFIT)
