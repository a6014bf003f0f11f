"""Delimited text to cells with Python's own csv module, so that a model for a CSV file needs no other reader."""

import codecs
import io
from itertools import zip_longest

import pandas as pd

from cvcore.errors import InputError
from cvcore.tables.formats.separators import split_rows
from cvcore.tables.recipe.layout import Cells, FileLayout


def split_text(content: bytes, layout: FileLayout) -> Cells:
    """Return the cells of a file that is in UTF-8 or in the first file's encoding."""
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        encoding = layout.options.get("encoding", "utf-8")
        try:
            text = content.decode(encoding).removeprefix(codecs.BOM_UTF8.decode())
        except UnicodeDecodeError:
            raise InputError(
                f"The file is not text in {encoding}, as the first was. Save it as CSV in UTF-8."
            ) from None
    if not text.strip():
        raise InputError("The file is empty. Choose one with a row for each case.")
    separators = dict.fromkeys([layout.options.get("separator", ","), ",", ";", "\t"])
    top = text[:200_000]
    separator = max(separators, key=lambda each: layout.matched(_split(top, each)))
    return _split(text, separator)


def _split(text: str, separator: str) -> Cells:
    rows = list(split_rows(io.StringIO(text, newline=""), separator))
    frame = pd.DataFrame(dict(enumerate(zip_longest(*rows))), index=range(1, len(rows) + 1), dtype="str")
    return Cells(frame.mask(frame == ""))
