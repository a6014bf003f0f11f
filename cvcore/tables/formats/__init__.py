"""A file's bytes to a grid of cells, with one module for each format."""

import re
from dataclasses import replace

from cvcore.errors import InputError
from cvcore.tables.formats.archive import unpack
from cvcore.tables.formats.arff import is_arff, read_arff
from cvcore.tables.formats.delimited import read_delimited
from cvcore.tables.formats.encoding import about_encoding, as_utf8
from cvcore.tables.formats.json_records import is_json, read_json
from cvcore.tables.formats.parquet import read_parquet
from cvcore.tables.formats.source import identify
from cvcore.tables.formats.statistical import read_statistical
from cvcore.tables.formats.workbook import read_workbook
from cvcore.tables.grid import Grid
from cvcore.tables.layout.body import EMPTY
from cvcore.tables.options import ReadingOptions

__all__ = ["read_grid"]


def read_grid(content: bytes, options: ReadingOptions) -> Grid:
    """Return the cells of a file in any of the formats, packed or not."""
    file = unpack(content, options.sheet)
    kind = identify(file.content)
    if kind == "workbook":
        grid = read_workbook(file.content, file.sheet)
    elif kind == "parquet":
        grid = read_parquet(file.content)
    elif kind == "text":
        grid = _read_text(file.content, options)
    else:
        grid = read_statistical(file.content, kind, options, file.catalog)
    return file.with_members(grid)


def _read_text(content: bytes, options: ReadingOptions) -> Grid:
    text, encoding = as_utf8(content, options.encoding)
    if not re.search(rb"\S", text):
        raise InputError(EMPTY)
    if is_arff(text):
        grid = read_arff(text, encoding)
    elif is_json(text):
        grid = read_json(text, encoding)
    else:
        grid = read_delimited(text, encoding, options)
    return replace(grid, remarks=(*about_encoding(encoding, options.encoding), *grid.remarks))
