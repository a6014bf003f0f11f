"""Forward in time, the later folds are clearly worse than the earlier ones."""

import numpy as np
from scipy.stats import kendalltau

from cvcore.checks.case import Case
from cvcore.checks.finding import Finding
from cvcore.words import counted

FEWEST_FOLDS = 5
"""With fewer, even a rise in every fold happens by chance about one time in twenty or more."""
CHANCE = 0.025
LEAST_GROWTH = 1.3
"""How many times larger the error must be in the last third of the folds than in the first, to be worth a word."""


def check(case: Case) -> Finding | None:
    result, regression = case.result, case.problem.task == "regression"
    if not result.splits.forward or len(result.splits) < FEWEST_FOLDS:
        return None
    key = "mae" if regression else "accuracy"
    own, rival = (result.score(name, key) for name in (case.model, result.baseline(key)))
    errors, baseline_errors = (score.folds if regression else 1 - score.folds for score in (own, rival))
    early, late = _thirds(errors)
    if late <= LEAST_GROWTH * early or not kendalltau(range(len(errors)), errors, alternative="greater")[1] < CHANCE:
        return None
    what, written = "average miss" if regression else "share of mistakes", own.metric.format
    folds = counted(round(len(errors) / 3), "fold")
    baseline_early, baseline_late = _thirds(baseline_errors)
    if baseline_late > LEAST_GROWTH * baseline_early:
        cause = "The baseline's rose too, so the later periods are harder to predict."
    else:
        cause = "The baseline's did not rise like that, so what the model learned is going out of date."
    return Finding(
        "The error grows from fold to fold",
        "caution",
        f"Its {what} rose from {written(early)} in the first {folds} to {written(late)} in the last {folds}. {cause} "
        "Expect the next period to be more like the last folds than like the overall score.",
    )


def _thirds(errors: np.ndarray) -> tuple[float, float]:
    count = round(len(errors) / 3)
    return float(errors[:count].mean()), float(errors[-count:].mean())
