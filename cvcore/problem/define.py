"""From a table and the user's choices to a Problem. Whatever is not chosen is guessed."""

import hashlib
from collections.abc import Hashable, Sequence
from difflib import get_close_matches
from typing import Literal, get_args

import pandas as pd

from cvcore.errors import InputError
from cvcore.problem.columns import columns_of
from cvcore.problem.features import feature_frame
from cvcore.problem.problem import Problem, Role, Task
from cvcore.problem.target import guess_target, guess_task, outcome_values, positive_class
from cvcore.tables import Table, table_from_frame
from cvcore.words import counted, listed, quoted


def define_problem(
    table: Table | pd.DataFrame,
    target: str | int | None = None,
    *,
    task: Task | None = None,
    features: Sequence[str | int] | None = None,
    groups: str | int | Literal[False] | None = None,
    time: str | int | Literal[False] | None = None,
    positive: Hashable | None = None,
) -> Problem:
    """None means guess. `groups=False` and `time=False` mean that there is none to respect."""
    given = dict(target=target, task=task, features=features, groups=groups, time=time, positive=positive)
    table = table if isinstance(table, Table) else table_from_frame(table)
    frame = table.frame
    target = (
        guess_target(list(columns_of(frame).values()), table.name)
        if target is None
        else _named(frame, target)
    )
    frame = frame[frame[target].notna()]
    columns = columns_of(frame)
    task = task or guess_task(columns[target])
    y = outcome_values(columns[target], task)
    positive = positive_class(y, positive) if task == "classification" else None
    groups = None if groups is None or groups is False else _named(frame, groups)
    time = None if time is None or time is False else _named(frame, time)
    names = (
        [_named(frame, n) for n in features]
        if features
        else [n for n, c in columns.items() if not c.flaw and n not in (target, groups)]
    )
    X, parts = feature_frame(frame, names)
    roles = {
        n: Role("feature") if n in names else Role("left out", c.flaw or "") for n, c in columns.items()
    } | {target: Role("target")}
    key = hashlib.sha256(repr((table.key, given)).encode()).hexdigest()
    return Problem(
        table,
        target,
        task,
        X,
        y,
        positive,
        roles,
        frame[groups] if groups else None,
        frame[time] if time else None,
        "time" if time else "groups" if groups else "independent",
        (),
        key,
        tuple(names),
        parts,
        {k: v for k, v in given.items() if v is not None},
    )


def _named(frame: pd.DataFrame, name: str | int) -> str:
    if str(name) in frame.columns:
        return str(name)
    if isinstance(name, int):
        return frame.columns[name]
    raise InputError(f"There is no column {quoted(name)}.")
