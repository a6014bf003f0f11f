"""Numbers that start again in each centre, so that it takes two columns to tell one patient from another."""

import numpy as np
import pandas as pd

from cvcore.diagnostics import name_hints, thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.intraclass_correlation import GroupComparer, intraclass_correlations
from cvcore.diagnostics.matrices import level_means
from cvcore.diagnostics.survey import on_rows
from cvcore.diagnostics.time_columns import is_calendar


def numbered_within(ids: Column, comparer: GroupComparer) -> str | None:
    """Return the column within whose values `ids` starts again, if there is one.

    Rows that share both must be alike, and rows that share only the number must not. Otherwise the other column
    is a visit or an eye, and splitting by it would put one patient on both sides.
    """
    ids = on_rows(ids, comparer.survey.sample)
    if ids.missing:
        return None
    outers = [each for each in comparer.survey.sampled if _could_be_outer(each, ids)]
    evidence = [
        (round(_correlation_within_pairs(ids, each, comparer), 6), -each.distinct, each.name) for each in outers
    ]
    correlation, _, name = max(evidence, default=(0, 0, None))
    return name if correlation >= thresholds.NEARLY_ALL else None


def _could_be_outer(column: Column, ids: Column) -> bool:
    if column.name == ids.name or column.continuous or column.missing or column.distinct < 2:
        return False
    lowest = ids.numbers == ids.numbers.min()
    restarts = len(pd.unique(column.codes[lowest])) >= max(2, thresholds.NEARLY_ALL * column.distinct)
    return restarts and not is_calendar(column) and name_hints.subject_of(column) not in name_hints.TIMES


def _correlation_within_pairs(ids: Column, outer: Column, comparer: GroupComparer) -> float:
    """Return the summed shares of variation between the pairs, or 0 if sharing the number alone counts for anything."""
    cells, pairs = np.unique(outer.codes * ids.distinct + ids.codes, return_inverse=True)
    if len(cells) > len(pairs) / 1.5:
        return 0
    features, owners = comparer.features
    values = np.hstack([features[:, ~np.isin(owners, [ids.name, outer.name])], comparer.outcomes])
    values -= level_means(outer.codes, values)[1][outer.codes]
    shares = intraclass_correlations(pairs, values)
    if not shares.any():
        return 0
    means, numbers = level_means(pairs, values[:, shares > 0])[1], cells % ids.distinct
    within = ((means - level_means(numbers, means)[1][numbers]) ** 2).sum(axis=0) / (len(cells) - ids.distinct)
    across = 1 - within / means.var(axis=0, ddof=1)
    related = across.mean() >= 2 * thresholds.ALIKE or intraclass_correlations(numbers, means).any()
    return 0 if related else float(shares.sum())
