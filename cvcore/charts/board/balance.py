"""The fold board's second panel: the mix of classes, or the spread of the target, in each fold."""

import numpy as np

from cvcore.charts.board.geometry import ROOMY_ROWS, Panel, Rows, header_bar
from cvcore.charts.style import OTHER_CLASSES, Spec, Theme, class_colours, faded, ink_on, label
from cvcore.problem import Problem
from cvcore.scoring import Result
from cvcore.studies.folds import Side, balance
from cvcore.words import counted, number

SIDE_WORDS = {"test": "test", "train": "training"}
MOST_LABELLED_CLASSES = 5


def balance_panel(result: Result, rows: Rows, side: Side, as_counts: bool, theme: Theme) -> Panel:
    table = balance(result, side)
    if result.problem.task == "regression":
        return _spread(result.problem, table, rows, side, theme)
    return _mix(result.problem, table, rows, side, as_counts, theme)


def _segments(problem: Problem, counts: np.ndarray) -> list[tuple[str, str, np.ndarray]]:
    """Name, colour and counts. The positive class comes first, where its bars share an edge and compare best."""
    colours = class_colours(problem)
    places = sorted(range(len(colours)), key=lambda each: problem.classes[each] != problem.positive)
    own = [(label(problem.classes[i]), colours[i], counts[:, i]) for i in places if colours[i] != OTHER_CLASSES]
    if rest := [i for i in places if colours[i] == OTHER_CLASSES]:
        own.append((counted(len(rest), "rarer class", "rarer classes"), OTHER_CLASSES, counts[:, rest].sum(axis=1)))
    return own


def _mix(problem: Problem, counts: np.ndarray, rows: Rows, side: Side, as_counts: bool, theme: Theme) -> Panel:
    totals = counts.sum(axis=1)
    # In counts, the header is the whole table's mix at the size of an average fold.
    lengths = np.concatenate([[totals[1:].mean()], totals[1:]]) if as_counts else np.ones(len(totals))
    segments = _segments(problem, counts)
    labelled = len(segments) <= MOST_LABELLED_CLASSES and len(rows) <= ROOMY_ROWS
    starts, rules = np.zeros(len(totals)), []
    traces: list[Spec] = []
    for name, colour, own in segments:
        shares = own / totals
        widths = shares * lengths
        amounts = [f"{count:,.0f}" if count % 1 == 0 or count > 99 else f"{count:.2g}" for count in own]
        hover = [f"{name}: {share:.1%}, {amount} rows" for share, amount in zip(shares, amounts, strict=True)]
        texts = amounts if as_counts else [f"{share:.0%}" for share in shares]
        fits = widths / lengths.max() > 0.035 + 0.03 * np.array([len(text) for text in texts])
        texts = [text if fit and labelled else "" for text, fit in zip(texts, fits, strict=True)]
        look: Spec = {
            "marker": {"color": colour, "line": {"color": theme.paper, "width": 0.6}},
            "textposition": "inside",
            "insidetextanchor": "middle" if traces else "start",
            "textangle": 0,
            "textfont": {"color": ink_on(colour), "size": 12},
        }
        traces += [
            header_bar(widths[0], f"<b>Whole table</b><br>{hover[0]}", base=starts[0], text=[texts[0]], **look),
            rows.bars(
                widths[1:], hover[1:], base=starts[1:].tolist(), text=texts[1:], name=name, showlegend=True, **look
            ),
        ]
        starts = starts + widths
        rules.append(rows.rule(starts[0], theme.ink, "dot"))
    rules = rules[:-1] if len(segments) <= MOST_LABELLED_CLASSES else []
    about = ("Rows per fold" if as_counts else "Share") + ("; dotted: whole table" if rules else "; top: whole table")
    axis = {
        "range": [0, lengths.max()],
        "tickformat": ",~r" if as_counts else ".0%",
        "nticks": 4,
        "title": {"text": about},
    }
    return Panel(f"Class balance of the {SIDE_WORDS[side]} rows", [*traces, *rules], axis)


def _spread(problem: Problem, quartiles: np.ndarray, rows: Rows, side: Side, theme: Theme) -> Panel:
    def boxes(values: np.ndarray, colour: str, **place: object) -> Spec:
        marks = dict(zip(("lowerfence", "q1", "median", "q3", "upperfence"), values.T.tolist(), strict=True))
        look = {"line": {"color": colour, "width": 1.5}, "fillcolor": faded(colour, 0.25), "whiskerwidth": 0.4}
        return {"type": "box", "orientation": "h", "hoverinfo": "skip", "showlegend": False} | marks | look | place

    low, high = quartiles[0, 0], quartiles[0, -1]
    hover = ["Median {2}, middle half {1} to {3}, all {0} to {4}".format(*map(number, each)) for each in quartiles[1:]]
    colour = theme.test if side == "test" else theme.train_mark
    traces = [
        boxes(quartiles[:1], theme.ink, y=[0.5], yaxis="y2", width=0.7),
        boxes(quartiles[1:], colour, y=rows.middles.tolist(), width=0.6 * len(rows.splits) / len(rows)),
        rows.rule(quartiles[0, 2], theme.ink, "dot"),
        rows.targets(low, high, hover),
    ]
    margin = (high - low) * 0.02
    axis = {
        "range": [low - margin, high + margin],
        "nticks": 4,
        "title": {"text": f"{label(problem.target, 14)}; dotted: median"},
    }
    return Panel(f"Target in the {SIDE_WORDS[side]} rows", traces, axis)
