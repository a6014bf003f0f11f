"""A result in one plain sentence."""

import numpy as np

from cvcore.cache import cached
from cvcore.scoring.comparison import beats_baseline
from cvcore.scoring.result import BASELINE, Result
from cvcore.scoring.score import Score
from cvcore.words import counted, quoted


@cached
def verdict(result: Result, model: str | None = None, metric: str | None = None) -> str:
    """'Logistic regression gets about 97 in 100 new rows right (95 to 99); always answering “B” gets 63.'"""
    score, bar = result.score(model, metric), result.score(BASELINE, metric)
    title = result.title(model)
    if np.isnan(score.estimate):
        return f"{title} has no {score.metric.in_sentence} here. {score.note}"
    claim, rival = _claims(result, score, bar)
    if np.isnan(bar.estimate):
        return f"{title} {claim}."
    if beats_baseline(result, result.name(model), metric):
        return f"{title} {claim}; {baseline_in_words(result)} {rival}."
    evidence = f"it {claim}, and {baseline_in_words(result)} {rival}"
    return f"{title} is no better than the baseline, as far as these rows show: {evidence}."


def new_rows(result: Result) -> str:
    """What the test rows stand for."""
    if result.splits.forward:
        return "later rows"
    entity = result.problem.evidence.entity
    if result.splits.groups is not None and entity:
        return f"rows from a new {entity.noun or ('group' if entity.example else quoted(entity.column))}"
    return "new rows"


def baseline_in_words(result: Result) -> str:
    if result.problem.task == "regression":
        return "always answering the average"
    predicted = result.run(BASELINE).judged.predicted
    if predicted.min() != predicted.max():
        return "answering the commonest class so far"
    return f"always answering {quoted(result.problem.classes[predicted[0]])}"


def _claims(result: Result, score: Score, bar: Score) -> tuple[str, str]:
    """What the model does, and what the baseline does."""
    metric, rows, (low, high) = score.metric, new_rows(result), score.interval
    if metric.key == "accuracy":
        # Rounding must not turn a model that makes mistakes into one that gets 100 in 100.
        base = 1000 if any(0.99 < value < 1 for value in (score.estimate, bar.estimate)) else 100
        right, rival, least, most = (f"{value * base:,.0f}" for value in (score.estimate, bar.estimate, low, high))
        return f"gets about {right} in {base:,} {rows} right ({least} to {most})", f"gets {rival}"
    if metric.key == "r2" and low >= 0:
        target = quoted(result.problem.target)
        claim = f"explains about {score.estimate:.0%} of the variation in {target} on {rows}"
        return f"{claim}, with {metric.in_sentence} {score}", "explains none"
    if metric.key in ("rmse", "mae"):
        misses = "typically misses by" if metric.key == "rmse" else "misses on average by"
        return f"{misses} {score} on {rows}", f"misses by {metric.format(bar.estimate)}"
    return f"has {metric.in_sentence} {score} on {rows}", f"has {metric.format(bar.estimate)}"


def setting_in_words(result: Result) -> str:
    """What was predicted, from what, and how it was tested."""
    problem = result.problem
    size = f"{counted(len(problem.features), 'column')} and {counted(len(problem.y), 'row')}"
    facts = f"Predicting {quoted(problem.target)} from {size}, tested by {result.splits.name}."
    period = " for one more period like those tested" * result.splits.forward
    caveats = result.score(None, "rmse" if problem.task == "regression" else None).caveats
    return " ".join([facts, f"The range is a 95% interval{period}.", *caveats, *problem.notes, *result.splits.notes])
