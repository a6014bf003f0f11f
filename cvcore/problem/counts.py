"""From a frequency table to the cases that it counts."""

from collections.abc import Mapping, Sequence
from typing import Literal

from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Counts
from cvcore.diagnostics.frequencies import find_counts
from cvcore.errors import InputError
from cvcore.problem.arguments import column_named
from cvcore.tables import Table
from cvcore.tables.cases import CaseTable, case_table
from cvcore.words import quoted


def counted_cases(
    table: Table,
    columns: Mapping[str, Column],
    target: str,
    choice: str | int | Literal[False] | None,
    in_use: Sequence[object],
) -> tuple[Table, Counts | None]:
    """Return the table with a row for each case, and what counts them.

    `choice` is as in `define_problem`. A column that the user put to another use, `in_use`, counts nothing.
    """
    if choice is None or choice is False:
        found = find_counts([column for name, column in columns.items() if name != target], columns[target])
        found = None if found and found.column in in_use else found
        return case_table(table, found.column) if found and choice is None else table, found
    name = column_named(table.frame, choice)
    if name == target:
        raise InputError(f"{quoted(name)} is the target, so it cannot also count the cases.")
    if name in in_use:
        raise InputError(f"{quoted(name)} counts the cases, so it cannot have another role. Choose one of the two.")
    return case_table(table, name), Counts(name, len(table.frame), int(table.frame[name].sum()))


def counting_notes(table: Table) -> list[str]:
    if not isinstance(table, CaseTable) or table.share == 1:
        return []
    return [f"{quoted(table.counts)} counts so many cases that {len(table.frame):,}, drawn at random, are used."]
