"""One model's score on one metric, aggregated over folds in the way that is right for that metric."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cvcore.scoring.fold_predictions import FoldPredictions
from cvcore.scoring.intervals import class_mix_discount, gamma_interval, wilson_interval
from cvcore.scoring.metrics import Metric
from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.techniques import Splits


@dataclass(frozen=True, eq=False)
class Score:
    metric: Metric
    answers: FoldPredictions
    splits: Splits

    @cached_property
    def folds(self) -> np.ndarray:
        """NaN where the metric is undefined."""
        return self.metric.score(self.answers)

    @cached_property
    def averaged(self) -> bool:
        """Whether the estimate is the mean over folds, not one score over all their rows.

        Counts and errors are pooled. Rankings from different fits are on different scales, so they are averaged,
        unless the folds are too small to rank.
        """
        if self.metric.needs != "ranking" or not (defined := np.isfinite(self.folds)).any():
            return False
        class_rows = self.answers.counts[1][defined][:, self.answers.scored_classes]
        if class_rows[class_rows > 0].mean() < self.metric.least_class_rows:
            return False
        if defined.all():
            return True
        ranked = self.splits.test_rows[defined[self.splits.fold_of]]
        return bool(2 * np.count_nonzero(np.bincount(ranked)) >= SamplingUnits.of(self.splits).n_rows)

    @cached_property
    def estimate(self) -> float:
        return float(
            self.folds[np.isfinite(self.folds)].mean() if self.averaged else self.metric.score(self.answers.pooled)[0]
        )

    @property
    def limits(self) -> tuple[float, float]:
        return self.metric.formula.limits(self.answers)

    def influence(self) -> np.ndarray:
        """Per stored prediction, how it sways the estimate. Not kept, as it is as large as the predictions."""
        return self.metric.formula.influence(self.answers.pooled)

    @cached_property
    def variance(self) -> float:
        """Of the estimate, before an interval doubles it for the luck of the fit."""
        sample, influence = SamplingUnits.of(self.splits), self.influence()
        variance = sample.variance(influence)
        if self.answers.n_classes and self.metric.needs == "predicted":
            variance -= class_mix_discount(influence, sample, self.answers.pooled)
        if not self.averaged or len(folds := self.folds[np.isfinite(self.folds)]) < 2:
            return variance
        # Influence is on one ranking of all rows. The folds' own spread is on the right pairs, but is noisy.
        separate_folds = min(len(folds), sample.n_rows * len(self.folds) / len(self.answers.actual))
        return (variance + float(folds.var(ddof=1)) / separate_folds) / 2

    @cached_property
    def interval(self) -> tuple[float, float]:
        """The 95% interval for the model fitted on all rows, when it meets new ones."""
        return self.interval_around(self.estimate)

    def interval_around(self, centre: float) -> tuple[float, float]:
        if math.isnan(centre):
            return np.nan, np.nan
        method = wilson_interval if math.inf not in map(abs, self.limits) else gamma_interval
        low, high = method(
            centre, self.variance, SamplingUnits.of(self.splits), self.metric.formula, self.answers.pooled
        )
        return min(float(low), centre), max(float(high), centre)

    @property
    def method(self) -> str:
        return "averaged over folds" if self.averaged else "pooled over all test rows"

    @property
    def note(self) -> str:
        """Where and why the metric is undefined; empty if it never is."""
        if getattr(self.answers, self.metric.needs) is None:
            return "Undefined: this model gives no probabilities."
        if math.isnan(self.estimate):
            return f"Undefined: {self.metric.undefined}."
        if undefined := np.count_nonzero(np.isnan(self.folds)):
            return f"Undefined in {undefined:,} of {len(self.folds):,} folds, where {self.metric.undefined}."
        return ""

    def __str__(self) -> str:
        """'97.2% (95.1% to 98.6%)'."""
        estimate, low, high = map(self.metric.format, (self.estimate, *self.interval))
        return estimate if math.isnan(self.estimate) else f"{estimate} ({low} to {high})"
