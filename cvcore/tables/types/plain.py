"""The quick way through columns that are written plainly. None means that a column needs a closer look."""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cvcore.tables.types.cells import MISSING_VALUE, PADDING
from cvcore.tables.types.numbers import EXACT_LIMIT

_MISSING = pa.array(MISSING_VALUE)
_NULL = pa.scalar(None, pa.string())
_ONE = pa.scalar(1, pa.int32())
_WHOLE = re.compile(r"-?\d+")
_PLAIN_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"-?\d{1,3}(\.\d{3})?")
_ISO_DATE = re.compile(r"[12]\d{3}-\d\d-\d\d([T ][\d:.]+)?")


def plain_numbers(column: pa.ChunkedArray, mark: str | None) -> np.ndarray | None:
    """Return the column's numbers if they are written plainly. `mark` is the decimal mark, or None if in doubt."""
    sample, untidy = _sample(column)
    whole = all(map(_WHOLE.fullmatch, sample))
    if not (whole or all(map(_PLAIN_NUMBER.fullmatch, sample))):
        return None
    integers = _cast(column, pa.int64(), untidy) if whole else None
    if integers is not None:
        return integers.to_numpy() if is_exact(integers) and not _has_leading_zeros(column) else None
    if mark is None or (mark == "." and all(map(_THOUSANDS.fullmatch, sample)) and 3 in map(len, sample)):
        return None
    if mark == ",":
        if pc.any(pc.match_substring(column, ".")).as_py():
            return None
        column = pc.replace_substring(column, ",", ".")
    floats = _cast(column, pa.float64(), untidy)
    if floats is None:
        return None
    values = floats.to_numpy()
    return None if whole and (np.abs(values) >= EXACT_LIMIT).any() else values


def plain_kind(top: pa.ChunkedArray, mark: str | None, missing: str) -> pa.DataType:
    """Return the Arrow type that parses a column starting with these cells as `plain_numbers` would."""
    cells = top.filter(pc.not_equal(top, missing)) if missing else top
    if cells.null_count < len(cells) and (values := plain_numbers(top, mark)) is not None:
        kinds = [] if (values > np.floor(values)).any() else [pa.int64()]
        kinds += [pa.float64()] if mark == "." else []
        for kind in kinds:
            with suppress(pa.ArrowInvalid):
                return pc.ascii_ltrim(cells, " ").cast(kind).type
    return pa.string()


def is_exact(numbers: pa.ChunkedArray) -> bool:
    """Return whether NumPy keeps every digit. Whole numbers with gaps become floats, in which long ones do not."""
    gapped = numbers.null_count and pa.types.is_integer(numbers.type)
    return not (gapped and (np.abs(numbers.to_numpy()) >= EXACT_LIMIT).any())


def plain_dates(column: pa.ChunkedArray) -> np.ndarray | None:
    sample, untidy = _sample(column)
    dates = _cast(column, pa.timestamp("us"), untidy) if all(map(_ISO_DATE.fullmatch, sample)) else None
    return None if dates is None else dates.to_numpy()


def _sample(column: pa.ChunkedArray) -> tuple[list[str], bool]:
    """Return the first few values, and whether there is padding or a word for missing among them."""
    written = [cell for cell in column[:20].to_pylist() if cell is not None]
    values = [cell for padded in written if (cell := padded.strip(PADDING)) not in MISSING_VALUE]
    return values, values != written


def _cast(column: pa.ChunkedArray, kind: pa.DataType, untidy: bool) -> pa.ChunkedArray | None:
    if not untidy:
        with suppress(pa.ArrowInvalid):
            return column.cast(kind)
    trimmed = pc.utf8_trim(column, PADDING)
    with suppress(pa.ArrowInvalid):
        return pc.if_else(pc.is_in(trimmed, _MISSING), _NULL, trimmed).cast(kind)
    return None


def _has_leading_zeros(column: pa.ChunkedArray) -> bool:
    trimmed = pc.ascii_trim_whitespace(column)
    padded = pc.and_(pc.starts_with(trimmed, "0"), pc.greater(pc.binary_length(trimmed), _ONE))
    return bool(pc.any(padded).as_py())
