"""The fold board's third panel: each fold's score beside its own baseline, under the overall score.

Scores are dots, not bars, so the axis can fit them closely without a length that misleads.
"""

from itertools import pairwise

import numpy as np

from cvcore.analysis.folds import band_scores
from cvcore.charts.board.geometry import ROOMY_ROWS, BoardRows, Panel
from cvcore.charts.marks import line, open_spans, points
from cvcore.charts.style import Props, Theme, metric_axis
from cvcore.scoring import Metric, Result, Score

LOWEST_SHOWN = -1.0
"""R² has no floor, and one wild fold would flatten the rest. Its figure is still written beside it."""
MOST_STRETCH = 4
"""The axis grows at most this many times longer to take in the baseline, which is otherwise an arrow at its end."""
MARGIN = 0.06


def scores_panel(result: Result, rows: BoardRows, model: str, key: str, training: Score | None, theme: Theme) -> Panel:
    rival = result.baseline(key)
    score, baseline = result.score(model, key), result.score(rival, key)
    metric, values, baselines = score.metric, band_scores(result, model, key), band_scores(result, rival, key)
    trained = np.array([]) if training is None else training.folds
    low, high = score_range(np.concatenate([values, trained, score.interval]), np.append(baselines, baseline.estimate))
    why = f" ({metric.undefined})" if metric.undefined else ""
    hover = [
        f"{metric.title}: {metric.format(value)}{why * bool(np.isnan(value))}<br>Baseline: {metric.format(bar)}"
        for value, bar in zip(values, baselines, strict=True)
    ]
    axis = _axis(metric, low, high)
    size = 11 if len(rows) <= ROOMY_ROWS else 8
    traces = []
    if np.isfinite(score.estimate):
        traces.append(rows.rule(score.estimate, theme.train_mark, "dot", f"Overall {metric.format(score.estimate)}"))
    if np.isfinite(baseline.estimate):
        traces += _baselines(rows, baselines, baseline, (low, high), theme)
    if training is not None:
        hover = [f"{text}<br>On its training rows: {metric.format(v)}" for text, v in zip(hover, trained, strict=True)]
        name = f"Training score {metric.format(training.estimate)}"
        traces.append(_dots(trained, rows.middles, (low, high), theme.train_mark, size, name, "diamond"))
    overall: Props = {"yaxis": "y2", "hoverinfo": "text", "hovertext": [f"<b>Overall</b><br>{score}"]}
    traces += [
        _dots(values, rows.middles, (low, high), theme.test, size),
        rows.targets(low, high, hover),
        open_spans([0], score.interval[:1], score.interval[1:], axis, theme.test) | {"yaxis": "y2"},
        _dots(np.array([score.estimate]), np.zeros(1), (low, high), theme.test, 15) | overall,
    ]
    score_labels = [_score_label(metric.format(value), y, "y") for value, y in zip(values, rows.middles, strict=True)]
    score_labels.append(_score_label(f"<b>{metric.format(score.estimate)}</b>", 0, "y2"))
    return Panel(f"{metric.title} on the test rows", traces, axis, annotations=score_labels)


def score_range(scores: np.ndarray, baselines: np.ndarray) -> tuple[float, float]:
    """Return ends that hold the scores, and those of the baselines that are near enough."""
    scores, baselines = (np.maximum(each[np.isfinite(each)], LOWEST_SHOWN) for each in (scores, baselines))
    if not len(scores):
        return 0.0, 1.0
    reach = (MOST_STRETCH - 1) * np.ptp(scores) or np.inf
    shown = np.append(scores, baselines[(baselines >= scores.min() - reach) & (baselines <= scores.max() + reach)])
    room = MARGIN * (np.ptp(shown) or 1.0)
    return float(shown.min() - room), float(shown.max() + room)


def _dots(
    values: np.ndarray,
    places: np.ndarray,
    ends: tuple[float, float],
    colour: str,
    size: int,
    name: str = "",
    symbol: str = "circle",
) -> Props:
    """Return a dot for each value, or an arrow at the end of the axis for one that lies beyond it."""
    symbols = np.select([values < ends[0], values > ends[1]], ["triangle-left", "triangle-right"], symbol)
    marker = {"color": colour, "size": size, "symbol": symbols.tolist()}
    unfaded = {"marker": {"opacity": 1}}
    return points(np.clip(values, *ends).tolist(), places.tolist(), colour, name, marker=marker, unselected=unfaded)


def _baselines(
    rows: BoardRows, baselines: np.ndarray, overall: Score, ends: tuple[float, float], theme: Theme
) -> list[Props]:
    """Return a stroke across each line at that line's own baseline."""
    inside, beyond = (baselines >= ends[0]) & (baselines <= ends[1]), (baselines < ends[0]) | (baselines > ends[1])
    x, y = [], []
    for bar, (top, bottom) in zip(baselines[inside], np.array([*pairwise(rows.edges)])[inside], strict=True):
        inset = 0.18 * (bottom - top)
        x += [bar, bar, None]
        y += [top + inset, bottom - inset, None]
    name = f"Baseline {overall.metric.format(overall.estimate)}"
    if not inside.any():
        # One arrow, on the top line: beside each fold's dot, it would pass for a close rival.
        name += "" if ends[0] <= overall.estimate <= ends[1] else ", off the scale"
        return [_dots(np.array([overall.estimate]), np.zeros(1), ends, theme.baseline, 11, name) | {"yaxis": "y2"}]
    return [
        line(x, y, theme.baseline, name, width=3),
        _dots(baselines[beyond], rows.middles[beyond], ends, theme.baseline, 9),
    ]


def _axis(metric: Metric, low: float, high: float) -> Props:
    about = "Top: overall, with 95% interval" + ("" if metric.higher_is_better else "<br>Lower is better")
    return metric_axis(metric, range=[low, high], nticks=5, showgrid=True, title={"text": about})


def _score_label(text: str, y: float, axis: str) -> Props:
    return {"text": text, "x": 1, "xanchor": "left", "xshift": 8, "y": y, "yref": axis, "showarrow": False}
