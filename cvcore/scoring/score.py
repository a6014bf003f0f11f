"""One model's score on one metric, with its interval."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cvcore.display import Displayed
from cvcore.errors import InputError
from cvcore.scoring.aggregation import averaged_influence, is_averaged
from cvcore.scoring.corrected_t import corrected_error, fold_deviations
from cvcore.scoring.fold_predictions import FoldPredictions
from cvcore.scoring.functions import JACKKNIFE_BLOCKS, FunctionFormula
from cvcore.scoring.intervals import (
    ROUNDING,
    TRAINING_OVERLAP,
    Sandwich,
    class_mix_discount,
    dimension_factor,
    quantile,
)
from cvcore.scoring.losses import Explained, MeanSquare
from cvcore.scoring.metrics import Metric
from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.scoring.tails import dominant_rows, missed_extremes
from cvcore.scoring.training_size import training_size_note
from cvcore.techniques import Splits
from cvcore.words import counted, listed, quoted

SANDWICH, CORRECTED_T = "sandwich", "corrected_t"
INTERVALS = {SANDWICH: "Corrected sandwich", CORRECTED_T: "Corrected t (Nadeau and Bengio)"}
"""The ways to work out an interval, with their titles. The first is the default."""


def checked_interval(key: object) -> str:
    """Return a key of `INTERVALS`; for None, the default."""
    if key is not None and not (isinstance(key, str) and key in INTERVALS):
        raise InputError(f"{quoted(key)} is not a kind of interval. Choose {listed(INTERVALS, joiner='or')}.")
    return key or SANDWICH


@dataclass(frozen=True, eq=False, repr=False)
class Score(Displayed):
    """`estimate` is the score, `interval` its 95% interval, and `folds` the score of each fold."""

    metric: Metric
    predictions: FoldPredictions
    splits: Splits
    interval_method: str = SANDWICH

    def __str__(self) -> str:
        """Return '97.2% (95.1% to 98.6%)'."""
        estimate = self.metric.format(self.estimate)
        return estimate if math.isnan(self.estimate) else f"{estimate} ({self.metric.format_interval(*self.interval)})"

    def __repr__(self) -> str:
        by = f", by {self.splits.name}" if self.splits.name else ""
        return f"<Score: {self.metric.in_sentence} {self}{by}>"

    @cached_property
    def folds(self) -> np.ndarray:
        """NaN where the metric is undefined."""
        return self.metric.score(self.predictions)

    @cached_property
    def averaged(self) -> bool:
        """Whether the estimate is the mean over folds, not one score over all their rows."""
        return self.metric.needs == "ranking" and is_averaged(self.metric, self.predictions, self.splits, self.folds)

    @cached_property
    def estimate(self) -> float:
        return float(self._defined_folds.mean() if self.averaged else self.metric.score(self.predictions.pooled)[0])

    @property
    def _defined_folds(self) -> np.ndarray:
        return self.folds[np.isfinite(self.folds)]

    @property
    def limits(self) -> tuple[float, float]:
        """The lowest and highest scores that the metric can take."""
        return self.metric.formula.limits(self.predictions)

    def influence(self) -> np.ndarray:
        """Return each stored prediction's influence on the estimate. It is as large as they are, so is not kept."""
        formula, pooled = self.metric.formula, self.predictions.pooled
        if isinstance(formula, FunctionFormula):
            return formula.influence(pooled, SamplingUnits.of(self.splits))
        if self.splits.forward and self.averaged:
            return averaged_influence(self.metric, self.predictions, self.folds)
        if self.splits.forward and isinstance(formula, Explained):
            # The target's variance is that of the whole tested span, not something that one period samples.
            losses = formula.row_losses(pooled)
            return (losses.mean() - losses) / pooled.actual.var()
        return formula.influence(pooled)

    @cached_property
    def _sandwich(self) -> Sandwich:
        sample, influence, pooled = SamplingUnits.of(self.splits), self.influence(), self.predictions.pooled
        variance, freedom = sample.variance(influence), sample.n_units - 1.0
        if isinstance(self.metric.formula, FunctionFormula):
            freedom = min(freedom, JACKKNIFE_BLOCKS - 1)
        elif not sample.forward:
            if self.averaged and len(folds := self._defined_folds) > 1:
                # Influence is on one ranking of all rows. The folds' own spread is on the right pairs, but is noisy.
                separate_folds = min(len(folds), sample.n_rows * len(self.folds) / len(pooled.actual))
                variance = (variance + float(folds.var(ddof=1)) / separate_folds) / 2
            elif np.isinf(self.limits).any():
                freedom = sample.freedom(influence)
            elif self.metric.needs == "predicted":
                variance -= class_mix_discount(influence, sample, pooled)
        factor = dimension_factor(pooled, self.splits.n_rows)
        worst = sample.largest(-self.metric.sign * influence) if np.isinf(self.limits).any() else 0.0
        return Sandwich(self.metric.formula, pooled, sample, variance, freedom, factor, worst)

    @cached_property
    def interval(self) -> tuple[float, float]:
        """The 95% interval for the score on new rows; forward in time, on one more period. An end can be infinite."""
        return self.interval_around(self.estimate)

    @cached_property
    def tested_interval(self) -> tuple[float, float]:
        """The sandwich interval for the average over periods like those tested, not for any one of them."""
        return self._sandwich_interval(self.estimate, TRAINING_OVERLAP)

    def interval_around(self, centre: float) -> tuple[float, float]:
        """Return the interval that this score would have if its estimate were `centre`."""
        if self._uses_corrected_t:
            folds = self._defined_folds if self.averaged else fold_deviations(self.influence(), self.splits)
            error, freedom = corrected_error(folds, self.splits)
            low, high = np.clip(centre + np.array([-1, 1]) * quantile(freedom) * error, *self.limits)
            return float(low), float(high)
        # One more period varies as much as one tested period does: `periods` times as much as their mean.
        return self._sandwich_interval(centre, TRAINING_OVERLAP + SamplingUnits.of(self.splits).periods - 1)

    @property
    def _uses_corrected_t(self) -> bool:
        if self.interval_method != CORRECTED_T or math.isnan(self.estimate):
            return False
        return len(self._defined_folds if self.averaged else self.splits) > 1

    def _sandwich_interval(self, centre: float, inflation: float) -> tuple[float, float]:
        if math.isnan(centre):
            return np.nan, np.nan
        low, high = self._sandwich.interval(centre, inflation)
        if self.long_tail:
            low, high = (-math.inf, high) if self.metric.higher_is_better else (low, math.inf)
        return min(float(low), centre), max(float(high), centre)

    @cached_property
    def long_tail(self) -> str:
        """Where a few rows carry a regression's loss, so that the data cannot bound it, a clause that says so."""
        formula, pooled = self.metric.formula, self.predictions.pooled
        if (losses := formula.row_losses(pooled)) is None or math.isnan(self.estimate):
            return ""
        if abs(self.estimate - self.limits[self.metric.higher_is_better]) <= formula.cost_of_guessing(pooled, ROUNDING):
            return ""
        losses, squared = self._per_row(losses), isinstance(formula, MeanSquare | Explained)
        tested = f"of the {counted(len(losses), 'row')} tested"
        if rows := dominant_rows(losses):
            return f"Half of the {'squared error' if squared else 'error'} comes from just {rows} {tested}"
        for name, values in {"actual values": pooled.actual, "predictions": pooled.predicted}.items():
            if squared and (rows := missed_extremes(self._per_row(values), losses)):
                return f"The {name} lie far out for {rows} {tested}, and the model misses widely there"
        return ""

    def _per_row(self, values: np.ndarray) -> np.ndarray:
        """Return each tested row's mean of `values`, so that a row that is tested again counts once."""
        if SamplingUnits.of(self.splits).n_rows == len(values):
            return values
        tests = np.bincount(self.splits.test_rows)
        return np.bincount(self.splits.test_rows, values)[tests > 0] / tests[tests > 0]

    @property
    def method(self) -> str:
        return "averaged over folds" if self.averaged else "pooled over all test rows"

    @property
    def why_undefined(self) -> str:
        """For an estimate that is NaN, the cause as a clause."""
        if getattr(self.predictions, self.metric.needs) is None:
            return "there is no baseline here" if self.metric.ratio_of else "this model gives no probabilities"
        return self.metric.undefined

    @property
    def note(self) -> str:
        """Where and why the metric is undefined; empty if it never is."""
        if math.isnan(self.estimate):
            return f"Undefined: {self.why_undefined}."
        if undefined := np.count_nonzero(np.isnan(self.folds)):
            return f"Undefined in {undefined:,} of {len(self.folds):,} folds, where {self.metric.undefined}."
        return ""

    @property
    def unbounded(self) -> str:
        """Why the interval has no limit on its worse side; empty if it has one."""
        if not np.isinf(self.interval).any():
            return ""
        side = "lower" if self.metric.higher_is_better else "upper"
        cause = self.long_tail or "Too few independent rows or groups were tested"
        name = self.metric.in_sentence + "".join(self.metric.title.partition(" (")[1:])
        return f"{cause}, so the data put no {side} limit on its {name}."

    @property
    def caveats(self) -> list[str]:
        """What a reader of the interval must be told, in sentences. Usually nothing."""
        one_fold = self.interval_method == CORRECTED_T and not self._uses_corrected_t and not math.isnan(self.estimate)
        fallback = "The corrected t needs two folds, so this is the corrected sandwich interval." if one_fold else ""
        return [each for each in (self.unbounded, training_size_note(self.splits), fallback) if each]

    @property
    def all_notes(self) -> str:
        """`note` and `caveats` together."""
        return " ".join([self.note, *self.caveats]).strip()
