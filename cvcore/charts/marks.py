"""Traces and axes that charts share. A trace's arguments are its position, its colour, then its name."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from cvcore.charts.style import Props, Theme, faded, metric_axis
from cvcore.scoring import Metric

TEST_ROWS, TRAINING_ROWS, UNUSED_ROWS = "Test rows", "Training rows", "Unused rows"


def points(x: Iterable[Any], y: Iterable[Any], colour: str, name: str = "", hover: Any = None, **look: Any) -> Props:
    """Return a scatter trace. It has hover text only if `hover` is given, and is in the legend only if named.

    `look` may change the marker (`size`, `symbol`, `opacity`) or any other part of the trace.
    """
    marker = {"color": colour, "size": 9} | {key: look.pop(key) for key in ("size", "symbol", "opacity") if key in look}
    x, y = (each if isinstance(each, np.ndarray) else list(each) for each in (x, y))  # arrays are sent packed
    trace = {"type": "scatter", "mode": "markers", "x": x, "y": y, "marker": marker, "cliponaxis": False}
    tips = {"hoverinfo": "skip"} if hover is None else {"hoverinfo": "text", "hovertext": list(hover)}
    return trace | tips | {"name": name, "showlegend": bool(name)} | look


def text_above(texts: Iterable[str]) -> Props:
    """Return the keywords of `points` that write a text above each point."""
    return {"mode": "markers+text", "text": list(texts), "textposition": "top center"}


def line(
    x: Iterable[Any], y: Iterable[Any], colour: str, name: str = "", dash: str = "solid", width: float = 2, **look: Any
) -> Props:
    stroke = {"mode": "lines", "line": {"color": colour, "dash": dash, "width": width}}
    return points(x, y, colour, name, **stroke | look)


def joined_points(
    x: Iterable[Any], y: Iterable[Any], colour: str, name: str = "", dash: str = "solid", **look: Any
) -> Props:
    return line(x, y, colour, name, dash, mode="lines+markers", size=look.pop("size", 7), **look)


def bars(lengths: Iterable[float], colour: Any, text: Iterable[str] = (), upright: bool = False, **look: Any) -> Props:
    """Return a bar trace at positions 0, 1, 2..., with the text beyond the end of each bar."""
    shape = {"y": list(lengths)} if upright else {"x": list(lengths), "orientation": "h"}
    written = {"text": list(text), "textposition": "outside", "constraintext": "none", "cliponaxis": False}
    plain = {"type": "bar", "marker": {"color": colour}, "showlegend": False, "hoverinfo": "skip"}
    return plain | shape | written | look


def swatch(colour: str, name: str, theme: Theme) -> Props:
    """Return a trace that adds a colour to the legend and draws nothing."""
    marker = {"symbol": "square", "size": 13, "color": colour, "line": {"color": theme.muted, "width": 0.5}}
    return points([None], [None], colour, name, marker=marker)


def membership_key(theme: Theme, any_unused: bool) -> list[Props]:
    """Return the legend's entries for test, training and unused rows, which differ in grey print too."""
    colours = {TEST_ROWS: theme.test, TRAINING_ROWS: theme.train, UNUSED_ROWS: theme.unused}
    return [swatch(colour, name, theme) for name, colour in colours.items() if any_unused or name != UNUSED_ROWS]


def band(x: Iterable[float], low: Iterable[float], high: Iterable[float], colour: str, name: str) -> Props:
    """Return a shaded area between `low` and `high`, skipping points that are not finite."""
    known = [(a, b, c) for a, b, c in zip(x, low, high, strict=True) if np.isfinite([b, c]).all()]
    outline = [(a, b) for a, b, _ in known] + [(a, c) for a, _, c in reversed(known)]
    shade = {"mode": "none", "fill": "toself", "fillcolor": faded(colour, 0.16)}
    return points([a for a, _ in outline], [b for _, b in outline], colour, name, **shade)


def spans(rows: Iterable[float], low: Iterable[float], high: Iterable[float], colour: str, width: int = 3) -> Props:
    """Return a horizontal line from `low` to `high` on each row."""
    x = [end for ends in zip(low, high, strict=True) for end in (*ends, None)]
    y = [each for row in rows for each in (row, row, None)]
    return line(x, y, colour, width=width)


def open_spans(rows: Iterable[float], low: Any, high: Any, axis: Props, colour: str, width: int = 3) -> Props:
    """Return `spans` in which an infinite end runs to the edge of `axis` and has an arrowhead."""
    heads = {-np.inf: "triangle-left", np.inf: "triangle-right"}
    ends = [end for pair in zip(low, high, strict=True) for end in (*pair, 0)]
    symbols, sizes = [heads.get(end, "circle") for end in ends], [(6 + 2 * width) * (end in heads) for end in ends]
    marker = {"color": colour, "symbol": symbols, "size": sizes, "opacity": 1, "line": {"width": 0}}
    low, high = (np.clip(each, *axis["range"]).tolist() for each in (low, high))
    return spans(rows, low, high, colour, width) | {"mode": "lines+markers", "marker": marker}


def padded_axis(metric: Metric, values: Iterable[float], share: float, **axis: Any) -> Props:
    """Return an axis that holds the finite values, with `share` of their range to spare at each end."""
    known = [value for value in values if np.isfinite(value)] or [0.0]
    room = share * (max(known) - min(known)) or 0.01
    return metric_axis(metric, range=[min(known) - room, max(known) + room], **axis)


def named_rows(names: Sequence[str]) -> Props:
    """Return a y axis with these names, the first at the top."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(names), "ticklabelstandoff": 8}
    return ticks | {"range": [len(names) - 0.5, -0.5]}


def two_lines(name: str, detail: str, theme: Theme) -> str:
    """Return a tick label with a smaller second line."""
    return f'{name}<br><span style="color:{theme.muted};font-size:12px">{detail}</span>' if detail else name
