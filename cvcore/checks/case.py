"""What a check is given: one model's result, and facts about its folds."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from cvcore.cache import cached_for
from cvcore.diagnostics.evidence import Copies, Entity, Place
from cvcore.models import Learner, Model
from cvcore.problem import Problem
from cvcore.scoring import Metric, Result, Score
from cvcore.techniques import Predefined

_ROWS_INSPECTED = 5_000_000

Fact = TypeVar("Fact")


def cached_across_metrics(work: Callable[..., Fact]) -> Callable[..., Fact]:
    """Cache a function of a `Case` by its result and model, so that a change of metric repeats no work.

    Other arguments are told apart by their `repr`, since an `Answer` cannot be hashed.
    """

    @wraps(work)
    def recall(case: "Case", *arguments: Any) -> Fact:
        key = (work, case.model, repr(arguments))
        if key not in cached_for(case.result):
            cached_for(case.result)[key] = work(case, *arguments)
        return cached_for(case.result)[key]

    return recall


@dataclass(frozen=True, eq=False)
class Case:
    """One model of a result and the metric to judge it by, with what the checks may spend on it."""

    result: Result
    model: str
    metric: str | Metric
    """A key, or the user's own function."""
    may_fit: bool
    may_try_rivals: bool = False

    @property
    def problem(self) -> Problem:
        return self.result.problem

    @property
    def learner(self) -> Learner:
        return self.result.run(self.model).learner

    def score(self, metric: str | Metric | None = None) -> Score:
        return self.result.score(self.model, metric or self.metric)

    @property
    @cached_across_metrics
    def class_sizes(self) -> np.ndarray:
        return np.bincount(self.problem.outcomes)

    def folds(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Return the (train, test) pairs: all, or an even spread of them if there are too many to inspect."""
        splits = self.result.splits
        step = max(1, len(splits) // max(10, min(1000, _ROWS_INSPECTED // splits.n_rows)))
        return (splits[fold] for fold in range(0, len(splits), step))

    @cached_across_metrics
    def keeps_together(self, related: Entity | Copies | Place) -> bool:
        """Return whether no fold has one entity, set of copies or area in both its training and test rows."""
        labels = self.problem.areas if isinstance(related, Place) else related.labels
        assert labels is not None
        codes = pd.factorize(labels.loc[self.problem.X.index])[0]
        return not any(np.isin(codes[test], codes[train], kind="table").any() for train, test in self.folds())

    def time_steps(self, column: str | None) -> np.ndarray:
        """Return each row's place in time, or -1 if it has none: by a column, or else by file order."""
        frame, rows = self.problem.table.frame, self.problem.X.index
        return np.arange(len(rows)) if column is None else pd.factorize(frame[column].loc[rows], sort=True)[0]

    @cached_across_metrics
    def tests_later(self, column: str | None) -> bool:
        """Return whether no fold trains on a row that is later than one of its test rows."""
        steps = self.time_steps(column)
        return all(
            steps[train].max(initial=-1) <= steps[test].min(where=steps[test] >= 0, initial=len(steps))
            for train, test in self.folds()
        )

    @property
    def has_own_split(self) -> bool:
        """Whether the folds came with the table, so that a finding must say how much they let through."""
        return isinstance(self.result.technique, Predefined) or self.problem.imported

    @property
    def these_folds(self) -> str:
        """The result's own technique, as the end of a sentence about its score."""
        splits = self.result.splits
        if getattr(self.result.technique, "shuffle", False) and splits.groups is None:
            return "with shuffled folds"
        return f"with {splits.name}"

    @property
    def params(self) -> Mapping[str, Any]:
        return self.learner.params if isinstance(self.learner, Model) else {}

    def model_accepts(self, parameter: str) -> bool:
        """Return whether the model is from the catalogue and has this parameter."""
        learner = self.learner
        return isinstance(learner, Model) and parameter in learner.family.settings_for(self.problem)
