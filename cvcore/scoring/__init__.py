"""Metrics, intervals and comparisons, all read from stored predictions."""

from cvcore.scoring.answers import Answers
from cvcore.scoring.metrics import METRICS, Metric, find_metric, metrics_for
from cvcore.scoring.result import BASELINE, Result
from cvcore.scoring.score import Score

__all__ = ["BASELINE", "METRICS", "Answers", "Metric", "Result", "Score", "find_metric", "metrics_for"]
