"""Fetches a file's bytes, and tells their format from their content."""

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
from cvcore.words import quoted

Source = str | os.PathLike[str] | BinaryIO

ADVICE = "Save the table as CSV, Excel, Parquet or JSON."
_STATISTICAL = {
    rb"\$FL[23]@\(#\)": "spss",
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\0": "stata",
    rb"\0{12}\xc2\xea\x81\x60\xb3\x14\x11\xcf": "sas",
    rb"HEADER RECORD\*{7}LIB": "xport",
}
_NOT_TABLES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*": "a picture",
    rb"BM....\0\0\0\0|....ftyp(heic|avif)": "a picture",
    rb"%PDF-": "a PDF document",
    rb"\x80[\x02-\x05]": "a Python pickle, which can run code when it is opened",
    rb"SQLite format 3\0": "a database",
    rb"7z\xbc\xaf|Rar!\x1a|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd": "an archive other than zip or gzip",
    rb".{257}ustar[\0 ]": "a tar archive",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table[\s>]|svg)": "a web page or XML",
    rb"\0{12}\xc2\xea\x81\x63": "a SAS catalog of labels, to be zipped together with its data",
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


def identify(content: bytes) -> str:
    """Return 'workbook', 'parquet', 'spss', 'stata', 'sas', 'xport' or 'text'."""
    if content[:4] == b"\xd0\xcf\x11\xe0" or (is_zip(content) and is_zipped_workbook(content)):
        return "workbook"
    if content[:5] == b"PAR1\x15" or content[:4] == content[-4:] == b"PAR1":
        return "parquet"
    if is_zip(content) or is_gzip(content):
        raise InputError("The archive holds another archive. Unpack it and choose the table inside.")
    for signature, kind in _STATISTICAL.items():
        if re.match(signature, content):
            return kind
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


def is_zip(content: bytes) -> bool:
    return content[:4] in (b"PK\x03\x04", b"PK\x05\x06")


def is_gzip(content: bytes) -> bool:
    return content[:2] == b"\x1f\x8b"


def is_zipped_workbook(content: bytes) -> bool:
    with archive_errors(), zipfile.ZipFile(pa.BufferReader(content)) as archive:
        return not {"xl/workbook.xml", "content.xml"}.isdisjoint(archive.namelist())
