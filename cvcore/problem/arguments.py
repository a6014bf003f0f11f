"""The columns that the user named, found in the table or refused with the reason."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_integer, is_list_like

from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.split_labels import EARLIER_SPLIT
from cvcore.errors import InputError
from cvcore.problem.dependence import Choice, Choices
from cvcore.words import counted, listed, quoted

_NO_FEATURE = "No feature is chosen. Choose at least one column to predict from."


def column_named(frame: pd.DataFrame, name: str | int) -> str:
    """Return the column with this name or position, or raise an InputError that suggests the nearest."""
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


def positions_named(frame: pd.DataFrame, choice: Any) -> Any:
    """Return a choice of one column or several, with a name in place of each position."""
    if is_list_like(choice):
        return [positions_named(frame, each) for each in choice]
    return column_named(frame, choice) if is_integer(choice) else choice


def check_names_a_split(frame: pd.DataFrame, folds: object) -> None:
    """Raise an InputError if `folds` holds each row's fold or a number of folds, and not the name of a column."""
    if is_list_like(folds):
        raise InputError("folds takes the name of one column. Add each row's fold to the table, and give that name.")
    if not isinstance(folds, int | np.integer) or folds < 2 or str(folds) in frame.columns:
        return
    if folds >= frame.shape[1] or Column(name := frame.columns[folds], frame[name]).flaw != EARLIER_SPLIT:
        raise InputError(
            f"folds takes the name of a column that holds a split. For {folds} folds, leave it out and give "
            f"evaluate techniques.KFold({folds})."
        )


def chosen_features(frame: pd.DataFrame, features: Sequence[str | int], target: str) -> list[str]:
    asked = [features] if isinstance(features, str) else features
    names = list(dict.fromkeys(column_named(frame, name) for name in asked))
    if target in names:
        raise InputError(f"{quoted(target)} is the target, so it cannot be a feature too. Take it off the list.")
    if not names:
        raise InputError(_NO_FEATURE)
    return names


def chosen_uses(frame: pd.DataFrame, use: Mapping[str, bool] | None, target: str) -> dict[str, bool]:
    """Return `use` by the table's own names, without any entry for the target."""
    use = {} if use is None else use
    if not isinstance(use, Mapping) or not all(isinstance(each, bool | np.bool_) for each in use.values()):
        raise InputError(f"use cannot be {quoted(use)}. Give True or False for each column, such as {{'age': False}}.")
    named = {column_named(frame, name): bool(wanted) for name, wanted in use.items()}
    return {name: named[name] for name in sorted(named) if name != target}


def with_uses(frame: pd.DataFrame, features: list[str], used: Mapping[str, bool]) -> list[str]:
    """Return `features` with single columns left out or added. With any added, they are in the table's order."""
    listed_already = set(features)
    order = features if all(name in listed_already for name in used if used[name]) else frame.columns
    if not (names := [name for name in order if used.get(name, name in listed_already)]):
        raise InputError(_NO_FEATURE)
    return names


def splitting_choice(columns: Mapping[str, Column], frame: pd.DataFrame, name: str | int | None, target: str) -> Choice:
    """Return the name of the column chosen for groups, time or location, if it can split the rows."""
    if name is None or name is False:
        return name
    column = columns[column_named(frame, name)]
    if column.name == target:
        raise InputError(f"{quoted(target)} is the target, so it cannot also split the rows. Choose another column.")
    if column.distinct < 2:
        raise InputError(
            f"{quoted(column.name)} has {counted(column.distinct, 'value')}, so it cannot split the rows. "
            "Choose a column with at least two."
        )
    return column.name


def group_choice_of(columns: Mapping[str, Column], frame: pd.DataFrame, names: Any, target: str) -> Choices:
    """Return the columns whose values together make a group, in the table's order."""
    if names is None or names is False:
        return names
    asked = {splitting_choice(columns, frame, name, target) for name in (names if is_list_like(names) else [names])}
    if not (known := [name for name in columns if name in asked]):
        raise InputError("groups is an empty list. Name at least one column, or give False for no groups.")
    return known


def location_choice_of(columns: Mapping[str, Column], frame: pd.DataFrame, names: Any, target: str) -> Choices:
    """Return the latitude and longitude columns."""
    if names is None or names is False:
        return names
    pair = [str(splitting_choice(columns, frame, name, target)) for name in names] if is_list_like(names) else []
    if len(pair) != 2 or pair[0] == pair[1] or not columns.keys() >= set(pair):
        raise InputError(f"location cannot be {quoted(names)}. Give two columns, such as ('latitude', 'longitude').")
    if other := [name for name in pair if columns[name].kind != "number"]:
        raise InputError(f"{quoted(other[0])} does not hold numbers, so it is no coordinate. Choose columns that do.")
    return pair


def time_choice_of(columns: Mapping[str, Column], frame: pd.DataFrame, name: str | int | None, target: str) -> Choice:
    choice = splitting_choice(columns, frame, name, target)
    if choice and columns[choice].kind == "text" and not columns[choice].holds_periods:
        raise InputError(
            f"{quoted(choice)} holds text, which gives no order in time. "
            "Mark it as a date, or choose a column of dates or numbers."
        )
    return choice
