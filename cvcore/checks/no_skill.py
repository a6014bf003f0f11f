"""The model is no better than ignoring the features."""

from cvcore.checks.case import Case
from cvcore.checks.finding import Finding
from cvcore.scoring import BASELINE, beats_baseline


def check(case: Case) -> Finding | None:
    if case.model == BASELINE:
        return None
    # With a dominant class, a model can rank rows well and still not beat the baseline's accuracy.
    metrics = [case.metric, *["roc_auc"] * (case.problem.task == "classification")]
    if any(beats_baseline(case.result, case.model, key) for key in metrics):
        return None
    score = case.score()
    baseline = score.metric.format(case.result.score(BASELINE, case.metric).estimate)
    return Finding(
        "Not clearly better than the baseline",
        "caution",
        f"{score.metric.title} is {score}, and ignoring the features gets {baseline}. "
        "Other features are more likely to help than another model.",
    )
