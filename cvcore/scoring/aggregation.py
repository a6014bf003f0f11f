"""Whether a metric is pooled over all test rows or averaged over folds."""

import numpy as np

from cvcore.cache import cached
from cvcore.scoring.fold_predictions import FoldPredictions
from cvcore.scoring.metrics import Metric
from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.techniques import Splits

MOST_SAME_GROUP_PAIRS = 0.01
"""Rows of one group can be far easier to rank than rows of two. At this share of a fold's pairs, they move its ROC AUC
by 0.005 at the very most."""


def is_averaged(metric: Metric, predictions: FoldPredictions, splits: Splits, folds: np.ndarray) -> bool:
    """Return whether the estimate is the mean of `folds`, the folds' scores.

    Counts and errors are pooled. Rankings from different fits are on different scales, so they are averaged, unless a
    fold has too few rows to rank, or too few groups to stand for new ones.
    """
    if metric.needs != "ranking" or not (defined := np.isfinite(folds)).any():
        return False
    if not splits.forward and same_group_pairs(splits) > MOST_SAME_GROUP_PAIRS:
        return False
    class_rows = predictions.counts[1][defined][:, predictions.scored_classes]
    if class_rows[class_rows > 0].mean() < metric.least_class_rows:
        return False
    if defined.all():
        return True
    if splits.forward and metric.key == "roc_auc":
        # Quiet periods of one class can be most of the rows. Unlike a precision, ROC AUC does not rise without them.
        rarest = predictions.counts[1][:, _rarest(predictions.counts[1].sum(axis=0))]
        return bool(2 * rarest[defined].sum() >= rarest.sum())
    ranked = splits.test_rows[defined[splits.fold_of]]
    return bool(2 * np.count_nonzero(np.bincount(ranked)) >= SamplingUnits.of(splits).n_rows)


def _rarest(class_rows: np.ndarray) -> int:
    return int(np.where(class_rows, class_rows, np.inf).argmin())


@cached
def same_group_pairs(splits: Splits) -> float:
    """Return the share of a fold's pairs of test rows that are from one group, averaged over the folds."""
    if splits.groups is None:
        return 0.0
    groups = splits.groups[splits.test_rows]
    n_codes = int(groups.max()) + 1
    cells, sizes = np.unique(splits.fold_of.astype(np.int64) * n_codes + groups, return_counts=True)
    same, rows = np.bincount(cells // n_codes, sizes * (sizes - 1.0)), splits.test_sizes.astype(float)
    return float(np.mean(same / np.maximum(rows * (rows - 1), 1)))


def averaged_influence(metric: Metric, predictions: FoldPredictions, folds: np.ndarray) -> np.ndarray:
    """Return each row's influence on the mean of `folds`: that on its own fold, plus the fold's own deviation."""
    influence, defined = np.zeros(len(predictions.actual)), np.flatnonzero(np.isfinite(folds))
    for fold, deviation in zip(defined, folds[defined] - folds[defined].mean(), strict=True):
        span = slice(*predictions.edges[fold : fold + 2])
        weight = len(influence) / (predictions.sizes[fold] * len(defined))
        influence[span] = weight * (metric.formula.influence(predictions.take(span)) + deviation)
    return influence
