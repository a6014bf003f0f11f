"""The target's distribution over the whole table."""

import numpy as np
import plotly.graph_objects as go

from cvcore.charts.style import OTHER_CLASSES, Theme, class_colours, figure, label
from cvcore.problem import Problem
from cvcore.tables.overview import binned
from cvcore.words import counted

_MOST_CLASSES = 12


def target_distribution(problem: Problem, theme: Theme) -> go.Figure:
    return (_class_counts if problem.task == "classification" else _histogram)(problem, theme)


def _class_counts(problem: Problem, theme: Theme) -> go.Figure:
    counts = np.bincount(problem.outcomes, minlength=len(problem.classes))
    order = np.argsort(-counts, kind="stable")
    shown, rest = np.split(order, [_MOST_CLASSES if len(order) > _MOST_CLASSES + 1 else len(order)])
    colours = class_colours(problem)
    bars = [(label(problem.classes[each], 22), int(counts[each]), colours[each]) for each in shown]
    if len(rest):
        bars.append((counted(len(rest), "other class", "other classes"), int(counts[rest].sum()), OTHER_CLASSES))
    names, rows, fills = map(list, zip(*bars, strict=True))
    # Bars stand at positions, since shortened labels can coincide.
    places = list(range(len(bars)))
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": rows,
        "y": places,
        "marker": {"color": fills},
        "text": [f"{count:,} ({count / counts.sum():.1%})" for count in rows],
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    return figure(
        [trace],
        theme,
        height=16 + len(bars) * (40 if len(bars) < 6 else 24),
        margin={"l": 8, "r": 110, "t": 8, "b": 8},
        xaxis={"visible": False},
        yaxis={
            "tickvals": places,
            "ticktext": names,
            "autorange": "reversed",
            "showgrid": False,
            "ticklabelstandoff": 6,
        },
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
        xaxis={"title": {"text": label(problem.target, 50)}, "showgrid": False},
        yaxis={"title": {"text": "Rows"}, "tickformat": ",d", "ticklabelstandoff": 8},
    )
