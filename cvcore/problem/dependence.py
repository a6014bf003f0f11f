"""From the evidence and the user's choices to what a technique must respect."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.entities import other_names
from cvcore.diagnostics.evidence import Copies, Entity, Evidence, Timing
from cvcore.diagnostics.series import counts_from_start
from cvcore.problem.problem import Structure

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
    """The columns that name that entity, and so are not features."""
    clock: Column | None
    series: tuple[str, ...]
    """The columns that name the series of a forecast."""


def settle_dependence(
    evidence: Evidence, columns: Mapping[str, Column], usable: Sequence[Column], groups: Choice, time: Choice
) -> Dependence:
    """Return what the folds must respect. The user's choices win over what was found."""
    entity = None if groups is False else evidence.named_entity or evidence.entity
    timing = None if time is False else evidence.named_timing or evidence.timing
    time_column = None if time is False else time or evidence.time_column
    clock = columns[time_column] if time_column else None
    together = _together(entity, evidence.copies if groups is not False and entity is evidence.entity else None)
    structure: Structure = "independent" if together is None else "groups"
    if timing and _time_comes_first(timing, clock, entity, groups, time, evidence.panel):
        structure = "time"
    series = evidence.series if structure == "time" and clock else ()
    # A forecast is for the series that it has seen, so their names are features.
    withheld = entity is not None and not (series and (evidence.panel or entity.column in series))
    naming = frozenset([entity.column, *other_names(entity, usable)] if entity and withheld else ())
    return Dependence(evidence, structure, together, entity, naming, clock, series)


def _time_comes_first(
    timing: Timing, clock: Column | None, entity: Entity | None, groups: Choice, time: Choice, panel: bool
) -> bool:
    """What the user named wins. A panel is a forecast. Otherwise, whichever has more to do with the target."""
    if bool(time) != bool(groups):
        return bool(time)
    if entity is None or clock is None or panel:
        return True
    return not counts_from_start(clock, entity.count) and timing.strength > entity.target_share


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
