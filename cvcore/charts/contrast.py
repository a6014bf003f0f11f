"""Two ways to test one model, one above the other: what each fold tests on the left, and its score on the right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cvcore.charts.classes import class_fills, class_labels
from cvcore.charts.marks import bars, membership_key
from cvcore.charts.projector import Slide, panel
from cvcore.charts.style import Props, Theme, cells, ink_on
from cvcore.problem import Problem
from cvcore.scoring import Metric
from cvcore.techniques import Splits

MOST_FOLDS = 6
"""More would not leave room for labels that a class can read."""
MOST_ROWS_DRAWN = 150
MOST_IN_KEY = 8


@dataclass(frozen=True, eq=False)
class ContrastSide:
    """One way of testing the model, which takes half of the slide."""

    title: str
    score: float
    folds: np.ndarray
    """The score of each."""
    picture: Sequence[Props]
    """Traces with folds 1, 2, 3... down the y axis."""


def contrast(sides: Sequence[ContrastSide], metric: Metric, across: Props, theme: Theme) -> Slide:
    """Return a slide with one side above the other. `across` is the x axis of their pictures."""
    longest = 1.0 if metric.percent else max(side.folds.max() for side in sides) or 1.0
    traces: list[Props] = []
    layout: Props = {"annotations": [], "barmode": "stack", "margin": {"l": 8, "r": 8, "t": 0, "b": 8}}
    unlabelled = {"title": "", "showticklabels": False, "ticks": ""}
    for place, (side, height) in enumerate(zip(sides, ([0.56, 0.91], [0.07, 0.42]), strict=True)):
        left, right = 2 * place + 1, 2 * place + 2
        folds = list(range(1, len(side.folds) + 1))
        hidden = {} if place else {"showlegend": False}
        traces += [trace | panel(left) | hidden for trace in side.picture]
        traces.append(bars(side.folds, theme.test, map(metric.format, side.folds), y=folds) | panel(right))
        down = {
            "range": [len(folds) + 0.5, 0.5],
            "domain": height,
            "showgrid": False,
            "tickvals": folds,
            "tickprefix": "Fold ",
            "ticksuffix": " ",
        }
        layout |= _axes(left, across | {"domain": [0, 0.68], "showgrid": False} | ({} if place else unlabelled), down)
        scores = {"domain": [0.71, 1], "range": [0, 1.75 * longest], "visible": False}
        layout |= _axes(right, scores, down | {"visible": False})
        layout["annotations"] += [
            _heading(f"<b>{side.title}</b>", "left", height[1]),
            _heading(f"{metric.title} <b>{metric.format(side.score)}</b>", "right", height[1]),
        ]
    key = {"y": 0, "yanchor": "bottom", "yref": "container", "traceorder": "normal"}
    return Slide(traces, layout | {"legend": key})


def _axes(number: int, across: Props, down: Props) -> Props:
    x, y = panel(number).values()
    return {f"xaxis{x[1:]}": across | {"anchor": y}, f"yaxis{y[1:]}": down | {"anchor": x}}


def _heading(text: str, side: str, y: float) -> Props:
    place = {"xref": "paper", "yref": "paper", "x": int(side == "right"), "y": y, "xanchor": side, "yanchor": "bottom"}
    return {"text": text, "showarrow": False} | place


def membership_traces(splits: Splits, order: np.ndarray, theme: Theme) -> list[Props]:
    """Return traces of each fold's rows in `order`, from 0 to 1 across. Of many rows, an even spread is drawn."""
    shown = order[np.linspace(0, len(order) - 1, min(len(order), MOST_ROWS_DRAWN)).astype(int)]
    roles = np.array([np.isin(shown, train) + 2 * np.isin(shown, test) for train, test in splits], dtype=np.int8)
    places = {"x0": 0.5 / len(shown), "dx": 1 / len(shown), "y0": 1, "ygap": 4}
    return [cells(roles, [theme.unused, theme.train, theme.test]) | places, *membership_key(theme, not roles.all())]


def class_mix(problem: Problem, counts: np.ndarray, theme: Theme) -> list[Props]:
    """Return stacked bars of `counts`, the test rows per fold and class, with the rarest class first.

    The legend names the rarest class and the commonest ones.
    """
    fills, names, least = class_fills(problem, theme), class_labels(problem, 16), counts.sum(axis=1).max() / 26
    return [
        {
            "type": "bar",
            "orientation": "h",
            "x": counts[:, each],
            "y": np.arange(1, len(counts) + 1),
            "name": names[each],
            "showlegend": not place or place > counts.shape[1] - MOST_IN_KEY,
            "marker": fills[each],
            "text": [f"{count:.0f}" if count >= least else "" for count in counts[:, each]],
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
            "textfont": {"color": ink_on(fills[each]["color"])},
            "constraintext": "none",
        }
        for place, each in enumerate(np.argsort(counts.sum(axis=0), kind="stable"))
    ]
