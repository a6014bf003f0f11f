"""The main job: split, fit, predict, and hand back a result."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from cvcore.engine import predict
from cvcore.engine.finished_folds import announce
from cvcore.engine.splitting import split
from cvcore.errors import InputError, public
from cvcore.models import Learner, Model, as_learners, default_model
from cvcore.problem import Problem
from cvcore.problem.problem import check_problem
from cvcore.runtime.progress import with_progress
from cvcore.scoring import Result
from cvcore.scoring.result import check_result
from cvcore.scoring.run import Run
from cvcore.scoring.score import checked_interval
from cvcore.settings import Setting
from cvcore.techniques import Given, Splits, Technique, recommend
from cvcore.words import counted, quoted

SEED = Setting("Seed", 0, "The same seed gives the same folds and the same models.", high=2**32 - 1)


@public
@with_progress("Validating")
def evaluate(
    problem: Problem, models: Any = None, technique: Any = None, seed: int = 0, *, interval: str | None = None
) -> Result:
    """Cross-validate one model or several, and the simple baselines, on the same folds.

    Parameters
    ----------
    problem : Problem
    models : optional
        A catalogue key, a `Model`, a `Tuned` or a scikit-learn estimator, or a list of them.
    technique : optional
        One of `cvcore.techniques`, a scikit-learn splitter or (train, test) pairs. By default, the recommended one.
    seed : int
    interval : {"sandwich", "corrected_t"}, optional
        How the 95% intervals are worked out. By default, the corrected sandwich interval.

    Returns
    -------
    Result
    """
    check_problem(problem)
    SEED.check("seed", seed)
    interval = checked_interval(interval)
    technique = as_technique(technique, problem)
    empty = Result(problem, technique, split(technique, problem, seed), seed, {}, interval)
    return with_models(empty, default_model(problem.task) if models is None else models)


@public
@with_progress("Validating")
def with_models(result: Result, models: Any) -> Result:
    """Evaluate these models on the folds of a result, fitting only those that it does not hold already.

    Parameters
    ----------
    result : Result
    models
        As for `evaluate`.

    Returns
    -------
    Result
        With these models and the simple baselines.
    """
    check_result(result)
    learners = list(dict.fromkeys([*as_learners(models), *result.simple_baselines]))
    for learner in learners:
        if isinstance(learner, Model) and learner.family.forward_only and not result.splits.forward:
            raise InputError(
                f"{learner.title} predicts later rows from earlier ones, and these folds do not follow time. "
                "Use time-ordered folds, or another model."
            )
    runs = {run.learner: run for run in result.runs.values()}
    new = [learner for learner in learners if learner not in runs]
    if new:
        check_problem(result.problem)
    made = predict(result.problem, result.splits, new, result.seed, announce)
    for learner, predictions in zip(new, made, strict=True):
        runs[learner] = Run.of(result.problem, result.splits, learner, predictions)
    return replace(result, runs=dict(zip(_names(learners), (runs[each] for each in learners), strict=True)))


def as_technique(technique: Any, problem: Problem) -> Technique:
    if technique is None:
        return recommend(problem)
    if isinstance(technique, Technique):
        return technique
    if isinstance(technique, Splits) and technique.n_rows != len(problem.y):
        raise InputError(
            f"These splits are of {counted(technique.n_rows, 'row')}, but this problem has {len(problem.y):,}. "
            "Give their technique instead, such as result.technique."
        )
    if isinstance(technique, str | type) or not (hasattr(technique, "split") or hasattr(technique, "__iter__")):
        raise InputError(
            f"{quoted(technique)} is not a technique. Give one such as techniques.KFold(5), or a scikit-learn splitter."
        )
    return Given(technique if hasattr(technique, "split") or hasattr(technique, "__len__") else list(technique))


def _names(learners: Sequence[Learner]) -> list[str]:
    """Return a unique name for each learner: its key, with its parameters and then a number if they are needed."""
    keys = Counter(learner.key for learner in learners)
    names: list[str] = []
    for learner in learners:
        name = f"{learner.key} ({learner.details})" if keys[learner.key] > 1 and learner.details else learner.key
        names.append(f"{name} #{len(names) + 1}" if name in names else name)
    return names
