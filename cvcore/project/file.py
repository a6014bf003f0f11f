"""Opening a project file."""

import json
import os
from dataclasses import dataclass, field

import pandas as pd

from cvcore.errors import InputError, public
from cvcore.project.archive import Reader, refusing_damage, require
from cvcore.project.matching import as_given
from cvcore.project.problems import restore_problem
from cvcore.project.results import restore_result
from cvcore.project.tables import restore_table
from cvcore.scoring import Result
from cvcore.spec import Spec
from cvcore.tables import Table
from cvcore.tables.formats.source import Source, fetch
from cvcore.words import quoted

MOST_RESULTS = 100


@dataclass(frozen=True, eq=False)
class Project:
    """What a project file says of itself. `open_project` makes it."""

    names: tuple[str, ...]
    """Of its results."""
    table_name: str
    has_data: bool
    notes: str
    looks: int
    """How often the score on the test set had been looked at."""
    choices: Spec | None
    """Those on the dashboard when it was saved."""
    content: bytes = field(repr=False)

    def results(self, table: Table | pd.DataFrame | Source | None = None) -> dict[str, Result]:
        """Return the results by name. `table` is as for `load_project`."""
        if table is None and not self.has_data:
            raise InputError(
                f"This project was saved without its data. Give its table too, {quoted(self.table_name)}: "
                "load_project(project, table)."
            )
        given = None if table is None else as_given(table)
        with refusing_damage():
            reader = Reader(self.content)
            records = reader.json(reader.manifest["records"])
            require(tuple(records["results"]) == self.names and max(map(len, records.values())) <= MOST_RESULTS)
            tables = [restore_table(each, reader, given, records["tables"]) for each in records["tables"]]
            problems = [restore_problem(each, tables[each["table"]], reader) for each in records["problems"]]
            results = records["results"].items()
            return {name: restore_result(each, problems[each["problem"]], reader) for name, each in results}


@public
def open_project(file: Source) -> Project:
    """Open a project file, to see its notes and what it holds.

    Parameters
    ----------
    file : path or binary file

    Returns
    -------
    Project
        With `names`, `notes`, `looks`, `has_data`, `table_name` and `results(table)`.
    """
    if not isinstance(file, str | os.PathLike) and not hasattr(file, "readinto"):
        raise InputError("Give the project's path, or the file opened in binary mode ('rb').")
    with refusing_damage():
        reader = Reader(fetch(file))
        manifest = reader.manifest
        kinds = {"specs": dict, "table": str, "has_data": bool, "notes": str, "looks": int}
        require(all(type(manifest[name]) is kind for name, kind in kinds.items()) and manifest["specs"])
        choices = Spec.from_json(json.dumps(manifest["choices"])) if manifest["choices"] else None
        about = {name: manifest[name] for name in ("has_data", "notes", "looks")}
        return Project(tuple(manifest["specs"]), manifest["table"], **about, choices=choices, content=reader.content)


@public
def load_project(file: Source, table: Table | pd.DataFrame | Source | None = None) -> dict[str, Result]:
    """Return the results that `save_project` saved. Nothing is fitted, and no code is loaded.

    Parameters
    ----------
    file : path or binary file
    table : Table, DataFrame or path, optional
        The table that the results were made from; any other is refused. Leave it out if the data is in the project.

    Returns
    -------
    dict
        From names to results, in the order that they were saved.
    """
    return open_project(file).results(table)
