"""From a table and the user's choices to a Problem. Whatever is not chosen is guessed."""

import hashlib
from collections.abc import Hashable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Literal, get_args

import numpy as np
import pandas as pd

from cvcore.errors import InputError
from cvcore.problem.columns import IDENTIFIER, Column, columns_of
from cvcore.problem.dependence import Choice, Dependence, settle_dependence
from cvcore.problem.features import feature_frame, ticked
from cvcore.problem.problem import Problem, Role, Task
from cvcore.problem.target import guess_target, guess_task, outcome_values, positive_class
from cvcore.tables import Table, table_from_frame
from cvcore.words import counted, listed, quoted

LEAK = "would give the target away"
NAMES_THE_GROUP = "names the group again"
NOT_CHOSEN = "not chosen"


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
    """Say what is predicted, from what, and which rows depend on each other.

    None means guess. `groups=False` and `time=False` mean that there is none to respect. A column is given
    by its name or its position.
    """
    table = table if isinstance(table, Table) else table_from_frame(table)
    frame, columns = table.frame, columns_of(table.frame)
    if task not in (None, *get_args(Task)):
        raise InputError(f"There is no task {quoted(task)}. Choose “classification” or “regression”.")
    target = guess_target(list(columns.values()), table.name) if target is None else _named(frame, target)
    frame, columns, tick_boxes = _labelled_rows(frame, columns, target)
    chosen = None if features is None else _chosen_features(frame, features, target)
    group_choice, time_choice = _choice(columns, frame, groups, target), _choice(columns, frame, time, target)
    if time_choice and columns[time_choice].kind == "text" and not columns[time_choice].holds_periods:
        raise InputError(
            f"{quoted(time_choice)} holds text, which gives no order in time. "
            "Mark it as a date, or choose a column of dates or numbers."
        )
    used_task = task or guess_task(columns[target])
    y = outcome_values(columns[target], used_task)
    used_positive = positive_class(y, positive) if used_task == "classification" else None

    usable = _usable(columns, target, chosen)
    dependence = settle_dependence(columns, usable, target, used_task, group_choice, time_choice)
    names = chosen or _default_features(usable, dependence)
    X, date_parts = feature_frame(frame, names)
    roles = _roles(columns, target, names, dependence)
    given = {
        "target": target,
        "task": task,
        "features": chosen,
        "groups": group_choice,
        "time": time_choice,
        "positive": None if positive is None else used_positive,
    }
    time_values = dependence.clock.series if dependence.clock else None
    grouped_by = None if dependence.groups is None else dependence.groups.name
    identity = (table.key, target, used_task, names, used_positive, grouped_by, dependence.structure)
    return Problem(
        table=table,
        target=target,
        task=used_task,
        X=X,
        y=y,
        positive=used_positive,
        roles=roles,
        groups=dependence.groups,
        time=time_values,
        structure=dependence.structure,
        notes=tuple(_notes(len(table.frame) - len(frame), target, columns, roles, dependence, tick_boxes)),
        key=hashlib.sha256(repr((identity, getattr(time_values, "name", None))).encode()).hexdigest(),
        features=tuple(names),
        date_parts=date_parts,
        tick_boxes=tuple(name for name in tick_boxes if name == target or name in names),
        overrides={option: value for option, value in given.items() if value is not None},
        evidence=dependence.evidence,
    )


def _labelled_rows(
    frame: pd.DataFrame, columns: dict[str, Column], target: str
) -> tuple[pd.DataFrame, dict[str, Column], list[str]]:
    """The rows that have a target, their columns, and which of those were tick boxes and are now 1 and 0."""
    if frame[target].hasnans and not columns[target].is_ticked_yes:
        frame = frame[frame[target].notna()]
        columns = columns_of(frame)
    tick_boxes = [name for name, column in columns.items() if column.is_tick_box]
    frame = ticked(frame, tick_boxes)
    return frame, columns | columns_of(frame[tick_boxes]), tick_boxes


def _named(frame: pd.DataFrame, name: str | int) -> str:
    if str(name) in frame.columns:
        return str(name)
    if isinstance(name, int | np.integer) and not isinstance(name, bool):
        if -frame.shape[1] <= name < frame.shape[1]:
            return frame.columns[name]
        raise InputError(f"There is no column at position {name}: they run from 0 to {frame.shape[1] - 1}.")
    # The reader tidies the spaces in names, so a name copied from the file must still be found.
    by_words = {" ".join(column.split()): column for column in frame.columns}
    if (tidied := " ".join(str(name).split())) in by_words:
        return by_words[tidied]
    lowered = {column.lower(): column for column in frame.columns}
    if nearest := get_close_matches(tidied.lower(), lowered, n=1):
        raise InputError(f"There is no column {quoted(name)}. Did you mean {quoted(lowered[nearest[0]])}?")
    raise InputError(f"There is no column {quoted(name)}. Choose from {listed(map(quoted, frame.columns), 8)}.")


def _chosen_features(frame: pd.DataFrame, features: Sequence[str | int], target: str) -> list[str]:
    asked = [features] if isinstance(features, str) else features
    names = list(dict.fromkeys(_named(frame, name) for name in asked))
    if target in names:
        raise InputError(f"{quoted(target)} is the target, so it cannot be a feature too. Take it off the list.")
    if not names:
        raise InputError("No feature is chosen. Choose at least one column to predict from.")
    return names


def _choice(columns: Mapping[str, Column], frame: pd.DataFrame, name: str | int | None, target: str) -> Choice:
    """The column that the user gave for groups or for time."""
    if name is None or name is False:
        return name
    column = columns[_named(frame, name)]
    if column.name == target:
        raise InputError(f"{quoted(target)} is the target, so it cannot also split the rows. Choose another column.")
    if column.distinct < 2:
        raise InputError(
            f"{quoted(column.name)} has {counted(column.distinct, 'value')}, so it cannot split the rows. "
            "Choose a column with at least two."
        )
    return column.name


def _usable(columns: Mapping[str, Column], target: str, chosen: list[str] | None) -> list[Column]:
    """The columns that could be features."""
    others = [column for name, column in columns.items() if name != target]
    usable = [column for column in others if not column.flaw]
    # With nothing else to predict from, 1, 2, 3... is the x of a curve.
    usable = usable or [c for c in others if c.flaw == IDENTIFIER and c.counts_rows and not c.named_as_number]
    usable = usable or [columns[name] for name in chosen or ()]
    if not usable:
        flaws = listed(f"{quoted(column.name)} ({column.flaw})" for column in others)
        raise InputError(
            f"There is no usable feature to predict {quoted(target)} from"
            f"{f': the other columns are {flaws}' if others else ''}. "
            "Add a column that describes each row, or choose another target."
        )
    return usable


def _default_features(usable: Sequence[Column], dependence: Dependence) -> list[str]:
    """Neither the entity nor a leak, unless nothing else is left."""
    names = [column.name for column in usable]
    for unwanted in (dependence.naming, dependence.evidence.leaking):
        names = [name for name in names if name not in unwanted] or names
    return names


def _roles(columns: Mapping[str, Column], target: str, features: list[str], dependence: Dependence) -> dict[str, Role]:
    roles = dict.fromkeys(columns, Role("feature"))
    reasons = dict.fromkeys(dependence.naming, NAMES_THE_GROUP) | dict.fromkeys(dependence.evidence.leaking, LEAK)
    for name in columns.keys() - {target, *features}:
        roles[name] = Role("left out", reasons.get(name) or columns[name].flaw or NOT_CHOSEN)
    if dependence.clock and dependence.structure == "time":
        roles[dependence.clock.name] = Role("time", "puts the rows in order")
    if entity := dependence.entity:
        shared = f"a part such as {quoted(entity.example)}" if entity.example else "a value"
        roles[entity.column] = Role("group", f"rows that share {shared} belong together")
    return roles | {target: Role("target")}


def _notes(
    dropped: int,
    target: str,
    columns: Mapping[str, Column],
    roles: Mapping[str, Role],
    dependence: Dependence,
    tick_boxes: Sequence[str],
) -> Iterator[str]:
    if target in tick_boxes:
        yield f"{quoted(target)} is a tick box: a mark counts as 1, and a blank as 0."
    if dropped:
        yield f"{counted(dropped, 'row')} with no {quoted(target)} {'is' if dropped == 1 else 'are'} left out."
    left_out: dict[str, list[str]] = {}
    for name, role in roles.items():
        if role.kind == "left out" and role.reason != NOT_CHOSEN:
            left_out.setdefault(role.reason, []).append(quoted(name))
    for reason, names in left_out.items():
        yield f"{listed(names)} {'is' if len(names) == 1 else 'are'} left out ({reason})."
    if dependence.entity and (count := (column := columns[dependence.entity.column]).missing):
        yield f"No {quoted(column.name)} in {counted(count, 'row')}: kept together as one more group."
    if (clock := dependence.clock) and dependence.structure == "time" and clock.missing:
        yield f"No {quoted(clock.name)} in {counted(clock.missing, 'row')}: not used by time-ordered folds."
