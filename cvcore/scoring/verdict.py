"""A result in one plain sentence."""

import numpy as np

from cvcore.cache import cached
from cvcore.scoring.choice import MetricChoice
from cvcore.scoring.comparison import beats_baseline
from cvcore.scoring.result import BASELINE, Result
from cvcore.scoring.score import Score
from cvcore.techniques import Spatial
from cvcore.words import counted, quoted

IN_UNITS = {"mae": "mae", "wape": "mae", "skill": "mae", "rmse": "rmse", "mse": "rmse", "r2": "rmse"}
"""For each metric, the error in the target's units that ranks models the same way."""


@cached
def verdict(result: Result, model: str | None = None, metric: MetricChoice = None) -> str:
    """Return the score and the best simple baseline's in one sentence, in the target's units for a regression.

    'Logistic regression gets about 97 in 100 new rows right (95 to 99); always answering “B” gets 63.'

    Parameters
    ----------
    result : Result
    model : str, optional
        One of `result.models`; by default the first.
    metric : str or function, optional
        By default, `lead_metric(result)`.
    """
    name, title, rival_name = result.name(model), result.title(model), result.baseline(metric)
    score, bar = result.score(name, metric), result.score(rival_name, metric)
    if np.isnan(score.estimate):
        return f"{title} has no {score.metric.in_sentence} here. {score.note}"
    if result.problem.task == "regression" and score.metric.key in IN_UNITS:
        claim, rival = _claims_in_units(result, name, rival_name, score)
    else:
        claim, rival = _claims(result, score, bar)
    if guard := failed_guard(result, name, metric):
        ours, theirs = (guard.metric.format(result.score(each, guard.metric).estimate) for each in (name, rival_name))
        beside = f"its {guard.metric.in_sentence} is {ours}, against the baseline's {theirs}"
        return f"{title} is not clearly better than guessing: it {claim}, but {beside}."
    if np.isnan(bar.estimate) or name == rival_name == BASELINE:
        return f"{title} {claim}."
    if name == rival_name:
        return f"{title} {claim}. It is the best of the simple baselines."
    rival = f"{baseline_in_words(result, metric)} {rival}"
    if beats_baseline(result, name, metric):
        return f"{title} {claim}; {rival}."
    return f"{title} {_standing(score, bar)} the baseline: it {claim}, and {rival}."


def _standing(score: Score, bar: Score) -> str:
    """Return how a model that does not beat the baseline compares with it."""
    sign, written = score.metric.sign, score.metric.format
    if sign * (score.estimate - bar.estimate) > 0 and written(score.estimate) != written(bar.estimate):
        return "is not clearly better than"
    return "does worse than" if max(sign * end for end in score.interval) < sign * bar.estimate else "is no better than"


def failed_guard(result: Result, model: str | None, metric: MetricChoice) -> Score | None:
    """Return the model's score on `Metric.guard`, if it is ahead of the baseline only as blind guessing could be."""
    score, bar = result.score(model, metric), result.score(result.baseline(metric), metric)
    guard = score.metric.guard
    if guard is None or score.estimate <= bar.estimate or beats_baseline(result, model, guard):
        return None
    return None if np.isnan((found := result.score(model, guard)).estimate) else found


def new_rows(result: Result) -> str:
    """What the test rows stand for."""
    if result.splits.forward:
        return "later rows"
    if isinstance(result.technique, Spatial):
        return "rows from a new area"
    entity = result.problem.evidence.entity
    if result.splits.groups is not None and entity:
        return f"rows from a new {entity.noun or ('group' if entity.example else quoted(entity.column))}"
    return "new rows"


def horizon_in_words(result: Result) -> str:
    """Return 'the next 14 days', or nothing where the folds do not roll forward by a fixed horizon."""
    horizon, problem = result.splits.horizon, result.problem
    if not horizon:
        return ""
    count, unit, exact = (horizon, "row", True) if problem.time is None else problem.cadence.in_units(horizon)
    return f"the next {unit if count == 1 else counted(count, unit)}{'' if exact else ' or so'}"


def baseline_in_words(result: Result, metric: MetricChoice = None) -> str:
    """Return what the best simple baseline does: 'always answering “B”', 'repeating last week'."""
    key = result.run(result.baseline(metric)).learner.key
    if key == "seasonal" and (season := result.problem.cadence.season):
        return "repeating the last day" if season[0] == "day" else f"repeating last {season[0]}"
    if key != BASELINE:
        return "repeating the last value"
    if result.problem.task == "regression":
        return "always answering the average so far" if result.splits.forward else "always answering the average"
    if result.score(BASELINE, metric).metric.needs == "probabilities":
        return "always predicting the class shares"
    predicted = result.run(BASELINE).scored.predicted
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
    return f"has {metric.in_sentence} {score} on {rows}", f"has {metric.format(bar.estimate)}"


def _claims_in_units(result: Result, model: str, rival: str, score: Score) -> tuple[str, str]:
    """Return how far off the model is, with R² or the chosen metric beside it, and how far off the baseline is."""
    key = IN_UNITS[score.metric.key]
    miss, r2 = result.score(model, key), result.score(model, "r2")
    size = miss.metric.format(miss.estimate) + _per_row(result)
    claim = f"is typically off by {size}" if key == "rmse" else f"is off by {size} on average"
    claim += f" over {ahead}" if (ahead := horizon_in_words(result)) else f" on {new_rows(result)}"
    if score.metric.key != key:
        claim += f", with {score.metric.in_sentence} {score}"
    else:
        claim += f" ({score.metric.format_interval(*score.interval)})"
        claim += f", with R² {r2.metric.format(r2.estimate)}" if np.isfinite(r2.estimate) else ""
    return claim, f"is off by {miss.metric.format(result.score(rival, key).estimate)}"


def _per_row(result: Result) -> str:
    """Return ' a day' for a forecast of one series with a row for each day."""
    step, horizon = result.problem.cadence.step_name, result.splits.horizon or 0
    if step in ("", "second", "minute") or horizon < 2 or result.splits.test_sizes.max() > horizon:
        return ""
    return f" an {step}" if step == "hour" else f" a {step}"


def setting_in_words(result: Result, metric: MetricChoice = None, with_subsample: bool = True) -> str:
    """Return what was predicted, from what, and how it was tested, with the caveats of the interval."""
    problem = result.problem
    size = f"{counted(len(problem.features), 'column')} and {counted(len(problem.y), 'row')}"
    facts = f"Predicting {quoted(problem.target)} from {size}, tested by {result.splits.name}."
    if problem.imported:
        rows = counted(len(np.unique(result.splits.test_rows)), "row")
        facts = f"Predictions of {quoted(problem.target)} for {rows}, from {result.splits.name}."
    period = " for one more period like those tested" if result.splits.forward else ""
    # The caveat of a squared error is also the reason why MAE leads, except forward in time, where it always does.
    caveats = result.score(None, "rmse" if problem.task == "regression" and not period else metric).caveats
    notes = problem.notes[1:] if problem.subsample and not with_subsample else problem.notes  # its note comes first
    return " ".join([facts, f"The range is a 95% interval{period}.", *caveats, *notes, *result.splits.notes])
