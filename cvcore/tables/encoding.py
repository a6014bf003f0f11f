"""Bytes -> UTF-8. chardet names the encoding."""

import codecs
import re

import chardet
import numpy as np
import pyarrow as pa

from cvcore.errors import InputError
from cvcore.tables.formats import ADVICE
from cvcore.tables.options import ENCODINGS
from cvcore.tables.remarks import Remark
from cvcore.words import quoted

_WESTERN = "cp1252"
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Western files are too often mistaken for the code pages that are left out.
_DETECTED = (
    *_UNICODE,
    "latin-1",
    _WESTERN,
    "cp1250",
    "cp1251",
    "cp1253",
    "cp1254",
    "cp1255",
    "cp1256",
    "cp932",
    "cp949",
)
_PAGE_BYTES, _MOST_PAGES = 1024, 256
_LETTERS_ONLY = bytes.maketrans(b' \t\r,;"0123456789', b"|" * 16)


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
    return b"".join(content[start : start + _PAGE_BYTES] for start in accented or [0]).translate(_LETTERS_ONLY)


def _checked_utf8(text: memoryview) -> memoryview:
    """Arrow checks it where it lies, whereas decoding would make two copies."""
    ends = pa.array([0, len(text)], pa.int64()).buffers()[1]
    pa.Array.from_buffers(pa.large_string(), 1, [None, ends, pa.py_buffer(text)]).validate(full=True)
    return text


def about_encoding(content: memoryview, encoding: str, told: str | None) -> list[Remark]:
    """A code page is a guess, so a word is shown by which to judge it, beside the same word as Western text."""
    if encoding.startswith("utf") or (told and encoding == _WESTERN):
        return []
    words = [word for word in re.split(rb"[|\n]", _sample(content)) if not word.isascii()][:2000] or [b""]
    word = max(words, key=lambda word: word.decode(encoding, "replace") != word.decode(_WESTERN, "replace"))
    read, western = (quoted(word.decode(codec, "replace")) for codec in (encoding, _WESTERN))
    if read == western:
        return [Remark(f"Read as Windows text, as in {read}. If letters look wrong, choose another encoding.")]
    name = ENCODINGS.get(encoding, encoding)
    choices = ((name, encoding), (ENCODINGS[_WESTERN], _WESTERN))
    return [
        Remark(f"Read as {name} text: {read} would be {western} in Western text.", (), "encoding", choices, encoding)
    ]
