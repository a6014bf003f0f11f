"""95% intervals: Wilson's for a score between two limits, and a gamma interval for a score with one limit."""

import math

import numpy as np
from scipy.special import stdtrit

from cvcore.scoring.fold_predictions import FoldPredictions
from cvcore.scoring.formulas import Formula
from cvcore.scoring.sampling_units import SamplingUnits

LEVEL = 0.95
REFITTING = 2.0
"""Variance is doubled, as the model varies with its training rows too. The corrected t does so under leave-one-out."""
ROUNDING = 1e-12
"""A loss below this share of the cost of guessing is a perfect score."""


def quantile(freedom: float) -> float:
    return float(stdtrit(max(freedom, 1), (1 + LEVEL) / 2))


def _reach(sample: SamplingUnits) -> float:
    """How many standard errors an interval goes each way."""
    return quantile(sample.n_units - 1) * math.sqrt(REFITTING)


def class_mix_discount(influence: np.ndarray, sample: SamplingUnits, answers: FoldPredictions) -> float:
    """Which classes the rows happen to be is no luck of the fit's. Less this, a doubled variance counts it once."""
    totals = np.bincount(answers.actual, influence, answers.n_classes)
    between = float((totals**2 / np.maximum(answers.counts[1][0], 1)).sum()) / len(influence) / sample.n_rows
    return between * (1 - 1 / REFITTING)


def wilson_interval(
    centre: float, variance: float, sample: SamplingUnits, formula: Formula, answers: FoldPredictions
) -> tuple[float, float]:
    """The score is read as a share of as many trials as would give it its variance."""
    (bottom, top), reach = formula.limits(answers), _reach(sample)
    share, variance = min(max((centre - bottom) / (top - bottom), 0), 1), variance / (top - bottom) ** 2
    rows = sample.n_rows * formula.counted_share(answers)
    # One imagined row decides the number of trials where the score is perfect and shows no variance.
    trials = (share * (1 - share) + 1 / rows) / (variance + 1 / rows**2)
    pull = reach**2 / trials
    middle, half = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = max((middle - half) / (1 + pull), 0), min((middle + half) / (1 + pull), 1)
    return bottom + low * (top - bottom), bottom + high * (top - bottom)


def gamma_interval(
    centre: float, variance: float, sample: SamplingUnits, formula: Formula, answers: FoldPredictions
) -> tuple[float, float]:
    """A mean loss is skewed like a gamma variable, whose cube root is close to normal."""
    (bottom, top), reach = formula.limits(answers), _reach(sample)
    distance = centre - bottom if math.isfinite(bottom) else top - centre
    perfect = distance <= formula.cost_of_guessing(answers, ROUNDING)

    def moved(errors: float, of_loss: float) -> float:
        # The second term is the luck of fitting even one number, such as the baseline's average.
        root = 1 + errors * math.sqrt(of_loss + (2 / sample.n_rows) ** 2) / 3
        return distance * max(root, 0.0) ** (3 * formula.power)

    near = far = 0.0
    if not perfect:
        seen = variance / (distance * formula.power) ** 2
        # What the test rows hide can only make the loss worse.
        near, far = moved(-reach, seen), moved(reach, formula.cautious_variance(answers, seen, sample.n_rows))
    if perfect or answers.n_classes:
        # Mistakes as rare as this may not have come up yet.
        far = max(far, formula.cost_of_guessing(answers, reach**2 / (sample.n_rows + reach**2)))
    return (bottom + near, bottom + far) if math.isfinite(bottom) else (top - far, top - near)
