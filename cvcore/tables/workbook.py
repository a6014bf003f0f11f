"""Excel and OpenDocument workbooks -> Grid."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from cvcore.errors import InputError
from cvcore.tables import limits
from cvcore.tables.formats import archive_errors
from cvcore.tables.grid import Grid, columns_from_rows
from cvcore.tables.remarks import Remark
from cvcore.tables.table import Reading
from cvcore.words import counted, listed, quoted

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>/]*>')


def read_workbook(content: bytes, wanted: str | None) -> Grid:
    if content.startswith(b"PK"):
        _check_size(content)
    with _calamine_errors(content):
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        states = {
            sheet.name: sheet.visible
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }
        if wanted is not None and wanted not in states:
            raise InputError(
                f"There is no sheet {quoted(wanted)}. Choose {listed(map(quoted, states), 10, 'or')}."
            )
        visible = [name for name, state in states.items() if state == SheetVisibleEnum.Visible]
        merges = not _is_open_document(content)
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=merges)
            for name in ([wanted] if wanted else visible)
        ]
        sheet = _main_sheet(sheets)
        _check_span(sheet.total_height + 1, sheet.total_width + 1)
        rows = sheet.to_python(skip_empty_area=False)
        filled = _fill_merged(rows, sheet.merged_cell_ranges if merges else [])
    remarks = []
    if wanted is None and sum(other.height > 0 for other in sheets) > 1:
        remarks.append(Remark(f"Read the sheet {quoted(sheet.name)}, of the {len(states)} in the workbook."))
    if filled:
        remarks.append(Remark(f"Filled {counted(filled, 'cell')} with the value of the merged cell above."))
    columns, _ = columns_from_rows([_text(cell) for cell in row] for row in rows)
    return Grid(columns, Reading("workbook", tuple(states), sheet.name), remarks=tuple(remarks))


def _is_open_document(content: bytes) -> bool:
    return content.startswith(b"PK") and "content.xml" in zipfile.ZipFile(io.BytesIO(content)).namelist()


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


def _check_size(content: bytes) -> None:
    """Calamine sets aside memory for the whole rectangle around a sheet's cells, so measure that first."""
    with archive_errors(), zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        limits.check_bytes(
            sum(m.file_size for m in members), limits.MAX_UNPACKED_BYTES, "Unpacked, the workbook"
        )
        for member in members:
            if member.filename.endswith(".xml"):
                with archive.open(member) as file:
                    _check_cells(file)


def _check_cells(file: IO[bytes]) -> None:
    height, width, overlap = 0, 0, b""
    while block := file.read(4 * limits.MEGABYTE):
        if references := _FILLED_CELL.findall(overlap + block):
            letters, numbers = map(set, zip(*references, strict=True))
            last = max(letters, key=lambda name: (len(name), name))
            width = max(width, sum((code - 64) * 26**place for place, code in enumerate(last[::-1][:9])))
            height = max(height, *(int(number[:12]) for number in numbers))
            _check_span(height, width)
        overlap = block[-200:]


def _check_span(height: int, width: int) -> None:
    if height * width > limits.MAX_SHEET_CELLS:
        raise InputError(
            f"A sheet spans at least {height:,} rows and {width:,} columns, past the limit of "
            f"{limits.MAX_SHEET_CELLS:,} cells. Delete stray cells far from the table, or save it as CSV."
        )


def _main_sheet(sheets: list[CalamineSheet]) -> CalamineSheet:
    """The first that is not much smaller than the largest: descriptions and summaries are small."""
    sizes = [
        sheet.height * np.mean([len(row) - row.count("") for row in sheet.to_python(nrows=100)] or [0])
        for sheet in sheets
    ]
    return next(sheet for sheet, size in zip(sheets, sizes, strict=True) if size >= 0.8 * max(sizes))


def _fill_merged(rows: list[list], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> int:
    """A cell merged downwards holds for each of its rows. One merged sideways is a title."""
    filled = 0
    for (top, left), (bottom, right) in ranges:
        if left == right and top < len(rows) and left < len(rows[top]) and rows[top][left] != "":
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
                filled += 1
    return filled


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ")
    return str(cell)
