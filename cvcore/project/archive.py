"""The zip that holds a project: a manifest, and parts that are named by their checksums.

Each size is checked before the memory is spent.
"""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from cvcore.errors import InputError
from cvcore.models.learner import plain
from cvcore.tables.formats.parquet import read_packed
from cvcore.tables.limits import MAX_BYTES, MAX_UNPACKED_BYTES, MEGABYTE

VERSION = 1
SUFFIX = ".foldwise"
MANIFEST = "foldwise.json"
MOST_JSON_BYTES = 50 * MEGABYTE
MOST_PARTS = 20_000
MOST_VALUES = MAX_UNPACKED_BYTES // 8
"""Predictions, row positions and cells, in all."""

Record = dict[str, Any]
"""A value in JSON's types, which names the parts that hold its arrays."""

_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)
_SHAPE_ERRORS = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, pa.ArrowException)


def is_project(name: str, content: bytes) -> bool:
    """Return whether a file is meant to be a project, by its name or its first entry. It may still be damaged."""
    return name.lower().endswith(SUFFIX) or (content.startswith(b"PK") and content.startswith(MANIFEST.encode(), 30))


@contextmanager
def refusing_damage() -> Iterator[None]:
    """Turn whatever a file of the wrong shape raises into one InputError."""
    try:
        yield
    except InputError:
        raise
    except _ZIP_ERRORS + _SHAPE_ERRORS as error:
        raise InputError(
            "The project file is cut short or damaged. Use another copy of it, or save the project again."
        ) from error


def require(condition: object) -> None:
    """Inside `refusing_damage`, refuse the file unless this holds."""
    if not condition:
        raise ValueError("the parts of the project do not fit together")


def _check_size(size: int, limit: int, unit: str, scale: int = 1) -> None:
    if size > limit:
        raise InputError(
            f"The project is larger than the limit of {limit // scale:,} {unit}. "
            "Save it with fewer results, or without its data."
        )


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def _as_json(value: Any) -> bytes:
    content = json.dumps(value, indent=1, default=plain).encode()
    _check_size(len(content), MOST_JSON_BYTES, "MB of JSON", MEGABYTE)
    return content


class Writer:
    """Collects parts. Each method returns what a record needs to find the part again; equal parts are kept once."""

    def __init__(self) -> None:
        self._parts: dict[str, bytes] = {}
        self._values = 0

    def json(self, value: Any) -> str:
        return self._add("records", _as_json(value), "json")

    def table(self, table: pa.Table, folder: str = "data", **options: Any) -> str:
        self._values += table.num_rows * table.num_columns
        _check_size(self._values, MOST_VALUES, "values")
        file = io.BytesIO()
        pq.write_table(table, file, compression="zstd", write_statistics=False, **options)
        return self._add(folder, file.getvalue(), "parquet")

    def array(self, values: np.ndarray | None) -> Record | None:
        if values is None:
            return None
        # Row positions mostly rise by small steps.
        encoding = "DELTA_BINARY_PACKED" if values.dtype.kind in "iu" else "PLAIN"
        part = self.table(pa.table({"value": values.ravel()}), "arrays", use_dictionary=False, column_encoding=encoding)
        return {"part": part, "shape": list(values.shape)}

    def arrays(self, several: Sequence[np.ndarray] | None) -> Record | None:
        """Store arrays of different lengths end to end."""
        if several is None:
            return None
        return {"joined": self.array(np.concatenate(several)), "sizes": self.array(np.array([*map(len, several)]))}

    def _add(self, folder: str, content: bytes, extension: str) -> str:
        name = f"{folder}/{_digest(content)}.{extension}"
        self._parts[name] = content
        return name

    def zipped(self, manifest: Mapping[str, Any]) -> bytes:
        """Return the file. One that `Reader` would refuse is refused now, while the results are still at hand."""
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for name, content in {MANIFEST: _as_json({"version": VERSION, **manifest}), **self._parts}.items():
                packing = zipfile.ZIP_DEFLATED if name.endswith(".json") else zipfile.ZIP_STORED
                entry = zipfile.ZipInfo(name)
                entry.external_attr = 0o644 << 16
                archive.writestr(entry, content, packing)
        return Reader(file.getvalue()).content


class Reader:
    """Gives back what a `Writer` stored. Use it inside `refusing_damage`."""

    def __init__(self, content: bytes) -> None:
        _check_size(len(content), MAX_BYTES, "MB", MEGABYTE)
        _check_size(content.count(b"PK\x01\x02"), MOST_PARTS, "parts")  # as each entry of a zip's directory starts
        self.content, self._values = content, 0
        self._zip = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
        if self._zip is None or MANIFEST not in self._zip.namelist():
            raise InputError(f"This is not a Foldwise project. Choose a {SUFFIX} file that Foldwise saved.")
        unpacked = sum(entry.file_size for entry in self._zip.infolist())
        _check_size(unpacked, MAX_BYTES + 2 * MOST_JSON_BYTES, "MB when unpacked", MEGABYTE)
        self.manifest: Record = self.json(MANIFEST)
        require(type(version := self.manifest["version"]) is int and version >= 1)
        if version > VERSION:
            raise InputError(
                f"This project was saved by a newer Foldwise: it has format version {version}, and this one reads up "
                f"to {VERSION}. Upgrade Foldwise to open it."
            )

    def json(self, name: str) -> Any:
        return json.loads(self._part(name, MOST_JSON_BYTES))

    def table(self, name: str, numbers_only: bool = False) -> pa.Table:
        """Return a Parquet part, with its text and bytes still packed as dictionaries."""
        content = self._part(name, MAX_BYTES)
        file = pq.ParquetFile(pa.BufferReader(content))
        groups = [file.metadata.row_group(group) for group in range(file.num_row_groups)]
        self._values += sum(group.num_rows for group in groups) * file.metadata.num_columns
        _check_size(self._values, MOST_VALUES, "values")
        _check_size(sum(group.total_byte_size for group in groups), MAX_UNPACKED_BYTES, "MB when unpacked", MEGABYTE)
        kinds = file.schema_arrow.types
        require(all(map(pa.types.is_primitive, kinds)) if numbers_only else not any(map(pa.types.is_nested, kinds)))
        return file.read() if numbers_only else read_packed(content, list(file.schema_arrow))

    def array(self, record: Record) -> np.ndarray:
        values = np.array(self.table(record["part"], numbers_only=True)["value"].to_numpy())
        require(values.dtype.kind in "biuf")
        return values.reshape(record["shape"])

    def positions(self, record: Record, below: int) -> np.ndarray:
        """Return an array of whole numbers from 0 up to, and not including, `below`."""
        values = self.array(record)
        require(values.dtype.kind in "iu" and values.ndim == 1 and ((values >= 0) & (values < below)).all())
        return values

    def arrays(self, record: Record, below: int | None = None) -> list[np.ndarray]:
        joined = self.array(record["joined"]) if below is None else self.positions(record["joined"], below)
        sizes = self.positions(record["sizes"], len(joined) + 1)
        require(sizes.sum() == len(joined) and len(sizes) <= len(joined) + 1)
        return np.split(joined, sizes.cumsum()[:-1])

    def _part(self, name: str, most_bytes: int) -> bytes:
        assert self._zip is not None
        entry = self._zip.getinfo(name)
        _check_size(entry.file_size, most_bytes, "MB in one part", MEGABYTE)
        require(entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED))  # the others unpack without a bound
        with self._zip.open(entry) as file:
            content = file.read(entry.file_size)
        require(name == MANIFEST or _digest(content) in name)
        return content
