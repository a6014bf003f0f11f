"""Charts of out-of-fold predictions against the truth."""

from typing import Literal

import numpy as np
import plotly.graph_objects as go

from cvcore.analysis import mistakes
from cvcore.cache import cached
from cvcore.charts.classes import DASHES, class_colours, class_labels
from cvcore.charts.marks import TEST_ROWS, line, points
from cvcore.charts.style import LIGHT, NUMBERS, Props, Theme, faded, figure, ink_on, label, labels, mixed
from cvcore.errors import InputError
from cvcore.problem import Task
from cvcore.scoring import Result
from cvcore.scoring.fold_predictions import ratio
from cvcore.scoring.result import check_result

MOST_CLASSES = 27
MOST_CURVES = len(DASHES)
MOST_DOTS = 1500
GRID = 40


def _check_task(result: Result, task: Task) -> None:
    check_result(result)
    if result.problem.task != task:
        other = "confusion_matrix or roc_curve" if task == "regression" else "predicted_against_actual or residuals"
        raise InputError(f"This chart is for {task}, and the result is of a {result.problem.task}. Use {other}.")


def _share_axis(title: str, top: float = 1) -> Props:
    return {"title": {"text": title}, "range": [-0.02 * top, 1.02 * top], "tickformat": ".2~%"}


def _guide(x: list[float], y: list[float], name: str, theme: Theme) -> Props:
    return line(x, y, theme.baseline if name == "Baseline" else theme.muted, name, "dash", 1.5)


def _commonest(result: Result, model: str | None, most: int) -> np.ndarray:
    return np.sort(np.argsort(-mistakes.confusion(result, model).sum(axis=1), kind="stable")[:most])


def _cut(result: Result, most: int) -> str:
    """Return a note for an axis title if only `most` of the classes are drawn."""
    return f"<br>(the {most} commonest classes)" if len(result.problem.classes) > most else ""


def confusion_matrix(result: Result, theme: Theme = LIGHT, model: str | None = None) -> go.Figure:
    """Return actual against predicted classes, shaded by share of each class so that a rare one's mistakes show."""
    _check_task(result, "classification")
    counts, shown = mistakes.confusion(result, model), _commonest(result, model, MOST_CLASSES)
    shares = np.nan_to_num(ratio(counts, counts.sum(axis=1, keepdims=True)))[np.ix_(shown, shown)]
    counts, names = counts[np.ix_(shown, shown)], labels(result.problem.classes[shown], 20)
    places = range(len(names))
    cells = {
        "type": "heatmap",
        "z": shares.tolist(),
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, theme.grid], [1, theme.test]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hovertext": [
            [f"{names[a]} predicted as {names[p]}: {counts[a, p]:,} ({shares[a, p]:.1%})" for p in places]
            for a in places
        ],
        "hoverinfo": "text",
    }
    # Left to plotly, a count on a middling shade is grey on grey.
    down, across = np.nonzero((counts > 0) | (len(names) <= 6))
    inks = [ink_on(mixed(theme.grid, theme.test, share)) for share in shares[down, across]]
    font = {"size": 16 if len(names) <= 6 else 10, "color": inks}
    figures = points(across, down, theme.ink, mode="text", text=[f"{n:,}" for n in counts[down, across]], textfont=font)
    ends = [-0.5, len(names) - 0.5]
    axis = {"tickvals": list(places), "ticktext": names, "showgrid": False, "ticklabeloverflow": "allow"}
    axis |= {"tickfont": {"size": 13 if len(names) <= 10 else 10}}
    return figure(
        [cells, figures],
        theme,
        max(340, 160 + 18 * len(names)),
        xaxis=axis
        | {"title": {"text": f"Predicted{_cut(result, MOST_CLASSES)}"}, "range": ends, "autotickangles": [0, -30, -90]},
        yaxis=axis | {"title": {"text": "Actual"}, "range": ends[::-1], "ticklabelstandoff": 6},
    )


def _class_lines(result: Result, model: str | None, x: str, y: str, shape: str) -> list[Props]:
    colours, found = class_colours(result.problem), mistakes.curves(result, model)
    names = class_labels(result.problem, 20)
    shown = found.keys() if len(found) <= MOST_CURVES else found.keys() & set(_commonest(result, model, MOST_CURVES))
    return [
        {
            "type": "scatter",
            "mode": "lines",
            "x": [0, *found[each][x].round(4)],
            "y": [found[each][y].iloc[0] if y == "precision" else 0, *found[each][y].round(4)],
            "name": names[each],
            "line": {"color": colours[each], "width": 2.5, "shape": shape, "dash": DASHES[place]},
        }
        for place, each in enumerate(sorted(shown))
    ]


def _curves(result: Result, traces: list[Props], across: str, up: str, theme: Theme) -> go.Figure:
    across += _cut(result, MOST_CURVES)
    height = 340 + 20 * max(len(traces) - 2, 0)  # the key takes a line for each
    return figure(traces, theme, height, xaxis=_share_axis(across), yaxis=_share_axis(up))


def roc_curve(result: Result, theme: Theme = LIGHT, model: str | None = None) -> go.Figure:
    """Return the share that is caught against the share of false alarms, at every cut-off."""
    _check_task(result, "classification")
    traces = _class_lines(result, model, "false_alarms", "recall", "linear")
    traces.append(_guide([0, 1], [0, 1], "Baseline", theme))
    return _curves(result, traces, "False alarms among other rows", "Caught (recall)", theme)


def precision_recall_curve(result: Result, theme: Theme = LIGHT, model: str | None = None) -> go.Figure:
    """Return the share of alarms that are right against the share that is caught, at every cut-off."""
    _check_task(result, "classification")
    traces = _class_lines(result, model, "recall", "precision", "vh")
    if len(traces) == 1:
        traces.append(_guide([0, 1], traces[0]["y"][-1:] * 2, "Baseline", theme))
    return _curves(result, traces, "Caught (recall)", "Alarms that are right (precision)", theme)


def calibration_curve(result: Result, theme: Theme = LIGHT, model: str | None = None) -> go.Figure:
    """Return how often the stated chances came true."""
    _check_task(result, "classification")
    bands, positive = mistakes.calibration(result, model), result.problem.positive
    top = 1 if bands is None else min(1.25 * bands[["said", "came_true"]].to_numpy().max(), 1) or 1
    traces = [_guide([0, top], [0, top], "Perfect", theme)]
    if bands is not None:
        sizes = 6 + 14 * np.sqrt(bands.rows / bands.rows.max())
        dots = {"x": bands.said.tolist(), "y": bands.came_true.tolist(), "marker": {"size": sizes.tolist()}}
        hover = {
            "customdata": bands.rows.tolist(),
            "hovertemplate": "Said %{x}, came true %{y} (%{customdata:,} rows)<extra></extra>",
        }
        look = {"name": "Model (larger dot, more rows)", "line": {"color": theme.test}, "cliponaxis": False}
        traces.insert(0, {"type": "scatter", "mode": "lines+markers"} | dots | hover | look)
    about = "its answer" if positive is None else f"“{label(positive, 20)}”"
    across, up = _share_axis(f"Chance it gave to {about}", top), _share_axis("How often that came true", top)
    return figure(traces, theme, xaxis=across, yaxis=up)


@cached
def _cloud(result: Result, model: str | None, up: Literal["actual", "miss"], dots: bool) -> tuple[Props, float, float]:
    """Return a trace of the predictions, and the least and greatest. Past `MOST_DOTS` it is a 2-D histogram."""
    by_fold = result.run(model).by_fold
    x, y = by_fold.predicted, by_fold.actual if up == "actual" else by_fold.predicted - by_fold.actual
    if dots and len(x) <= MOST_DOTS:
        return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": TEST_ROWS}, x.min(), x.max()
    counts, across, upwards = np.histogram2d(x, y, GRID)
    depth = np.where(counts.T > 0, np.log1p(counts.T), np.nan).astype(np.float32)
    cells = {"type": "heatmap", "x": across, "y": upwards, "z": depth, "customdata": counts.T.astype(np.int32)}
    return cells | {"hovertemplate": "%{customdata:,} rows<extra></extra>", "hoverongaps": False}, x.min(), x.max()


def _scatter(result: Result, theme: Theme, model: str | None, up: Literal["actual", "miss"], dots: bool) -> go.Figure:
    cloud, low, high = _cloud(result, model, up, dots)
    if cloud["type"] == "heatmap":
        look: Props = {"colorscale": [[0, faded(theme.test, 0.25)], [1, theme.test]], "showscale": False}
    else:
        look = {"marker": {"color": faded(theme.test, 0.5), "size": 6}}
    target, shading = label(result.problem.target), "<br>Stronger is more rows" if cloud["type"] == "heatmap" else ""
    y_title = f"Actual {target}" if up == "actual" else "Miss (predicted − actual)"
    return figure(
        [cloud | look, _guide([low, high], [low, high] if up == "actual" else [0, 0], "Perfect", theme)],
        theme,
        showlegend=True,
        xaxis={"title": {"text": f"Predicted {target}{shading}"}, "tickformat": NUMBERS},
        yaxis={"title": {"text": y_title}, "tickformat": NUMBERS},
    )


def predicted_against_actual(
    result: Result, theme: Theme = LIGHT, model: str | None = None, dots: bool = True
) -> go.Figure:
    """Return the true values against the predictions. Without `dots`, it holds no single row's values."""
    _check_task(result, "regression")
    return _scatter(result, theme, model, "actual", dots)


def residuals(result: Result, theme: Theme = LIGHT, model: str | None = None, dots: bool = True) -> go.Figure:
    """Return each prediction's miss. Without `dots`, it holds no single row's values."""
    _check_task(result, "regression")
    return _scatter(result, theme, model, "miss", dots)
