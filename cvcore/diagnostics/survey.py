"""The rows and standardised numbers that the detectors look at: bounded in size, blind to file order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from cvcore.diagnostics.columns import Column, Task
from cvcore.diagnostics.thresholds import READING_VALUES, SAMPLE_ROWS

_MOST_COLUMNS = 48
_MOST_LEVELS = 4
_MOST_CLASSES = 12
_STRETCHES = 40


@dataclass(frozen=True, eq=False)
class Survey:
    features: Sequence[Column]
    target: Column
    task: Task
    order: np.ndarray
    """Every row that is not a copy, shuffled in a way that depends only on what the rows hold."""

    @property
    def sample(self) -> np.ndarray:
        return self.order[:SAMPLE_ROWS]

    def inputs(self, rows: np.ndarray, without: str | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Standardised features, and the name of the column that each came from."""
        columns = [column for column in self.measured if column.name != without and column.kind != "date"]
        blocks = [_as_numbers(column, rows, _MOST_LEVELS) for column in columns]
        owners = np.repeat([column.name for column in columns], [len(block) for block in blocks])
        matrix = standardised(np.vstack([np.empty((0, len(rows))), *blocks]).T)
        return standardised(matrix.clip(-4, 4)), owners

    def outcomes(self, rows: np.ndarray) -> np.ndarray:
        """The standardised target: one column for a number or two classes, else one for each common class."""
        if self.task == "classification":
            return standardised(_indicators(self.target.codes[rows], _MOST_CLASSES).T)
        return standardised(standardised(self.target.numbers[rows, None]).clip(-4, 4))

    @cached_property
    def measured(self) -> list[Column]:
        """The features that measurements look at: a bounded number, in an order that the file's does not affect."""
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


def standardised(matrix: np.ndarray) -> np.ndarray:
    """Each column with mean 0 and variance 1. Missing cells and constant columns become 0."""
    missing = np.isnan(matrix)
    centred = np.where(missing, 0.0, matrix)
    centred /= np.maximum(np.abs(centred).max(axis=0), 1e-300)  # Squares must not overflow.
    centred -= centred.sum(axis=0) / np.maximum(len(matrix) - missing.sum(axis=0), 1)
    centred[missing] = 0
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(matrix))
    centred /= np.where(spread > 1e-13, spread, np.inf)
    return centred


def unexplained(inputs: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """What a linear model of the inputs leaves of the outcomes, standardised."""
    penalised = inputs.T @ inputs + np.eye(inputs.shape[1]) * (1 + inputs.shape[1])
    return standardised(outcomes - inputs @ np.linalg.solve(penalised, inputs.T @ outcomes))


def pairs_among(sizes: np.ndarray) -> float:
    """How many pairs of rows share a group, given the groups' sizes."""
    return float(sizes @ (sizes - 1.0)) / 2


def level_means(codes: np.ndarray, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each code: how many rows have it, and their mean in each column."""
    sizes = np.bincount(codes)
    members = sparse.csc_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))
    return sizes, members @ matrix / np.maximum(sizes, 1)[:, None]


def on_rows(column: Column, rows: np.ndarray) -> Column:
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
