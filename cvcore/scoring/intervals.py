"""The corrected sandwich interval: from a score and its variance to 95% limits. docs/statistics.md has the method."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri, stdtrit

from cvcore.scoring.fold_predictions import FoldPredictions
from cvcore.scoring.formulas import Formula
from cvcore.scoring.losses import SQUARED_NORMAL, squared_error
from cvcore.scoring.sampling_units import SamplingUnits

LEVEL = 0.95
TRAINING_OVERLAP = 2.0
"""Nadeau and Bengio's factor on the variance, 1 + k/(k - 1), for many folds: the fit varies with its rows too."""
ROUNDING = 1e-12
"""A loss below this share of the cost of guessing is a perfect score."""
FEWEST_UNITS = 3
"""One or two rows, groups or periods cannot bound a loss."""
_LARGEST_EXPONENT = 100


def quantile(freedom: float) -> float:
    """Return how many standard errors a 95% interval reaches each way, by Student's t."""
    return float(stdtrit(max(freedom, 1), (1 + LEVEL) / 2))


@dataclass(frozen=True, eq=False)
class Sandwich:
    """What an interval needs to know about a score."""

    formula: Formula
    predictions: FoldPredictions
    """Pooled into one part."""
    sample: SamplingUnits
    variance: float
    """Of the estimate, were the fitted models fixed."""
    freedom: float
    dimension_factor: float
    """See `dimension_factor`."""
    worst_unit: float
    """How much worse the score would be with one more row or group like its worst."""

    def interval(self, centre: float, inflation: float) -> tuple[float, float]:
        """Return the 95% limits, with the variance multiplied by `inflation`, on the scale that suits the score."""
        bottom, top = self.formula.limits(self.predictions)
        reach = quantile(self.freedom) * math.sqrt(inflation * self.variance)
        if math.isinf(bottom) and math.isinf(top):
            return centre - reach, centre + reach
        if math.isinf(top):
            near, far = self._log_interval(centre - bottom, inflation)
            return bottom + near, bottom + far
        if math.isinf(bottom):
            near, far = self._log_interval(top - centre, inflation)
            return top - far, top - near
        low, high = self._wilson_interval((centre - bottom) / (top - bottom), top - bottom, inflation)
        low, high = bottom + low * (top - bottom), bottom + high * (top - bottom)
        if self.sample.forward:
            return max(min(low, centre - reach), bottom), min(max(high, centre + reach), top)
        return low, high

    def _wilson_interval(self, share: float, span: float, inflation: float) -> tuple[float, float]:
        """Return Wilson's limits, reading the score as a share of as many trials as would give it its variance.

        Forward in time the trials are the rows, and Student's interval adds the spread between periods: read as
        trials, one poor period among perfect ones would leave room for almost any score.
        """
        share, rows = min(max(share, 0), 1), self.sample.n_rows * self.formula.counted_share(self.predictions)
        # One imagined row decides the number of trials where the score is perfect and shows no variance.
        trials = (share * (1 - share) + 1 / rows) / (self.variance / span**2 + 1 / rows**2)
        trials, freedom = (rows, self.sample.n_rows - 1) if self.sample.forward else (trials, self.freedom)
        pull = quantile(freedom) ** 2 * inflation / trials
        middle, half = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull**2 / 4)
        return max((middle - half) / (1 + pull), 0), min((middle + half) / (1 + pull), 1)

    def _log_interval(self, distance: float, inflation: float) -> tuple[float, float]:
        """Return limits on the distance from a perfect score. That mean loss is skewed, so they are on its log."""
        formula, predictions, sample = self.formula, self.predictions, self.sample
        # Mistakes as rare as this may not have come up yet (Wilson's limit for none in n rows).
        pull = quantile(sample.n_units - 1) ** 2 * inflation
        unseen = formula.cost_of_guessing(predictions, pull / (sample.n_rows + pull))
        if distance <= formula.cost_of_guessing(predictions, ROUNDING):
            return 0.0, unseen
        if sample.n_units < FEWEST_UNITS:
            return 0.0, math.inf
        seen = self.variance / (distance * formula.power) ** 2 + 1 / sample.n_rows**2
        near = distance / self._factor(seen, inflation)
        # A sample short of large losses also looks steadier, so this end counts the worst one twice (Fay and Feuer).
        rise = self.worst_unit / (distance * formula.power)
        far = distance * self._factor(seen + rise**2, inflation, shift=math.log1p(rise))
        return near, max(far, unseen) if predictions.n_classes else far

    def _factor(self, relative_variance: float, inflation: float, shift: float = 0.0) -> float:
        """Return how many times the distance an end lies from it, once the log of the loss has moved by `shift`."""
        reach = quantile(self.freedom) * math.sqrt(relative_variance * inflation) / math.exp(shift)
        stretch = math.sqrt(self.dimension_factor)
        exponent = max(shift + reach * stretch, self._normal_reach() * stretch) * self.formula.power
        return math.exp(min(exponent, _LARGEST_EXPONENT))

    def _normal_reach(self) -> float:
        """Return the log of how many times larger the loss could be under normal errors: a few units can look alike.

        The part of the squared error that comes with each unit has the chi-squared limit of a variance component.
        """
        if not (variance := self.formula.normal_variance(self.predictions)):
            return 0.0
        freedom = max(self.sample.n_units - 1, 1)
        excess = self.sample.shared_error(self.predictions) * (freedom / chdtri(freedom, (1 + LEVEL) / 2) - 1)
        return math.sqrt(variance / SQUARED_NORMAL) * math.log1p(excess)


def dimension_factor(predictions: FoldPredictions, n_rows: int) -> float:
    """Return n / (n - p), by which fitting p columns on n rows multiplies the variance of a regression's error.

    p / n is the share of the error that comes from the fit. Past p = n it is n / p. It is never more than the
    predictions' own variance could account for, so a steady model is not charged for columns that it hardly uses.
    """
    if not predictions.n_columns or not (noise := predictions.shared(_prediction_variance_share)):
        return 1.0
    ratio = predictions.n_columns / n_rows
    # At p = n, a ridge penalty of one leaves about the square root of n degrees of freedom.
    return 1 / (1 - min(ratio, 1 / ratio, noise, 1 - (n_rows + 1) ** -0.5))


def _prediction_variance_share(predictions: FoldPredictions) -> float:
    error = predictions.shared(squared_error).mean()
    return float(predictions.predicted.var() / error) if error else 0.0


def class_mix_discount(influence: np.ndarray, sample: SamplingUnits, predictions: FoldPredictions) -> float:
    """Return half the between-class variance, so that doubling inflates only the within-class part."""
    totals = np.bincount(predictions.actual, influence, predictions.n_classes)
    between = float((totals**2 / np.maximum(predictions.counts[1][0], 1)).sum()) / len(influence) / sample.n_rows
    return between * (1 - 1 / TRAINING_OVERLAP)
