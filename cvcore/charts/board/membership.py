"""The fold board's first panel: which rows each fold trains on and tests."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cvcore.charts.board.geometry import Panel, Rows, key_entry
from cvcore.charts.style import Spec, Theme, cells, class_colours, faded, label
from cvcore.problem import Problem
from cvcore.scoring import Result
from cvcore.studies.folds import Membership, Order, membership
from cvcore.words import counted

SHADES = 4
ORDER_WORDS = {
    "file": "in file order",
    "target": "by target",
    "group": "by group",
    "time": "by time",
    "fold": "by fold",
}


def membership_panel(result: Result, rows: Rows, order: Order, theme: Theme) -> Panel:
    found, n_rows = membership(result, order), result.splits.n_rows
    across = {"x0": n_rows / len(found.rows) / 2, "dx": n_rows / len(found.rows)}
    states = _states(found)
    shades = [faded(theme.test, 0.4 + 0.6 * step / SHADES) for step in range(1, SHADES + 1)]
    lines = cells(states, [theme.unused, theme.train, *shades]) | across
    lines |= {"y": found.edges.tolist(), "ygap": 0 if rows.banded else 4 if len(rows) <= 15 else 2}
    key = [key_entry("Test", theme.test, theme), key_entry("Train", theme.train, theme)]
    if not states.all():
        key.append(key_entry("Unused", theme.unused, theme))
    strips = _strips(result.problem, found.rows, theme)
    height = 1 / len(strips)
    traces = [
        strip | across | {"yaxis": "y2", "y": [place * height + 0.04, (place + 1) * height - 0.04]}
        for place, strip in enumerate(strips.values())
    ]
    shown = "Rows" if len(found.rows) == n_rows else f"{len(found.rows):,} rows from across all {n_rows:,},"
    darker = "; stronger is tested more often" * bool(found.tested.max() > 1)
    return Panel(
        "Which rows each fold tests",
        [lines, rows.targets(0, n_rows, _sizes(rows)), *traces, *key],
        {
            "range": [0, n_rows],
            "tickformat": ",d" if n_rows < 10_000 else "~s",
            "title": {"text": f"{shown} {ORDER_WORDS[order]}{darker}"},
        },
    )


def strip_names(problem: Problem) -> list[str]:
    first = "Class" if problem.task == "classification" else "Target"
    columns = {first: problem.y, "Group": problem.groups, "Time": problem.time}
    return [name for name, column in columns.items() if column is not None]


def _states(found: Membership) -> np.ndarray:
    """0 is unused, 1 is train, and the rest are shades of test."""
    shade = np.ceil(found.tested / max(found.tested.max(), 1) * SHADES)
    return np.where(found.tested > 0, 1 + shade, found.trained).astype(np.uint8)


def _strips(problem: Problem, shown: np.ndarray, theme: Theme) -> dict[str, Spec]:
    ramp = [faded(theme.ink, 0.08 + 0.75 * step / 15) for step in range(16)]

    def strip(values: pd.Series, codes: np.ndarray, colours: Sequence[str]) -> Spec:
        hover = {"text": [[label(value) for value in values]], "hoverinfo": "text"}
        return cells(codes[None].astype(np.int16), colours) | hover

    def graded(values: pd.Series) -> Spec:
        return strip(values, (values.rank(pct=True).fillna(0).to_numpy() * 15).round(), ramp)

    target = problem.y.iloc[shown]
    strips = [
        strip(target, problem.outcomes[shown], class_colours(problem)) if len(problem.classes) else graded(target)
    ]
    if problem.groups is not None:
        groups = problem.groups.iloc[shown]
        strips.append(strip(groups, pd.factorize(groups)[0] % 4, [ramp[step] for step in (2, 11, 6, 15)]))
    if problem.time is not None:
        strips.append(graded(problem.time.iloc[shown]))
    return dict(zip(strip_names(problem), strips, strict=True))


def _sizes(rows: Rows) -> list[str]:
    splits, n_folds = rows.splits, np.diff(rows.edges)
    tests, trains = (
        np.add.reduceat(sizes, rows.edges[:-1]) / n_folds for sizes in (splits.test_sizes, splits.train_sizes)
    )
    each = " in each fold" * rows.banded
    return [
        f"Tests {counted(round(a), 'row')} and trains on {round(b):,}{each}" for a, b in zip(tests, trains, strict=True)
    ]
