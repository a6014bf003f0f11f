"""One look for every chart: colours, type, and users' text kept as text."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from cvcore.problem import Problem
from cvcore.scoring import Metric
from cvcore.words import shortened

Spec = dict[str, Any]

CONFIG: Spec = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtons": [["toImage"]],
    "responsive": True,
}
"""For plotly.js. Nothing in it reaches outside the machine."""

FONT = "Source Sans, system-ui, sans-serif"

# Okabe and Ito's colours, then Paul Tol's, both made for colour-blind readers. Indigo is kept for test rows.
CLASS_COLOURS = ("#56B4E9", "#D55E00", "#009E73", "#F0E442", "#CC79A7", "#0072B2", "#E69F00", "#882255", "#999933")
OTHER_CLASSES = "#9AA0AC"


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    muted: str
    grid: str
    test: str
    train: str
    train_mark: str
    """Training rows as a line or a point, where `train` would be too faint."""
    unused: str
    baseline: str


LIGHT = Theme("#FFFFFF", "#1F2433", "#5D6477", "#E9EBF1", "#3D3F94", "#D5D9E8", "#7C849E", "#FFFFFF", "#DB9400")
DARK = Theme("#12141C", "#E8EAF2", "#A3A9BD", "#272B39", "#A9ACFF", "#3B4156", "#8089A6", "#12141C", "#E08E00")


def label(text: object, most: int = 28) -> str:
    """A user's name or label, safe in any part of a figure."""
    return html.escape(shortened(text, most), quote=False).replace("%{", "%&#123;")


def class_colours(problem: Problem) -> list[str]:
    """One per entry of `problem.classes`. The positive class is always vermilion; past 27, the rarest share grey."""
    if problem.positive is not None:
        return [CLASS_COLOURS[int(each == problem.positive)] for each in problem.classes]
    counts = np.bincount(problem.outcomes, minlength=len(problem.classes))
    palette = [*CLASS_COLOURS, *(_mixed(colour, grey) for grey in (255, 0) for colour in CLASS_COLOURS)]
    commonest = np.sort(np.argsort(-counts, kind="stable")[: len(palette)])
    own = dict(zip(commonest.tolist(), palette, strict=False))
    return [own.get(each, OTHER_CLASSES) for each in range(len(counts))]


def _mixed(colour: str, grey: int) -> str:
    return "#" + bytes((part + grey) // 2 for part in bytes.fromhex(colour[1:])).hex()


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on it."""
    return "#000000" if np.dot(list(bytes.fromhex(colour[1:])), (0.299, 0.587, 0.114)) > 128 else "#FFFFFF"


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def cells(codes: np.ndarray, colours: Sequence[str]) -> Spec:
    """A heat map in which each code has exactly one colour."""
    scale = [[(place + side) / len(colours), colour] for place, colour in enumerate(colours) for side in (0, 1)]
    limits = {"zmin": -0.5, "zmax": len(colours) - 0.5}
    return {"type": "heatmap", "z": codes, "colorscale": scale, "showscale": False, "hoverinfo": "skip"} | limits


def metric_axis(metric: Metric, **axis: Any) -> Spec:
    return {"title": {"text": metric.title}, "tickformat": ".1~%" if metric.percent else ",~r"} | axis


def figure(traces: Sequence[Spec], theme: Theme, height: int = 340, **layout: Any) -> go.Figure:
    """Traces and layout are plain nested dicts, as plotly.js reads them: validating them takes longer than drawing."""
    axis = {
        "gridcolor": theme.grid,
        "linecolor": theme.grid,
        "zeroline": False,
        "ticks": "",
        "automargin": True,
        "fixedrange": True,
        "title": {"font": {"color": theme.muted, "size": 13}, "standoff": 8},
    }
    look = {
        "paper_bgcolor": theme.paper,
        "plot_bgcolor": theme.paper,
        "font": {"family": FONT, "color": theme.ink, "size": 13},
        "colorway": [theme.test, *CLASS_COLOURS[1:]],
        "xaxis": axis,
        "yaxis": axis,
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "hoverlabel": {"bgcolor": theme.paper, "font": {"color": theme.ink}, "namelength": -1},
    }
    # Streamlit overwrites these with its own unless they are set outside the template.
    outer = {key: look[key] for key in ("paper_bgcolor", "plot_bgcolor", "font")}
    frame = {"height": height, "margin": {"l": 8, "r": 16, "t": 32, "b": 8}, "template": {"layout": look}}
    return go.Figure({"data": list(traces), "layout": outer | frame | layout}, _validate=False)
