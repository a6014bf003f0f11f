"""Run every detector on a table. What to do about the evidence is left to `cvcore.problem`."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from cvcore.diagnostics.columns import Column, Task
from cvcore.diagnostics.copies import find_copies, row_hashes
from cvcore.diagnostics.entities import chosen_entity, find_entity
from cvcore.diagnostics.evidence import Copies, Entity, Evidence, Timing
from cvcore.diagnostics.leaks import find_leaks
from cvcore.diagnostics.series import find_series, is_panel
from cvcore.diagnostics.survey import Survey
from cvcore.diagnostics.timing import find_time, time_dependence
from cvcore.diagnostics.vocabulary import PEOPLE


def diagnose(
    columns: Mapping[str, Column],
    features: Sequence[Column],
    target: str,
    task: Task,
    groups: str | None = None,
    time: str | None = None,
) -> Evidence:
    """Return what the table shows about related rows and leaking columns.

    `features` are the columns that could be features. `groups` and `time` are columns that the user named: they
    are measured whether or not they would have been found.
    """
    others = [column for name, column in columns.items() if name != target]
    hashes = row_hashes(features)
    copies = find_copies(features, hashes)
    survey = Survey(features, columns[target], task, _shuffled(hashes + row_hashes([columns[target]]), copies))

    entity = find_entity([column for column in others if column.name != time], survey)
    named_entity = None
    if groups:
        named_entity = entity if entity and entity.column == groups else chosen_entity(columns[groups], survey)

    clock, timing = find_time([column for column in others if column.name != groups], survey, entity)
    named_timing = None
    if time:
        named_timing = timing if timing and timing.column == time else time_dependence(columns[time], survey)
        named_timing = named_timing or Timing(time, "chosen", 0)

    if not (copies or timing):
        copies = _restamped(features, columns[target])
    elif copies and _only_look_alike(copies, hashes, columns[target], entity):
        copies = None
    used_clock = columns[time] if time else clock
    series = find_series(others, used_clock, entity)
    panel = is_panel([columns[name] for name in series], used_clock) and not (entity and entity.noun in PEOPLE)
    followed = Timing(clock.name, "panel", 0) if panel and clock and clock is used_clock else None
    return Evidence(
        entity=entity or named_entity,
        copies=copies,
        timing=timing or followed or named_timing,
        leaks=find_leaks(survey, entity, timing),
        time_column=clock.name if clock else None,
        named_entity=named_entity,
        named_timing=named_timing,
        series=series,
        panel=panel,
    )


def _restamped(usable: Sequence[Column], target: Column) -> Copies | None:
    """Rows that were entered again, with the same target and a new date."""
    undated = [column for column in usable if column.kind != "date"]
    if len(undated) == len(usable) or sum(column.continuous or column.distinct > 50 for column in undated) < 2:
        return None
    return find_copies([*undated, target], row_hashes([*undated, target]))


def _only_look_alike(copies: Copies, hashes: np.ndarray, target: Column, entity: Entity | None) -> bool:
    """Rows with the same features and other targets: a few twins, rows left blank, or one entity's rows."""
    if not entity and copies.surplus - np.bincount(copies.labels).max() > 0.02 * len(hashes):
        return False  # So many may be an entity that no column names.
    return len(hashes) - len(pd.unique(hashes + row_hashes([target]))) < copies.surplus / 2


def _shuffled(hashes: np.ndarray, copies: Copies | None) -> np.ndarray:
    rows = np.unique(hashes, return_index=True)[1] if copies else np.argsort(hashes)
    return np.random.default_rng(0).permutation(rows)
