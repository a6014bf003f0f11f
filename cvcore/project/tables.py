"""A table in a project: how it was read, a checksum of each column, and its cells only if they were asked for."""

from dataclasses import asdict, replace

import pandas as pd
import pyarrow as pa

from cvcore.project.archive import Reader, Record, Writer, require
from cvcore.project.matching import (
    GivenTable,
    as_recorded,
    checksum,
    differing_columns,
    matching_table,
    own_columns,
    read_today,
    recorded_rule,
)
from cvcore.tables import Table

_LABEL_TYPES = {"int": int, "bool": bool}


def store_table(table: Table, writer: Writer, with_data: bool) -> Record:
    reading = table.reading and asdict(replace(table.reading, top_rows=()))
    record = {
        "name": table.name,
        "digest": table.digest,
        "rows": len(table.frame),
        "columns": {name: _store_column(table, name) for name in table.frame},
        "overrides": dict(table.overrides),
        "decided": table.decided,
        "reading": reading,
        "places": table.places,
        "file_rows": writer.array(table.file_rows),
        "label_types": {name: kind.__name__ for name, kind in table.label_types.items()},
        "texts": sorted(table.texts),
    }
    return record | {"data": _store_data(table, writer) if with_data else None}


def _store_column(table: Table, name: str) -> Record:
    column, rule = table.frame[name], table.rules.get(name)
    return {
        "dtype": str(column.dtype),
        "checksum": checksum(column),
        "rule": rule and {key: value for key, value in vars(rule).items() if key not in ("merged", "categories")},
        "merge_labels": bool(rule and rule.merged),
        "na_is_label": bool(column.dtype.kind == "O" and column.eq("NA").any()),
    }


def _store_data(table: Table, writer: Writer) -> Record:
    """Store the typed cells, which results open on, and the original file, to export or read another way."""
    index = table.frame.index
    labels = index if index.dtype.kind in "biufM" else index.astype("str")
    numbered = index.equals(pd.RangeIndex(len(index))) and index.name is None
    return {
        "cells": writer.table(pa.table({name: pa.array(column) for name, column in table.frame.items()})),
        "index": None if numbered else writer.table(pa.table({str(index.name or ""): pa.array(labels)})),
        "origin": writer.table(pa.table({"bytes": [table.origin]}), use_dictionary=False),
        "notes": table.notes,
        "utc_offsets": {name: writer.array(offsets) for name, offsets in table.utc_offsets.items()},
    }


def restore_table(record: Record, reader: Reader, given: GivenTable | None, every: list[Record]) -> Table:
    """Return the table as it was when the project was saved, from `given` or else from the project's own data.

    `every` is the record of each of the project's tables.
    """
    if given is None:
        table = _from_data(record, reader)
    else:
        table = matching_table(record, reader, own_columns(given, record, every))
    rules = {
        name: table.rules[name] if rule.kind == "label" and name in table.rules else rule
        for name, column in record["columns"].items()
        if (rule := recorded_rule(column))
    }
    label_types = {name: _LABEL_TYPES[kind] for name, kind in record["label_types"].items()}
    table = replace(table, name=record["name"], overrides=record["overrides"], rules=rules, label_types=label_types)
    vars(table).update(texts=frozenset(record["texts"]), decided=record["decided"])  # or they are worked out afresh
    return table


def _from_data(record: Record, reader: Reader) -> Table:
    data = record["data"]
    cells = reader.table(data["cells"])
    frame = pd.DataFrame({name: _unpacked(cells[name]).astype(c["dtype"]) for name, c in record["columns"].items()})
    require(len(frame) == record["rows"])
    if data["index"]:
        labels = reader.table(data["index"])
        frame.index = pd.Index(_unpacked(labels[0])).rename(labels.column_names[0] or None)
    table = as_recorded(record, reader, frame, reader.table(data["origin"])["bytes"][0].as_py())
    table = replace(table, notes=tuple(map(str, data["notes"])))
    if table.reading and (today := read_today(record, table.origin)) and not differing_columns(record, today.frame):
        table = replace(today, frame=frame)  # for what the reader has to say about it
    return replace(table, utc_offsets={name: reader.array(each) for name, each in data["utc_offsets"].items()})


def _unpacked(cells: pa.ChunkedArray) -> pd.Series:
    return (cells.cast(cells.type.value_type) if pa.types.is_dictionary(cells.type) else cells).to_pandas()
