"""Where the fold board's panels, rows and strips lie, so that each fold is one line across all of them."""

from dataclasses import dataclass, field

import numpy as np

from cvcore.analysis.fold_names import fold_name, numbered
from cvcore.analysis.folds import band_folds, bands
from cvcore.charts.marks import line
from cvcore.charts.style import CLEAR, Props, labels
from cvcore.scoring import Result
from cvcore.techniques import Splits

BAR_SHARE = 0.84
"""How much of its row a bar fills."""
ROOMY_ROWS = 20
"""With more rows than this, there is no room for text inside the bars."""
HEADER_BAR = 34
"""In pixels, which are the header's unit."""
NARROWEST_PANEL = 200
"""In pixels, on a phone."""
MOST_STROKES = 2000
"""With more thin marks than this, every line is dense with them, and the figure would only grow."""


@dataclass(frozen=True)
class Panel:
    """Traces on `y` lie beside the folds, and traces on `y2` in the header, whose middle is at 0."""

    title: str
    traces: list[Props]
    axis: Props
    annotations: list[Props] = field(default_factory=list)
    strips: dict[float, str] = field(default_factory=dict)
    """The header's lines by their middles, if it has its own."""
    header: float = HEADER_BAR


@dataclass(frozen=True, eq=False)
class BoardRows:
    """The board's vertical axis counts folds: fold i runs from i to i + 1."""

    splits: Splits
    edges: np.ndarray
    names: list[str]
    """Of each line, safe to draw."""

    @classmethod
    def of(cls, result: Result, group_names: bool = True) -> "BoardRows":
        """Return the board's lines. Without `group_names`, a line that is one group goes by its number."""
        named = group_names or result.splits.forward
        names = [
            fold_name(result, folds) if named else numbered(result.splits, folds) for folds in band_folds(result.splits)
        ]
        return cls(result.splits, bands(result.splits), labels(names))

    def __len__(self) -> int:
        return len(self.edges) - 1

    @property
    def banded(self) -> bool:
        return len(self) < len(self.splits)

    @property
    def middles(self) -> np.ndarray:
        return (self.edges[:-1] + self.edges[1:]) / 2

    def bars(self, values: np.ndarray, hover: list[str], **look: object) -> Props:
        """Return a trace with one bar per line. A click on a bar reports the line's first fold."""
        return {
            "type": "bar",
            "orientation": "h",
            "x": values.tolist(),
            "y": self.middles.tolist(),
            "width": (np.diff(self.edges) * BAR_SHARE).tolist(),
            "customdata": self.edges[:-1].tolist(),
            "hovertext": [f"<b>{name}</b><br>{text}" for name, text in zip(self.names, hover, strict=True)],
            "hoverinfo": "text",
            "showlegend": False,
            "unselected": {"marker": {"opacity": 1}},
        } | look

    def targets(self, low: float, high: float, hover: list[str]) -> Props:
        """Return invisible bars that give a whole line its hover text and clicks."""
        return self.bars(np.full(len(self), high - low), hover, base=low, marker={"color": CLEAR})

    def rule(self, at: float, colour: str, dash: str, name: str = "") -> Props:
        """Return a vertical line through all the folds."""
        return line([at, at], [0, len(self.splits)], colour, name, dash)


def header_bar(value: float, hover: str, **look: object) -> Props:
    bar = {"type": "bar", "orientation": "h", "yaxis": "y2", "x": [value], "y": [0], "width": HEADER_BAR}
    return (
        bar
        | {"hovertext": hover, "hoverinfo": "text", "showlegend": False, "unselected": {"marker": {"opacity": 1}}}
        | look
    )


def columns(n_shown: int, n_rows: int) -> Props:
    """Return the properties that stretch a heat map of `n_shown` rows over an axis of `n_rows`."""
    return {"x0": n_rows / n_shown / 2, "dx": n_rows / n_shown}


def thin_marks(marked: np.ndarray, edges: np.ndarray, inset: float, n_rows: int, colour: str) -> list[Props]:
    """Return a stroke over each run of marked cells that may be under a pixel wide: plotly skips such cells.

    `marked` has a row for each line between two of `edges`, and its columns are stretched over `n_rows`.
    """
    changes = np.diff(marked, prepend=False, append=False)
    on_line, ends = (each.reshape(-1, 2) for each in np.nonzero(changes))
    thin = (ends[:, 1] - ends[:, 0]) * NARROWEST_PANEL < marked.shape[1]
    if not 0 < thin.sum() <= MOST_STROKES:
        return []
    x = ends[thin].mean(axis=1) * n_rows / marked.shape[1]
    top, bottom = edges[on_line[thin, 0]], edges[on_line[thin, 0] + 1]
    y = np.column_stack([top + inset, bottom - inset, np.full(len(x), np.nan)]).ravel()
    return [line(np.repeat(x, 3).astype(np.float32), y.astype(np.float32), colour, width=0.7)]
