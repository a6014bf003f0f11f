"""What a tuned model's outer folds chose, and the one model to keep."""

import pickle
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from cvcore.engine.runner import run_tasks
from cvcore.errors import InputError
from cvcore.evaluation import evaluate
from cvcore.models import Learner
from cvcore.scoring import Result, Score
from cvcore.studies.inner import joined
from cvcore.studies.search import Search
from cvcore.studies.space import described
from cvcore.studies.tuned import Tuned
from cvcore.words import counted


@dataclass(frozen=True, eq=False)
class Nested:
    result: Result
    search: Search
    table: pd.DataFrame
    """A row per outer fold: fold, setting (the one it chose), inner (that setting's score in the search), outer."""
    inner: float
    """The mean of the best inner scores: what the search would have reported of itself."""
    outer: Score
    conclusion: str

    def inner_result(self, fold: int) -> Result:
        """The setting that an outer fold chose, on that fold's inner folds."""
        result, search = self.result, self.search
        chosen = search.candidates[search.chosen[fold]]
        return evaluate(result.problem, chosen, search.folds.splits(result.splits.train(fold)), result.seed)


def nested(result: Result, model: str | None = None) -> Nested:
    """Read the searches that a `Tuned` model made inside the folds of `result`. Nothing is refitted."""
    search = result.run(model).predictions.search
    if search is None:
        raise InputError(f"{result.title(model)} was not tuned. Evaluate a Tuned model, and name that one.")
    outer, written = result.score(model, search.metric.key), search.metric.format
    settings = [described(each, search.grid) for each in search.candidates]
    table = pd.DataFrame(
        {
            "fold": range(len(result.splits)),
            "setting": [settings[best] for best in search.chosen],
            "inner": search.best_scores,
            "outer": outer.folds,
        }
    )
    inner, votes = float(table.inner.mean()), np.bincount(search.chosen)
    flattered = (inner > outer.estimate) == search.metric.higher_is_better and written(inner) != written(outer.estimate)
    gap = "flatters it" if flattered else "happens not to flatter it here"
    conclusion = (
        f"Tuned inside each fold, it scores {outer} on rows that the search never saw. "
        f"The search's own best score, {written(inner)}, {gap}. "
        f"{votes.max():,} of {counted(len(table), 'fold')} chose {settings[votes.argmax()]}."
    )
    return Nested(result, search, table, inner, outer, conclusion)


@dataclass(frozen=True, eq=False)
class FinalModel:
    learner: Learner
    pipeline: Pipeline
    """Fitted on all rows, and made of scikit-learn's parts alone."""

    def to_bytes(self) -> bytes:
        """A pickle."""
        return pickle.dumps(self.pipeline)


def final_model(result: Result, model: str | None = None) -> FinalModel:
    """The model to keep: none of the folds' own, but one refitted on all rows. A tuned one searches them all first."""
    problem, learner = result.problem, result.run(model).learner
    if isinstance(learner, Tuned):
        rows = np.arange(len(problem.y))
        whole = joined(len(rows), [(rows, rows[:0])])
        search = learner.search(
            problem, replace(whole, groups=result.splits.groups, forward=result.splits.forward), result.seed
        )
        learner = search.candidates[search.chosen[0]]
    return FinalModel(learner, run_tasks(_fitted, (problem.X, problem.y), [learner.pipeline(problem, result.seed)])[0])


def _fitted(shared: tuple[pd.DataFrame, pd.Series], pipeline: Pipeline) -> Any:
    return pipeline.fit(*shared)
