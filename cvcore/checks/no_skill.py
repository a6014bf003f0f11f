"""The model is no better than ignoring the features."""

from cvcore.checks.case import Case
from cvcore.checks.finding import Answer, Finding
from cvcore.models import MODELS, models_for
from cvcore.models.columns import encoded_width
from cvcore.scoring import BASELINE, beats_baseline
from cvcore.scoring.verdict import baseline_in_words
from cvcore.words import quoted

_STRAIGHT = ("logistic", "lda", "naive_bayes", "linear", "ridge", "lasso")
_ROWS_FOR_BOOSTING = 300
_QUICK_TO_BOOST = 200
"""In columns times classes. Past this the other model is offered, but not fitted unasked."""


def check(case: Case) -> Finding | None:
    if case.model not in case.result.contenders:
        return None
    # With a dominant class, a model can rank rows well and still not beat the baseline's accuracy.
    metrics = [case.metric, *["roc_auc"] * (case.problem.task == "classification")]
    if any(beats_baseline(case.result, case.model, key) for key in metrics):
        return None
    score = case.score()
    rival = case.result.baseline(case.metric)
    baseline = score.metric.format(case.result.score(rival, case.metric).estimate)
    how = "ignoring the features" if rival == BASELINE else baseline_in_words(case.result, case.metric)
    beyond = "" if rival == BASELINE else " that its own past does not"
    return Finding(
        "Not clearly better than the baseline",
        "caution",
        f"{score.metric.title} is {score}, and {how} gets {baseline}. If other kinds of model do "
        f"no better, the features say little about {quoted(case.problem.target)}{beyond}.",
        answers=(_other_kind(case), Answer("Compare models", view="models")),
    )


def _other_kind(case: Case) -> Answer:
    """A straight model may have missed a curve, and a flexible one may have lost a faint trend in the noise."""
    problem = case.problem
    if case.learner.key not in _STRAIGHT:
        key = models_for(problem.task)[0]
    else:
        key = "boosting" if len(problem.y) >= _ROWS_FOR_BOOSTING else "knn"
    name = MODELS[key].title.lower()
    quick = key != "boosting" or encoded_width(problem) * max(1, len(problem.classes)) <= _QUICK_TO_BOOST
    return Answer(f"Try {name}", f"with {name}" * quick, model=key)
