"""Trying other kinds of model beside the audited one, at a bounded cost."""

from cvcore.cache import cached
from cvcore.checks.case import Case
from cvcore.checks.finding import Answer
from cvcore.errors import InputError
from cvcore.evaluation.evaluate import evaluate, with_models
from cvcore.models import MODELS, Model, default_model, strong_model
from cvcore.models.rivals import is_quick
from cvcore.scoring import Result, lead_metric
from cvcore.scoring.comparison import ranked
from cvcore.studies.scope import MOST_FOLDS, Scope

SAMPLE_SIZES = (50_000, 20_000, 10_000, 5_000, 2_000, 1_000, 500)
"""The largest that is quick is used. If none is, no rival is tried."""


def try_rivals(result: Result, model: str | None = None) -> Result | None:
    """Evaluate a strong model and the default one beside a model of a result. `audit` reuses these fits.

    Parameters
    ----------
    result : Result
    model : str, optional
        One of `result.models`; by default the first.

    Returns
    -------
    Result or None
        That model first, then its rivals. They have the folds of `result` where that is quick, and otherwise fewer
        folds or a sample of the rows. None if even that would be slow, or if they cannot be fitted.
    """
    return _try_rivals(result, result.name(model))


@cached
def _try_rivals(result: Result, model: str) -> Result | None:
    problem, n_rows, n_folds = result.problem, len(result.problem.y), len(result.splits)
    if model not in result.contenders or problem.imported:
        return None
    # A straight model may have missed a curve, and a flexible one may have lost a faint trend in the noise.
    strong = strong_model(problem)
    learners = [result.run(model).learner, Model(strong), Model(default_model(problem.task))]
    sizes = [n_rows, *(size for size in SAMPLE_SIZES if size < n_rows)]
    rows = next((size for size in sizes if is_quick(strong, problem, size, min(n_folds, MOST_FOLDS))), None)
    try:
        if is_quick(strong, problem, n_rows, n_folds):
            return with_models(result, learners)
        if rows is None:
            return None
        scope = Scope.of(result, model, result.metrics[0], rows)
        return evaluate(scope.problem, learners, scope.technique, result.seed, interval=result.interval)
    except InputError:
        return None


def best_rival(case: Case) -> tuple[Result, str] | None:
    """Return the trial, and the name in it of the rival that scored best. None if no rival was tried."""
    trial = try_rivals(case.result, case.model) if case.may_try_rivals else None
    if trial is None:
        return None
    return trial, next(name for name in ranked(trial, case.metric) if name in trial.contenders[1:])


def switch_to(case: Case, trial: Result, rival: str, verb: str) -> Answer:
    """Return the answer that changes to a rival. It has a score if the rival had the audited folds."""
    learner = trial.run(rival).learner
    label = f"{verb} {MODELS[learner.key].in_sentence}"
    if trial.splits is not case.result.splits:
        return Answer(label, model=learner.key)
    # The click must show the figure that it promised, whichever metric the new model would lead with.
    same_lead = lead_metric(with_models(trial, learner)) == lead_metric(case.result)
    score = trial.score(rival, case.metric)
    return Answer(label, model=learner.key, metric=None if same_lead else score.metric.key, score=score.estimate)


def where_tried(case: Case, trial: Result) -> str:
    """Return 'on the same folds', or what was used in their place."""
    if trial.splits is case.result.splits:
        return "on the same folds"
    n_rows = len(trial.problem.y)
    return f"on {n_rows:,} of the rows" if n_rows < len(case.problem.y) else f"with {trial.splits.name}"
