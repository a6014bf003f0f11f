"""The fold board's first panel: which rows each fold trains on and tests."""

import numpy as np

from cvcore.analysis.folds import Membership, Order
from cvcore.charts.board.geometry import BoardRows, Panel, columns, thin_marks
from cvcore.charts.marks import membership_key
from cvcore.charts.style import Theme, cells, faded
from cvcore.charts.time_axis import time_ticks
from cvcore.problem import Problem
from cvcore.scoring import Result
from cvcore.words import counted

SHADES = 4
ORDER_WORDS = {
    "file": "in file order",
    "target": "by target",
    "group": "by group",
    "time": "by time",
    "fold": "by fold",
}


def plainest_order(result: Result) -> Order:
    """Return the order of rows in which each fold's test rows lie together."""
    return "time" if result.splits.forward and result.problem.time is not None else "fold"


def membership_panel(problem: Problem, found: Membership, rows: BoardRows, order: Order, theme: Theme) -> Panel:
    n_rows, states = rows.splits.n_rows, row_states(found)
    lines = cells(states, state_colours(theme)) | columns(len(found.rows), n_rows)
    gap = 4 if len(rows) <= 15 else 2
    lines |= {"y": found.edges.tolist(), "ygap": 0 if rows.banded else gap}
    shown = "Rows" if len(found.rows) == n_rows else f"{len(found.rows):,} rows from across all {n_rows:,},"
    darker = "; stronger is tested more often" if found.tested.max() > 1 else ""
    return Panel(
        "Which rows each fold tests",
        [
            lines,
            *thin_marks(found.tested > 0, found.edges, 0 if rows.banded else 0.06, n_rows, theme.test),
            rows.targets(0, n_rows, _sizes(rows)),
            *membership_key(theme, not states.all()),
        ],
        {
            "range": [0, n_rows],
            "tickformat": ",d",
            "nticks": 6 if n_rows < 100_000 else 4,
            "title": {"text": f"{shown} {ORDER_WORDS[order]}{darker}"},
        }
        | (time_ticks(problem, n_rows) if order == "time" else {}),
    )


def row_states(found: Membership) -> np.ndarray:
    """Return a code per line and column: 0 for unused, 1 for training, and higher for more often tested."""
    shade = np.ceil(found.tested / max(found.tested.max(), 1) * SHADES)
    return np.where(found.tested > 0, 1 + shade, found.trained).astype(np.uint8)


def state_colours(theme: Theme) -> list[str]:
    """Return a colour for each of the `row_states`."""
    return [theme.unused, theme.train, *(faded(theme.test, 0.4 + 0.6 * step / SHADES) for step in range(1, SHADES + 1))]


def _sizes(rows: BoardRows) -> list[str]:
    splits, n_folds = rows.splits, np.diff(rows.edges)
    tests, trains = (
        np.add.reduceat(sizes, rows.edges[:-1]) / n_folds for sizes in (splits.test_sizes, splits.train_sizes)
    )
    each = " in each fold" if rows.banded else ""
    return [
        f"Tests {counted(round(a), 'row')} and trains on {round(b):,}{each}" for a, b in zip(tests, trains, strict=True)
    ]
