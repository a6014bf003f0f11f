"""Metrics, intervals and comparisons, all read from stored predictions."""

from cvcore.scoring.choice import chosen_metric
from cvcore.scoring.comparison import beats_baseline, compare, default_margin, ranking
from cvcore.scoring.fold_predictions import FoldPredictions
from cvcore.scoring.metrics import METRICS, Metric, metrics_for
from cvcore.scoring.result import BASELINE, BASELINES, Result, lead_metric
from cvcore.scoring.score import INTERVALS, Score
from cvcore.scoring.selection import Best, corrected_best
from cvcore.scoring.verdict import setting_in_words, verdict
from cvcore.scoring.wording import conclusion

__all__ = [
    "BASELINE",
    "BASELINES",
    "INTERVALS",
    "METRICS",
    "Best",
    "FoldPredictions",
    "Metric",
    "Result",
    "Score",
    "beats_baseline",
    "chosen_metric",
    "compare",
    "conclusion",
    "corrected_best",
    "default_margin",
    "lead_metric",
    "metrics_for",
    "ranking",
    "setting_in_words",
    "verdict",
]
