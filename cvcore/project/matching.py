"""Whether a table is the one that a project was made from, and reading it as it was read then."""

import hashlib
import io
import json
from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from cvcore.errors import InputError
from cvcore.project.archive import Reader, Record
from cvcore.spec import Spec
from cvcore.studies.replay import table_for
from cvcore.tables import Reading, Table, read_table
from cvcore.tables.cases import as_read
from cvcore.tables.formats.source import Source, fetch
from cvcore.tables.frames import with_index_columns
from cvcore.tables.options import ReadingOptions
from cvcore.tables.recipe.any_format import cells_of
from cvcore.tables.types.cells import Distinct
from cvcore.tables.types.labels import read_labels
from cvcore.tables.types.rules import KIND_OF_DTYPE, Rule
from cvcore.words import counted, listed, quoted

GivenTable: TypeAlias = Table | pd.DataFrame | bytes

_PRECISION = 2.0**34
"""Numbers must agree to about ten digits, since CSV readers differ in the last."""


def checksum(column: pd.Series) -> str:
    """Return the same for the same values, whichever type of number or unit of time holds them."""
    if column.dtype.kind in "biuf":
        fraction, exponent = np.frexp(column.to_numpy(float))
        rounded = np.ldexp(np.round(fraction * _PRECISION) / _PRECISION, exponent)
        content = np.where(np.isnan(rounded), np.inf, rounded + 0.0).astype("<f8").tobytes()
    elif column.dtype.kind == "M":
        content = column.to_numpy().astype("<M8[us]").tobytes()
    else:
        codes, labels = column.factorize()
        content = codes.astype("<i8").tobytes() + json.dumps(labels.tolist()).encode()
    return hashlib.sha256(content).hexdigest()[:16]


def as_given(source: Table | pd.DataFrame | Source) -> GivenTable:
    """Return a table, or a file's bytes: an open file can be read only once."""
    if isinstance(source, pd.DataFrame):
        return source
    return as_read(source) if isinstance(source, Table) else fetch(source)


def recorded_rule(column: Record) -> Rule | None:
    """Return how a column was read, or None if it came typed."""
    return column["rule"] and Rule(**column["rule"] | {"missing": tuple(column["rule"]["missing"])})


def as_recorded(record: Record, reader: Reader, frame: pd.DataFrame, origin: bytes) -> Table:
    """Return `frame` as a table with the recorded layout."""
    reading = record["reading"] and Reading(**record["reading"] | {"sheets": tuple(record["reading"]["sheets"])})
    rows = record["file_rows"] and reader.array(record["file_rows"])
    return Table(frame, record["name"], origin, reading=reading, places=tuple(record["places"]), file_rows=rows)


def read_today(record: Record, given: GivenTable) -> Table | None:
    """Return the table as this release reads it with the recorded overrides, or None if it cannot."""
    with suppress(InputError):
        return table_for(Spec(reading=record["overrides"]), io.BytesIO(given) if isinstance(given, bytes) else given)
    return None


def _has_shape(record: Record, frame: pd.DataFrame) -> bool:
    return len(frame) == record["rows"] and set(frame) == set(record["columns"])


def differing_columns(record: Record, frame: pd.DataFrame) -> list[str]:
    """Return the recorded columns that `frame` does not hold as they were: all, if it has another shape."""
    columns = record["columns"]
    if not _has_shape(record, frame):
        return list(columns)
    return [name for name in columns if checksum(frame[name]) != columns[name]["checksum"]]


def own_columns(given: GivenTable, record: Record, every: list[Record]) -> GivenTable:
    """Return `given` without the columns that only the project's other tables have, as after `DataFrame.drop`."""
    spare = {name for each in every for name in each["columns"]} - record["columns"].keys()
    if record["reading"] or not spare:
        return given
    table = read_table(io.BytesIO(given)) if isinstance(given, bytes) else given
    frame = table.frame if isinstance(table, Table) else table
    return frame.loc[:, [str(name) not in spare for name in frame]]


def matching_table(record: Record, reader: Reader, given: GivenTable) -> Table:
    """Return `given` with the recorded cells, or raise an InputError if it is another table.

    Wherever today's reader guesses otherwise, the cells are read by the recorded rules.
    """
    table = read_today(record, given)
    content = given.origin if isinstance(given, Table) else given
    same_file = (
        record["reading"] and isinstance(content, bytes) and hashlib.sha256(content).hexdigest() == record["digest"]
    )
    if same_file and (table is None or differing_columns(record, table.frame)):
        table = as_recorded(record, reader, pd.DataFrame(index=range(record["rows"])), content)
        table = replace(table, frame=_by_rules(record, _cells(table, list(record["columns"]))))
    else:
        table = table or table_for(Spec(), io.BytesIO(given) if isinstance(given, bytes) else given)
        if not _has_shape(record, table.frame):
            raise _another_table(record, _other_shape(record, table.frame))
        if differing := differing_columns(record, table.frame):
            names = list(table.frame)
            cells = with_index_columns(given) if isinstance(given, pd.DataFrame) else _cells(table, names)
            cells = cells.set_axis(names, axis="columns")
            again = _by_rules(record, cells[differing].set_axis(table.frame.index))
            table = replace(table, frame=pd.concat([table.frame.drop(columns=differing), again], axis=1))
    if differing := differing_columns(record, table.frame):
        raise _another_table(record, f"the values differ in {listed(map(quoted, differing), 3)}")
    dtypes = {name: column["dtype"] for name, column in record["columns"].items()}
    changed = {name: dtype for name, dtype in dtypes.items() if str(table.frame[name].dtype) != dtype}
    return replace(table, frame=table.frame[list(dtypes)].astype(changed))


def _cells(table: Table, names: list[str]) -> pd.DataFrame:
    """Return the table's cells as its file has them."""
    if table.reading is None:
        return table.frame
    options: dict[str, Any] = {name: getattr(table.reading, name) for name in ("sheet", "separator", "encoding")}
    cells = cells_of(table.origin, options).frame.reindex(index=table.row_numbers, columns=list(table.places))
    return cells.set_axis(names, axis="columns").set_axis(table.frame.index)


def _by_rules(record: Record, cells: pd.DataFrame) -> pd.DataFrame:
    typed = {}
    for name in cells:
        column = record["columns"][name]
        kind = KIND_OF_DTYPE.get(pd.api.types.pandas_dtype(column["dtype"]).kind, "label")
        rule = recorded_rule(column) or Rule(kind, declared=True)
        if rule.kind != "label":
            typed[name] = rule.read(cells[name])[0].array
            continue
        # The merged spellings are cells, so only whether any were merged is recorded.
        text = pa.chunked_array(pa.array(Rule("label", declared=True).read(cells[name])[0])).cast(pa.string())
        told = {option: column[option] for option in ("merge_labels", "na_is_label")}
        options = ReadingOptions(types="category", missing=rule.missing, **told)
        typed[name] = read_labels(Distinct.of(text), options, False, [], rule.declared)[0]
    return pd.DataFrame(typed, cells.index)


def _other_shape(record: Record, frame: pd.DataFrame) -> str:
    if absent := [name for name in record["columns"] if name not in frame]:
        return f"it lacks {listed(map(quoted, absent), 3)}"
    if extra := [name for name in frame if name not in record["columns"]]:
        return f"it also has {listed(map(quoted, extra), 3)}"
    return f"it has {counted(len(frame), 'row')}"


def _another_table(record: Record, how: str) -> InputError:
    return InputError(
        f"This is not the table that the project was made from: {how}. "
        f"Give {quoted(record['name'])} as it was then, with its {counted(record['rows'], 'row')}."
    )
