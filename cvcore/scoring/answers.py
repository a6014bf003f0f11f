"""Predictions beside the truth, cut into parts that are all scored at once."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from cvcore.engine import Predictions
from cvcore.problem import Problem
from cvcore.techniques import Splits


@dataclass(frozen=True, eq=False)
class Answers:
    actual: np.ndarray
    predicted: np.ndarray
    probabilities: np.ndarray | None
    ranking: np.ndarray | None
    """Per class, a number that is higher for rows more like it."""
    part: np.ndarray
    n_parts: int
    n_classes: int
    positive: int | None

    @classmethod
    def by_fold(cls, problem: Problem, splits: Splits, predictions: Predictions) -> "Answers":
        probabilities = predictions.probabilities
        return cls(
            actual=problem.outcomes[splits.test_rows],
            predicted=predictions.predicted,
            probabilities=probabilities,
            ranking=predictions.margins if probabilities is None else probabilities,
            part=splits.fold_of,
            n_parts=len(splits),
            n_classes=len(problem.classes),
            positive=None if problem.positive is None else problem.classes.tolist().index(problem.positive),
        )

    @cached_property
    def pooled(self) -> "Answers":
        return replace(self, part=np.zeros_like(self.part), n_parts=1) if self.n_parts > 1 else self

    def total(self, values: np.ndarray | None = None) -> np.ndarray:
        """The sum of `values` in each part, or the number of rows."""
        return np.bincount(self.part, values, self.n_parts)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return ratio(self.total(values), self.sizes)

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.total()

    @cached_property
    def counts(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Per part and class: rows got right, rows that are that class, rows said to be."""
        shape = (self.n_parts, self.n_classes)
        base = self.part.astype(np.int64) * self.n_classes

        def tally(cells: np.ndarray) -> np.ndarray:
            return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape).astype(float)

        cells = base + self.actual
        return tally(cells[self.actual == self.predicted]), tally(cells), tally(base + self.predicted)

    @cached_property
    def cells(self) -> np.ndarray:
        return self.actual.astype(np.intp) * self.n_classes + self.predicted

    def by_cell(self, table: np.ndarray) -> np.ndarray:
        """Per row, its entry in a table of actual class by predicted class."""
        return table.take(self.cells)

    @cached_property
    def chance_of_truth(self) -> np.ndarray:
        assert self.probabilities is not None
        return self.probabilities[np.arange(len(self.actual)), self.actual]

    @property
    def scored_classes(self) -> list[int]:
        return list(range(self.n_classes)) if self.positive is None else [self.positive]

    @cached_property
    def ladders(self) -> list["Ladder"]:
        """One for each of `scored_classes`."""
        assert self.ranking is not None
        return [Ladder.of(self.ranking[:, each], self.actual == each, self.part) for each in self.scored_classes]


@dataclass(frozen=True, eq=False)
class Ladder:
    """Rows from most to least like one class, within each part. Tied rows share a rung."""

    part: np.ndarray
    hits: np.ndarray
    """Rows of the class on each rung."""
    misses: np.ndarray
    hits_so_far: np.ndarray
    """On this rung and those above it in the same part."""
    misses_so_far: np.ndarray
    order: np.ndarray
    """The rows, from the top rung down."""
    is_class: np.ndarray

    @classmethod
    def of(cls, ranking: np.ndarray, is_class: np.ndarray, part: np.ndarray) -> "Ladder":
        order = np.argsort(-ranking)
        # Narrow integers are sorted by radix, which is several times quicker than a two-key sort.
        order = order[np.argsort(part[order].astype(np.min_scalar_type(part.max())), kind="stable")]
        ranking, part = ranking[order], part[order]
        new_part = np.concatenate([[True], part[1:] != part[:-1]])
        starts = np.flatnonzero(new_part | np.concatenate([[True], ranking[1:] != ranking[:-1]]))
        hits = np.add.reduceat(is_class[order], starts, dtype=np.int64)
        misses = np.diff(starts, append=len(order)) - hits

        def so_far(counts: np.ndarray) -> np.ndarray:
            running = np.cumsum(counts)
            return running - np.maximum.accumulate(np.where(new_part[starts], running - counts, 0))

        return cls(part[starts], hits, misses, so_far(hits), so_far(misses), order, is_class)

    def by_row(self, if_hit: np.ndarray, if_miss: np.ndarray) -> np.ndarray:
        """Per row, its rung's value from one array or the other."""
        rungs = np.empty(len(self.order), np.intp)
        rungs[self.order] = np.repeat(np.arange(len(self.hits)), self.hits + self.misses)
        return np.concatenate([if_miss, if_hit]).take(rungs + len(self.hits) * self.is_class)


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """NaN, and no warning, where there is nothing to divide by."""
    return np.divide(above, below, out=np.full(np.broadcast(above, below).shape, np.nan), where=below != 0)
