"""Takes a file out of a gzip or zip archive. A zip's files are offered as a workbook's sheets are."""

import gzip
import re
import zipfile
from dataclasses import dataclass, replace

import pyarrow as pa

from cvcore.errors import InputError
from cvcore.tables import limits
from cvcore.tables.formats.source import ADVICE, archive_errors, is_gzip, is_zip, is_zipped_workbook
from cvcore.tables.grid import Grid
from cvcore.tables.remarks import Remark
from cvcore.words import listed, quoted

_FOLDER_OR_HIDDEN = re.compile(r"(^|/)(__MACOSX/|\.[^/]*$|$)")
_TABLE_NAME = re.compile(r"\.([ct]sv|tab|data?|xls[xm]?|ods|parquet|arff|z?sav|dta|sas7bdat|xpt|(nd)?jsonl?)$", re.I)
_TEXT_NAME = re.compile(r"(?!.*(readme|licen[cs]e)).*\.txt", re.I)


@dataclass(frozen=True)
class Unpacked:
    content: bytes
    sheet: str | None
    """The sheet that is wanted of `content`, if it is a workbook."""
    member: str | None = None
    """Which of `members` this is."""
    members: tuple[str, ...] = ()
    """The files of a zip that holds several."""
    catalog: bytes | None = None
    """A SAS catalog of value labels that was zipped with the data."""
    remarks: tuple[Remark, ...] = ()

    def with_members(self, grid: Grid) -> Grid:
        """Return `grid` with the zip's files for its sheets. Those of a zipped workbook are 'file/sheet'."""
        if self.member is None:
            return grid
        inner = {sheet: f"{self.member}/{sheet}" for sheet in grid.reading.sheets}
        sheets = [sheet for name in self.members for sheet in (name == self.member and inner.values()) or [name]]
        sheet = inner.get(grid.reading.sheet or "", self.member)
        reading = replace(grid.reading, sheets=tuple(sheets), sheet=sheet)
        return replace(grid, reading=reading, remarks=(*self.remarks, *grid.remarks))


def unpack(content: bytes, wanted: str | None) -> Unpacked:
    """Return the file inside an archive, and any other content as it is. `wanted` is the `sheet` option."""
    if is_gzip(content):
        with archive_errors(), gzip.open(pa.BufferReader(content)) as file:
            content = file.read(limits.MAX_BYTES + 1)
        limits.check_bytes(len(content), limits.MAX_BYTES, "Unpacked, the file")
    elif is_zip(content) and not is_zipped_workbook(content):
        with archive_errors(), zipfile.ZipFile(pa.BufferReader(content)) as archive:
            return _from_zip(archive, wanted)
    return Unpacked(content, wanted)


def _from_zip(archive: zipfile.ZipFile, wanted: str | None) -> Unpacked:
    if "[Content_Types].xml" in archive.namelist():
        raise InputError(f"This file is an Office document, but not an .xlsx workbook. {ADVICE}")
    if "foldwise.json" in archive.namelist():
        raise InputError("This is a saved project, not a table. Open it as a project, or choose the table itself.")
    files = [name for name in archive.namelist() if not _FOLDER_OR_HIDDEN.search(name)]
    catalog = next((_extracted(archive, name) for name in files if name.lower().endswith(".sas7bcat")), None)
    names = [name for name in files if not name.lower().endswith(".sas7bcat")]
    if not names:
        raise InputError("The zip holds no table. Choose a file with a row for each case.")
    if len(names) == 1:
        return Unpacked(_extracted(archive, names[0]), wanted, catalog=catalog)
    sheet, remarks = None, []
    if wanted is None:
        tables = [name for name in names if _TABLE_NAME.search(name) or _TEXT_NAME.fullmatch(name)]
        member = max(tables or names, key=lambda name: archive.getinfo(name).file_size)
        others = listed((quoted(name) for name in names if name != member), 3)
        remarks.append(Remark(f"Read {quoted(member)}, the largest table in the zip, which also holds {others}."))
    elif wanted in names:
        member = wanted
    else:
        member, _, sheet = wanted.rpartition("/")
    if member not in names:
        raise InputError(f"The zip has no file {quoted(wanted)}. Choose {listed(map(quoted, names), 10, 'or')}.")
    return Unpacked(_extracted(archive, member), sheet, member, tuple(names), catalog, tuple(remarks))


def _extracted(archive: zipfile.ZipFile, name: str) -> bytes:
    member = archive.getinfo(name)
    if member.flag_bits & 1:
        raise InputError("The zip is protected by a password. Unpack it and choose the table inside.")
    limits.check_bytes(member.file_size, limits.MAX_BYTES, "Unpacked, the file")
    with archive.open(member) as file:
        return file.read(member.file_size)
