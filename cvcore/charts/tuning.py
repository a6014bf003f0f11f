"""What a search tried, and what nesting shows of it."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from cvcore.charts.marks import (
    TEST_ROWS,
    TRAINING_ROWS,
    band,
    joined_points,
    line,
    named_rows,
    points,
    spans,
    two_lines,
)
from cvcore.charts.style import LIGHT, Props, Theme, faded, figure, label, metric_axis
from cvcore.models import Tunable
from cvcore.settings import written
from cvcore.techniques import Splits
from cvcore.tuning.nested import Nested
from cvcore.tuning.space import full_label, simplest_first
from cvcore.tuning.tune import Tuning
from cvcore.words import counted

MOST_FOLDS = 15
MOST_WRITTEN_CELLS = 60


def holdout_chart(holdout: Splits, theme: Theme = LIGHT) -> go.Figure:
    """Return which rows are searched on and which are kept for the test, from `set_aside`."""
    parts = [
        (TRAINING_ROWS, holdout.train_sizes[0], theme.train, theme.ink),
        (TEST_ROWS, holdout.test_sizes[0], theme.test, theme.paper),
    ]
    bar: Props = {"type": "bar", "orientation": "h", "y": [0], "hoverinfo": "skip", "insidetextanchor": "middle"}
    bar |= {"textposition": "inside", "textangle": 0}
    traces = [
        bar | {"x": [int(size)], "text": [name], "marker": {"color": fill}, "textfont": {"color": ink}}
        for name, size, fill, ink in parts
    ]
    n_rows = int(holdout.train_sizes[0] + holdout.test_sizes[0])
    hidden = {"xaxis": {"visible": False, "range": [0, n_rows]}, "yaxis": {"visible": False}}
    return figure(
        traces, theme, 36, barmode="stack", bargap=0, showlegend=False, margin=dict.fromkeys("lrtb", 0), **hidden
    )


def search_chart(tuning: Tuning, theme: Theme = LIGHT) -> go.Figure:
    """Return a validation curve for one parameter, or a heat map of the first two at the best of any others."""
    grid = tuning.search.grid
    varied = [name for name, values in grid.items() if len(values) > 1] or list(grid)[:1]
    return _curve(tuning, varied[0], theme) if len(varied) == 1 else _heat_map(tuning, varied[0], varied[1], theme)


def _values(tuning: Tuning, name: str) -> list[Any]:
    return simplest_first(tuning.best.family, name, tuning.search.grid[name])


def _places(tuning: Tuning, name: str, models: list[Tunable]) -> list[int]:
    values = _values(tuning, name)
    return [values.index(model.setting(name)) for model in models]


def _axis(tuning: Tuning, name: str) -> Props:
    values, family = _values(tuning, name), tuning.best.family
    title = label(full_label(family, name), 40) + (", from simple to flexible" if name in family.search else "")
    ticks = {"tickvals": list(range(len(values))), "ticktext": [label(written(value)) for value in values]}
    return ticks | {"title": {"text": title}, "showgrid": False}


def _pick_names(tuning: Tuning) -> tuple[str, str]:
    return "Best", "Simplest within a standard error" if tuning.has_standard_error else "Simplest with the best score"


def _picks(tuning: Tuning, x: list[Any], y: list[Any], theme: Theme) -> list[Props]:
    """Return rings around the best setting and the simplest, whose positions are given in that order."""
    ring = {"size": 19, "color": theme.ink, "line": {"width": 2}}
    return [
        points([a], [b], theme.ink, name, marker=ring | {"symbol": symbol})
        for a, b, name, symbol in zip(x, y, _pick_names(tuning), ("circle-open", "square-open"), strict=True)
    ]


def _curve(tuning: Tuning, name: str, theme: Theme) -> go.Figure:
    metric, candidates = tuning.metric, list(tuning.search.candidates)
    table = tuning.table[["score", "standard_error", "training"]].assign(x=_places(tuning, name, candidates))
    picked = table.iloc[[candidates.index(each) for each in (tuning.best, tuning.simplest)]]
    table = table.sort_values("x")
    x, score, error = table.x, table.score, table.standard_error
    legend = "Search score" + (", ± a standard error" if tuning.has_standard_error else "")
    traces = [
        joined_points(x, score, theme.test, legend, hover=map(metric.format, score)),
        band(x, score - error, score + error, theme.test, ""),
        joined_points(
            x, table.training, theme.train_mark, TRAINING_ROWS, "dash", hover=map(metric.format, table.training)
        ),
        *_picks(tuning, list(picked.x), list(picked.score), theme),
    ]
    return figure(traces, theme, xaxis=_axis(tuning, name), yaxis=metric_axis(metric))


def _heat_map(tuning: Tuning, down: str, across: str, theme: Theme) -> go.Figure:
    metric, candidates = tuning.metric, list(tuning.search.candidates)
    places = [np.array(_places(tuning, name, candidates)) for name in (down, across)]
    merit = (metric.sign * tuning.table.score).groupby(places).max().unstack()
    texts = (metric.sign * merit).map(metric.format).to_numpy().tolist()
    cells = {
        "type": "heatmap",
        # By rank, for one hopeless setting would make all the others look alike.
        "z": merit.stack().rank().unstack().to_numpy().tolist(),
        "text": texts,
        "texttemplate": "%{text}" if merit.size <= MOST_WRITTEN_CELLS else "",
        "textfont": {"color": theme.ink, "size": 13},
        "hoverinfo": "text",
        "colorscale": [[0, faded(theme.test, 0.04)], [1, faded(theme.test, 0.5)]],
        "showscale": False,
        "xgap": 3,
        "ygap": 3,
    }
    traces, picks = [cells], [tuning.best, tuning.simplest]
    marks = zip(_pick_names(tuning), ("solid", "dot"), (0.47, 0.42), strict=True)
    columns, rows = _places(tuning, across, picks), _places(tuning, down, picks)
    for x, y, (name, dash, reach) in zip(columns, rows, marks, strict=True):
        corners = x + reach * np.array([-1, 1, 1, -1, -1]), y + reach * np.array([-1, -1, 1, 1, -1])
        traces.append(line(*corners, theme.ink, name, dash))
    axes = [_axis(tuning, name) | {"range": [-0.5, len(_values(tuning, name)) - 0.5]} for name in (across, down)]
    return figure(traces, theme, xaxis=axes[0], yaxis=axes[1])


def nested_chart(found: Nested, theme: Theme = LIGHT, most: int = MOST_FOLDS) -> go.Figure:
    """Return each outer fold's choice and two scores. Past `most` folds, those that chose alike are averaged."""
    table, metric = found.table, found.search.metric
    if len(table) <= most:
        table = table.assign(folds=[found.result.splits.label(fold) for fold in table.fold])
    else:
        table = table.groupby("setting", as_index=False).agg(
            inner=("inner", "mean"), outer=("outer", "mean"), folds=("fold", "size")
        )
        table = table.nlargest(most, "folds").reset_index(drop=True)
        table["folds"] = [counted(count, "fold") for count in table.folds]
    rows, inner, outer = range(len(table) + 1), [found.inner, *table.inner], [found.outer_mean, *table.outer]
    traces = [
        spans(rows, inner, outer, theme.train),
        points(inner, rows, theme.train_mark, "Search score", map(metric.format, inner), symbol="diamond"),
        points(outer, rows, theme.test, "Test score", map(metric.format, outer), size=11),
    ]
    gap = f"{metric.format(inner[0])} against {metric.format(outer[0])}"
    names = [two_lines("<b>Average of folds</b>", gap, theme)]
    names += [two_lines(row.folds, label(row.setting, 44), theme) for row in table.itertuples()]
    return figure(traces, theme, 110 + 38 * len(rows), xaxis=metric_axis(metric), yaxis=named_rows(names))
