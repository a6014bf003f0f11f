"""What is read from stored predictions, with no further fit."""

from cvcore.analysis.comparison import ModelComparison
from cvcore.analysis.fold_names import fold_name
from cvcore.analysis.folds import band_folds, orders, pooling_note
from cvcore.analysis.forecast import error_by_step, is_forecast, over_time, series_names
from cvcore.analysis.metric_table import metric_table
from cvcore.analysis.mistakes import calibration, fold_in_words, fold_rows, worst_rows
from cvcore.analysis.partial_scores import PartialScores
from cvcore.analysis.wording import duration

__all__ = [
    "ModelComparison",
    "PartialScores",
    "band_folds",
    "calibration",
    "duration",
    "error_by_step",
    "fold_in_words",
    "fold_name",
    "fold_rows",
    "is_forecast",
    "metric_table",
    "orders",
    "over_time",
    "pooling_note",
    "series_names",
    "worst_rows",
]
