"""The gap between two scores on the same folds, by the corrected t-test of Nadeau and Bengio."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtr

from cvcore.scoring.corrected_t import corrected_error, fold_deviations
from cvcore.scoring.intervals import ROUNDING, TRAINING_OVERLAP, quantile
from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.scoring.score import Score


@dataclass(frozen=True)
class Difference:
    """The first score minus the second. All NaN where the two cannot be compared."""

    value: float = np.nan
    error: float = np.nan
    freedom: int = 1
    note: str = ""

    @property
    def t(self) -> float:
        if self.error == 0:
            return math.copysign(math.inf, self.value) if self.value else 0.0
        return self.value / self.error

    @property
    def p_value(self) -> float:
        return float(2 * stdtr(self.freedom, -abs(self.t)))

    @property
    def interval(self) -> tuple[float, float]:
        reach = quantile(self.freedom) * self.error
        return self.value - reach, self.value + reach

    @property
    def reversed(self) -> "Difference":
        """The second score minus the first."""
        return replace(self, value=0.0 - self.value)

    def chance_beyond(self, margin: float, sign: int) -> float:
        """Return the probability that the true difference, times `sign`, is more than `margin`."""
        excess = sign * self.value - margin
        return float(excess > 0) if self.error == 0 else float(stdtr(self.freedom, excess / self.error))


def difference(a: Score, b: Score) -> Difference:
    """Return a's estimate minus b's, with its standard error. Both must be defined."""
    sample, splits = SamplingUnits.of(a.splits), a.splits
    value, influence = a.estimate - b.estimate, a.influence() - b.influence()
    rounding = ROUNDING * max(abs(a.estimate), abs(b.estimate))
    if abs(value) <= rounding and np.abs(influence).max() <= rounding:
        return Difference(0.0, 0.0, note="They score the same on every test row.")
    if sample.n_units < 2:
        unit = "group" if sample.related else "row"
        return Difference(value, note=f"One test {unit} cannot show how much the difference varies. Test on more.")
    folds = (a.folds - b.folds)[np.isfinite(a.folds)] if a.averaged else fold_deviations(influence, splits)
    if len(folds) > 1 and folds.std(ddof=1) > rounding:
        return Difference(value, *corrected_error(folds, splits))
    reason = "There is one fold" if len(folds) == 1 else "All folds agree"
    return _by_rows(value, influence, sample, f"{reason}, so the spread comes from the test rows.")


def difference_across_folds(a: Score, b: Score, rows_a: np.ndarray, rows_b: np.ndarray) -> Difference:
    """Return a's estimate minus b's, where different folds tested the same rows. The spread is over rows or groups.

    `rows_a` and `rows_b` number the row of each stored prediction, in the same way for both.
    """
    gaps = np.bincount(rows_a, a.influence()) / len(rows_a) - np.bincount(rows_b, b.influence()) / len(rows_b)
    samples = (SamplingUnits.of(a.splits), rows_a), (SamplingUnits.of(b.splits), rows_b)
    sample, rows = min(samples, key=lambda each: each[0].n_units)
    return _by_rows(a.estimate - b.estimate, (gaps / np.bincount(rows))[rows] * len(rows), sample)


def loss_ratio(a: Score, b: Score) -> Difference:
    """Return the log of the ratio of two distances from the perfect score, with its spread taken from rows or groups.

    A row that is hard for both cancels out, and R², RMSE and MSE give the same test.
    """
    perfect = a.limits[a.metric.higher_is_better]
    first, second = a.estimate - perfect, b.estimate - perfect
    if first == 0:
        return Difference(-math.inf, 0.0)
    influence = a.influence() / first - b.influence() / second
    return _by_rows(math.log(first / second), influence, SamplingUnits.of(a.splits))


def _by_rows(value: float, influence: np.ndarray, sample: SamplingUnits, note: str = "") -> Difference:
    error = math.sqrt(sample.variance(influence) * TRAINING_OVERLAP)
    return Difference(value, error, max(sample.n_units - 1, 1), note)
