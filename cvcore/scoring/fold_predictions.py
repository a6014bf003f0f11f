"""Predictions beside the true values, cut into parts (usually folds) that are all scored at once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from cvcore.cache import cached
from cvcore.engine import Predictions
from cvcore.models.columns import encoded_width
from cvcore.problem import Problem
from cvcore.techniques import Splits

Value = TypeVar("Value")
_ARRAYS = ("actual", "predicted", "probabilities", "ranking", "reference")


@dataclass(frozen=True, eq=False)
class FoldPredictions:
    """Arrays with an entry per stored prediction. Classes are given as positions in `Problem.classes`."""

    actual: np.ndarray
    predicted: np.ndarray
    probabilities: np.ndarray | None
    ranking: np.ndarray | None
    """Per class, a number that is higher for rows more like it."""
    part: np.ndarray
    """In rising order, with no part empty."""
    n_parts: int
    n_classes: int
    positive: int | None
    n_columns: int = 0
    """For regression, the number of encoded columns that the model was fitted on."""
    reference: np.ndarray | None = None
    """For a skill score, what the baseline predicted."""

    @classmethod
    def by_fold(cls, problem: Problem, splits: Splits, predictions: Predictions) -> "FoldPredictions":
        """Return one model's predictions with a part for each fold."""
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
            n_columns=encoded_width(problem) if problem.task == "regression" else 0,
        )

    def take(self, entries: slice | np.ndarray) -> "FoldPredictions":
        """Return some of the predictions, as one part."""
        arrays = {name: array[entries] for name in _ARRAYS if (array := getattr(self, name)) is not None}
        return replace(self, **arrays, part=np.zeros_like(self.part[entries]), n_parts=1)

    @property
    def pooled(self) -> "FoldPredictions":
        """All rows as one part. Whatever does not depend on the parts is worked out there, once."""
        return self if self.n_parts == 1 else self._merged

    @cached_property
    def _merged(self) -> "FoldPredictions":
        return replace(self, part=np.zeros_like(self.part), n_parts=1)

    @cached_property
    def edges(self) -> np.ndarray:
        """Where each part starts, and where the last one ends."""
        return self.part.searchsorted(np.arange(self.n_parts + 1, dtype=self.part.dtype))

    @cached_property
    def sizes(self) -> np.ndarray:
        return self.edges[1:] - self.edges[:-1]

    def total(self, values: np.ndarray) -> np.ndarray:
        """The sum of `values` in each part."""
        return np.add.reduceat(values, self.edges[:-1], dtype=float)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return self.total(values) / self.sizes

    def shared(self, compute: Callable[["FoldPredictions"], Value]) -> Value:
        """Return `compute(self.pooled)`, cached, so that metrics share their per-row work."""
        return _computed(self.pooled, compute)

    @cached_property
    def counts(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Per part and class: true positives, actual rows and predicted rows."""
        shape, cells = (self.n_parts, self.n_classes, 2), self.n_parts * self.n_classes
        base = self.part.astype(np.intp) * self.n_classes
        outcome = (base + self.actual) * 2 + self.shared(is_right)
        actual = np.bincount(outcome, minlength=2 * cells).reshape(shape).astype(float)
        predicted = np.bincount(base + self.predicted, minlength=cells).reshape(shape[:2]).astype(float)
        return actual[..., 1], actual[..., 0] + actual[..., 1], predicted

    def by_cell(self, table: np.ndarray) -> np.ndarray:
        """Per row, its entry in a table of actual class by predicted class."""
        return table.take(self.shared(_cells))

    @property
    def true_class_probability(self) -> np.ndarray:
        assert self.probabilities is not None
        return self.probabilities.take(np.arange(0, self.probabilities.size, self.n_classes) + self.actual)

    @property
    def scored_classes(self) -> list[int]:
        return list(range(self.n_classes)) if self.positive is None else [self.positive]

    @cached_property
    def rank_counts(self) -> list["RankCounts"]:
        """One for each of `scored_classes`."""
        return [RankCounts.of(self, *each) for each in zip(self.scored_classes, self.shared(_orders), strict=True)]


@cached
def _computed(predictions: FoldPredictions, compute: Callable[[FoldPredictions], Value]) -> Value:
    return compute(predictions)


def is_right(predictions: FoldPredictions) -> np.ndarray:
    return predictions.actual == predictions.predicted


def _cells(predictions: FoldPredictions) -> np.ndarray:
    return predictions.actual.astype(np.intp) * predictions.n_classes + predictions.predicted


def _orders(predictions: FoldPredictions) -> list[np.ndarray]:
    assert predictions.ranking is not None
    return [np.argsort(-predictions.ranking[:, each]) for each in predictions.scored_classes]


@dataclass(frozen=True, eq=False)
class RankCounts:
    """The counts behind a ROC or precision-recall curve, for each part. Tied rows share a rank."""

    firsts: np.ndarray
    """The top rank of each part."""
    positives: np.ndarray
    """Rows of the class on each rank."""
    negatives: np.ndarray
    true_positives: np.ndarray
    """With the cut-off at this rank: the `positives` on it and above it, in the same part."""
    false_positives: np.ndarray
    order: np.ndarray
    """The rows, from the top rank down."""
    is_class: np.ndarray
    """Along `order`."""

    @classmethod
    def of(cls, predictions: FoldPredictions, scored: int, order: np.ndarray) -> "RankCounts":
        assert predictions.ranking is not None
        if predictions.n_parts > 1:
            # Narrow integers are sorted by radix, which is several times quicker than a two-key sort.
            parts = predictions.part.astype(np.min_scalar_type(predictions.n_parts))
            order = order[parts[order].argsort(kind="stable")]
        ranking, is_class = predictions.ranking[:, scored][order], (predictions.actual == scored)[order]
        is_edge = np.empty(len(order) + 1, bool)
        is_edge[1:-1] = ranking[1:] != ranking[:-1]
        is_edge[predictions.edges] = True
        edges = is_edge.nonzero()[0]
        firsts = edges.searchsorted(predictions.edges)

        def on_and_above(running: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return running[1:] - running[:-1], running[1:] - running[firsts[:-1]].repeat(firsts[1:] - firsts[:-1])

        running = np.concatenate([[0], is_class.cumsum()])[edges].astype(float)
        positives, true_positives = on_and_above(running)
        negatives, false_positives = on_and_above(edges - running)
        return cls(firsts[:-1], positives, negatives, true_positives, false_positives, order, is_class)

    @cached_property
    def _places(self) -> np.ndarray:
        ranks, places = len(self.positives), np.empty(len(self.order), np.intp)
        sizes = (self.positives + self.negatives).astype(np.intp)
        places[self.order] = np.arange(ranks).repeat(sizes) + ranks * self.is_class
        return places

    def by_row(self, if_positive: np.ndarray, if_negative: np.ndarray) -> np.ndarray:
        """Per row, its rank's value from one array or the other."""
        return np.concatenate([if_negative, if_positive]).take(self._places)


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """Return `above / below`: NaN, and no warning, where there is nothing to divide by."""
    return above / np.where(below, below, np.nan)
