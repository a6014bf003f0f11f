"""Refitting a model on the whole table."""

import warnings
from dataclasses import replace
from numbers import Real

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.model_selection import GridSearchCV

from cvcore.analysis.decision import Decision
from cvcore.errors import InputError, cause_of, public
from cvcore.final.intervals import prediction_interval
from cvcore.final.model import FinalModel
from cvcore.models.forecasters import LastValue
from cvcore.models.learner import parts_of
from cvcore.problem import Problem, define_problem
from cvcore.runtime.progress import with_progress
from cvcore.runtime.tasks import run_tasks
from cvcore.scoring import Result
from cvcore.scoring.result import check_can_refit
from cvcore.techniques import Splits
from cvcore.techniques.structure import structure_of, units_of
from cvcore.tuning.tuned import Tuned
from cvcore.words import quoted


@public
@with_progress("Fitting on all rows")
def final_model(
    result: Result, model: str | None = None, *, decision: Decision | None = None, coverage: float = 0.9
) -> FinalModel:
    """Refit a model on the whole table. The folds' own models only measured the method.

    Parameters
    ----------
    result : Result
    model : str, optional
        One of `result.models`; by default the decision's, or else the first. A tuned one searches all rows first.
    decision : Decision, optional
        From `cvcore.decide`. Its cut-off then decides which class is predicted.
    coverage : float, optional
        For numbers, the share of true values that the prediction intervals are to hold.

    Returns
    -------
    FinalModel
        With `predict`, `test`, `external_test` and `files`.
    """
    check_can_refit(result)
    if not isinstance(coverage, Real) or not 0 < coverage < 1:
        raise InputError(f"The coverage cannot be {quoted(coverage)}. Give a share between 0 and 1, such as 0.9.")
    name = result.name(decision.model if model is None and isinstance(decision, Decision) else model)
    problem, learner = result.problem, result.run(name).learner
    if problem.subsample:
        problem = define_problem(problem.table, **problem.overrides)
    untested = _untested(problem, result)
    if isinstance(learner, Tuned):
        search = learner.search(problem, untested, result.seed)
        learner = search.candidates[search.chosen[0]]
    unfitted = learner.pipeline_on(problem, untested, result.seed)
    if any(isinstance(part, LastValue) and part.rows is not None for part in parts_of(unfitted)):
        raise InputError(
            f"{learner.title} needs the time and the series of each new row, and they are not among the features. "
            "Choose the time column, and use it and the series' columns as features."
        )
    pipeline = run_tasks(_fitted, (problem.X, problem.y), [unfitted])[0]
    if isinstance(pipeline, str):
        raise InputError(f"{learner.title} cannot be fitted on all rows: {pipeline}. Choose another model.")
    interval = prediction_interval(result, name, float(coverage)) if problem.task == "regression" else None
    return FinalModel(result, name, problem, learner, pipeline, interval=interval).with_decision(decision)


def _untested(problem: Problem, result: Result) -> Splits:
    """Return one fold that trains on every row, and respects the groups or the time that the result's folds do."""
    rows = np.arange(len(problem.y))
    splits = Splits.from_tests(len(rows), [rows[:0]], [rows]).like(result.splits)
    if splits.groups is None or len(splits.groups) == len(rows):
        return splits
    return replace(splits, groups=units_of(problem, structure_of(result.problem, result.splits)))


def _fitted(shared: tuple[pd.DataFrame, pd.Series], pipeline: BaseEstimator) -> BaseEstimator | str:
    """Return the fitted pipeline, or why it failed. A search's folds would carry the table's rows, so it is dropped."""
    try:
        with warnings.catch_warnings(action="ignore"):
            fitted = pipeline.fit(*shared)
    except Exception as error:  # any estimator may be given, and it may raise anything
        return cause_of(error)
    return fitted.best_estimator_ if isinstance(fitted, GridSearchCV) else fitted
