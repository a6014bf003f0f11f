"""The rows and standardised numbers that the detectors look at: bounded in size, blind to file order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from cvcore.diagnostics.columns import Column, Task
from cvcore.diagnostics.thresholds import SAMPLE_ROWS

_MOST_COLUMNS = 48
_MOST_LEVELS = 4
_MOST_CLASSES = 12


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
        columns = [column for column in self._spread if column.name != without]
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
    def sampled(self) -> list[Column]:
        """The first features, on the sample's rows."""
        return [Column(column.name, column.series.iloc[self.sample]) for column in self.features[:_MOST_COLUMNS]]

    @cached_property
    def _spread(self) -> list[Column]:
        columns = [column for column in self.features if column.kind != "date"]
        return columns[:: len(columns) // (_MOST_COLUMNS + 1) + 1]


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


def between_shares(codes: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Per column: the intraclass correlation, and how many standard errors it lies above chance.

    Groups are compared with their neighbours in sorted order. Entities differ from their neighbours as from
    anyone, whereas the values of a measurement, such as ages 41 and 42, hardly differ at all.
    """
    sizes, means = level_means(codes, values)
    steps, spare = len(sizes) - 1, len(codes) - len(sizes)
    within = np.maximum(np.einsum("ij,ij->j", values, values) - sizes @ means**2, 0) / spare
    weights = 1 / (1 / sizes[1:] + 1 / sizes[:-1])
    excess = weights @ np.diff(means, axis=0) ** 2 / steps - within
    between = np.maximum(excess, 0) / (2 * weights.mean())
    total = np.maximum(np.maximum(values.var(axis=0), between + within), 1e-9)
    # Neighbours understate a value that is fixed for each entity, if the entities are sorted by it.
    fixed = (within < 0.01 * total) & (between > 0.2 * total)
    return np.where(fixed, 1, between / total), np.minimum(
        excess / (within + 1e-9) / np.sqrt(3 / steps + 2 / spare), 50
    )


def _as_numbers(column: Column, rows: np.ndarray, most: int) -> np.ndarray:
    return _indicators(column.codes[rows], most) if column.kind == "text" else column.numbers[None, rows]


def _indicators(codes: np.ndarray, most: int) -> np.ndarray:
    codes = pd.factorize(codes)[0]
    commonest = np.argsort(-np.bincount(codes), kind="stable")
    return (codes == commonest[: 1 if len(commonest) == 2 else most, None]).astype(float)
