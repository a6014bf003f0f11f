"""The fold board: membership, balance and score side by side, one row per fold."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from cvcore.analysis.folds import Order, Side, membership, orders
from cvcore.charts.board.balance import balance_panel
from cvcore.charts.board.geometry import ROOMY_ROWS, BoardRows, Panel
from cvcore.charts.board.membership import membership_panel
from cvcore.charts.board.scores import scores_panel
from cvcore.charts.board.strips import with_strips
from cvcore.charts.style import FIXED_KEY, LIGHT, Props, Theme, faded, figure
from cvcore.scoring import Result, Score

WIDTHS = {"membership": 0.43, "balance": 0.25, "scores": 0.25}
PANELS = tuple(WIDTHS)
GAP = 0.045
TALLEST_ROW, SHORTEST_ROW, BODY = 56, 14, 350
HEADER_GAP, TOP, AXIS, KEY_LINE = 10, 32, 58, 22


@dataclass(frozen=True)
class View:
    """What the fold board shows. None means the default: the first model, the lead metric, the most telling order."""

    model: str | None = None
    metric: str | None = None
    order: Order | None = None
    side: Side = "test"
    as_counts: bool = False
    selected: int | None = None
    """A fold, whose line is outlined."""
    training: Score | None = None
    """A score of `evaluation.on_training_rows`, to draw beside the test scores."""
    sorted_like: Result | None = None
    """Other folds of the same rows, which settle the order."""


def fold_board(
    result: Result, theme: Theme = LIGHT, view: View | None = None, panels: Sequence[str] = PANELS
) -> go.Figure:
    """Draw each fold's test rows, class balance and score, side by side.

    Past 30 folds, each line is a run of folds. The figure's size does not grow with the table.

    Parameters
    ----------
    result : Result
    theme : Theme
    view : View, optional
        The model, metric, order of rows and so on.
    panels : sequence of str
        Any of "membership", "balance" and "scores".

    Returns
    -------
    plotly.graph_objects.Figure
    """
    view = view or View()
    rows = BoardRows.of(result)
    drawn = {name: _panel(name, result, rows, view, theme) for name in panels}
    traces, layout = _side_by_side(drawn)
    bottom = AXIS + KEY_LINE * _key_lines(traces, 112 if len(panels) > 1 else 38) + 8
    body = len(rows) * float(np.clip(BODY / len(rows), SHORTEST_ROW, TALLEST_ROW))
    first = next(iter(drawn.values()))
    header, strips = first.header, first.strips or {0: "All rows"}
    plot = header + HEADER_GAP + body
    ticks = {"showgrid": False, "ticklabelstandoff": 6, "tickfont": {"size": 13 if len(rows) <= ROOMY_ROWS else 11}}
    fold_ticks = {"tickvals": rows.middles.tolist(), "ticktext": rows.names} | ticks
    strip_ticks = {"tickvals": list(strips), "ticktext": list(strips.values())} | ticks
    layout |= {
        "yaxis": {"domain": [0, body / plot], "range": [len(result.splits), 0]} | fold_ticks,
        "yaxis2": {"domain": [1 - header / plot, 1], "range": [header / 2, -header / 2]} | strip_ticks,
        "legend": {"x": 0, "y": -AXIS / plot, "yanchor": "top", "traceorder": "normal", "maxheight": 1} | FIXED_KEY,
        "margin": {"l": 8, "r": 54 if "scores" in panels else 0, "t": TOP, "b": bottom},
        "shapes": [] if view.selected is None else [_highlight(rows, view.selected, theme)],
    }
    return figure(
        traces, theme, round(TOP + plot + bottom), barmode="overlay", hovermode="closest", dragmode=False, **layout
    )


def _key_lines(traces: list[Props], letters: int) -> int:
    """Return the legend's height in lines of `letters` characters. Past one line, plotly uses equal columns."""
    widths = [len(trace["name"]) + 9 for trace in traces if trace.get("showlegend")]
    return 1 if sum(widths) <= letters else math.ceil(len(widths) / max(letters // max(widths), 1))


def _panel(name: str, result: Result, rows: BoardRows, view: View, theme: Theme) -> Panel:
    if name == "membership":
        order = view.order or orders(result)[0]
        found = membership(result, order, view.sorted_like)
        panel = membership_panel(result.problem, found, rows, order, theme)
        return with_strips(panel, result.problem, found.rows, theme)
    if name == "balance":
        return balance_panel(result, rows, view.side, view.as_counts, theme)
    metric = result.score(metric=view.metric).metric.key
    return scores_panel(result, rows, result.name(view.model), metric, view.training, theme)


def _side_by_side(panels: dict[str, Panel]) -> tuple[list[Props], Props]:
    scale = (1 - GAP * (len(panels) - 1)) / sum(WIDTHS[name] for name in panels)
    traces: list[Props] = []
    layout: Props = {"annotations": []}
    left = 0.0
    for place, (name, panel) in enumerate(panels.items()):
        suffix, right = str(place + 1) if place else "", min(left + WIDTHS[name] * scale, 1)
        traces += [trace | {"xaxis": f"x{suffix}"} for trace in panel.traces]
        plain = {"domain": [left, right], "anchor": "y", "showgrid": False, "automargin": False, "tickangle": 0}
        layout[f"xaxis{suffix}"] = plain | panel.axis
        title = {"text": f"<b>{panel.title}</b>", "x": 0, "xanchor": "left", "y": 1, "yanchor": "bottom", "yshift": 4}
        title |= {"yref": "paper", "showarrow": False, "font": {"size": 14}}
        layout["annotations"] += [note | {"xref": f"x{suffix} domain"} for note in (title, *panel.annotations)]
        left = right + GAP
    return traces, layout


def _highlight(rows: BoardRows, fold: int, theme: Theme) -> Props:
    band = np.searchsorted(rows.edges, fold, "right")
    top, bottom = rows.edges[band - 1 : band + 1]
    box = {"type": "rect", "xref": "paper", "x0": -0.003, "x1": 1.003, "y0": top, "y1": bottom}
    return box | {"line": {"color": theme.ink, "width": 2}, "fillcolor": faded(theme.ink, 0.04)}
