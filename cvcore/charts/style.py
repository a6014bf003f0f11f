"""One look for every chart: colours, type, and users' text kept as text."""

import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from cvcore.scoring import Metric
from cvcore.words import abridged, told_apart

Props = dict[str, Any]
"""The properties of a trace, an axis or a layout, as plotly.js reads them."""

CONFIG: Props = {"displaylogo": False, "showSendToCloud": False, "modeBarButtons": [["toImage"]], "responsive": True}
"""For plotly.js. Nothing in it reaches outside the machine."""

FONT = "Source Sans, system-ui, sans-serif"
NUMBERS = ",~r"
"""For ticks: 250,000 and not 250k, as in sentences."""
CLEAR = "rgba(0,0,0,0)"
FIXED_KEY: Props = {"itemclick": False, "itemdoubleclick": False}
"""For a legend whose entries hide nothing when they are clicked."""
CAMERA = 22
"""Pixels kept free at the right of every chart, for the button that saves it."""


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
    """Return a user's name or label, cut to fit and safe in any part of a figure."""
    return html.escape(abridged(text, most), quote=False).replace("%{", "%&#123;")


def labels(names: Iterable[object], most: int = 28) -> list[str]:
    """Return the `label` of each of several names that a reader has to tell apart."""
    return [label(name, len(name)) for name in told_apart(names, most)]


def ink_on(colour: str) -> str:
    """Return black or white, whichever reads better on `colour`."""
    return "#000000" if np.dot(list(bytes.fromhex(colour[1:])), (0.299, 0.587, 0.114)) > 128 else "#FFFFFF"


def faded(colour: str, opacity: float) -> str:
    """Return a hex colour as a translucent one."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def mixed(colour: str, other: str, share: float) -> str:
    """Return the colour that lies `share` of the way to the other."""
    parts = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(int(start + share * (end - start)) for start, end in parts).hex()


def cells(codes: np.ndarray, colours: Sequence[str]) -> Props:
    """Return a heat map in which code i has `colours[i]`."""
    scale = [[(place + side) / len(colours), colour] for place, colour in enumerate(colours) for side in (0, 1)]
    limits = {"zmin": -0.5, "zmax": len(colours) - 0.5}
    return {"type": "heatmap", "z": codes, "colorscale": scale, "showscale": False, "hoverinfo": "skip"} | limits


def metric_axis(metric: Metric, **axis: Any) -> Props:
    """Return an axis of scores. Room that is left past 100% has no labels, as no score can lie there."""
    past = {f"{tick:g}%": "" for tick in (100.1, 100.2, 100.5, 101.5, 102.5, *range(101, 130))}
    ticks = {"tickformat": ".1~%", "labelalias": past} if metric.percent else {"tickformat": NUMBERS}
    return {"title": {"text": metric.title}} | ticks | axis


def figure(traces: Sequence[Props], theme: Theme, height: int = 340, **layout: Any) -> go.Figure:
    """Return a figure in the theme's look. It is not validated, since that takes longer than drawing it."""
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
        "modebar": {"bgcolor": CLEAR, "color": theme.train_mark, "activecolor": theme.ink},
        "hoverlabel": {"bgcolor": theme.paper, "font": {"color": theme.ink}, "namelength": -1},
    }
    # Streamlit overwrites these with its own unless they are set outside the template.
    outer = {key: look[key] for key in ("paper_bgcolor", "plot_bgcolor", "font")}
    margin = layout.pop("margin", {"l": 8, "r": 4, "t": 32, "b": 8})
    frame = {"height": height, "margin": margin | {"r": margin["r"] + CAMERA}, "template": {"layout": look}}
    return go.Figure({"data": list(traces), "layout": outer | frame | layout}, _validate=False)
