"""Measures an .xlsx workbook's sheets from their XML, and takes out their stray cells.

Calamine sets aside memory for the whole rectangle around a sheet's cells, and ends the process if it cannot.
"""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import IO
from xml.etree import ElementTree

from cvcore.tables import limits
from cvcore.tables.formats.extent import Extent, column_letters, column_number

_CELL = rb"""<(?:\w+:)?c\s[^>]*?\br=["']%b["'][^>/]*>"""
_FILLED_CELL = re.compile(_CELL % rb"([A-Za-z]{1,9})(\d{1,12})")
# A formula that is followed by no value, unless its result is empty text.
_UNCALCULATED = re.compile(
    rb"""<(?:\w+:)?c\s(?![^>]*\bt=["']str)[^>]*?\br=["'](\w+)["'][^>/]*>\s*<(?:\w+:)?f\b[^>]*?(?:/>|>[^<]*</[\w:]+>)"""
    rb"\s*(?:<(?:\w+:)?v\s*/>|<(?:\w+:)?v></|</)"
)
_LONGEST_CELL = 50_000


@dataclass(frozen=True)
class SheetXml:
    path: str
    extent: Extent
    uncalculated: int
    """How many formulas have no stored value."""
    first_uncalculated: str


def measure_sheets(archive: zipfile.ZipFile) -> dict[str, SheetXml]:
    """Return an Excel workbook's sheets by name."""
    return {name: _measure(archive, path) for name, path in _sheet_paths(archive)}


def without_strays(archive: zipfile.ZipFile, sheets: Iterable[SheetXml]) -> bytes | None:
    """Return a copy of the workbook without the stray cells of these sheets, or None if they have none."""
    strays = {sheet.path: pattern for sheet in sheets if (pattern := _stray_cells(sheet.extent))}
    return repacked(archive, {path: partial(each.sub, b"") for path, each in strays.items()}) if strays else None


def repacked(archive: zipfile.ZipFile, changes: Mapping[str, Callable[[bytes], bytes]]) -> bytes:
    """Return a copy of the zip, with a change made to some of its files."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for path in archive.namelist():
            part = archive.read(path)
            copy.writestr(path, changes[path](part) if path in changes else part)
    return buffer.getvalue()


def _stray_cells(extent: Extent) -> re.Pattern[bytes] | None:
    places = [f"[A-Z]+0*{row}" for row in extent.stray_rows]
    places += [rf"{column_letters(column)}\d+" for column in extent.stray_columns]
    cell = _CELL % f"(?i:{'|'.join(places)})".encode() + rb".*?</(?:\w+:)?c\s*>"
    return re.compile(cell, re.DOTALL) if places else None


def _sheet_paths(archive: zipfile.ZipFile) -> Iterator[tuple[str, str]]:
    paths = {path.lower(): path for path in archive.namelist()}
    links = ElementTree.fromstring(archive.read(paths["xl/_rels/workbook.xml.rels"]))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if path := paths.get("xl/" + targets.get(link, "").lower().removeprefix("/").removeprefix("xl/")):
            yield sheet.get("name", ""), path


def _measure(archive: zipfile.ZipFile, path: str) -> SheetXml:
    rows: Counter[int] = Counter()
    letters: Counter[bytes] = Counter()
    uncalculated, first = 0, b""
    with archive.open(path) as file:
        for block in blocks(file, b"c>"):
            if cells := _FILLED_CELL.findall(block):
                across, down = zip(*cells, strict=True)
                letters.update(across)
                rows.update(map(int, down))
            if (b"f>" in block or b"<f " in block) and (formulas := _UNCALCULATED.findall(block)):
                uncalculated, first = uncalculated + len(formulas), first or formulas[0]
            if len(rows) > limits.MAX_ROWS or letters.total() > limits.MAX_SHEET_CELLS:
                break  # enough is known to refuse it
    columns = Counter({column_number(name.decode()): count for name, count in letters.items()})
    return SheetXml(path, Extent.of(rows, columns), uncalculated, first.decode())


def blocks(file: IO[bytes], ending: bytes) -> Iterator[bytes]:
    """Yield the XML in pieces that stop at `ending`."""
    rest = b""
    while block := file.read(limits.MEGABYTE):
        tags, end, rest = (rest[-_LONGEST_CELL:] + block).rpartition(ending)
        yield tags + end
