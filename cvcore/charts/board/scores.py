"""The fold board's third panel: each fold's score, beside the overall score and the baseline."""

import numpy as np

from cvcore.analysis.folds import band_scores
from cvcore.charts.board.geometry import BAR_SHARE, Panel, Rows, header_bar
from cvcore.charts.style import Spec, Theme, faded, metric_axis
from cvcore.scoring import BASELINE, Metric, Result, Score

LOWEST_SHOWN = -1.0
"""R² has no floor, and one wild fold would flatten the rest. Its figure is still written beside it."""


def scores_panel(result: Result, rows: Rows, model: str, key: str, training: Score | None, theme: Theme) -> Panel:
    score, baseline = result.score(model, key), result.score(BASELINE, key).estimate
    metric, values = score.metric, band_scores(result, model, key)
    trained = np.array([]) if training is None else training.folds
    low, high = _range(metric, np.concatenate([values, trained, [baseline, *score.interval]]))
    why = f" ({metric.undefined})" if metric.undefined else ""
    hover = [f"{metric.title}: {metric.format(v)}{why if np.isnan(v) else ''}" for v in values]
    tests = rows.bars(np.nan_to_num(values), hover, marker={"color": theme.test})
    traces = [tests]
    if training is not None:
        heights = np.diff(rows.edges) * BAR_SHARE
        tests |= {"width": (heights * 0.6).tolist(), "offset": (-heights / 2).tolist()}
        hover = [f"{line}<br>On its training rows: {metric.format(v)}" for line, v in zip(hover, trained, strict=True)]
        beside = {"width": (heights * 0.36).tolist(), "offset": (heights * 0.14).tolist()}
        name = f"Training score {metric.format(training.estimate)}"
        traces.append(
            rows.bars(
                np.nan_to_num(trained), hover, marker={"color": theme.train_mark}, name=name, showlegend=True, **beside
            )
        )
    traces += [
        rows.targets(low, high, hover),
        header_bar(
            np.nan_to_num(score.estimate),
            f"<b>Overall</b><br>{score}",
            marker={"color": faded(theme.test, 0.55)},
            error_x=_whisker(score, theme),
        ),
    ]
    for value, colour, dash, name in (
        (score.estimate, theme.train_mark, "dot", "Overall"),
        (baseline, theme.baseline, "dash", "Baseline"),
    ):
        if np.isfinite(value):
            traces.append(rows.rule(value, colour, dash, f"{name} {metric.format(value)}"))
    figures = [_figure(metric.format(value), y, "y") for value, y in zip(values, rows.middles, strict=True)]
    figures.append(_figure(f"<b>{metric.format(score.estimate)}</b>", 0, "y2"))
    about = "Top: overall, with its 95% interval" + "<br>Lower is better" * (not metric.higher_is_better)
    axis = metric_axis(metric, range=[low, high], nticks=5, showgrid=True, title={"text": about})
    return Panel(f"{metric.title} on the test rows", traces, axis, annotations=figures)


def _range(metric: Metric, values: np.ndarray) -> tuple[float, float]:
    values = values[np.isfinite(values)]
    high = 1.0 if metric.higher_is_better else float(values.max(initial=0) * 1.03) or 1.0
    return max(float(values.min(initial=0)), LOWEST_SHOWN), high


def _whisker(score: Score, theme: Theme) -> Spec:
    low, high = np.nan_to_num(np.subtract(score.interval, score.estimate))
    return {"type": "data", "array": [high], "arrayminus": [-low], "color": theme.ink, "thickness": 2, "width": 6}


def _figure(text: str, y: float, axis: str) -> Spec:
    return {"text": text, "x": 1, "xanchor": "left", "xshift": 5, "y": y, "yref": axis, "showarrow": False}
