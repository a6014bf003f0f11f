"""The best of several models, corrected for the optimism of having been picked."""

from dataclasses import dataclass

import numpy as np

from cvcore.errors import InputError
from cvcore.scoring.choice import MetricChoice
from cvcore.scoring.comparison import ranked
from cvcore.scoring.result import Result
from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.scoring.score import Score

RESAMPLES = 2000
VARIANCE_INFLATION = 1.5
"""Scores vary one to two times as much as resampling shows, since rows train each other's models. Intervals take
the safe end; a correction should be right on average, so it takes the middle."""
MOST_BLOCKS = 200
"""More rows or groups than this are dealt into blocks at random, which changes the cost but not the variance."""


@dataclass(frozen=True)
class Best:
    model: str
    estimate: float
    """The winner's own score, which flatters it."""
    corrected: float
    low: float
    high: float
    """The 95% interval around `corrected`."""
    shares: dict[str, float]
    """For each model in the running, the share of resamples that it won."""


def corrected_best(result: Result, metric: MetricChoice = None) -> Best:
    """Pick a winner on a resample of the rows or groups, score it on those left out, and average (BBC-CV).

    Parameters
    ----------
    result : Result
        Its simple baselines are in the running only if they are alone.
    metric : str or function, optional
        By default, `lead_metric(result)`.

    Returns
    -------
    Best
        The winner, with its own score and the corrected one.
    """
    scored = [model for model in ranked(result, metric) if np.isfinite(result.score(model, metric).estimate)]
    models = [model for model in scored if model in result.contenders] or scored
    if not models:
        raise InputError(f"No model has a score. {result.score(metric=metric).note} Choose another metric.")
    scores = [result.score(model, metric) for model in models]
    best, sign = scores[0], scores[0].metric.sign
    sample = SamplingUnits.of(result.splits)
    corrected, winners = best.estimate, np.zeros(1, int)
    if len(models) > 1 and sample.n_units > 1:
        inside, outside = _resampled(scores, sample, np.random.default_rng(result.seed))
        winners = (sign * inside).argmax(axis=1)
        held_out = outside[np.arange(len(winners)), winners].mean()
        corrected = float(np.clip(sign * min(sign * held_out, sign * best.estimate), *best.limits))
    shares = np.bincount(winners, minlength=len(models)) / len(winners)
    interval = best.interval_around(corrected)
    return Best(models[0], best.estimate, corrected, *interval, dict(zip(models, shares.tolist(), strict=True)))


def _resampled(
    scores: list[Score], sample: SamplingUnits, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return, per resample and model, the score on the rows drawn and on the rest, from the rows' influence."""
    n_blocks = min(sample.n_units, MOST_BLOCKS)
    block_of = np.bincount(sample.units)
    block_of[block_of > 0] = random.permutation(sample.n_units) % n_blocks
    blocks = block_of[sample.units]
    totals = np.column_stack([np.bincount(blocks, score.influence()) for score in scores])
    draws = random.multinomial(n_blocks, np.full(n_blocks, 1 / n_blocks), RESAMPLES)
    draws = draws[(draws == 0).any(axis=1)]
    estimates = np.array([score.estimate for score in scores])

    def scored_on(weights: np.ndarray) -> np.ndarray:
        shifts = (weights @ totals) / (weights @ np.bincount(blocks))[:, None]
        return estimates + (shifts - shifts.mean(axis=0)) * np.sqrt(VARIANCE_INFLATION)

    return scored_on(draws.astype(float)), scored_on((draws == 0).astype(float))
