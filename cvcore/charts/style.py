"""One look for every chart: colours, type, and users' text kept as text."""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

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
NUMBERS = ",~r"
"""For ticks: 250,000 and not 250k, as in sentences."""
CLEAR = "rgba(0,0,0,0)"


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
    """A user's name or label, safe in any part of a figure. A long one keeps both ends, as names often start alike."""
    name, tail = " ".join(str(text).split()), most // 3
    if len(name) > most:
        name = shortened(name, most - tail) + name[len(name) - tail :]
    return html.escape(name, quote=False).replace("%{", "%&#123;")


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
    return {"title": {"text": metric.title}, "tickformat": ".1~%" if metric.percent else NUMBERS} | axis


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
        "xaxis": axis,
        "yaxis": axis,
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "hoverlabel": {"bgcolor": theme.paper, "font": {"color": theme.ink}, "namelength": -1},
    }
    # Streamlit overwrites these with its own unless they are set outside the template.
    outer = {key: look[key] for key in ("paper_bgcolor", "plot_bgcolor", "font")}
    frame = {"height": height, "margin": {"l": 8, "r": 16, "t": 32, "b": 8}, "template": {"layout": look}}
    return go.Figure({"data": list(traces), "layout": outer | frame | layout}, _validate=False)
