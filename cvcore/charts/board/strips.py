"""Above the folds: each row's class or target, its group and its time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cvcore.charts.board.geometry import HEADER_BAR, Panel, columns, thin_marks
from cvcore.charts.classes import class_colours, class_labels, class_order
from cvcore.charts.style import CLEAR, Props, Theme, cells, faded, labels
from cvcore.problem import Problem

MOST_NAMED_CLASSES = 4
LINE, HEIGHTS, GREYS = 17, 12, 16


@dataclass(frozen=True, eq=False)
class _Strip:
    name: str
    layers: list[Props]
    height: float = LINE
    colour: str = ""
    """Of its marks, if it shows a single class."""


def with_strips(panel: Panel, problem: Problem, shown: np.ndarray, theme: Theme) -> Panel:
    """Return the panel with the strips as its header. `shown` is its rows, from left to right."""
    strips = list(_strips(problem, shown, theme))
    edges = np.cumsum([0, *(strip.height for strip in strips)], dtype=float)
    header = max(float(edges[-1]), HEADER_BAR)
    edges = (edges / edges[-1] - 0.5) * header
    traces, names = [], {}
    for strip, top, bottom in zip(strips, edges.tolist(), edges[1:].tolist(), strict=False):
        names[(top + bottom) / 2] = strip.name
        for layer in strip.layers:
            down = {"yaxis": "y2", "y": np.linspace(top + 1, bottom - 1, len(layer["z"]) + 1).tolist()}
            traces.append(layer | columns(len(shown), len(problem.y)) | down)
        if strip.colour:
            marks = thin_marks(strip.layers[0]["z"] > 0, np.array([top, bottom]), 1, len(problem.y), strip.colour)
            traces += [each | {"yaxis": "y2"} for each in marks]
    return replace(panel, traces=[*panel.traces, *traces], strips=names, header=header)


def _strips(problem: Problem, shown: np.ndarray, theme: Theme) -> Iterator[_Strip]:
    greys = [faded(theme.ink, 0.08 + 0.75 * step / (GREYS - 1)) for step in range(GREYS)]

    def graded(values: pd.Series) -> list[Props]:
        return [_cells_with_hover(values, (values.rank(pct=True).fillna(0).to_numpy() * (GREYS - 1)).round(), greys)]

    if len(problem.classes):
        yield from _classes(problem, shown)
    else:
        yield _Strip("Target", graded(problem.y.iloc[shown]))
    if problem.groups is not None:
        groups = problem.groups.iloc[shown]
        yield _Strip(
            "Group", [_cells_with_hover(groups, pd.factorize(groups)[0] % 4, [greys[step] for step in (2, 11, 6, 15)])]
        )
    if problem.time is not None:
        yield _Strip("Time", graded(problem.time.iloc[shown]))


def _classes(problem: Problem, shown: np.ndarray) -> Iterator[_Strip]:
    """Yield a named strip for each of a few classes, or one strip that shows many by height and colour."""
    colours, codes = class_colours(problem), problem.outcomes[shown]
    if len(colours) <= MOST_NAMED_CLASSES:
        for each in class_order(problem):
            marks = cells((codes == each)[None].astype(np.int8), [CLEAR, colours[each]])
            yield _Strip(class_labels(problem, 16)[each], [marks], colour=colours[each])
        return
    levels = min(len(colours), HEIGHTS)
    palette, own = np.unique(colours, return_inverse=True)
    skyline = np.where(np.arange(levels)[:, None] >= codes % levels, own[codes] + 1, 0).astype(np.int8)
    tips = _cells_with_hover(problem.y.iloc[shown], np.zeros(len(shown)), [CLEAR])
    yield _Strip("Class", [cells(skyline, [CLEAR, *palette.tolist()]), tips], HEADER_BAR)


def _cells_with_hover(values: pd.Series, codes: np.ndarray, colours: list[str]) -> Props:
    """Return a one-line heat map whose hover text is `values`."""
    hover = {"text": [labels(values)], "hoverinfo": "text"}
    return cells(codes[None].astype(np.int8), colours) | hover
