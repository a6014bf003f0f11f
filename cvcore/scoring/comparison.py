"""Which of a result's models is better, in numbers."""

import math
from itertools import combinations
from numbers import Real

import numpy as np
import pandas as pd

from cvcore.errors import InputError
from cvcore.scoring.choice import MetricChoice
from cvcore.scoring.difference import Difference, difference, loss_ratio
from cvcore.scoring.intervals import LEVEL, ROUNDING
from cvcore.scoring.result import Result, check_result
from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.scoring.score import Score

SIGNIFICANT = 1 - LEVEL
USUAL_MARGIN = 0.01
COLUMNS = [
    "a",
    "b",
    "difference",
    "low",
    "high",
    "p_value",
    "p_unadjusted",
    "t",
    "a_better",
    "b_better",
    "same",
    "note",
]


def ranked(result: Result, metric: MetricChoice = None) -> list[str]:
    """Return the models' names, best first. Those without a score come last."""
    scores = [result.score(model, metric) for model in result.models]
    order = np.argsort([-score.metric.sign * score.estimate for score in scores], kind="stable")
    return [result.models[place] for place in order]


def ranking(result: Result, metric: MetricChoice = None) -> pd.DataFrame:
    """Rank a result's models, the baselines included.

    Parameters
    ----------
    result : Result
    metric : str or function, optional
        By default, `lead_metric(result)`.

    Returns
    -------
    DataFrame
        Best first: rank, model, title, estimate, low, high, seconds (for all its fits) and note.
    """
    rows = []
    for model in ranked(result, metric):
        score, seconds = result.score(model, metric), result.run(model).predictions.seconds
        rows.append((model, result.title(model), score.estimate, *score.interval, seconds, score.note))
    table = pd.DataFrame(rows, columns=["model", "title", "estimate", "low", "high", "seconds", "note"])
    ascending = not result.score(metric=metric).metric.higher_is_better
    table.insert(0, "rank", table.estimate.rank(method="min", ascending=ascending).astype("Int64"))
    return table


def default_margin(result: Result, metric: MetricChoice = None) -> float:
    """Return the largest difference that is of no practical use: 0.01, or 1% of the best model's loss."""
    return margin_of(result.score(ranked(result, metric)[0], metric))


def margin_of(score: Score) -> float:
    """Return the largest change in this score that is of no practical use: 0.01, or 1% of a loss."""
    return USUAL_MARGIN * (1.0 if score.metric.higher_is_better else abs(float(np.nan_to_num(score.estimate))))


def compare(result: Result, metric: MetricChoice = None, *, margin: float | None = None) -> pd.DataFrame:
    """Test every pair of models, the baselines included, by the paired corrected t-test.

    Parameters
    ----------
    result : Result
    metric : str or function, optional
        By default, `lead_metric(result)`.
    margin : float, optional
        The largest difference that does not matter. By default 0.01, or 1% of the best model's loss.

    Returns
    -------
    DataFrame
        `difference` is a's score minus b's, with its 95% interval from `low` to `high`. `p_value` is adjusted for the
        number of pairs by Holm's method. `a_better`, `b_better` and `same` (within the margin) are probabilities that
        add up to one. A pair that cannot be compared has NaN, and the reason in `note`.
    """
    check_result(result)
    if margin is None:
        margin = default_margin(result, metric)
    elif not isinstance(margin, Real) or not 0 <= float(margin) < math.inf:
        raise InputError("The margin is the largest difference that does not matter. Give a number from 0 up.")
    sign = result.score(metric=metric).metric.sign
    pairs = list(combinations(result.models, 2))
    gaps = [_gap(result, a, b, metric) for a, b in pairs]
    rows = []
    for pair, gap, adjusted in zip(pairs, gaps, holm(np.array([gap.p_value for gap in gaps])), strict=True):
        a, b = gap.chance_beyond(margin, sign), gap.chance_beyond(margin, -sign)
        chances = a, b, np.maximum(1 - a - b, 0)
        rows.append((*pair, gap.value, *gap.interval, adjusted, gap.p_value, gap.t, *chances, gap.note))
    return pd.DataFrame(rows, columns=COLUMNS)


def _gap(result: Result, a: str, b: str, metric: MetricChoice) -> Difference:
    for model in (a, b):
        if np.isnan((score := result.score(model, metric)).estimate):
            return Difference(note=f"{result.title(model)} has no score. {score.note}")
    return difference(result.score(a, metric), result.score(b, metric))


def holm(p_values: np.ndarray) -> np.ndarray:
    """Return Holm's step-down adjustment. NaN stays NaN and does not count as a test."""
    order = np.argsort(p_values)
    remaining = np.isfinite(p_values).sum() - np.arange(len(order))
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * remaining), 1)
    return adjusted


def beats_baseline(result: Result, model: str | None = None, metric: MetricChoice = None) -> bool:
    """Return whether a model is better than the best simple baseline, by more than chance explains.

    Parameters
    ----------
    result : Result
    model : str, optional
        One of `result.models`; by default the first.
    metric : str or function, optional
        By default, `lead_metric(result)`.
    """
    score, baseline = result.score(model, metric), result.score(result.baseline(metric), metric)
    sign, guard = score.metric.sign, score.metric.guard
    if np.isnan(score.estimate) or SamplingUnits.of(result.splits).n_units < 2:
        return False
    if guard and not beats_baseline(result, model, guard):
        return False
    if np.isnan(baseline.estimate):
        return guard is not None
    if sign * (score.estimate - baseline.estimate) <= ROUNDING * abs(baseline.estimate):
        return False
    if min(sign * end for end in score.tested_interval) > sign * baseline.estimate:
        return True
    # The model is ahead, so half of the two-sided p is the probability of being so far ahead by chance.
    if np.isinf(score.limits).all():
        return difference(score, baseline).p_value / 2 < SIGNIFICANT
    is_loss = score.metric.task == "regression" or not score.metric.higher_is_better
    return is_loss and loss_ratio(score, baseline).p_value / 2 < SIGNIFICANT
