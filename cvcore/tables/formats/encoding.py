"""Bytes -> UTF-8."""

import sys

import chardet

from cvcore.errors import InputError
from cvcore.tables.formats.source import ADVICE
from cvcore.tables.options import ENCODINGS
from cvcore.tables.remarks import Remark
from cvcore.words import quoted

# With any other code page on offer, short Western files are mistaken for it.
_DETECTED = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "iso8859-1", "cp1254", "euc_jis_2004", "euc_kr"),
)


def as_utf8(content: bytes, told: str | None) -> tuple[memoryview, str]:
    """Return the text in UTF-8, and the encoding it came in. A byte that does not belong to it becomes �."""
    # Any smaller cap, even one past the end, makes chardet copy the bytes twice.
    encoding = told or chardet.detect(
        content, max_bytes=sys.maxsize, include_encodings=_DETECTED, compat_names=False
    ).get("encoding")
    if encoding is None:
        raise InputError(f"This file holds neither text nor a table in a known format. {ADVICE}")
    if encoding == "ascii" and not told:
        return memoryview(content), "utf-8"
    try:
        return memoryview(str(content, encoding, "replace").removeprefix("\ufeff").encode()), encoding
    except (LookupError, ValueError) as error:
        raise InputError(f"The file cannot be read as {quoted(encoding)} text. Choose another encoding.") from error


def about_encoding(encoding: str, told: str | None) -> list[Remark]:
    """Return the note for text that was not found to be Unicode, with the encodings to choose from."""
    if encoding.startswith("utf") and not told:
        return []
    names = {**ENCODINGS, encoding: ENCODINGS.get(encoding, encoding)}
    text = f"Read as {names[encoding]} text. If letters look wrong, choose another encoding."
    return [Remark(text, (), "encoding", tuple((name, codec) for codec, name in names.items()), encoding)]
