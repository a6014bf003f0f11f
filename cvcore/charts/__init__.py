"""Data in, plotly figures out. Every chart takes a `Theme` and is built by `style.figure`."""

from cvcore.charts.board import PANELS, View, fold_board
from cvcore.charts.comparison import paired_chart, ranking_chart
from cvcore.charts.forecast import error_by_step_chart, forecast_over_time
from cvcore.charts.partial_scores import MOST_FOLDS, partial_scores_chart
from cvcore.charts.studies import importance_chart, learning_chart, permutation_chart, sweep_chart, techniques_chart
from cvcore.charts.style import CONFIG, DARK, LIGHT, Theme
from cvcore.charts.target import target_distribution

__all__ = [
    "CONFIG",
    "DARK",
    "LIGHT",
    "MOST_FOLDS",
    "PANELS",
    "Theme",
    "View",
    "error_by_step_chart",
    "fold_board",
    "forecast_over_time",
    "importance_chart",
    "learning_chart",
    "paired_chart",
    "partial_scores_chart",
    "permutation_chart",
    "ranking_chart",
    "sweep_chart",
    "target_distribution",
    "techniques_chart",
]
