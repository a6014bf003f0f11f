"""The model is no better than ignoring the features."""

import math

from cvcore.checks.case import Case
from cvcore.checks.finding import COMPARE_MODELS, Answer, Finding
from cvcore.checks.rivals import best_rival, switch_to, where_tried
from cvcore.checks.too_few_rows import TOO_FEW
from cvcore.models import MODELS, usual_rivals
from cvcore.scoring import BASELINE, Metric, Result, Score, beats_baseline
from cvcore.scoring.comparison import SIGNIFICANT
from cvcore.scoring.difference import difference
from cvcore.scoring.verdict import baseline_in_words
from cvcore.words import listed, quoted


def check(case: Case) -> Finding | None:
    if case.model not in case.result.contenders or _has_skill(case.result, case.model, case.metric):
        return None
    score, baseline = case.score(), case.result.baseline(case.metric)
    bar = case.result.score(baseline, case.metric)
    if math.isnan(score.estimate):
        return None
    worse = _lead(score, bar) < 0 and difference(score, bar).p_value < SIGNIFICANT
    how = "ignoring the features" if baseline == BASELINE else baseline_in_words(case.result, case.metric)
    conclusion, other = _other_models(case)
    return Finding(
        "Worse than the baseline" if worse else "Not clearly better than the baseline",
        "caution",
        f"{score.metric.title} is {score}, and {how} gets {score.metric.format(bar.estimate)}. {conclusion}",
        answers=(other, COMPARE_MODELS) if other else (COMPARE_MODELS,),
    )


def _lead(score: Score, other: Score) -> float:
    return score.metric.sign * (score.estimate - other.estimate)


def _has_skill(result: Result, model: str, metric: str | Metric) -> bool:
    # With a dominant class, a model can rank rows well and still not beat the baseline's accuracy.
    metrics = [metric, *["roc_auc"] * (result.problem.task == "classification")]
    return any(beats_baseline(result, model, key) for key in metrics)


def _other_models(case: Case) -> tuple[str, Answer | None]:
    """Return what other kinds of model show, and one to try. The features are blamed only once those failed too."""
    if not (found := best_rival(case)):
        default, strong, *_ = usual_rivals(case.problem)
        key = strong if case.learner.key == default else default
        return "Another kind of model may do better.", Answer(f"Try {MODELS[key].in_sentence}", model=key)
    trial, best = found
    rivals = trial.contenders[1:]
    if skilled := [name for name in (best, *rivals) if _has_skill(trial, name, case.metric)]:
        title = trial.run(skilled[0]).learner.title
        return f"{title} does find something in the features.", switch_to(case, trial, skilled[0], "Try")
    own, theirs, bar = (trial.score(name, case.metric) for name in (None, best, trial.baseline(case.metric)))
    promising = switch_to(case, trial, best, "Try") if _lead(theirs, own) > 0 else None
    if len(case.problem.y) < TOO_FEW and max(_lead(own, bar), _lead(theirs, bar)) > 0:
        return "On so few rows, a real lead cannot be told from luck.", promising
    tried = listed(MODELS[trial.run(name).learner.key].in_sentence for name in rivals)
    beyond = "" if case.result.baseline(case.metric) == BASELINE else " that its own past does not"
    return (
        f"The same goes for {tried} {where_tried(case, trial)}, so the features may say little about "
        f"{quoted(case.problem.target)}{beyond}.",
        promising,
    )
