"""A problem's evidence and groups in a project. A group's label is a cell, so only where to find it is stored."""

from dataclasses import asdict, fields
from typing import Any

import numpy as np
import pandas as pd

from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Copies, Counts, Entity, Evidence, Leak, Place, Timing
from cvcore.diagnostics.group_labels import NO_GROUP, combined
from cvcore.diagnostics.id_prefixes import as_text
from cvcore.project.archive import Reader, Record, Writer

_ENTITIES = ("entity", "named_entity")
_PLAIN = {"timing": Timing, "named_timing": Timing, "counts": Counts, "place": Place}


def from_fields(kind: Any, record: Record, **others: Any) -> Any:
    """Return a dataclass from its fields in JSON, where tuples had become lists."""
    return kind(**{name: tuple(v) if isinstance(v, list) else v for name, v in record.items()} | others)


def store_rows(index: pd.Index, frame: pd.DataFrame, writer: Writer) -> Record | None:
    """Store some of a table's rows by position. Their labels may be identifiers."""
    return None if index.equals(frame.index) else writer.array(frame.index.get_indexer(index))


def restore_rows(record: Record | None, frame: pd.DataFrame, reader: Reader) -> pd.DataFrame:
    return frame if record is None else frame.iloc[reader.positions(record, len(frame))]


def store_evidence(evidence: Evidence, frame: pd.DataFrame, writer: Writer) -> Record:
    record = {each.name: getattr(evidence, each.name) for each in fields(evidence)}
    record |= {name: asdict(record[name]) for name in _PLAIN if record[name]}
    record |= {name: _store_entity(record[name], frame, writer) for name in _ENTITIES if record[name]}
    record["leaks"] = [asdict(leak) for leak in evidence.leaks]
    if evidence.named_entity and evidence.named_entity is evidence.entity:
        record["named_entity"] = "entity"
    if copies := evidence.copies:
        rows = store_rows(copies.labels.index, frame, writer)
        record["copies"] = vars(copies) | {"labels": store_labels(copies.labels, evidence, writer), "rows": rows}
    if evidence.interpolated is not None:
        record["interpolated"] = store_rows(evidence.interpolated, frame, writer)
    return record


def restore_evidence(record: Record, frame: pd.DataFrame, reader: Reader) -> Evidence:
    made = {name: from_fields(kind, record[name]) for name, kind in _PLAIN.items() if record[name]}
    made |= {name: _restore_entity(record[name], frame, reader) for name in _ENTITIES if isinstance(record[name], dict)}
    made["leaks"] = tuple(from_fields(Leak, leak) for leak in record["leaks"])
    if record["named_entity"] == "entity":
        made["named_entity"] = made["entity"]
    if copies := dict(record["copies"] or {}):
        index = restore_rows(copies.pop("rows"), frame[[]], reader).index
        made["copies"] = from_fields(Copies, copies, labels=restore_labels(copies["labels"], index, Evidence(), reader))
    if record["interpolated"]:
        made["interpolated"] = restore_rows(record["interpolated"], frame[[]], reader).index
    return from_fields(Evidence, record, **made)


def store_labels(labels: pd.Series | None, evidence: Evidence, writer: Writer) -> Record | None:
    """Store groups as rows of the entity whose labels they have. Copies and areas have numbers of our own."""
    if labels is None:
        return None
    for name in _ENTITIES:
        if (entity := getattr(evidence, name)) and entity.labels.name == labels.name:
            firsts = np.flatnonzero(~entity.labels.duplicated())
            if (found := pd.Index(entity.labels.iloc[firsts]).get_indexer(labels)).min() >= 0:
                return {"name": labels.name, "entity": name, "values": writer.array(firsts[found])}
    values = labels.to_numpy() if labels.dtype.kind in "iu" else pd.factorize(labels, sort=True)[0]
    return {"name": labels.name, "entity": None, "values": writer.array(values)}


def restore_labels(record: Record | None, index: pd.Index, evidence: Evidence, reader: Reader) -> pd.Series | None:
    if record is None:
        return None
    if record["entity"] is None:
        return pd.Series(reader.array(record["values"]), index, name=record["name"])
    labels = getattr(evidence, record["entity"]).labels
    return labels.iloc[reader.positions(record["values"], len(labels))].set_axis(index)


def _written(rows: pd.DataFrame, columns: list[str]) -> pd.Series:
    """Return the text that each row's label is all or part of."""
    return as_text(combined([Column(name, rows[name]) for name in columns]).series).astype("str").fillna("")


def _store_entity(entity: Entity, frame: pd.DataFrame, writer: Writer) -> Record:
    labels, rows = entity.labels, frame.loc[entity.labels.index, list(entity.columns)]
    record: Record = {"name": labels.name, "rows": store_rows(labels.index, frame, writer), "codes": None}
    if not labels.equals(rows[entity.column]):
        codes, names = pd.factorize(labels.astype("str"))
        written = _written(rows.iloc[np.unique(codes, return_index=True)[1]], list(entity.columns))
        starts = np.array([text.find(name) for text, name in zip(written, names, strict=True)])
        spans = np.column_stack([starts, starts + names.str.len()])
        record |= {"codes": writer.array(codes), "spans": writer.array(spans)}
    example = entity.example and int(labels.eq(entity.example).argmax())
    return vars(entity) | {"labels": record, "example": example}


def _restore_entity(record: Record, frame: pd.DataFrame, reader: Reader) -> Entity:
    stored, columns = record["labels"], [*record["outer"], record["column"]]
    rows = restore_rows(stored["rows"], frame[columns], reader)
    labels = rows[record["column"]]
    if stored["codes"]:
        codes, spans = reader.positions(stored["codes"], len(rows)), reader.array(stored["spans"])
        written = _written(rows.iloc[np.unique(codes, return_index=True)[1]], columns)
        blanks = np.cumsum(spans[:, 0] < 0)
        names = [
            NO_GROUP.format(blank) if start < 0 else text[start:stop]
            for text, (start, stop), blank in zip(written, spans.tolist(), blanks, strict=True)
        ]
        labels = pd.Series(pd.array(names, dtype="str").take(codes), rows.index)
    example = labels.iloc[record["example"]] if isinstance(record["example"], int) else None
    return from_fields(Entity, record, labels=labels.rename(stored["name"]), example=example)
