"""The walkthrough's own charts: one idea each, for people who read few charts. They hold no value of any one row."""

import numpy as np
import plotly.graph_objects as go

from cvcore.analysis.class_rates import tested_by_class
from cvcore.analysis.folds import membership
from cvcore.analysis.mistakes import confusion
from cvcore.charts.board.geometry import BoardRows
from cvcore.charts.board.membership import ORDER_WORDS, membership_panel, plainest_order
from cvcore.charts.classes import class_labels
from cvcore.charts.marks import bars, named_rows, open_spans, padded_axis, points, text_above, two_lines
from cvcore.charts.style import FIXED_KEY, Props, Theme, figure, metric_axis
from cvcore.scoring import BASELINE, Metric, Result
from cvcore.scoring.choice import MetricChoice
from cvcore.words import counted

RIVALS = ("This model", "Baseline")
MOST_CLASSES = 10
LARGE = {"size": 16}


def folds_chart(result: Result, theme: Theme) -> go.Figure:
    """Return the fold board's first panel, without its strips of classes, groups and times."""
    rows = BoardRows.of(result, group_names=False)
    order = plainest_order(result)
    panel = membership_panel(result.problem, membership(result, order), rows, order, theme)
    folds = {"range": [len(result.splits), 0], "tickvals": rows.middles.tolist(), "ticktext": rows.names}
    return figure(
        panel.traces,
        theme,
        int(np.clip(90 + 22 * len(rows), 150, 400)),
        xaxis=panel.axis | {"showgrid": False, "title": {"text": f"The rows, sorted {ORDER_WORDS[order]}"}},
        yaxis=folds | {"showgrid": False, "ticklabelstandoff": 6, "tickfont": {"size": 13 if len(rows) <= 20 else 10}},
        legend=FIXED_KEY | {"font": LARGE},
    )


def hundred_rows_chart(result: Result, theme: Theme, model: str) -> go.Figure:
    """Return two grids of a hundred squares, filled for the rows that the model and the baseline get right."""
    traces, names = [], []
    for place, (name, colour) in enumerate(((model, theme.test), (BASELINE, theme.baseline))):
        score = result.score(name, "accuracy")
        right = np.clip(round(100 * score.estimate), int(score.estimate > 0), 100 - (score.estimate < 1))
        cells = {"z": (np.arange(100) < right).astype(int).reshape(10, 10).tolist(), "x0": 12 * place}
        look = {"colorscale": [[0, theme.grid], [1, colour]], "zmin": 0, "zmax": 1, "xgap": 3, "ygap": 3}
        said = f"{RIVALS[place]}<br><b>{score.metric.format(score.estimate)} right</b>"
        tips = {"hovertemplate": f"{said}<br>Each square is 1 row in 100.<extra></extra>"}
        traces.append({"type": "heatmap", "showscale": False} | cells | look | tips)
        names.append(said)
    above = {"side": "top", "tickvals": [4.5, 16.5], "ticktext": names, "tickfont": LARGE, "tickangle": 0}
    return figure(
        traces,
        theme,
        290,
        xaxis=above | {"constrain": "domain", "range": [-0.5, 21.5], "showgrid": False, "ticklabelstandoff": 8},
        yaxis={"visible": False, "constrain": "domain", "range": [-0.5, 9.5], "scaleanchor": "x"},
        margin={"l": 0, "r": 0, "t": 58, "b": 0},
    )


def score_bars_chart(result: Result, theme: Theme, model: str, rival: str, metric: MetricChoice) -> go.Figure:
    """Return a bar for the model's score, and one for the baseline's."""
    scored = result.score(model, metric).metric
    scores = [result.score(name, metric).estimate for name in (model, rival)]
    lengths = np.nan_to_num(scores).tolist()
    drawn = _bars(lengths, [theme.test, theme.baseline], list(map(scored.format, scores)))
    across = metric_axis(scored, title=_title(scored), range=[1.5 * min(0, *lengths), max(0, *lengths) or 1])
    return figure([drawn], theme, 220, xaxis=across, yaxis=_names(RIVALS), margin={"l": 8, "r": 96, "t": 32, "b": 8})


def _title(metric: Metric) -> Props:
    return {"text": metric.title + ("" if metric.higher_is_better else "; lower is better")}


def range_chart(result: Result, theme: Theme, model: str, metric: MetricChoice) -> go.Figure:
    """Return the estimate within its interval, above the baseline's score."""
    score, bar = result.score(model, metric), result.score(result.baseline(metric), metric).estimate
    written, (low, high) = score.metric.format, score.interval

    def marked(value: float, row: int, colour: str) -> Props:
        return points([value], [row], colour, size=16, textfont=LARGE, **text_above([written(value)]))

    axis = padded_axis(score.metric, [low, high, bar, score.estimate], 0.22, title=_title(score.metric), nticks=6)
    sides = ["bottom right" if low == -np.inf else "bottom left", "bottom left" if high == np.inf else "bottom right"]
    figures = [f"{written(low)} ", f" {written(high)}"]
    ends: Props = {"mode": "text", "text": figures, "textfont": {"color": theme.muted}}
    traces = [
        open_spans([0], [low], [high], axis, theme.test, 6),
        points(np.clip([low, high], *axis["range"]).tolist(), [0.12, 0.12], theme.test, textposition=sides, **ends),
        marked(score.estimate, 0, theme.test),
        marked(bar, 1, theme.baseline),
    ]
    return figure(traces, theme, 240, xaxis=axis, yaxis=_names(RIVALS))


def mistakes_by_class_chart(result: Result, theme: Theme, model: str) -> go.Figure:
    """Return the share of each class that the model gets wrong, worst first."""
    counts, problem = confusion(result, model), result.problem
    tested = np.flatnonzero(counts.sum(axis=1))
    wrong = 1 - counts.diagonal()[tested] / counts.sum(axis=1)[tested]
    worst = np.argsort(-wrong, kind="stable")[:MOST_CLASSES]
    rows = tested_by_class(result)
    classes = class_labels(problem)
    names = [two_lines(classes[each], counted(rows[each], "row"), theme) for each in tested[worst]]
    drawn = _bars(wrong[worst].tolist(), theme.test, [f"{share:.1%}" for share in wrong[worst]])
    whole = _bars([1] * len(worst), theme.grid, [])
    cut = f" (worst {len(worst)} of {len(tested)} classes)" if len(worst) < len(tested) else ""
    across = {"title": {"text": f"Share it gets wrong{cut}"}, "tickformat": ".0%", "range": [0, 1], "showgrid": False}
    margin = {"l": 8, "r": 64, "t": 16, "b": 8}
    height = 90 + len(worst) * (60 if len(worst) < 5 else 38)
    return figure([whole, drawn], theme, height, barmode="overlay", xaxis=across, yaxis=_names(names), margin=margin)


def _names(names: list[str] | tuple[str, ...]) -> Props:
    return named_rows(names) | {"showgrid": False, "tickfont": {"size": 15}}


def _bars(lengths: list[float], colour: str | list[str], text: list[str]) -> Props:
    return bars(lengths, colour, text, width=0.6, textfont=LARGE)
