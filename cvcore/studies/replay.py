"""From a Spec and a table to the result that they settle."""

import inspect
import io
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

import pandas as pd

from cvcore.errors import InputError, check_made_by, public
from cvcore.evaluation.evaluate import evaluate
from cvcore.imported import from_predictions
from cvcore.problem import Problem, define_problem
from cvcore.scoring import Result
from cvcore.spec import Spec
from cvcore.studies.subsample import subsample
from cvcore.tables import Table, read_table, table_from_frame
from cvcore.tables.cases import as_read
from cvcore.tables.formats.source import Source
from cvcore.tables.options import checked_options
from cvcore.tables.second_file import read_alike
from cvcore.words import listed, quoted

Made = TypeVar("Made")


@public
def run(spec: Spec, table: Table | pd.DataFrame | Source) -> Result:
    """Read, define and evaluate a table as a spec says.

    Parameters
    ----------
    spec : Spec
        Such as `result.spec`, or `Spec.from_json(text)`.
    table : Table, DataFrame or path
        The table that the spec was made for, or another with the same columns.

    Returns
    -------
    Result
        On the same table, it has the same folds and predictions as the result that the spec came from.
    """
    check_made_by("result.spec or Spec.from_json", Spec, spec)
    if spec.predictions:
        return imported_for(spec, table_for(spec, table))
    problem = problem_for(spec, table_for(spec, table))
    return evaluate(problem, spec.models or None, spec.technique, spec.seed, interval=spec.interval)


def table_for(spec: Spec, source: Table | pd.DataFrame | Source) -> Table:
    """Return `source`, read with `spec.reading`, and as `spec.decided` says where it could be read in two ways.

    A Table keeps the options that it was read with, and is read again if the spec has others. A DataFrame takes
    only the options that are about columns.
    """
    checked_options(spec.reading)
    if isinstance(source, pd.DataFrame):
        table, reread = _from_frame(source, "table", spec.reading), partial(_from_frame, source, "table")
    else:
        table = as_read(source) if isinstance(source, Table) else read_table(source, **spec.reading)
        reread = partial(_from_table, table)
        table = reread({**spec.reading, **table.overrides})
    return read_alike(table, spec.decided, reread)


def _from_frame(frame: pd.DataFrame, name: str, options: Mapping[str, Any]) -> Table:
    return table_from_frame(frame, name, **_taken_by(table_from_frame, options))


def _from_table(table: Table, options: Mapping[str, Any]) -> Table:
    if (options if table.reading else _taken_by(table_from_frame, options)) == table.overrides:
        return table
    if table.reading is None:
        return _from_frame(table.frame, table.name, options)
    return read_table(io.BytesIO(table.origin), name=table.name, **options)


def problem_for(spec: Spec, table: Table) -> Problem:
    """Return the problem that `spec.problem` defines on `table`, on the spec's subsample if it has one."""
    whole = _call(define_problem, table, spec.problem)
    return _call(subsample, whole, spec.subsample) if spec.subsample else whole


def imported_for(spec: Spec, table: Table) -> Result:
    """Return the result that `spec.predictions` makes of a table of predictions."""
    return _call(from_predictions, table, {**spec.predictions, "interval": spec.interval})


def _taken_by(function: Callable[..., Any], keywords: Mapping[str, Any]) -> dict[str, Any]:
    known = list(inspect.signature(function).parameters)[1:]
    return {name: value for name, value in keywords.items() if name in known}


def _call(function: Callable[..., Made], first: object, keywords: Mapping[str, Any]) -> Made:
    """The keywords may come from a file or a link, so their names and types are not to be relied on."""
    if unknown := sorted(keywords.keys() - _taken_by(function, keywords)):
        raise InputError(f"{function.__name__} has no choice {listed(map(quoted, unknown))}. Take it out of the spec.")
    try:
        return function(first, **keywords)
    except TypeError as error:
        raise InputError(f"{function.__name__} cannot use {quoted(keywords)}. Correct the spec: {error}.") from error
