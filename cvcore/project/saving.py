"""Saving results as a project file."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO

from cvcore.errors import InputError, check_made_by, public
from cvcore.project.archive import Reader, Record, Writer
from cvcore.project.file import MOST_RESULTS
from cvcore.project.matching import matching_table, own_columns
from cvcore.project.problems import store_problem
from cvcore.project.results import store_result
from cvcore.project.tables import store_table
from cvcore.scoring import Result
from cvcore.scoring.result import check_result
from cvcore.settings import Setting
from cvcore.spec import Spec
from cvcore.tables import Table
from cvcore.tables.cases import as_read
from cvcore.words import counted, quoted

LOOKS = Setting("Looks at the test set", 0, high=10**9)


@public
def save_project(
    file: str | os.PathLike[str] | BinaryIO,
    results: Mapping[str, Result],
    with_data: bool = False,
    *,
    notes: str = "",
    looks: int = 0,
    choices: Spec | None = None,
) -> None:
    """Save results as one file, a zip of JSON and Parquet, which `load_project` opens with no refit.

    Parameters
    ----------
    file : path or binary file
        By custom, its name ends in ".foldwise".
    results : dict
        From names to results. Unless the data is saved too, they must be of one table.
    with_data : bool
        Whether the file holds the table. Otherwise it holds column names, class labels and predictions, but no rows.
    notes : str
    looks : int
        How often the score on the test set has been looked at.
    choices : Spec, optional
        What the dashboard is to show when it opens the project. By default, the last result.

    Returns
    -------
    None
        The project is written to `file`.
    """
    _check_arguments(results, with_data, notes, choices)
    LOOKS.check("looks", looks)
    problems = list(dict.fromkeys(result.problem for result in results.values()))
    tables = {as_read(problem.table).key: as_read(problem.table) for problem in problems}
    writer = Writer()
    records: Record = {
        "tables": [store_table(table, writer, with_data) for table in tables.values()],
        "problems": [
            store_problem(problem, writer) | {"table": list(tables).index(as_read(problem.table).key)}
            for problem in problems
        ],
        "results": {
            name: store_result(result, writer) | {"problem": problems.index(result.problem)}
            for name, result in results.items()
        },
    }
    widest = max(tables.values(), key=lambda table: table.frame.shape[1])
    manifest = {
        "table": widest.name,
        "has_data": with_data,
        "notes": notes,
        "looks": looks,
        "specs": {name: _spec_unless_code(result) for name, result in results.items()},
        "choices": choices and json.loads(choices.to_json()),
        "records": writer.json(records),
    }
    content = writer.zipped(manifest)
    if not with_data:
        _check_one_table(records["tables"], widest, content)
    _write(file, content)


def _check_arguments(results: object, with_data: object, notes: object, choices: object) -> None:
    if not isinstance(results, Mapping) or not results or not all(isinstance(name, str) for name in results):
        raise InputError('Give the results by name, such as {"first": result}.')
    if len(results) > MOST_RESULTS:
        raise InputError(f"A project holds up to {counted(MOST_RESULTS, 'result')}. Save fewer in each.")
    for result in results.values():
        check_result(result)
        table = as_read(result.problem.table)
        if table.reading is None and table.file_rows is not None and not with_data:
            raise InputError("A test on a second file has rows from two tables. Save it with with_data=True.")
    if not isinstance(with_data, bool) or not isinstance(notes, str):
        raise InputError("with_data is True or False, and the notes are text.")
    if choices is not None:
        check_made_by("result.spec", Spec, choices)


def _spec_unless_code(result: Result) -> Any:
    with suppress(InputError):
        return json.loads(result.spec.to_json())
    return None


def _check_one_table(records: list[Record], table: Table, content: bytes) -> None:
    """Without its data a project is opened with one table, which must do for every result."""
    for record in (each for each in records if each["digest"] != table.digest):
        try:
            matching_table(record, Reader(content), own_columns(table, record, records))
        except InputError:
            raise InputError(
                "These results are of different tables. Save a project for each table, or use with_data=True."
            ) from None


def _write(file: str | os.PathLike[str] | BinaryIO, content: bytes) -> None:
    if not isinstance(file, str | os.PathLike):
        try:
            file.write(content)
        except (AttributeError, TypeError, ValueError, OSError) as error:
            raise InputError("Give a path, or a file opened for writing in binary mode ('wb').") from error
        return
    path = Path(file).expanduser().resolve()
    partial = path.parent / f".{path.name}.{os.getpid()}.part"  # so that a full disk does not spoil an earlier save
    try:
        partial.write_bytes(content)
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise InputError(f"Cannot write {quoted(file)}: {error.strerror}. Check the path.") from error
