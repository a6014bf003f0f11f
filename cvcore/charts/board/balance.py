"""The fold board's second panel: the mix of classes, or the spread of the target, in each fold."""

import numpy as np

from cvcore.analysis.folds import Side, balance
from cvcore.charts.board.geometry import HEADER_BAR, ROOMY_ROWS, BoardRows, Panel, header_bar
from cvcore.charts.classes import OTHER_CLASSES, class_fills, class_names, class_order
from cvcore.charts.style import NUMBERS, Props, Theme, faded, ink_on, label, labels
from cvcore.problem import Problem
from cvcore.scoring import Result
from cvcore.words import counted, number

SIDE_WORDS = {"test": "test", "train": "training"}
MOST_LABELLED_CLASSES = 5
SHORTEST_NAME = 5


def balance_panel(result: Result, rows: BoardRows, side: Side, as_counts: bool, theme: Theme) -> Panel:
    table = balance(result, side)
    if result.problem.task == "regression":
        return _spread(result.problem, table, rows, side, theme)
    return _mix(result.problem, table, rows, side, as_counts, theme)


def class_segments(problem: Problem, counts: np.ndarray, theme: Theme) -> list[tuple[str, Props, np.ndarray]]:
    """Return each class's name, fill and counts, from left to right. The rarest may share the last segment."""
    fills, order, names = class_fills(problem, theme), class_order(problem), class_names(problem)
    rest = [each for each in order if fills[each]["color"] == OTHER_CLASSES]
    own = [(names[each], fills[each], counts[:, each]) for each in order if each not in rest]
    if rest:
        own.append((counted(len(rest), "rarer class", "rarer classes"), fills[rest[0]], counts[:, rest].sum(axis=1)))
    return own


def _letters(share: float) -> int:
    """Return how many characters fit in this share of the panel's width on a laptop."""
    return int((share - 0.035) / 0.03)


def _mix(problem: Problem, counts: np.ndarray, rows: BoardRows, side: Side, as_counts: bool, theme: Theme) -> Panel:
    totals = counts.sum(axis=1)
    # In counts, the header is the whole table's mix at the size of an average fold.
    lengths = np.concatenate([[totals[1:].mean()], totals[1:]]) if as_counts else np.ones(len(totals))
    segments = class_segments(problem, counts, theme)
    few = len(segments) <= MOST_LABELLED_CLASSES
    starts, rules = np.zeros(len(totals)), []
    traces: list[Props] = []
    names = [name for name, _, _ in segments]
    for place, (name, (_, fill, own)) in enumerate(zip(labels(names), segments, strict=True)):
        shares = own / totals
        widths = shares * lengths
        amounts = [f"{count:,.0f}" if count % 1 == 0 or count > 99 else f"{count:.2g}" for count in own]
        hover = [f"{name}: {share:.1%}, {amount} rows" for share, amount in zip(shares, amounts, strict=True)]
        room = [_letters(width / lengths.max()) if few else 0 for width in widths]
        figures = amounts if as_counts else [f"{share:.0%}" for share in shares]
        top, *texts = (text if len(text) <= most else "" for text, most in zip(figures, room, strict=True))
        if room[0] >= min(len(name), SHORTEST_NAME):
            top = f"<b>{labels(names, room[0])[place]}</b><br>{top}"
        look: Props = {
            "marker": fill,
            "textposition": "inside",
            "insidetextanchor": {len(segments) - 1: "end", 0: "start"}.get(place, "middle"),
            "textangle": 0,
            "textfont": {"color": ink_on(fill["color"]), "size": 12},
        }
        named = {"name": name, "showlegend": True, "text": texts if len(rows) <= ROOMY_ROWS else []}
        traces += [
            header_bar(widths[0], f"<b>All rows</b><br>{hover[0]}", base=starts[0], text=[top], **look),
            rows.bars(widths[1:], hover[1:], base=starts[1:].tolist(), **named | look),
        ]
        starts = starts + widths
        rules.append(rows.rule(starts[0], theme.ink, "dot"))
    ticks, about = ".0%", "Top and dotted: all rows" if few else "Top: all rows"
    if as_counts:
        ticks, about = NUMBERS, "Rows per fold; top: all rows"
    axis = {"range": [0, lengths.max()], "tickformat": ticks, "nticks": 4, "title": {"text": about}}
    return Panel(f"Class balance, {SIDE_WORDS[side]} rows", [*traces, *rules[:-1]] if few else traces, axis)


def _spread(problem: Problem, quartiles: np.ndarray, rows: BoardRows, side: Side, theme: Theme) -> Panel:
    def boxes(values: np.ndarray, colour: str, **place: object) -> Props:
        marks = dict(zip(("lowerfence", "q1", "median", "q3", "upperfence"), values.T.tolist(), strict=True))
        look = {"line": {"color": colour, "width": 1.5}, "fillcolor": faded(colour, 0.25), "whiskerwidth": 0.4}
        return {"type": "box", "orientation": "h", "hoverinfo": "skip", "showlegend": False} | marks | look | place

    low, high = quartiles[0, 0], quartiles[0, -1]
    hover = ["Median {2}, middle half {1} to {3}, all {0} to {4}".format(*map(number, each)) for each in quartiles[1:]]
    colour = theme.test if side == "test" else theme.train_mark
    traces = [
        boxes(quartiles[:1], theme.ink, y=[0], yaxis="y2", width=0.7 * HEADER_BAR),
        boxes(quartiles[1:], colour, y=rows.middles.tolist(), width=0.6 * len(rows.splits) / len(rows)),
        rows.rule(quartiles[0, 2], theme.ink, "dot"),
        rows.targets(low, high, hover),
    ]
    margin = (high - low) * 0.02
    axis = {
        "range": [low - margin, high + margin],
        "nticks": 4,
        "tickformat": NUMBERS,
        "title": {"text": f"{label(problem.target, 18)}; dotted: median"},
    }
    return Panel(f"Target in the {SIDE_WORDS[side]} rows", traces, axis)
