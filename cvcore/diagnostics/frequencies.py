"""A frequency table: one row for each combination of categories, and a column that counts its cases."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cvcore.diagnostics import thresholds, vocabulary
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Counts
from cvcore.diagnostics.matrices import pairs_among


def find_counts(others: Sequence[Column], target: Column) -> Counts | None:
    """Return the column of counts, if no two rows agree in all else although chance would have many do so."""
    others = [column for column in others if not column.flaw]
    if any(column.continuous and not _is_a_factor(column) for column in (target, *others)):
        return None
    column = max(filter(_could_count, others), key=lambda c: (_is_named_as_count(c), c.distinct, c.name), default=None)
    factors = [other for other in others if other is not column]
    if column is None or not factors or not all(map(_is_a_factor, (target, *factors))):
        return None
    cells = pd.DataFrame(np.column_stack([each.codes for each in (*factors, target)]))
    if cells.duplicated().any():
        return None
    same_outcome = pairs_among(target.sizes) / max(pairs_among(np.array([target.present])), 1)
    expected_repeats = pairs_among(cells.iloc[:, :-1].value_counts().to_numpy()) * same_outcome
    sizes = np.nan_to_num(column.numbers)
    if _is_named_as_count(column):
        found = expected_repeats >= thresholds.REPEATS_IF_NAMED
    else:
        found = (
            expected_repeats >= thresholds.REPEATS_IF_UNNAMED and sizes.std() > thresholds.COUNTS_SPREAD * sizes.mean()
        )
    return Counts(column.name, len(sizes), int(sizes.sum())) if found and sizes.sum() > len(sizes) else None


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
