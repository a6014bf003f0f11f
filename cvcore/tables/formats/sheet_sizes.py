"""Measures a zipped workbook's sheets from their XML.

Calamine sets aside memory for the whole rectangle around a sheet's cells, and ends the process if it cannot.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO

from cvcore.errors import InputError
from cvcore.tables import limits
from cvcore.tables.formats.source import archive_errors

_EXCEL_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Za-z]+)(\d+)["'][^>/]*>""")
_OPEN_DOCUMENT_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)((?:\s[^>]*)?)/?>")
_REPEATS = re.compile(rb"""-repeated=["'](\d{1,12})""")


def check_sheet_sizes(content: bytes) -> None:
    with archive_errors(), zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.check_bytes(unpacked, limits.MAX_UNPACKED_BYTES, "Unpacked, the workbook")
        for name in archive.namelist():
            if name.endswith(".xml"):
                with archive.open(name) as file:
                    (_check_open_document if name == "content.xml" else _check_excel)(file)


def check_span(height: int, width: int) -> None:
    if height * width > limits.MAX_SHEET_CELLS:
        raise InputError(
            f"A sheet spans at least {height:,} rows and {width:,} columns, past the limit of "
            f"{limits.MAX_SHEET_CELLS:,} cells. Delete stray cells far from the table, or save it as CSV."
        )


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    """Pieces of XML that end with a whole tag."""
    rest = b""
    while block := file.read(limits.MEGABYTE):
        tags, end, rest = (rest[-1000:] + block).rpartition(b">")
        yield tags + end


def _check_excel(file: IO[bytes]) -> None:
    height = width = 0
    for block in _blocks(file):
        if references := _EXCEL_CELL.findall(block):
            letters, numbers = map(set, zip(*references, strict=True))
            last = max(letters, key=lambda name: (len(name), name)).upper()
            width = max(width, sum((code - 64) * 26**place for place, code in enumerate(last[::-1][:9])))
            height = max(height, *(int(number[:12]) for number in numbers))
            check_span(height, width)


def _check_open_document(file: IO[bytes]) -> None:
    """Rows and cells say how often they repeat. Empty ones repeat to the sheet's edge, and cost nothing."""
    row = column = width = 0
    for block in _blocks(file):
        for tag, attributes in _OPEN_DOCUMENT_TAG.findall(block):
            repeats = int(found[1]) if (found := _REPEATS.search(attributes)) else 1
            if tag == b"table":
                row = width = 0
            elif tag == b"table-row":
                row, column = row + repeats, 0
            else:
                column += repeats
                if b"value" in attributes:
                    width = max(width, column)
                    check_span(row, width)
