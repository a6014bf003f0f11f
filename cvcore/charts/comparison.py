"""Models side by side."""

import numpy as np
import plotly.graph_objects as go

from cvcore.analysis.comparison import ModelComparison
from cvcore.analysis.wording import fit_time
from cvcore.charts.marks import named_rows, open_spans, padded_axis, points, text_above, two_lines
from cvcore.charts.style import LIGHT, Props, Theme, faded, figure, labels, metric_axis

LONGEST_TITLE = 30


def _height(found: ModelComparison) -> int:
    return 96 + 52 * max(len(found.ranking), 3)


def ranking_chart(found: ModelComparison, theme: Theme = LIGHT, times: bool = True) -> go.Figure:
    """Return the models best first, each with its 95% interval and, with `times`, how long its fits took."""
    table, metric, traces = found.ranking, found.metric, []
    ends = [*table.low, *table.estimate, *table.high]
    axis = padded_axis(metric, ends, 0.08, title={"text": f"{metric.title}<br>with its 95% interval"})
    for is_baseline, rows in table.groupby(~table.model.isin(found.result.contenders)):
        colour = theme.baseline if is_baseline else theme.test
        hover = [str(found.result.score(model, metric)) for model in rows.model]
        scores = text_above(map(metric.format, rows.estimate))
        traces += [
            open_spans(rows.index, rows.low, rows.high, axis, colour),
            points(rows.estimate, rows.index, colour, hover=hover, size=11, **scores),
        ]
    timed = times and not found.result.problem.imported
    names = []
    for name, row in zip(labels(table.title, LONGEST_TITLE), table.itertuples(), strict=True):
        took = f"fitted in {fit_time(row.seconds)}" if timed else ""
        names.append(two_lines(name, took if np.isfinite(row.estimate) else "no score", theme))
    margin = {"l": 8, "r": 24, "t": 16, "b": 8}
    return figure(traces, theme, _height(found), xaxis=axis, yaxis=named_rows(names), margin=margin)


def paired_chart(found: ModelComparison, theme: Theme = LIGHT) -> go.Figure:
    """Return a line per fold through the models' scores. Lines cross where the folds disagree on the order."""
    scores, metric = found.paired_scores(), found.metric
    # Beside several models, a baseline would squeeze them into a corner.
    shown = found.result.contenders
    if shown:
        shown = [*shown, found.result.baseline(metric)] if len(shown) == 1 else shown
        scores = scores.loc[:, scores.columns.isin(shown)]
    unit = "Fold" if len(scores) == len(found.result.splits) else "Run of folds"
    joins: Props = {"mode": "lines+markers", "line": {"color": faded(theme.train_mark, 0.55), "width": 1}}
    traces = []
    for fold, row in scores.iterrows():
        hover = [f"{unit} {fold + 1}: {metric.format(each)}" for each in row]
        traces.append(points(row, range(len(row)), theme.test, hover=hover, size=7, opacity=0.6, **joins))
    names = labels(map(found.result.title, scores), LONGEST_TITLE)
    axis = metric_axis(metric, title={"text": f"{metric.title}<br>one line per {unit.lower()}"})
    margin = {"l": 8, "r": 24, "t": 16, "b": 8}
    return figure(traces, theme, _height(found), xaxis=axis, yaxis=named_rows(names), margin=margin)
