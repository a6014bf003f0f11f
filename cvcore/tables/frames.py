"""DataFrame -> Table. Columns that a program has already typed keep their types."""

import hashlib
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from cvcore.errors import InputError
from cvcore.tables.layout.names import label_as_name, unique_names
from cvcore.tables.options import ReadingOptions, check_column_names, checked_options
from cvcore.tables.remarks import Remark, gathered
from cvcore.tables.table import Table
from cvcore.tables.types.column_reader import finite
from cvcore.tables.types.columns import TypedColumns, type_columns
from cvcore.tables.types.conventions import Conventions
from cvcore.tables.types.numbers import EXACT_LIMIT
from cvcore.words import listed, quoted


def table_from_frame(
    frame: pd.DataFrame,
    name: str = "table",
    *,
    types: dict[str, str] | None = None,
    date_order: Any = None,
    decimal: Any = None,
    missing: Any = None,
) -> Table:
    """Return `frame` as a Table, without changing it. The keywords are as in `read_table`."""
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"A pandas DataFrame is needed here, not {type(frame).__name__}. For a file, use read_table.")
    if frame.empty:
        raise InputError("The table is empty. Give one with at least one row and one column.")
    n_given, frame = frame.shape[1], with_index_columns(frame)
    written = list(map(label_as_name, frame.columns))
    remarks: list[Remark] = []
    if added := written[:-n_given]:
        remarks.append(Remark(f"The index is read as part of the table: {listed(map(quoted, added))}."))
    names = written if len(set(written)) == len(written) and all(written) else unique_names(written, remarks)
    told = {"types": types, "date_order": date_order, "decimal": decimal, "missing": missing}
    overrides = {option: value for option, value in told.items() if value}
    options = checked_options(overrides)
    check_column_names(options, names)
    frame = frame.set_axis(names, axis="columns")
    if not frame.index.is_unique or isinstance(frame.index, pd.MultiIndex):
        frame = frame.reset_index(drop=True)
        remarks.append(Remark("The index did not give each row one label of its own, so rows are numbered from 0."))
    typed = _changed_columns(frame, options)
    changed = typed.values
    label_types = {
        name: kind for name in changed if not options.for_column(name).types and (kind := _label_type(frame[name]))
    }
    if changed:
        columns = {name: changed.get(name, column.array) for name, column in frame.items()}
        frame = pd.DataFrame(columns, index=frame.index)
    notes = tuple(remark.message for remark in gathered([*remarks, *typed.remarks]))
    origin = _fingerprint(frame) + repr(label_types).encode()
    origin += b"".join(offsets.tobytes() for offsets in typed.utc_offsets.values())
    return Table(
        frame,
        name,
        origin,
        notes,
        overrides=overrides,
        label_types=label_types,
        rules=typed.rules,
        utc_offsets=typed.utc_offsets,
    )


def with_index_columns(frame: pd.DataFrame, wanted: Collection[str] | None = None) -> pd.DataFrame:
    """Return `frame` with the `wanted` levels of its index as its first columns, named as in its CSV file.

    By default they are those that tell how rows depend on each other: dates, and named labels that repeat.
    """
    index = frame.index
    levels = [index.get_level_values(place) for place in range(index.nlevels)]
    names = unique_names(["" if level.name is None else label_as_name(level.name) for level in levels], [])
    if wanted is None:
        repeats = None not in index.names and (index.nlevels > 1 or not index.is_unique)
        wanted = [name for name, level in zip(names, levels, strict=True) if repeats or _holds_dates(level)]
    absent = set(wanted) - set(map(label_as_name, frame.columns))
    added = {name: level.array for name, level in zip(names, levels, strict=True) if name in absent}
    return pd.concat([pd.DataFrame(added, index), frame], axis="columns") if added else frame


def _holds_dates(level: pd.Index) -> bool:
    return level.inferred_type in ("datetime64", "datetime", "date", "period")


def _label_type(column: pd.Series) -> type | None:
    """Return bool or int if the column's labels were of that type and will be held as text; else None."""
    labels = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else None
    if types.infer_dtype(column if labels is None else labels) == "boolean":
        return bool if labels is not None or column.hasnans else None
    whole = (
        labels is not None and labels.dtype.kind in "iuf" and ((labels % 1 == 0) & (abs(labels) < EXACT_LIMIT)).all()
    )
    return int if whole else None


def _changed_columns(frame: pd.DataFrame, options: ReadingOptions) -> TypedColumns:
    """Return new values for the columns that do not yet fit a Table."""
    floats = frame.select_dtypes("float64")
    infinite = set(floats.columns[np.isinf(floats.to_numpy(float)).any(axis=0)])
    changed, cells, categories = {}, {}, set()
    remarks: list[Remark] = []
    for name, kind in frame.dtypes.items():
        fits = isinstance(kind, np.dtype) and (kind in (np.int64, np.float64, bool) or kind.kind == "M")
        wanted = options.for_column(name).types
        if kind.kind in "iuf" and wanted in (None, "number") and options.for_column(name).missing:
            cells[name] = pa.chunked_array(pa.array(frame[name].to_numpy(float, na_value=np.nan)))
            continue
        if fits and name not in infinite and not wanted:
            continue
        said: list[Remark] = []
        column = frame[name].infer_objects()
        if (column.dtype.kind == "m" or isinstance(column.dtype, pd.DatetimeTZDtype)) and wanted != "category":
            cells[name] = pa.chunked_array(pa.array(column))
            continue
        values = None if wanted else _typed_values(column, said)
        remarks.extend(replace(remark, columns=(name,)) for remark in said)
        if values is not None:
            changed[name] = values
            continue
        text = column.astype("str").str.removesuffix(".0") if kind.kind == "f" else column.astype("str")
        cells[name] = pa.chunked_array(pa.array(text, pa.large_string())).cast(pa.string())
        # pandas reads digits as numbers, so a column of them that is text was made text on purpose.
        if column.dtype == "str" and column.head(100).str.isdigit().all() and column.str.isdigit().all():
            categories.add(name)
    # Numbers that are typed already have a decimal point.
    marks = {name: options.for_column(name).decimal for name in cells if frame[name].dtype.kind not in "iuf"}
    options = replace(options, decimal=marks)
    typed = type_columns(cells, np.arange(len(frame)), options, Conventions(), frozenset(categories))
    return replace(typed, values=changed | typed.values, remarks=remarks + typed.remarks)


def _typed_values(column: pd.Series, remarks: list[Remark]) -> Any:
    """Return the values of a typed column. None for text and mixtures, which are typed as a file's cells are."""
    kind = column.dtype
    if isinstance(kind, pd.CategoricalDtype):
        labels = [str(each).removesuffix(".0") if isinstance(each, float) else str(each) for each in kind.categories]
        return pd.array(labels, dtype="str").take(column.cat.codes.to_numpy(), allow_fill=True)
    if isinstance(kind, pd.PeriodDtype):
        return column.dt.to_timestamp().to_numpy()
    if kind.kind == "M":
        return pd.DatetimeIndex(column).to_numpy()
    if types.is_bool_dtype(kind):
        return None if column.hasnans else column.to_numpy(bool)
    if types.is_integer_dtype(kind):
        if column.hasnans or kind.kind == "u":
            present = column.dropna()
            if len(present) and max(int(present.max()), -int(present.min())) >= EXACT_LIMIT:
                return column.astype("str").array
        return column.to_numpy(float, na_value=np.nan) if column.hasnans else column.to_numpy(np.int64)
    return finite(column.to_numpy(float, na_value=np.nan), remarks) if types.is_float_dtype(kind) else None


def _fingerprint(frame: pd.DataFrame) -> bytes:
    digest = hashlib.sha256(repr((list(frame.columns), len(frame))).encode())
    index = frame.index
    digest.update(
        repr(index).encode() if isinstance(index, pd.RangeIndex) else pd.util.hash_array(index.to_numpy()).data
    )
    for _, column in frame.items():
        if isinstance(column.dtype, np.dtype):
            digest.update(column.dtype.str.encode())
            digest.update(np.ascontiguousarray(column.to_numpy()).view(np.uint8).data)
        else:
            codes, labels = column.factorize()
            digest.update(codes.data)
            digest.update(repr(labels.tolist()).encode())
    return digest.digest()
