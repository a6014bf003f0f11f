"""The fold board as a table of small pictures.

Plotly's board needs 5 MB of script in every output, or a network. This one is a few kilobytes, and shows in any viewer.
"""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby

import numpy as np

from cvcore.analysis.fold_names import fold_name
from cvcore.analysis.folds import balance, band_folds, band_scores, membership, orders
from cvcore.charts.board.balance import class_segments
from cvcore.charts.board.membership import ORDER_WORDS, row_states, state_colours
from cvcore.charts.board.scores import score_range
from cvcore.charts.style import LIGHT, faded
from cvcore.notebook.markup import text
from cvcore.scoring import Result
from cvcore.words import told_apart

THEME = LIGHT
MARK = "#7477E8"
"""For dots and boxes, which must show on a light page and a dark one."""


def board(result: Result) -> str:
    """Return a line for each fold: the rows that it tests, their classes or spread, and its score."""
    metric, order = result.score().metric, orders(result)[0]
    folds = told_apart((fold_name(result, each) for each in band_folds(result.splits)), 28)
    names = ["<b>All rows</b>", *map(text, folds)]
    mixes, mix_key = _spreads(result) if result.problem.task == "regression" else _mixes(result)
    dots, figures = _scores(result)
    titles = {
        "": 1,
        f"Which rows each fold tests, {ORDER_WORDS[order]}": 36,
        "Target in the test rows" if result.problem.task == "regression" else "Class balance of the test rows": 22,
    }
    head = "".join(f'<th style="width:{width}%">{title}</th>' for title, width in titles.items())
    head += f'<th colspan="2">{text(metric.title)}{"" if metric.higher_is_better else ", lower is better"}</th>'
    strips, has_unused = _strips(result)
    cells = zip(names, ["", *strips], mixes, dots, figures, strict=True)
    lines = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in line)}</tr>" for line in cells)
    unused = [("Unused", THEME.unused)] if has_unused else []
    key = [("Test", THEME.test), ("Train", THEME.train), *unused, *mix_key]
    key.append((f"Baseline {metric.format(result.score(result.baseline()).estimate)}", THEME.baseline))
    swatches = (f'<span><i class="swatch" style="background:{fill}"></i>{text(name)}</span>' for name, fill in key)
    return (
        f'<table class="board" aria-label="Fold board"><tr>{head}</tr>{lines}</table>'
        f'<p class="key">{"".join(swatches)}</p>'
    )


def _strips(result: Result) -> tuple[list[str], bool]:
    """Return each line's picture of its rows, and whether any row is unused."""
    found = membership(result, orders(result)[0])
    states, colours = row_states(found), state_colours(THEME)
    pictures = []
    for folds in band_folds(result.splits):
        line = states[(found.edges[:-1] < folds.stop) & (found.edges[1:] > folds.start)].max(axis=0)
        paths = "".join(f'<path fill="{colours[state]}" d="{_runs(line == state)}"/>' for state in np.unique(line))
        scaled = f'viewBox="0 0 {len(line)} 1" preserveAspectRatio="none"'
        pictures.append(f"<svg {scaled}>{paths}</svg>")
    return pictures, not states.all()


def _runs(marked: np.ndarray) -> str:
    """Return an SVG path with a box for each run of marked columns."""
    boxes, start = [], 0
    for is_marked, run in groupby(marked.tolist()):
        width = len(list(run))
        if is_marked:
            boxes.append(f"M{start} 0h{width}v1h-{width}z")
        start += width
    return "".join(boxes)


def _mixes(result: Result) -> tuple[list[str], list[tuple[str, str]]]:
    counts = balance(result, "test")
    segments = class_segments(result.problem, counts / counts.sum(axis=1, keepdims=True), THEME)

    def bars(line: int) -> Iterator[str]:
        start = 0.0
        for name, fill, shares in segments:
            yield _box(start, start + shares[line], fill["color"], 1, f"{name}: {shares[line]:.1%}")
            start += shares[line]

    pictures = [_picture(list(bars(line))) for line in range(len(counts))]
    names, fills, _ = zip(*segments, strict=True)
    return pictures, [(name, fill["color"]) for name, fill in zip(told_apart(names, 28), fills, strict=True)]


def _spreads(result: Result) -> tuple[list[str], list[tuple[str, str]]]:
    quartiles = balance(result, "test")
    places = (quartiles - quartiles[0, 0]) / (np.ptp(quartiles[0]) or 1)
    pictures = [
        _picture([_box(low, high, MARK, 0.08), _box(first, third, faded(MARK, 0.45), 0.7), _tick(median, MARK)])
        for low, first, median, third, high in places
    ]
    return pictures, [("Middle half, with the median", faded(MARK, 0.45))]


def _scores(result: Result) -> tuple[list[str], list[str]]:
    """Return a dot and a figure for the overall score, with its interval, and then for each line."""
    score, rival = result.score(), result.baseline()
    values, bars = (
        np.append(result.score(model).estimate, band_scores(result, model, score.metric.key))
        for model in (result.name(), rival)
    )
    low, high = score_range(np.append(values, score.interval), bars)

    def place(value: float) -> float:
        return float(np.clip((value - low) / (high - low), 0, 1))

    pictures = []
    for line, (value, bar) in enumerate(zip(values, bars, strict=True)):
        marks = [_box(0, 1, "#8884", 0.05)]
        if low <= bar <= high:
            marks.append(_tick(place(bar), THEME.baseline))
        if not np.isnan(value):
            if line == 0:
                marks.append(_box(place(score.interval[0]), place(score.interval[1]), MARK, 0.16, "95% interval"))
            marks.append(f'<circle cx="{place(value):.2%}" cy="50%" r="5" fill="{MARK}"/>')
        pictures.append(_picture(marks))
    overall, *figures = map(score.metric.format, values)
    return pictures, [f"<b>{overall}</b>", *figures]


def _picture(marks: Sequence[str]) -> str:
    return f"<svg>{''.join(marks)}</svg>"


def _box(left: float, right: float, fill: str, height: float, hover: str = "") -> str:
    """Return an SVG rectangle, whose position and size are shares of the picture."""
    size = f'x="{left:.2%}" width="{right - left:.2%}" y="{(1 - height) / 2:.0%}" height="{height:.0%}"'
    title = f"<title>{escape(hover)}</title>" if hover else ""
    return f'<rect {size} fill="{fill}">{title}</rect>'


def _tick(at: float, colour: str) -> str:
    return f'<line x1="{at:.2%}" x2="{at:.2%}" y1="12%" y2="88%" stroke="{colour}" stroke-width="2.5"/>'
