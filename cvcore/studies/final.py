"""The one model to keep."""

import pickle
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from cvcore.errors import public
from cvcore.models import Learner
from cvcore.runtime.tasks import run_tasks
from cvcore.scoring import Result
from cvcore.scoring.result import check_result
from cvcore.techniques import Splits
from cvcore.tuning.tuned import Tuned


@dataclass(frozen=True, eq=False)
class FinalModel:
    learner: Learner
    pipeline: Pipeline
    """Fitted on all rows, and made of scikit-learn's parts alone."""

    def to_bytes(self) -> bytes:
        """A pickle."""
        return pickle.dumps(self.pipeline)


@public
def final_model(result: Result, model: str | None = None) -> FinalModel:
    """The model to keep: none of the folds' own, but one refitted on all rows. A tuned one searches them all first."""
    check_result(result)
    problem, learner = result.problem, result.run(model).learner
    if isinstance(learner, Tuned):
        rows = np.arange(len(problem.y))
        untested = Splits.from_tests(len(rows), [rows[:0]], [rows]).like(result.splits)
        search = learner.search(problem, untested, result.seed)
        learner = search.candidates[search.chosen[0]]
    return FinalModel(learner, run_tasks(_fitted, (problem.X, problem.y), [learner.pipeline(problem, result.seed)])[0])


def _fitted(shared: tuple[pd.DataFrame, pd.Series], pipeline: Pipeline) -> Any:
    return pipeline.fit(*shared)
