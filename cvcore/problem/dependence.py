"""From the evidence and the user's choices to what a technique must respect."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.entities import other_names
from cvcore.diagnostics.evidence import Entity, Evidence
from cvcore.diagnostics.group_labels import areas_of_whole_groups, merged
from cvcore.diagnostics.places import areas_of
from cvcore.problem.problem import AREA, Structure

Choice = str | Literal[False] | None
"""A column; False for "there is none"; None for "guess"."""
Choices = list[str] | Literal[False] | None
"""The same, where it may take several columns."""


@dataclass(frozen=True, eq=False)
class Dependence:
    """The groups, time and areas that folds must respect, once the user's choices are applied."""

    evidence: Evidence
    structure: Structure
    groups: pd.Series | None
    entity: Entity | None
    """The one that `groups` comes from."""
    naming: frozenset[str]
    """The columns that name that entity, and so are not features."""
    time_column: Column | None
    series: tuple[str, ...]
    """The columns that name the series of a forecast."""
    areas: pd.Series | None
    """Per row, the part of the map that it lies in."""


def settle_dependence(
    evidence: Evidence,
    columns: Mapping[str, Column],
    usable: Sequence[Column],
    groups: Choices,
    time: Choice,
    location: Choices,
) -> Dependence:
    """Return what the folds must respect. What the user named wins; between two such, or none, the table decides."""
    entity = None if groups is False else evidence.named_entity or evidence.entity
    timing = None if time is False else evidence.named_timing or evidence.timing
    time_name = None if time is False else time or evidence.time_column
    time_column = columns[time_name] if time_name else None
    together = entity.labels if entity else None
    if evidence.copies and groups is not False and entity is evidence.entity:
        together = evidence.copies.labels if together is None else merged(evidence.copies.labels, into=together)

    areas = None
    if place := evidence.place:
        north, east = (columns[name] for name in place.columns)
        points = np.column_stack([north.numbers, east.numbers])
        areas = pd.Series(areas_of(points, place.reach), north.series.index, name=AREA)
        if location or (location is None and place.reach and not entity):
            together = areas if together is None else areas_of_whole_groups(areas, together)

    structure: Structure = "independent" if together is None else "groups"
    if timing and (bool(time) if bool(time) != bool(groups or location) else evidence.time_first or not entity):
        structure = "time"
    series = evidence.series if structure == "time" and time_column else ()
    # A forecast is for the series that it has seen, so their names are features.
    withheld = entity is not None and not (series and (evidence.panel or entity.column in series))
    naming = frozenset([*entity.columns, *other_names(entity, usable)] if entity and withheld else ())
    return Dependence(evidence, structure, together, entity, naming, time_column, series, areas)
