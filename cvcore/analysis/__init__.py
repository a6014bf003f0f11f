"""What is read from stored predictions, with no further fit."""

from cvcore.analysis.comparison import ModelComparison
from cvcore.analysis.deciding import MOST_MISS_COST, can_decide, likelier_class
from cvcore.analysis.fold_names import fold_name
from cvcore.analysis.folds import band_folds, orders, pooling_note
from cvcore.analysis.forecast import error_by_step, is_forecast, over_time, series_names
from cvcore.analysis.metric_table import metric_methods, metric_table
from cvcore.analysis.mistakes import calibration, fold_in_words, fold_rows, worst_rows
from cvcore.analysis.outcomes import cut_off_curve, how_judged, net_benefit, outcome_table
from cvcore.analysis.partial_scores import PartialScores
from cvcore.analysis.subgroup_wording import weakest_in_words
from cvcore.analysis.subgroups import error_in_units, searched_columns
from cvcore.analysis.wording import duration

__all__ = [
    "MOST_MISS_COST",
    "ModelComparison",
    "PartialScores",
    "band_folds",
    "calibration",
    "can_decide",
    "cut_off_curve",
    "duration",
    "error_by_step",
    "error_in_units",
    "fold_in_words",
    "fold_name",
    "fold_rows",
    "how_judged",
    "is_forecast",
    "likelier_class",
    "metric_methods",
    "metric_table",
    "net_benefit",
    "orders",
    "outcome_table",
    "over_time",
    "pooling_note",
    "searched_columns",
    "series_names",
    "weakest_in_words",
    "worst_rows",
]
