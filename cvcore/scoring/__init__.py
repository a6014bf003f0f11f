"""Metrics, intervals and comparisons, all read from stored predictions."""

from cvcore.scoring.comparison import beats_baseline, compare, default_margin, ranking
from cvcore.scoring.fold_predictions import FoldPredictions
from cvcore.scoring.metrics import METRICS, Metric, find_metric, metrics_for
from cvcore.scoring.result import BASELINE, Result
from cvcore.scoring.score import Score
from cvcore.scoring.selection import Best, corrected_best
from cvcore.scoring.wording import conclusion

__all__ = [
    "BASELINE",
    "METRICS",
    "Best",
    "FoldPredictions",
    "Metric",
    "Result",
    "Score",
    "beats_baseline",
    "compare",
    "conclusion",
    "corrected_best",
    "default_margin",
    "find_metric",
    "metrics_for",
    "ranking",
]
