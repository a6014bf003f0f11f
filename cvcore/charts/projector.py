"""The look of a chart that a whole class reads: one screen high, in large type."""

from collections.abc import Sequence
from dataclasses import dataclass

import plotly.graph_objects as go

from cvcore.charts.style import FIXED_KEY, FONT, Props, Theme, figure

WIDE_AND_NARROW, HALVES = ([0, 0.55], [0.67, 1]), ([0, 0.48], [0.52, 1])


@dataclass(frozen=True, eq=False)
class Slide:
    """A chart that is not yet sized for a screen."""

    traces: Sequence[Props]
    layout: Props
    paired: bool = False
    """Whether its first two pairs of axes stand side by side, or on a phone one above the other."""
    widths: tuple[Sequence[float], Sequence[float]] = WIDE_AND_NARROW

    def figure(self, theme: Theme, narrow: bool) -> go.Figure:
        font = {"family": FONT, "color": theme.ink, "size": 13 if narrow else 17}
        layout: Props = {"font": font} | self.layout
        layout["legend"] = {"font": font} | FIXED_KEY | layout.get("legend", {})
        for name in (name for name in self.layout if name[1:5] == "axis"):
            layout[name] = layout[name] | {"title": {"text": layout[name].get("title"), "font": {"size": font["size"]}}}
        if self.paired:
            direction, parts = ("y", ([0.48, 1], [0, 0.35])) if narrow else ("x", self.widths)
            layout[f"{direction}axis"]["domain"], layout[f"{direction}axis2"]["domain"] = parts
            layout["xaxis2"]["anchor"], layout["yaxis2"]["anchor"] = "y2", "x2"
        return figure(self.traces, theme, 560 if narrow and self.paired else 372, **layout)


def panel(number: int) -> Props:
    """Return the properties that put a trace on the numbered pair of axes, counting from 1."""
    suffix = number if number > 1 else ""
    return {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"}
