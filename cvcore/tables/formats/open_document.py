"""Measures an .ods workbook's sheets from their XML, and empties their stray cells, as `sheet_xml` does for .xlsx."""

import html
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from cvcore.tables.formats.extent import Extent, check_span
from cvcore.tables.formats.sheet_xml import SheetXml, blocks, repacked

CONTENT = "content.xml"
_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)((?:\s[^>]*)?)/?>")
_REPEATS = re.compile(rb"""\s[\w:-]+-repeated=["'](\d{1,12})["']""")
_NAME = re.compile(rb"""table:name=(["'])(.*?)\1""", re.DOTALL)


def measure_open_document(archive: zipfile.ZipFile) -> tuple[dict[str, SheetXml], bytes | None]:
    """Return the sheets by name, and a copy of the workbook without stray cells if it has any.

    Calamine loads every sheet of such a file at once, so all must fit.
    """
    rows: dict[str, Counter[int]] = defaultdict(Counter)
    columns: dict[str, Counter[int]] = defaultdict(Counter)
    filled = 0
    with archive.open(CONTENT) as file:
        for sheet, down, across, _ in _filled_cells(blocks(file, b">")):
            filled += len(down) * len(across)
            check_span(len(down), len(across), filled)  # a few bytes can repeat a cell a billion times
            in_rows, in_columns = rows[sheet], columns[sheet]
            for row in down:
                in_rows[row] += len(across)
            for column in across:
                in_columns[column] += len(down)
    extents = {sheet: Extent.of(rows[sheet], columns[sheet]) for sheet in rows}
    for extent in extents.values():
        check_span(extent.height, extent.width)
    has_strays = any(extent.stray_rows or extent.stray_columns for extent in extents.values())
    trimmed = repacked(archive, {CONTENT: partial(_without_strays, extents)}) if has_strays else None
    return {sheet: SheetXml(CONTENT, extent, 0, "") for sheet, extent in extents.items()}, trimmed


def _filled_cells(xml: Iterable[bytes]) -> Iterator[tuple[str, range, range, re.Match[bytes]]]:
    """Yield each cell that has a value: its sheet, the rows and columns that it is repeated over, and its tag."""
    sheet, down, column = "", range(1, 1), 1
    for block in xml:
        for tag in _TAG.finditer(block):
            kind, attributes = tag.groups()
            repeats = int(found[1]) if b"-repeated" in attributes and (found := _REPEATS.search(attributes)) else 1
            if kind == b"table":
                name = _NAME.search(attributes)
                sheet, down = html.unescape(name[2].decode()) if name else "", range(1, 1)
            elif kind == b"table-row":
                down, column = range(down.stop, down.stop + repeats), 1
            else:
                if b"value" in attributes:
                    yield sheet, down, range(column, column + repeats), tag
                column += repeats


def _without_strays(extents: Mapping[str, Extent], xml: bytes) -> bytes:
    """A stray cell keeps only its count of repeats: without a value or a type, it is empty."""
    pieces, start = [], 0
    for sheet, down, across, tag in _filled_cells([xml]):
        if down.start > extents[sheet].height or across.start > extents[sheet].width:
            repeats = _REPEATS.search(tag[2])
            pieces += [xml[start : tag.start(2)], repeats[0] if repeats else b"", b"/" * tag[2].endswith(b"/")]
            start = tag.end(2)
    return b"".join([*pieces, xml[start:]])
