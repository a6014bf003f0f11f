"""The model is no better than ignoring the features."""

from cvcore.checks.case import Case
from cvcore.checks.finding import Finding
from cvcore.scoring import BASELINE


def check(case: Case) -> Finding | None:
    if case.model == BASELINE:
        return None
    # With a dominant class, a model can rank rows well and still not beat the baseline's accuracy.
    metrics = ["accuracy", "roc_auc"] if case.problem.task == "classification" else ["r2"]
    if any(case.score(key).interval[0] > case.result.score(BASELINE, key).estimate for key in metrics):
        return None
    score = case.score()
    baseline = score.metric.format(case.result.score(BASELINE, case.metric).estimate)
    return Finding(
        "No better than the baseline",
        "caution",
        f"{score.metric.title} is {score}, and ignoring the features gets {baseline}. "
        "Other features are more likely to help than another model.",
    )
