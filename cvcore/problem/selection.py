"""Which rows and columns of a table a problem uses."""

from collections.abc import Mapping, Sequence

import pandas as pd

from cvcore.diagnostics.columns import FREE_TEXT, IDENTIFIER, Column, column_profiles
from cvcore.errors import InputError
from cvcore.problem.dependence import Dependence
from cvcore.problem.features import ticked
from cvcore.words import listed, quoted


def labelled_rows(
    frame: pd.DataFrame, columns: dict[str, Column], target: str
) -> tuple[pd.DataFrame, dict[str, Column], list[str]]:
    """Return the rows that have a target, their columns, and the names of the tick boxes, which are now 1 and 0."""
    if frame[target].hasnans and not columns[target].is_ticked_yes:
        frame = frame[frame[target].notna()]
        columns = column_profiles(frame)
    tick_boxes = [
        name for name, column in columns.items() if column.is_tick_box and (name == target or not column.flaw)
    ]
    frame = ticked(frame, tick_boxes)
    return frame, columns | column_profiles(frame[tick_boxes]), tick_boxes


def usable_columns(
    columns: Mapping[str, Column], target: str, texts: frozenset[str], chosen: list[str]
) -> list[Column]:
    """Return the columns that could be features, or raise an InputError if there are none."""
    others = [column for name, column in columns.items() if name != target]
    usable = [column for column in others if not column.flaw or (column.name in texts and column.distinct > 1)]
    # With nothing else to predict from, 1, 2, 3... is the x of a curve.
    usable = usable or [c for c in others if c.flaw == IDENTIFIER and c.counts_rows and not c.named_as_number]
    usable = usable or [columns[name] for name in dict.fromkeys(chosen)]
    if not usable:
        flaws = listed(f"{quoted(column.name)} ({column.flaw})" for column in others)
        wordy = next((column.name for column in others if column.flaw == FREE_TEXT), None)
        raise InputError(
            f"There is no usable feature to predict {quoted(target)} from"
            f"{f': the other columns are {flaws}' if others else ''}. "
            "Add a column that describes each row, or choose another target."
            + (f" To learn from the words of {quoted(wordy)}, set its type to text (types=)." if wordy else "")
        )
    return usable


def default_features(columns: Mapping[str, Column], usable: Sequence[Column], dependence: Dependence) -> list[str]:
    """Return the usable columns and a forecast's time and series; the entity or a leak only if nothing else is left."""
    forecast = (
        [dependence.time_column.name, *dependence.series]
        if dependence.time_column and dependence.structure == "time"
        else []
    )
    wanted = {*forecast, *(column.name for column in usable)}
    names = [name for name in columns if name in wanted]
    for unwanted in (dependence.naming, dependence.evidence.leaking):
        names = [name for name in names if name not in unwanted] or names
    return names
