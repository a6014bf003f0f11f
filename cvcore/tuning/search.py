"""Try every candidate on the inner folds of every training set, and choose as GridSearchCV does."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress, groupby, pairwise
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV

from cvcore.engine import predict
from cvcore.engine.predict import rough_seconds
from cvcore.errors import InputError
from cvcore.models import Tunable
from cvcore.models.inner_folds import InnerFolds
from cvcore.problem import Problem
from cvcore.runtime.jobs import parts
from cvcore.runtime.tasks import CORES
from cvcore.scoring import FoldPredictions, Metric
from cvcore.techniques import Splits
from cvcore.techniques.splits import Pair
from cvcore.tuning.grid_search import grid_search
from cvcore.words import counted

MOST_CELLS = 16_000_000
"""Row positions and predicted numbers held at once."""
ROUND_SECONDS = 0.5


@dataclass(frozen=True, eq=False)
class Search:
    """What was tried and chosen inside each training set."""

    base: Tunable
    """With the parameters that are not searched."""
    grid: Mapping[str, tuple[Any, ...]]
    candidates: Sequence[Tunable]
    """In GridSearchCV's order."""
    folds: InnerFolds
    regular: bool
    """Whether every training set got exactly the folds of `folds.technique`."""
    scores: Sequence[np.ndarray]
    """Per training set, candidates by inner folds. NaN where a candidate cannot be fitted."""
    chosen: np.ndarray
    """Per training set, a position in `candidates`."""
    seconds: float

    @classmethod
    def joined(cls, searches: Sequence["Search"]) -> "Search":
        return replace(
            searches[0],
            regular=all(each.regular for each in searches),
            scores=[table for each in searches for table in each.scores],
            chosen=np.concatenate([each.chosen for each in searches]),
            seconds=sum(each.seconds for each in searches),
        )

    @property
    def metric(self) -> Metric:
        return self.folds.metric

    @property
    def tried(self) -> list[Tunable]:
        """The candidates that could be fitted in at least one training set."""
        return list(compress(self.candidates, np.any([np.isfinite(scores[:, 0]) for scores in self.scores], axis=0)))

    @property
    def best_scores(self) -> np.ndarray:
        return np.array([scores[best].mean() for scores, best in zip(self.scores, self.chosen, strict=True)])

    @property
    def settings(self) -> pd.DataFrame:
        """One row per candidate, one column per searched parameter."""
        return pd.DataFrame(
            [{name: each.setting(name) for name in self.grid} for each in self.candidates], dtype=object
        )

    def pipeline(self, problem: Problem, seed: int) -> GridSearchCV:
        """The unfitted search that makes the same choices from the same training sets."""
        n_rows = max(each.least_rows for each in self.tried)
        return grid_search(self.base, self.grid, self.folds, self.regular, n_rows)


@dataclass(frozen=True, eq=False)
class _Nest:
    """One training set's inner folds, as positions in the problem."""

    pairs: list[Pair]
    regular: bool
    fitting: tuple[int, ...]
    """The candidates that can be fitted on them."""


def fold_batches(candidates: Sequence[Tunable], folds: InnerFolds, outer: Splits) -> list[range]:
    """Return the outer folds in batches to search together: enough to fill the cores, few enough to show progress."""
    if len(outer) == 1:
        return [range(1)]
    inner = folds.splits(outer.train(int(outer.train_sizes.argmax())))
    cells = inner.train_sizes.sum() + len(inner.test_rows) * len(candidates) * (len(folds.problem.classes) + 2)
    fitting = [each for each in candidates if each.can_fit(folds.problem, outer.n_rows)] or candidates
    worthwhile = CORES * math.ceil(ROUND_SECONDS / rough_seconds(folds.problem, inner, fitting))
    step = max(1, min(MOST_CELLS // cells, worthwhile))
    return [range(len(outer))[start : start + step] for start in range(0, len(outer), step)]


def run_search(
    base: Tunable, grid: Mapping[str, tuple[Any, ...]], candidates: Sequence[Tunable], folds: InnerFolds, outer: Splits
) -> Search:
    nests = [_nest(folds, train, candidates) for train, _ in outer]
    found = []
    for alike in parts([list(alike) for _, alike in groupby(nests, lambda nest: nest.fitting)]):
        regular = all(nest.regular for nest in alike)
        found.append(Search(base, grid, candidates, folds, regular, *_try(alike, candidates, folds)))
    return Search.joined(found)


def _try(
    nests: Sequence[_Nest], candidates: Sequence[Tunable], folds: InnerFolds
) -> tuple[list[np.ndarray], np.ndarray, float]:
    """Return each training set's scores and best candidate, and the seconds spent. One call lets folds share work."""
    fitting, metric = list(nests[0].fitting), folds.metric
    trains, tests = zip(*(pair for nest in nests for pair in nest.pairs), strict=True)
    inner = Splits.from_tests(len(folds.problem.y), tests, trains)
    made = predict(folds.problem, inner, [candidates[i] for i in fitting], folds.seed)
    predictions = [_as_scorers_see(FoldPredictions.by_fold(folds.problem, inner, each), metric) for each in made]
    table = np.full((len(candidates), len(inner)), np.nan)
    table[fitting] = np.nan_to_num([metric.score(each) for each in predictions], nan=0.0)
    owned = [range(*edges) for edges in pairwise(np.cumsum([0, *(len(nest.pairs) for nest in nests)]))]
    tables = [table[:, own.start : own.stop].copy() for own in owned]
    best = [
        fitting[_best(scores[fitting], metric, predictions, [inner.span(fold) for fold in own])]
        for scores, own in zip(tables, owned, strict=True)
    ]
    return tables, np.array(best), sum(each.seconds for each in made)


def _nest(folds: InnerFolds, rows: np.ndarray, candidates: Sequence[Tunable]) -> _Nest:
    rows = rows.astype(np.int32)
    pairs, regular = folds.within(rows)
    smallest = min(len(train) for train, _ in pairs)
    fitting = tuple(i for i, each in enumerate(candidates) if each.can_fit(folds.problem, smallest))
    if not fitting:
        raise InputError(
            f"Every setting needs more than the {counted(smallest, 'training row')} of the smallest inner fold. "
            "Try fewer neighbours or components."
        )
    return _Nest([(rows[train], rows[test]) for train, test in pairs], regular, fitting)


def _as_scorers_see(predictions: FoldPredictions, metric: Metric) -> FoldPredictions:
    """Return the predictions with the second class as positive where a scikit-learn scorer would take it to be.

    The two rankings differ only where probabilities round to 1.
    """
    by_second = metric.needs == "ranking" and predictions.positive is not None and not metric.takes("pos_label")
    return replace(predictions, positive=1) if by_second else predictions


def _best(scores: np.ndarray, metric: Metric, predictions: Sequence[FoldPredictions], spans: Sequence[slice]) -> int:
    """Return the position of the first best score. Tied areas are recomputed, since scikit-learn's rounding decides."""
    means = scores.mean(axis=1) * metric.sign
    tied = np.flatnonzero(means >= means.max() - 1e-12).tolist()
    if metric.needs != "ranking" or len(tied) == 1 or means.max() == 1:
        return int(means.argmax())
    return max(tied, key=lambda i: float(np.mean([_area(metric, predictions[i], span) for span in spans])))


def _area(metric: Metric, predictions: FoldPredictions, span: slice) -> float:
    assert predictions.ranking is not None
    area, actual = metric.sklearn_function, predictions.actual[span]
    classes = np.unique(actual) if predictions.positive is None else [predictions.positive]
    return float(np.mean([area(actual == each, predictions.ranking[span, each]) for each in classes]))
