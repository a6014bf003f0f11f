"""Excel and OpenDocument workbooks -> Grid."""

import io
import subprocess
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from cvcore.errors import InputError
from cvcore.tables import limits
from cvcore.tables.formats.extent import Extent, check_span, column_letters
from cvcore.tables.formats.open_document import CONTENT, measure_open_document
from cvcore.tables.formats.sheet_xml import SheetXml, measure_sheets, without_strays
from cvcore.tables.formats.source import is_zip
from cvcore.tables.grid import Grid, columns_from_rows
from cvcore.tables.remarks import Remark
from cvcore.tables.table import Reading
from cvcore.tables.types.cells import cell_text
from cvcore.words import counted, listed, quoted

_TRIAL = """
import contextlib, io, sys, python_calamine
with contextlib.suppress(ImportError, ValueError):
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
with contextlib.suppress(Exception):  # an ordinary error is met again, and explained, by the caller
    python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
"""


def read_workbook(content: bytes, wanted: str | None) -> Grid:
    with _calamine_errors(content):
        if not is_zip(content):
            _open_in_another_process(content)
            return _read(content, {}, wanted, merges=True)
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            limits.check_bytes(unpacked, limits.MAX_UNPACKED_BYTES, "Unpacked, the workbook")
            if CONTENT in archive.namelist():
                measured, trimmed = measure_open_document(archive)
                return _read(trimmed or content, measured, wanted, merges=False)
            measured = measure_sheets(archive)
            trimmed = without_strays(archive, (xml for name, xml in measured.items() if wanted in (None, name)))
            return _read(trimmed or content, measured, wanted, merges=True)


def _read(content: bytes, measured: dict[str, SheetXml], wanted: str | None, merges: bool) -> Grid:
    """Return one sheet's grid. `measured` holds the sheets' sizes for a zipped workbook, and is empty for .xls."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    states = {sheet.name: sheet.visible for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet}
    if wanted is not None and wanted not in states:
        raise InputError(f"There is no sheet {quoted(wanted)}. Choose {listed(map(quoted, states), 10, 'or')}.")
    extents = {
        name: measured[name].extent if name in measured and measured[name].extent.cells else _extent(book, name)
        for name in ([wanted] if wanted else states)
    }
    filled = [name for name, extent in extents.items() if extent.cells]
    visible = [name for name in filled if states[name] == SheetVisibleEnum.Visible]
    sheet = _main_sheet(book, {name: extents[name] for name in visible or filled or extents}, merges)
    extent = extents[sheet.name]
    rows = [row[: extent.width] for row in sheet.to_python(skip_empty_area=False, nrows=extent.height)[: extent.height]]
    merged = _fill_merged(rows, sheet.merged_cell_ranges if merges else [])
    remarks = [] if wanted else _about_sheets(sheet.name, [name for name in filled if name not in visible], extents)
    remarks += _about_cells(extent, measured.get(sheet.name), merged)
    columns, _ = columns_from_rows([cell_text(cell) for cell in row] for row in rows)
    return Grid(columns, Reading("workbook", tuple(states), sheet.name), remarks=tuple(remarks))


def _extent(book: CalamineWorkbook, name: str) -> Extent:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    check_span(sheet.total_height + 1, sheet.total_width + 1)
    rows: Counter[int] = Counter()
    columns: Counter[int] = Counter()
    for number, row in enumerate(sheet.to_python(skip_empty_area=False), 1):
        if count := len(row) - row.count(""):
            rows[number] = count
            columns.update(place for place, cell in enumerate(row, 1) if cell != "")
    return Extent.of(rows, columns)


def _about_sheets(chosen: str, hidden: list[str], extents: dict[str, Extent]) -> list[Remark]:
    if sum(extent.cells > 0 for extent in extents.values()) < 2 and not hidden:
        return []
    noun = "hidden sheet" if chosen in hidden else "sheet"
    text = f"Read the {noun} {quoted(chosen)}, of the {len(extents)} in the workbook."
    if others := [name for name in hidden if name != chosen]:
        largest = max(others, key=lambda name: extents[name].cells)
        more = (
            "more data: choose it under Sheet to read it"
            if extents[largest].cells > extents[chosen].cells
            else "data too"
        )
        text += f" The hidden sheet {quoted(largest)} holds {more}."
    return [Remark(text)]


def _about_cells(extent: Extent, xml: SheetXml | None, merged: int) -> list[Remark]:
    said = []
    strays = [f"row {row:,}" for row in extent.stray_rows]
    if strays := strays + [f"column {column_letters(column)}" for column in extent.stray_columns]:
        said.append(f"Left out stray cells far from the table, in {listed(strays)}.")
    if xml and xml.uncalculated:
        text = (
            f"No result is stored for {counted(xml.uncalculated, 'formula')}, starting in cell {xml.first_uncalculated}"
        )
        remedy = "Open the workbook in Excel or LibreOffice and save it, to have them calculated."
        if extent.cells - xml.uncalculated <= extent.width:
            raise InputError(f"{text}. {remedy}")
        said.append(f"{text}, so those cells are missing. {remedy}")
    if merged:
        said.append(f"Filled {counted(merged, 'cell')} with the value of the merged cell above.")
    return list(map(Remark, said))


def _open_in_another_process(content: bytes) -> None:
    """Try opening the file in a subprocess, since a damaged .xls file can make calamine loop or crash."""
    seconds = 8 + len(content) / limits.MEGABYTE
    subprocess.run(
        [sys.executable, "-P", "-c", _TRIAL], input=content, capture_output=True, timeout=seconds, check=True
    )


@contextmanager
def _calamine_errors(content: bytes) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust code is not an Exception
        if isinstance(error, PasswordError) or "EncryptedPackage".encode("utf-16-le") in content:
            raise InputError("The workbook is protected by a password. Save a copy without one.") from error
        raise InputError(
            "The workbook is cut short or damaged, or is not a spreadsheet. Download it or save it again."
        ) from error


def _main_sheet(book: CalamineWorkbook, extents: dict[str, Extent], merges: bool) -> CalamineSheet:
    """Return the first that is not much smaller than the largest: summaries are small, and descriptions all words."""
    most = max(extent.cells for extent in extents.values())
    large = {name: extent for name, extent in extents.items() if extent.cells >= 0.4 * most}
    for extent in large.values():
        check_span(extent.height, extent.width)
    sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in large]
    sizes = [
        min(sheet.height, large[sheet.name].height)
        * np.mean([sum(map(_weight, row)) for row in sheet.to_python(nrows=100)] or [0])
        for sheet in sheets
    ]
    return next(sheet for sheet, size in zip(sheets, sizes, strict=True) if size >= 0.8 * max(sizes))


def _weight(cell: object) -> int:
    return bool(cell) if isinstance(cell, str) else 2


def _fill_merged(rows: list[list], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> int:
    """Copy each vertically merged cell into the rows that it covers, and return how many cells were filled."""
    filled = 0
    for (top, left), (bottom, right) in ranges:
        if left == right and top < len(rows) and left < len(rows[top]) and rows[top][left] != "":
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
                filled += 1
    return filled
