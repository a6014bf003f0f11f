"""The detectors' view of a table: a bounded sample of its rows and columns that file order does not affect."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cvcore.diagnostics.columns import Column, Task
from cvcore.diagnostics.matrices import standardised
from cvcore.diagnostics.thresholds import READING_VALUES, SAMPLE_ROWS

_MOST_COLUMNS = 48
_MOST_LEVELS = 4
_MOST_CLASSES = 12
_STRETCHES = 40


@dataclass(frozen=True, eq=False)
class Survey:
    """The features and the target, with a shuffled row order whose start is the sample."""

    features: Sequence[Column]
    target: Column
    task: Task
    order: np.ndarray
    """Every row that is not a copy, shuffled in a way that depends only on what the rows hold."""

    @property
    def sample(self) -> np.ndarray:
        return self.order[:SAMPLE_ROWS]

    @property
    def n_classes(self) -> int:
        return self.target.distinct if self.task == "classification" else 0

    def inputs(self, rows: np.ndarray, without: str | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Return these rows' standardised features, and the name of the column that each came from."""
        columns = [column for column in self.measured if column.name != without and column.kind != "date"]
        blocks = [_as_numbers(column, rows, _MOST_LEVELS) for column in columns]
        owners = np.repeat([column.name for column in columns], [len(block) for block in blocks])
        matrix = standardised(np.vstack([np.empty((0, len(rows))), *blocks]).T)
        return standardised(matrix.clip(-4, 4)), owners

    def outcomes(self, rows: np.ndarray) -> np.ndarray:
        """Return these rows' standardised target: one column, or one for each common class if there are over two."""
        if self.task == "classification":
            return standardised(_indicators(self.target.codes[rows], _MOST_CLASSES).T)
        return standardised(standardised(self.target.numbers[rows, None]).clip(-4, 4))

    @cached_property
    def measured(self) -> list[Column]:
        """The features that statistics are computed on: sorted by name, and thinned out in a wide table."""
        columns = sorted(self.features, key=lambda column: column.name)
        return columns[:: len(columns) // (_MOST_COLUMNS + 1) + 1]

    @cached_property
    def sampled(self) -> list[Column]:
        """The measured features, on the sample's rows."""
        return [on_rows(column, self.sample) for column in self.measured]

    @cached_property
    def readings(self) -> list[Column]:
        """The measured features that are numbers with many values."""
        return [c for c in self.measured if c.continuous or (c.kind == "number" and c.distinct > READING_VALUES)]


def on_rows(column: Column, rows: np.ndarray) -> Column:
    """Return the column cut down to these positions."""
    return Column(column.name, column.series.iloc[rows])


def stretches(rows: np.ndarray) -> np.ndarray:
    """Return runs of consecutive rows from start to end: a random sample would lose each row's neighbours."""
    if len(rows) <= SAMPLE_ROWS:
        return rows
    return np.concatenate([part[: SAMPLE_ROWS // _STRETCHES] for part in np.array_split(rows, _STRETCHES)])


def _as_numbers(column: Column, rows: np.ndarray, most: int) -> np.ndarray:
    return _indicators(column.codes[rows], most) if column.kind == "text" else column.numbers[None, rows]


def _indicators(codes: np.ndarray, most: int) -> np.ndarray:
    codes = pd.factorize(codes)[0]
    commonest = np.argsort(-np.bincount(codes), kind="stable")
    return (codes == commonest[: 1 if len(commonest) == 2 else most, None]).astype(float)
