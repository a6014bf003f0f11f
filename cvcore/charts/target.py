"""The target's distribution over the whole table."""

import numpy as np
import plotly.graph_objects as go

from cvcore.charts.classes import OTHER_CLASSES, class_fills, class_labels
from cvcore.charts.marks import bars, named_rows
from cvcore.charts.style import LIGHT, NUMBERS, Theme, figure, label
from cvcore.problem import Problem
from cvcore.tables.overview import binned
from cvcore.words import counted

_MOST_CLASSES = 12


def target_distribution(problem: Problem, theme: Theme = LIGHT) -> go.Figure:
    """Return how many rows have each value of the target."""
    return (_class_counts if problem.task == "classification" else _histogram)(problem, theme)


def _class_counts(problem: Problem, theme: Theme = LIGHT) -> go.Figure:
    counts = np.bincount(problem.outcomes, minlength=len(problem.classes))
    order = np.argsort(-counts, kind="stable")
    shown, rest = np.split(order, [_MOST_CLASSES if len(order) > _MOST_CLASSES + 1 else len(order)])
    fills, names = class_fills(problem, theme), class_labels(problem)
    parts = [(names[each], counts[each], fills[each]) for each in shown]
    if len(rest):
        parts.append((counted(len(rest), "other class", "other classes"), counts[rest].sum(), {"color": OTHER_CLASSES}))
    traces = [
        bars([rows], fill["color"], [f"{rows:,} ({rows / counts.sum():.1%})"], y=[place], marker=fill)
        for place, (_, rows, fill) in enumerate(parts)
    ]
    return figure(
        traces,
        theme,
        height=16 + len(parts) * (40 if len(parts) < 6 else 24),
        barmode="overlay",
        margin={"l": 8, "r": 110, "t": 8, "b": 8},
        xaxis={"visible": False},
        yaxis=named_rows([name for name, _, _ in parts]) | {"showgrid": False},
    )


def _histogram(problem: Problem, theme: Theme) -> go.Figure:
    counts, edges = binned(problem.outcomes, 40)
    trace = {
        "type": "bar",
        "x": ((edges[:-1] + edges[1:]) / 2).tolist(),
        "y": counts.tolist(),
        "marker": {"color": theme.test},
        "hovertemplate": "%{y:,} rows around %{x:,.4~r}<extra></extra>",
    }
    return figure(
        [trace],
        theme,
        height=240,
        bargap=0.08,
        margin={"l": 8, "r": 16, "t": 8, "b": 8},
        xaxis={"title": {"text": label(problem.target, 40)}, "tickformat": NUMBERS, "showgrid": False},
        yaxis={"title": {"text": "Rows"}, "tickformat": ",d", "ticklabelstandoff": 8},
    )
