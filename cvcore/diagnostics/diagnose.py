"""Run every detector on a table. What to do about the evidence is left to `cvcore.problem`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from cvcore.diagnostics.columns import Column, Task
from cvcore.diagnostics.copies import find_copies, row_hashes
from cvcore.diagnostics.entities import chosen_entity, find_entity, outermost
from cvcore.diagnostics.evidence import Copies, Entity, Evidence, Timing
from cvcore.diagnostics.file_order import find_log, find_runs
from cvcore.diagnostics.interpolation import find_interpolated
from cvcore.diagnostics.leaks import find_leaks
from cvcore.diagnostics.name_hints import PEOPLE
from cvcore.diagnostics.near_copies import find_near_copies
from cvcore.diagnostics.places import chosen_place, find_place
from cvcore.diagnostics.series import counts_from_start, find_series, is_panel
from cvcore.diagnostics.survey import Survey
from cvcore.diagnostics.timing import find_time, time_dependence


def diagnose(
    columns: Mapping[str, Column],
    features: Sequence[Column],
    target: str,
    task: Task,
    groups: Sequence[str] = (),
    time: str | None = None,
    location: Sequence[str] = (),
    had_blends: bool = False,
) -> Evidence:
    """Return what the table shows about related rows and leaking columns.

    `features` are the columns that could be features. `groups`, `time` and `location` are columns that the user
    named: they are measured whether or not they would have been found. `had_blends` says that interpolated rows
    were taken out, but probably not all.
    """
    others = [column for name, column in columns.items() if name != target]
    hashes = row_hashes(features)
    copies = find_copies(features, columns[target], hashes)
    hashes += row_hashes([columns[target]])
    survey = Survey(features, columns[target], task, _shuffled(hashes, copies))

    entity = find_entity([column for column in others if column.name != time], survey)
    if entity and copies and not copies.same_target:
        copies = None  # They are that entity's rows.
    place = find_place(others, survey, named_only=entity is not None)
    untaken = [column for column in others if column.name not in groups]
    time_column, timing = find_time(untaken, survey, entity)

    # Each of these would also make rows lie close together, or follow each other in the file.
    interpolated = None
    if not (entity or timing or (place and place.correlation)):
        interpolated = None if had_blends else find_interpolated(survey)
        runs = None if time_column else find_runs(survey)
        timing = None if time_column or runs else find_log(survey)
        near = None if runs or timing or interpolated is not None else find_near_copies(survey, copies, had_blends)
        copies = runs or near or copies
        if near:  # Any column would seem to tell the target of a row's copies.
            survey = replace(survey, order=_shuffled(hashes, near))

    used_time = columns[time] if time else time_column
    leaks = find_leaks(survey, entity, timing, [columns[name] for name in find_series(others, used_time, entity)])
    leaking = Evidence(leaks=leaks).leaking
    # A date that leaks says when the outcome was recorded, so it cannot order the folds.
    if time_column and time_column.kind == "date" and time_column.name in leaking:
        time_column, timing = find_time([column for column in untaken if column.name not in leaking], survey, entity)

    used_time = columns[time] if time else time_column
    series = find_series(others, used_time, entity)
    panel = is_panel([columns[name] for name in series], used_time) and not (entity and entity.noun in PEOPLE)
    if time_column and panel and time_column is used_time:
        timing = timing or Timing(time_column.name, "panel", 0)
    named_timing = None
    if time:
        named_timing = timing if timing and timing.column == time else time_dependence(columns[time], survey)
        named_timing = named_timing or Timing(time, "chosen", 0)

    if entity and not panel:  # In a panel each entity is a series of its own, whatever it belongs to.
        entity = outermost(entity, others, survey)
    named_entity = None
    if groups:
        same = entity and set(entity.columns) == set(groups)
        named_entity = entity if same else chosen_entity([columns[name] for name in groups], survey)
    return Evidence(
        entity=entity or named_entity,
        copies=copies,
        timing=timing or named_timing,
        leaks=leaks,
        place=chosen_place(columns[location[0]], columns[location[1]], survey) if location else place,
        interpolated=interpolated,
        time_column=time_column.name if time_column else None,
        named_entity=named_entity,
        named_timing=named_timing,
        series=series,
        panel=panel,
        time_first=panel or _time_matters_more(named_timing or timing, used_time, named_entity or entity),
    )


def _time_matters_more(timing: Timing | None, time_column: Column | None, entity: Entity | None) -> bool:
    """Return whether time, and not the entity, should set the folds."""
    if not (timing and time_column and entity):
        return True
    return not counts_from_start(time_column, entity.count) and timing.strength > entity.target_share


def _shuffled(hashes: np.ndarray, copies: Copies | None) -> np.ndarray:
    """Return the rows in an order that depends only on what they hold, with one row for each set of copies."""
    rows = np.argsort(hashes)
    if copies:
        sets = copies.labels.to_numpy() if copies.same_target else hashes
        rows = rows[np.sort(np.unique(sets[rows], return_index=True)[1])]
    return np.random.default_rng(0).permutation(rows)
