"""Fetches a file's bytes, unpacks them, and tells their format from their content."""

import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import pyarrow as pa

from cvcore.errors import InputError
from cvcore.tables import limits
from cvcore.words import counted, listed, quoted

Source = str | os.PathLike[str] | BinaryIO

ADVICE = "Save the table as CSV, Excel, Parquet or ARFF."
_NOT_TABLES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*": "a picture",
    rb"BM....\0\0\0\0|....ftyp(heic|avif)": "a picture",
    rb"%PDF-": "a PDF document",
    rb"\x80[\x02-\x05]": "a Python pickle, which can run code when it is opened",
    rb"SQLite format 3\0": "a database",
    rb"7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd": "an archive other than zip or gzip",
    rb".{257}ustar[\0 ]": "a tar archive",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table[\s>]|svg)": "a web page or XML",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"\n]*"\s*:': "JSON",
    rb"version https://git-lfs": "a Git LFS pointer to the data, and not the data itself",
}


def fetch(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        try:
            with open(os.path.expanduser(source), "rb") as file:
                return fetch(file)
        except OSError as error:
            raise InputError(f"Cannot open {quoted(source)}: {error.strerror}. Check the path.") from error
    if isinstance(source, io.TextIOBase) or not hasattr(source, "read"):
        raise InputError("Give read_table a path, or a file opened in binary mode ('rb').")
    size = limits.MAX_BYTES + 1
    if source.seekable():
        size = source.seek(0, os.SEEK_END)
        limits.check_bytes(size, limits.MAX_BYTES)
        source.seek(0)
    content = source.read(size)
    limits.check_bytes(len(content), limits.MAX_BYTES)
    return content


def unpack(content: bytes) -> bytes:
    """The file inside a gzip or zip archive; any other content as it is."""
    if _is_gzip(content):
        with archive_errors(), gzip.open(pa.BufferReader(content)) as file:
            content = file.read(limits.MAX_BYTES + 1)
    elif _is_zip(content) and not _is_zipped_workbook(content):
        with archive_errors(), zipfile.ZipFile(pa.BufferReader(content)) as archive:
            member = _only_member(archive)
            limits.check_bytes(member.file_size, limits.MAX_BYTES, "Unpacked, the file")
            with archive.open(member) as inner:
                content = inner.read(member.file_size + 1)
    limits.check_bytes(len(content), limits.MAX_BYTES, "Unpacked, the file")
    return content


def identify(content: bytes) -> str:
    """'workbook', 'parquet' or 'text'."""
    if content[:4] == b"\xd0\xcf\x11\xe0" or (_is_zip(content) and _is_zipped_workbook(content)):
        return "workbook"
    if content[:5] == b"PAR1\x15" or content[:4] == content[-4:] == b"PAR1":
        return "parquet"
    if _is_zip(content) or _is_gzip(content):
        raise InputError("The archive holds another archive. Unpack it and choose the table inside.")
    for signature, what in _NOT_TABLES.items():
        if re.match(signature, content[:1024], re.DOTALL):
            raise InputError(f"This file is {what}. {ADVICE}")
    return "text"


@contextmanager
def archive_errors() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError("The workbook or archive is cut short or damaged. Download it or save it again.") from error


def _is_zip(content: bytes) -> bool:
    return content[:4] in (b"PK\x03\x04", b"PK\x05\x06")


def _is_gzip(content: bytes) -> bool:
    return content[:2] == b"\x1f\x8b"


def _is_zipped_workbook(content: bytes) -> bool:
    with archive_errors(), zipfile.ZipFile(pa.BufferReader(content)) as archive:
        return not {"xl/workbook.xml", "content.xml"}.isdisjoint(archive.namelist())


def _only_member(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    if "[Content_Types].xml" in archive.namelist():
        raise InputError(f"This file is an Office document, but not an .xlsx workbook. {ADVICE}")
    members = [
        member
        for member in archive.infolist()
        if not re.search(r"(^|/)(__MACOSX/|\.[^/]*$|$)", member.filename)  # folders and hidden files
    ]
    if len(members) != 1:
        names = f" ({listed(quoted(member.filename) for member in members)})" if members else ""
        raise InputError(f"The zip holds {counted(len(members), 'file')}{names}. Choose a single table.")
    if members[0].flag_bits & 1:
        raise InputError("The zip is protected by a password. Unpack it and choose the table inside.")
    return members[0]
