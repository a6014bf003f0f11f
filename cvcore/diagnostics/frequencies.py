"""A frequency table: one row for each combination of categories, and a column that counts its cases."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cvcore.diagnostics import thresholds, vocabulary
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Counts


def find_counts(others: Sequence[Column], target: Column) -> Counts | None:
    """Return the column of counts, if no two rows agree in all else while many agree in all but the target.

    Rows that are cases would repeat a combination, or would not list each outcome beside each other one.
    """
    others = [column for column in others if not column.flaw]
    if any(column.continuous and not _is_a_factor(column) for column in (target, *others)):
        return None
    for column in sorted(filter(_could_count, others), key=lambda c: (not _is_named_as_count(c), -c.distinct, c.name))[
        :1
    ]:
        factors = [other for other in others if other is not column]
        if (
            not factors
            or not all(map(_is_a_factor, (target, *factors)))
            or len(target.series) < thresholds.CURVE_ROWS // 2
        ):
            return None
        cells = pd.DataFrame([each.codes for each in (*factors, target)]).T
        if cells.duplicated().any() or cells.iloc[:, :-1].duplicated(keep=False).mean() < thresholds.CROSSED_SHARE:
            return None
        sizes = np.nan_to_num(column.numbers)
        lopsided = sizes.std() > thresholds.COUNTS_SPREAD * sizes.mean() and column.distinct > thresholds.FEW_VALUES
        if sizes.sum() > len(sizes) and (lopsided or _is_named_as_count(column)):
            return Counts(column.name, len(sizes), int(sizes.sum()))
    return None


def _is_a_factor(column: Column) -> bool:
    return column.distinct <= (thresholds.MOST_LABELS if column.kind == "text" else thresholds.MOST_BANDS)


def _could_count(column: Column) -> bool:
    if column.kind != "number" or column.continuous or column.holds_years or column.distinct <= 2:
        return False
    amount = (vocabulary.MEASURES | vocabulary.OUTCOME_AMOUNTS).intersection(column.words)
    return bool(np.nanmin(column.numbers) >= 0 and np.nansum(column.numbers) < 2**53) and (
        not amount or _is_named_as_count(column)
    )


def _is_named_as_count(column: Column) -> bool:
    return not vocabulary.COUNTS.isdisjoint(column.words) or column.words == ["weight"]
