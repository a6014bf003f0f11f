"""Gather the evidence, and settle with the user's choices what a technique must respect."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.copies import find_copies, row_hashes
from cvcore.diagnostics.entities import chosen_entity, find_entity, other_names
from cvcore.diagnostics.evidence import Copies, Entity, Evidence, Timing
from cvcore.diagnostics.leaks import find_leaks
from cvcore.diagnostics.survey import Survey
from cvcore.diagnostics.timing import find_time, time_dependence
from cvcore.problem.problem import Structure, Task

Choice = str | Literal[False] | None
"""A column; False for "there is none"; None for "guess"."""


@dataclass(frozen=True, eq=False)
class Dependence:
    evidence: Evidence
    structure: Structure
    groups: pd.Series | None
    entity: Entity | None
    """The one that `groups` comes from."""
    naming: frozenset[str]
    """The columns that name that entity."""
    clock: Column | None


def settle_dependence(
    columns: Mapping[str, Column],
    usable: Sequence[Column],
    target: str,
    task: Task,
    groups: Choice,
    time: Choice,
) -> Dependence:
    others = [column for name, column in columns.items() if name != target]
    hashes = row_hashes(usable)
    copies = find_copies(usable, hashes)
    survey = Survey(usable, columns[target], task, _shuffled(hashes + row_hashes([columns[target]]), copies))

    found = find_entity([column for column in others if column.name != time], survey)
    entity = None if groups is False else found
    if groups and not (found and found.column == groups):
        entity = chosen_entity(columns[groups], survey)

    clock, found_timing = find_time([column for column in others if column.name != groups], survey, found)
    timing = None if time is False else found_timing
    if time and not (timing and timing.column == time):
        timing = time_dependence(columns[time], survey) or Timing(time, "chosen", 0)
    clock = None if time is False else columns[time] if time else clock

    if not (copies or found_timing):
        copies = _restamped(usable, columns[target])
    elif copies and _only_look_alike(copies, hashes, columns[target], found):
        copies = None
    leaks = find_leaks(survey, found, found_timing)
    evidence = Evidence(found or entity, copies, found_timing or timing, leaks)
    together = _together(entity, copies if entity is found and groups is not False else None)
    structure: Structure = "independent" if together is None else "groups"
    if timing and _time_comes_first(timing, clock, entity, groups, time):
        structure = "time"
    naming = frozenset([entity.column, *other_names(entity, usable)] if entity else ())
    return Dependence(evidence, structure, together, entity, naming, clock)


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


def _time_comes_first(
    timing: Timing, clock: Column | None, entity: Entity | None, groups: Choice, time: Choice
) -> bool:
    """What the user named wins. Otherwise, whichever has more to do with the target."""
    if bool(time) != bool(groups):
        return bool(time)
    if entity is None or clock is None:
        return True
    # Week 0 to 12 of a study comes round again for each new subject, unlike a date.
    since_start = clock.kind == "number" and np.nanmax(clock.numbers) < 1800 and clock.distinct <= max(30, entity.count)
    return not since_start and timing.strength > entity.target_share


def _together(entity: Entity | None, copies: Copies | None) -> pd.Series | None:
    """Entities, joined where a row was copied from one to another, unless that would join most of them."""
    if not entity or not copies:
        return entity.labels if entity else copies.labels if copies else None
    (own, names), copy = pd.factorize(entity.labels), copies.labels.to_numpy()
    size = len(names) + copy.max()
    links = sparse.coo_array((np.ones(len(own)), (own, len(names) + copy - 1)), shape=(size, size))
    count, joined = connected_components(links, directed=False)
    if not len(names) / 2 < count < len(names):
        return entity.labels
    return entity.labels.groupby(joined[own]).transform("first")
