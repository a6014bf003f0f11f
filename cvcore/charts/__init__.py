"""The dashboard's charts. Each is one call, such as `fold_board(result)`, that returns a plotly figure.

Each takes `theme=DARK` too. docs/python.md lists them by what they take.
"""

from cvcore.charts.board import PANELS, View, fold_board
from cvcore.charts.board.membership import plainest_order
from cvcore.charts.comparison import paired_chart, ranking_chart
from cvcore.charts.decision import cost_chart, gains_chart, net_benefit_chart
from cvcore.charts.diagnostics import (
    calibration_curve,
    confusion_matrix,
    precision_recall_curve,
    predicted_against_actual,
    residuals,
    roc_curve,
)
from cvcore.charts.external import external_chart
from cvcore.charts.fold_map import fold_map
from cvcore.charts.forecast import error_by_step_chart, forecast_over_time
from cvcore.charts.partial_scores import MOST_FOLDS, partial_scores_chart
from cvcore.charts.studies import importance_chart, learning_chart, permutation_chart, sweep_chart, techniques_chart
from cvcore.charts.style import CONFIG, DARK, LIGHT, Theme
from cvcore.charts.subgroups import subgroups_chart
from cvcore.charts.target import target_distribution
from cvcore.charts.tuning import holdout_chart, nested_chart, search_chart

__all__ = [
    "CONFIG",
    "DARK",
    "LIGHT",
    "MOST_FOLDS",
    "PANELS",
    "Theme",
    "View",
    "calibration_curve",
    "confusion_matrix",
    "cost_chart",
    "error_by_step_chart",
    "external_chart",
    "fold_board",
    "fold_map",
    "forecast_over_time",
    "gains_chart",
    "holdout_chart",
    "importance_chart",
    "learning_chart",
    "nested_chart",
    "net_benefit_chart",
    "paired_chart",
    "partial_scores_chart",
    "permutation_chart",
    "plainest_order",
    "precision_recall_curve",
    "predicted_against_actual",
    "ranking_chart",
    "residuals",
    "roc_curve",
    "search_chart",
    "subgroups_chart",
    "sweep_chart",
    "target_distribution",
    "techniques_chart",
]
