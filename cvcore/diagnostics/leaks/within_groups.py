"""Columns worked out from the target group by group: a median, a share of the total, an amount in local currency."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Leak
from cvcore.diagnostics.survey import level_means

_FLAT = 1e-20
"""A variance that is only floating-point error, in numbers scaled to at most 1."""
_SUMMARIES = ("median", "sum")
"""Not the smallest or largest: under steady growth, an honest baseline is one of them."""


def within_group_leaks(columns: Sequence[Column], key: Column, y: np.ndarray, order: np.ndarray) -> list[Leak]:
    """Return the numbers that summarise `y` in each of the key's groups, or follow it exactly within each."""
    many = key.distinct >= thresholds.FEWEST_GROUPS
    columns = [column for column in columns if column.kind == "number" and column is not key]
    rows = order[key.codes[order] >= 0]
    if many:  # Whole groups, so that small ones have several rows.
        rows = rows[key.codes[rows] <= np.searchsorted(key.sizes.cumsum(), thresholds.LEAK_ROWS)]
    rows = rows[: thresholds.LEAK_ROWS]
    if not columns or len(rows) < thresholds.ORDER_ROWS or not (many or key.kind == "text"):
        return []
    groups = pd.factorize(key.codes[rows])[0]
    table = np.nan_to_num(np.array([y[rows], *(column.numbers[rows] for column in columns)]).T)
    table /= np.maximum(np.abs(table).max(axis=0), 1e-300)
    sizes, means = level_means(groups, table)
    spreads = level_means(groups, (table - means[groups]) ** 2)[1]
    telling = (spreads[:, 0] > _FLAT) & (sizes > 2)
    enough = thresholds.FEWEST_GROUPS if many else 2
    if telling.sum() < enough or (sizes[telling] - 2).sum() < thresholds.MOST_BANDS:
        return []
    # With few groups only a rate counts. A line with a level for each is a classroom's y = 2a + b.
    table = table - means[groups] if many else table
    squares, products = (level_means(groups, table * other)[1][telling] for other in (table, table[:, :1]))
    errors = (squares - products**2 / squares[:, :1]) / np.maximum(spreads[telling], 1e-300)
    errors[spreads[telling] <= _FLAT] = 1
    exact = np.quantile(errors, 1 - thresholds.EXCEPTIONS, axis=0) < thresholds.CONVERSION_ERROR / 2
    # Any two points lie on a line, but only a formula's lines all slope the same way.
    exact &= np.abs(np.sign(products).mean(axis=0)) >= thresholds.NEARLY
    constant: np.ndarray = (spreads.max(axis=0) <= _FLAT) & many
    return [
        Leak((column.name,), 1, "group mean", (key.name,))
        for column, follows, summarises in zip(columns, exact[1:], constant[1:], strict=True)
        if follows or (summarises and _is_a_summary(column, key, y))
    ]


def _is_a_summary(column: Column, key: Column, y: np.ndarray) -> bool:
    groups = pd.DataFrame({"y": y, "own": column.numbers})[key.codes >= 0].groupby(key.codes[key.codes >= 0])
    own, varied = groups["own"].first(), groups["y"].min() < groups["y"].max()
    if own[varied].nunique() <= 2:  # With one case in each group, a column of ones is every group's sum.
        return False
    matches = (np.isclose(own, groups["y"].agg(summary), rtol=1e-3, atol=0)[varied].mean() for summary in _SUMMARIES)
    return max(matches) >= thresholds.NEARLY
