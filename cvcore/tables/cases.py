"""A frequency table written out with one row for each case that it counts."""

from dataclasses import dataclass, field, fields
from functools import cached_property

import numpy as np

from cvcore.errors import InputError
from cvcore.tables.limits import check_shape
from cvcore.tables.table import Table
from cvcore.words import quoted

MOST_CASES, MOST_CELLS = 200_000, 5_000_000
"""Of more cases than these allow, a random share is used."""


@dataclass(frozen=True, eq=False, kw_only=True)
class CaseTable(Table):
    frequencies: Table = field(repr=False)
    """The table as it was read."""
    counts: str
    """The column that says how many cases each of its rows stands for."""
    share: float
    """The chance that a case had of being used."""

    @cached_property
    def key(self) -> str:
        return f"{self.frequencies.key} counted by {self.counts}"


def as_read(table: Table) -> Table:
    """Return a problem's table with the rows of its file, if those were written out as cases."""
    return table.frequencies if isinstance(table, CaseTable) else table


def case_table(table: Table, counts: str, share: float | None = None) -> CaseTable:
    """Return the table with each row repeated as often as its `counts` says. A blank counts as none.

    `share` is the chance that a case has of being used; by default, as high as the limits allow.
    """
    column = table.frame[counts]
    sizes = column.fillna(0).to_numpy(float) if column.dtype.kind in "iuf" else np.array([-1.0])
    if sizes.min() < 0 or (sizes % 1).any() or not 0 < sizes.sum() < 2**53:
        raise InputError(
            f"{quoted(counts)} cannot count cases: that takes whole numbers, none below zero and some above. "
            "Choose another column, or none."
        )
    share = share or min(1.0, min(MOST_CASES, MOST_CELLS // table.frame.shape[1]) / float(sizes.sum()))
    check_shape(int(share * sizes.sum()), table.frame.shape[1])
    rows = np.repeat(np.arange(len(sizes)), np.random.default_rng(0).binomial(sizes.astype(np.int64), share))
    changes = {
        "frame": table.frame.iloc[rows].reset_index(drop=True),
        "file_rows": table.row_numbers.to_numpy()[rows] - 1,
        "utc_offsets": {name: offsets[rows] for name, offsets in table.utc_offsets.items()},
    }
    same = {each.name: getattr(table, each.name) for each in fields(Table)}
    return CaseTable(**same | changes, frequencies=table, counts=counts, share=share)
