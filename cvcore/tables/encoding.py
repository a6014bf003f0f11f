"""Bytes -> UTF-8. chardet names the encoding."""

import codecs
import string

import chardet
import numpy as np
import pyarrow as pa

from cvcore.errors import InputError
from cvcore.tables.formats import ADVICE
from cvcore.tables.options import ENCODINGS
from cvcore.tables.remarks import Remark
from cvcore.words import quoted

_WESTERN, _CENTRAL = "cp1252", "cp1250"
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Western files are too often mistaken for the code pages that are left out.
_DETECTED = (
    *_UNICODE,
    "latin-1",
    _WESTERN,
    "cp1251",
    "cp1253",
    "cp1254",
    "cp1255",
    "cp1256",
    "cp949",
    "gb18030",
    "cp874",
)
_PAGE_BYTES, _MOST_PAGES = 1024, 256
_NOT_LETTERS = (string.digits + string.punctuation + string.whitespace).encode()
_TO_BARS = bytes.maketrans(_NOT_LETTERS, b"|" * len(_NOT_LETTERS))
"""A bar favours no language, whereas a dash or a space beside £ does."""


def as_utf8(content: memoryview, told: str | None) -> tuple[memoryview, str]:
    """The text in UTF-8, and the encoding it came in."""
    encoding = told or chardet.detect(_sample(content), include_encodings=_DETECTED, compat_names=False)["encoding"]
    if encoding is None:
        raise InputError(f"This file holds neither text nor a table in a known format. {ADVICE}")
    try:
        if encoding == "ascii" and not told:
            return content, "utf-8"
        if encoding in ("utf-8", "utf-8-sig"):
            return _checked_utf8(content[3 * (content[:3] == codecs.BOM_UTF8) :]), encoding
        return memoryview(str(content, encoding).removeprefix("\ufeff").encode()), encoding
    except (LookupError, ValueError) as error:
        raise InputError(
            f"The file is not {quoted(encoding)} text. Choose another encoding, or save it as UTF-8."
        ) from error


def _sample(content: memoryview) -> bytes:
    """chardet weighs only the start of what it is given, and expects prose: a table's accents can be anywhere."""
    starts = np.arange(0, len(content), _PAGE_BYTES)
    accented = starts[np.maximum.reduceat(np.frombuffer(content, np.uint8), starts) > 127][:_MOST_PAGES].tolist()
    words = b"".join(content[start : start + _PAGE_BYTES] for start in accented or [0]).translate(_TO_BARS)
    return words.replace(b"|\0", b" \0")  # the byte order of UTF-16 is told from its spaces


def _checked_utf8(text: memoryview) -> memoryview:
    """Arrow checks it where it lies, whereas decoding would make two copies."""
    ends = pa.array([0, len(text)], pa.int64()).buffers()[1]
    pa.Array.from_buffers(pa.large_string(), 1, [None, ends, pa.py_buffer(text)]).validate(full=True)
    return text


def about_encoding(content: memoryview, encoding: str, told: str | None) -> list[Remark]:
    """A code page is a guess, so a word is shown by which to judge it, beside its likeliest other reading."""
    sample = b"" if encoding.startswith("utf") else _sample(content)
    words = [word for word in sample.split(b"|") if not word.isascii()][:2000]
    other = _CENTRAL if encoding == _WESTERN else _WESTERN
    readings = [(word.decode(encoding, "replace"), word.decode(other, "replace")) for word in words]
    if differing := [
        (read, else_)
        for read, else_ in readings
        if read != else_ and len(read) > 1 and (other == _WESTERN or else_.isalpha())
    ]:
        name, (read, else_) = ENCODINGS.get(encoding, encoding), differing[0]
        text = f"Read as {name} text: {quoted(read)} would be {quoted(else_)} in {ENCODINGS[other]} text."
        return [Remark(text, (), "encoding", ((name, encoding), (ENCODINGS[other], other)), encoding)]
    if told or not readings:
        return []
    return [
        Remark(f"Read as Windows text, as in {quoted(readings[0][0])}. If letters look wrong, choose another encoding.")
    ]
