"""Bytes -> UTF-8, and what to ask when the code page is a guess."""

import codecs
import re
import sys

import chardet
import numpy as np
import pyarrow as pa

from cvcore.errors import InputError
from cvcore.tables.formats.source import ADVICE
from cvcore.tables.options import ENCODINGS
from cvcore.tables.remarks import Remark
from cvcore.words import quoted

# With more code pages on offer, short Western files are mistaken for them.
_DETECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1", "cp1252")
_CODE_PAGES = [name for name in ENCODINGS if name.startswith(("cp", "gb"))]
_SHOWN_BYTES, _LONGEST_WORD = 20_000, 30


def as_utf8(content: bytes, told: str | None) -> tuple[memoryview, str]:
    """The text in UTF-8, and the encoding it came in."""
    # Any smaller cap, even one past the end, makes chardet copy the bytes twice.
    encoding = told or chardet.detect(
        content, max_bytes=sys.maxsize, include_encodings=_DETECTED, compat_names=False
    ).get("encoding")
    if encoding is None:
        raise InputError(f"This file holds neither text nor a table in a known format. {ADVICE}")
    try:
        if encoding == "ascii" and not told:
            return memoryview(content), "utf-8"
        if encoding in ("utf-8", "utf-8-sig"):
            return _checked_utf8(memoryview(content.removeprefix(codecs.BOM_UTF8))), encoding
        return memoryview(str(content, encoding).removeprefix("\ufeff").encode()), encoding
    except (LookupError, ValueError) as error:
        raise InputError(
            f"The file is not {quoted(encoding)} text. Choose another encoding, or save it as UTF-8."
        ) from error


def _checked_utf8(text: memoryview) -> memoryview:
    """Arrow checks it where it lies, whereas decoding would make two copies."""
    ends = pa.array([0, len(text)], pa.int64()).buffers()[1]
    pa.Array.from_buffers(pa.large_string(), 1, [None, ends, pa.py_buffer(text)]).validate(full=True)
    return text


def about_encoding(content: bytes, encoding: str, told: str | None) -> list[Remark]:
    """A word by which the user can judge the code page, with its other readings if it looks foreign to this one."""
    words = [] if encoding.startswith("utf") else _accented_words(content)
    if doubtful := [word for word in words if _is_doubtful(word)]:
        word = max(doubtful, key=lambda word: sum(byte > 127 for byte in word))
        pages = dict.fromkeys([encoding, *_CODE_PAGES])
        readings = {page: word.decode(page, "replace") for page in pages}
        choices = tuple(
            (f"{ENCODINGS.get(page, page)}: {read}", page)
            for page, read in readings.items()
            if page == encoding or (read != readings[encoding] and "\ufffd" not in read)
        )
        text = f"The file does not say which alphabet it uses. Is {quoted(readings[encoding])} spelt right?"
        return [Remark(text, (), "encoding", choices, encoding)]
    if told or not words:
        return []
    example = quoted(words[0].decode(encoding, "replace"))
    return [Remark(f"Read as Western Windows text, as in {example}. If letters look wrong, choose another encoding.")]


def _accented_words(content: bytes) -> list[bytes]:
    start = max(int((np.frombuffer(content, np.uint8) > 127).argmax()) - _LONGEST_WORD, 0)
    words = re.findall(rb"[A-Za-z\x80-\xff]{1,%d}" % _LONGEST_WORD, content[start : start + _SHOWN_BYTES])
    return [word for word in words if not word.isascii()]


def _is_doubtful(word: bytes) -> bool:
    """Western words seldom have three accents in a row, or another spelling in Central European letters."""
    central = word.decode("cp1250", "replace")
    respelt = len(word) > 1 and central.isalpha() and central != word.decode("cp1252", "replace")
    return respelt or re.search(rb"[\x80-\xff]{3}", word) is not None
