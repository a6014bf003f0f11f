"""A bar for each finished fold, and an empty track for each that is still to come."""

import numpy as np
import plotly.graph_objects as go

from cvcore.analysis.partial_scores import PartialScores
from cvcore.charts.board.scores import LOWEST_SHOWN
from cvcore.charts.style import Theme, figure, metric_axis

MOST_FOLDS = 30


def partial_scores_chart(partial: PartialScores, theme: Theme) -> go.Figure:
    """Return the scores of the folds that have finished so far."""
    metric, splits = partial.score.metric, partial.splits
    labels = [splits.label(fold) for fold in range(len(splits))]
    values = np.maximum(np.nan_to_num(partial.score.folds), LOWEST_SHOWN)
    low, high = float(values.min(initial=0)), 1.0 if metric.higher_is_better else float(values.max() * 1.1) or 1.0
    bars = {"type": "bar", "orientation": "h", "hoverinfo": "skip"}
    tracks = bars | {"y": labels, "x": [high - low] * len(labels), "base": low, "marker": {"color": theme.grid}}
    scores = bars | {
        "y": [labels[fold] for fold in partial.folds],
        "x": values.tolist(),
        "text": [metric.format(value) for value in partial.score.folds],
        "marker": {"color": theme.test},
    }
    return figure(
        [tracks, scores],
        theme,
        height=70 + len(labels) * (30 if len(labels) <= 15 else 20),
        margin={"l": 8, "r": 24, "t": 0, "b": 8},
        barmode="overlay",
        showlegend=False,
        xaxis=metric_axis(metric, range=[low, high], showgrid=False),
        yaxis={"type": "category", "autorange": "reversed", "ticklabelstandoff": 8},
    )
