"""Another kind of model does clearly better, so the score undersells what the table can predict."""

import numpy as np

from cvcore.checks.case import Case
from cvcore.checks.finding import COMPARE_MODELS, Finding
from cvcore.checks.rivals import best_rival, switch_to, where_tried
from cvcore.models import MODELS
from cvcore.scoring import Score, beats_baseline
from cvcore.scoring.comparison import SIGNIFICANT
from cvcore.scoring.difference import difference, loss_ratio

LEAST_GAIN = 0.02
"""In a score such as accuracy or R². Less is not worth a change of model."""
LEAST_SAVING = 0.05
"""As a share of a loss such as the mean absolute error."""


def check(case: Case) -> Finding | None:
    if not (found := best_rival(case)):
        return None
    trial, rival = found
    own, theirs = trial.score(None, case.metric), trial.score(rival, case.metric)
    if not _is_clearly_better(theirs, own) or not beats_baseline(trial, rival, case.metric):
        return None
    learner, metric = trial.run(rival).learner, own.metric
    usual = " at its usual settings" if learner.key == case.learner.key else ""
    return Finding(
        f"The score is clearly better with {MODELS[learner.key].in_sentence}{usual}",
        "caution",
        "The lead is more than luck would explain, so the present score undersells what the table can predict.",
        answers=(switch_to(case, trial, rival, "Use"), COMPARE_MODELS),
        effect=f"{metric.title} is {metric.format(theirs.estimate)} against {metric.format(own.estimate)}, "
        f"{where_tried(case, trial)}.",
        sampled=trial.splits is not case.result.splits,
    )


def _is_clearly_better(theirs: Score, own: Score) -> bool:
    least = LEAST_GAIN if own.metric.higher_is_better else LEAST_SAVING * own.estimate
    gain = own.metric.sign * (theirs.estimate - own.estimate)
    if not gain > least:
        return False
    # A few folds can hardly show any difference, so errors are also compared row by row.
    is_error = own.metric.task == "regression" and np.isfinite(own.limits).any()
    tests = [difference, loss_ratio] if is_error else [difference]
    (_, lower_top), (upper_bottom, _) = sorted([own.interval, theirs.interval])
    return lower_top < upper_bottom or any(test(theirs, own).p_value < SIGNIFICANT for test in tests)
