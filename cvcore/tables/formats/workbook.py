"""Excel and OpenDocument workbooks -> Grid."""

import datetime
import io
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from cvcore.errors import InputError
from cvcore.tables import limits
from cvcore.tables.formats.sheet_sizes import check_sheet_sizes, check_span
from cvcore.tables.grid import Grid, columns_from_rows
from cvcore.tables.remarks import Remark
from cvcore.tables.table import Reading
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
    if content.startswith(b"PK"):
        check_sheet_sizes(content)
    with _calamine_errors(content):
        if not content.startswith(b"PK"):
            _open_in_another_process(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        states = {sheet.name: sheet.visible for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet}
        if wanted is not None and wanted not in states:
            raise InputError(f"There is no sheet {quoted(wanted)}. Choose {listed(map(quoted, states), 10, 'or')}.")
        visible = [name for name, state in states.items() if state == SheetVisibleEnum.Visible]
        merges = not _is_open_document(content)
        sheets = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in ([wanted] if wanted else visible)]
        sheet = _main_sheet(sheets)
        check_span(sheet.total_height + 1, sheet.total_width + 1)
        rows = sheet.to_python(skip_empty_area=False)
        filled = _fill_merged(rows, sheet.merged_cell_ranges if merges else [])
    remarks = []
    if wanted is None and sum(other.height > 0 for other in sheets) > 1:
        remarks.append(Remark(f"Read the sheet {quoted(sheet.name)}, of the {len(states)} in the workbook."))
    if filled:
        remarks.append(Remark(f"Filled {counted(filled, 'cell')} with the value of the merged cell above."))
    columns, _ = columns_from_rows([_text(cell) for cell in row] for row in rows)
    return Grid(columns, Reading("workbook", tuple(states), sheet.name), remarks=tuple(remarks))


def _open_in_another_process(content: bytes) -> None:
    """A damaged .xls file can make calamine loop or end its process, so a spare process goes first."""
    seconds = 8 + len(content) / limits.MEGABYTE
    subprocess.run(
        [sys.executable, "-P", "-c", _TRIAL], input=content, capture_output=True, timeout=seconds, check=True
    )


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


def _main_sheet(sheets: list[CalamineSheet]) -> CalamineSheet:
    """The first that is not much smaller than the largest: summaries are small, and descriptions all words."""
    sizes = [
        sheet.height * np.mean([sum(map(_weight, row)) for row in sheet.to_python(nrows=100)] or [0])
        for sheet in sheets
    ]
    return next(sheet for sheet, size in zip(sheets, sizes, strict=True) if size >= 0.8 * max(sizes))


def _weight(cell: object) -> int:
    return bool(cell) if isinstance(cell, str) else 2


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
        text = repr(cell).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and 1 <= abs(cell) < 1000 else text  # 1.2340 is never a thousand
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ")
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return str(cell)
