"""Decimal mark and date order: settled by the column, else by the rest of the file, else asked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cvcore.tables.options import DATE_ORDERS
from cvcore.tables.remarks import Remark
from cvcore.tables.types.cells import looks_like_value
from cvcore.tables.types.dates import DateParts, steadiest_order
from cvcore.tables.types.numbers import Numerals, other_mark

_SAMPLE_CELLS = 20_000
_NUMERIC_DATE = re.compile(r"\d\d?[-/.]\d\d?[-/.]\d\d")


@dataclass(frozen=True)
class Conventions:
    """What a sample of the whole file shows."""

    decimal: str | None = None
    date_order: str | None = None
    semicolons: bool = False
    """Spreadsheets separate by semicolons where the decimal mark is a comma."""
    na_means_missing: bool = False
    """Whether NA stands among numbers somewhere."""

    @classmethod
    def of(cls, columns: Iterable[pa.ChunkedArray], separator: str | None) -> "Conventions":
        texts = list(islice((column for column in columns if column.type == pa.string()), 500))
        depth = min(300, _SAMPLE_CELLS // max(1, len(texts)))
        samples = [{cell.strip() for cell in column[:depth].to_pylist() if cell} for column in texts]
        valued = [
            cells for cells in samples if 2 * sum(map(looks_like_value, islice(cells, 10))) >= min(10, len(cells)) > 0
        ]
        cells = [cell for sample in valued for cell in sample]
        orders = {
            tuple(DateParts.of(pa.array(sample)).possible_orders())
            for sample in valued
            if sum(map(bool, map(_NUMERIC_DATE.match, islice(sample, 10)))) > min(10, len(sample)) / 2
        } - {("day", "month")}
        return cls(
            Numerals.of(pa.array(cells, pa.string())).evident_mark(majority=0.8),
            orders.pop()[0] if len(orders) == 1 else None,
            separator == ";",
            any("NA" in sample and len(sample) > 1 for sample in valued),
        )

    @property
    def plain_mark(self) -> str | None:
        """The decimal mark, unless there is reason to doubt it."""
        return self.decimal or (None if self.semicolons else ".")


def choose_mark(numerals: Numerals, told: str | None, file: Conventions, remarks: list[Remark]) -> str:
    """Return a column's decimal mark, and add a question if its numbers can be read in two ways."""
    evident = numerals.evident_mark()
    doubtful = numerals.two_readings()
    if evident or not doubtful.any():
        return told or evident or "."
    written = "," if pc.any(pc.match_substring(numerals.digits.filter(doubtful), ",")).as_py() else "."
    numbers = np.abs(numerals.values(written))
    unmarked = numbers[numerals.valid & ~doubtful]
    # Beside 654 and 985, 1.234 is more likely a thousand and more.
    follows_on = len(unmarked) and np.median(unmarked) >= max(100, 10 * np.median(numbers[doubtful]))
    likely = other_mark(written) if follows_on else written if file.semicolons else "."
    mark = told or file.decimal or likely
    if told or not (mark == written == file.plain_mark):
        meanings = {written: "a little over one", other_mark(written): "over a thousand"}
        remarks.append(
            Remark(
                f"numbers like 1{written}234 can be read in two ways. They were taken as {meanings[mark]}.",
                option="decimal",
                choices=(("Thousands (1234)", other_mark(written)), ("Decimals (1.234)", written)),
                chosen=mark,
            )
        )
    return mark


def choose_order(parts: DateParts, told: str | None, file: Conventions, remarks: list[Remark]) -> str:
    """Return a column's date order, and add a question if its dates can be read in two ways."""
    possible = parts.possible_orders()
    if len(possible) == 1:
        order = told or possible[0]
        if parts.open_order.any():
            remarks.append(Remark(f"read as dates, {DATE_ORDERS[order]}.", option="date_order", chosen=order))
        return order
    steadiest = steadiest_order({order: parts.values(order) for order in possible})
    order = told or (file.date_order if file.date_order in possible else None) or steadiest or "day"
    remarks.append(
        Remark(
            f"dates like 01/02/2020 can be read in two ways. They were taken as {DATE_ORDERS[order]}.",
            option="date_order",
            choices=(("Day first (1 February)", "day"), ("Month first (January 2)", "month")),
            chosen=order,
        )
    )
    return order
