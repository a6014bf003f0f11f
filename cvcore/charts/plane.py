"""Rows on a scatter plot with a fitted model: a curve for a number, regions for classes."""

import numpy as np
import pandas as pd

from cvcore.charts.classes import SYMBOLS, class_colours, class_labels
from cvcore.charts.marks import TEST_ROWS, TRAINING_ROWS, UNUSED_ROWS, line, points
from cvcore.charts.style import NUMBERS, Props, Theme, cells, faded, labels
from cvcore.problem import Problem

CURVE_POINTS = 240
REGION_POINTS = 100


def _points(problem: Problem) -> np.ndarray:
    """Return each row's x and y: two features, or one feature and the target."""
    return np.column_stack([problem.X.to_numpy(dtype=float), problem.outcomes])[:, :2].T


def _span(values: np.ndarray, margin: float = 0.06) -> tuple[float, float]:
    room = margin * (np.ptp(values) or 1)
    return values.min() - room, values.max() + room


def grid(problem: Problem) -> pd.DataFrame:
    """Return the points at which to predict in order to draw a model."""
    x, y = _points(problem)
    if problem.task == "regression":
        places = [np.linspace(x.min(), x.max(), CURVE_POINTS)]
    else:
        places = list(np.meshgrid(*(np.linspace(*_span(values), REGION_POINTS) for values in (x, y))))
    return pd.DataFrame({name: values.ravel() for name, values in zip(problem.X, places, strict=True)})


def plane_axes(problem: Problem) -> Props:
    """Return the layout's `xaxis` and `yaxis`. `xaxis2` and `yaxis2` are left free for a second panel."""
    x, y = _points(problem)
    across, up = labels([*problem.X, problem.target][:2])
    look, height = {"tickformat": NUMBERS, "showgrid": False}, _span(y, 0.12 if problem.task == "regression" else 0.06)
    return {"xaxis": {"title": across, "range": _span(x)} | look, "yaxis": {"title": up, "range": height} | look}


def fitted_model(problem: Problem, predictions: np.ndarray, theme: Theme, **trace: object) -> Props:
    """Return a curve, or regions of classes, from the model's predictions on `grid`."""
    places = grid(problem).to_numpy().T
    if problem.task == "regression":
        return line(places[0], predictions, theme.ink, "Model", width=3) | trace
    colours = [faded(colour, 0.17) for colour in class_colours(problem)]
    regions = cells(predictions.reshape(REGION_POINTS, -1).astype(np.int8), colours)
    return regions | {"x": places[0, :REGION_POINTS], "y": places[1, ::REGION_POINTS]}


def rows(problem: Problem, train: np.ndarray, test: np.ndarray, theme: Theme, test_size: float) -> list[Props]:
    """Return the rows as points: hollow for training, solid for test, and crosses for unused."""
    x, y = _points(problem)
    unused = np.setdiff1d(np.arange(len(x)), np.concatenate([train, test]))
    traces = [points(x[unused], y[unused], theme.muted, UNUSED_ROWS, symbol="x", size=7)]
    for name, part, colour, fill, size in (
        (TRAINING_ROWS, train, theme.train_mark, "-open", 11),
        (TEST_ROWS, test, theme.test, "", test_size),
    ):
        if problem.task == "regression":
            traces.append(points(x[part], y[part], colour, name, marker=_mark(colour, f"circle{fill}", size)))
            continue
        traces.append(points([None], [None], theme.muted, name, marker=_mark(theme.muted, f"diamond{fill}", 11)))
        for each, shade in enumerate(class_colours(problem)):
            own = part[problem.outcomes[part] == each]
            traces.append(points(x[own], y[own], shade, marker=_mark(shade, SYMBOLS[each] + fill, size)))
            if not fill:
                traces.append(points([None], [None], shade, class_labels(problem, 14)[each], symbol=SYMBOLS[each]))
    return traces


def _mark(colour: str, symbol: str, size: float) -> Props:
    return {"color": colour, "symbol": symbol, "size": size, "line": {"width": 2 * symbol.endswith("open")}}


def misses(problem: Problem, test: np.ndarray, predicted: np.ndarray, theme: Theme) -> Props:
    """Return a line from each test row to the curve, or a ring around each misclassified one."""
    x, y = _points(problem)[:, test]
    if problem.task == "classification":
        wrong = problem.outcomes[test] != predicted
        return points(x[wrong], y[wrong], theme.ink, "Wrong", marker=_mark(theme.ink, "circle-open", 28))
    ends = np.column_stack([y, predicted, np.full(len(y), np.nan)]).ravel()
    return line(np.repeat(x, 3), ends, theme.test, "Miss", "dot")


def group_marks(problem: Problem, groups: np.ndarray, theme: Theme) -> Props:
    """Return each row's group number as text beside it."""
    x, y = _points(problem)
    text = {"text": [f"   {each + 1}" for each in groups], "textfont": {"color": theme.ink, "size": 15}}
    return points(x, y, theme.ink, mode="text", textposition="middle right") | text
