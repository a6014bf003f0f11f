"""The column, pair of columns or start of an identifier that says which rows describe one person, device or site."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cvcore.diagnostics import name_hints, thresholds
from cvcore.diagnostics.columns import IDENTIFIER, Column
from cvcore.diagnostics.entity_signs import as_entity, could_label, named_as_entity
from cvcore.diagnostics.evidence import Entity
from cvcore.diagnostics.group_labels import combined, group_labels, lies_within, without_placeholder
from cvcore.diagnostics.id_prefixes import as_text, prefix_patterns
from cvcore.diagnostics.intraclass_correlation import GroupComparer, GroupShares
from cvcore.diagnostics.label_form import is_coded
from cvcore.diagnostics.restarted_ids import numbered_within
from cvcore.diagnostics.survey import Survey, on_rows
from cvcore.diagnostics.time_columns import is_calendar


def find_entity(columns: Sequence[Column], survey: Survey) -> Entity | None:
    """Return the entity with the best evidence, if any column holds one."""
    comparer = GroupComparer(survey)
    repeating = [without_placeholder(column) for column in columns if could_label(column)]
    repeating.sort(key=lambda column: (not named_as_entity(column), column.kind != "text", column.name))
    judged = [each for column in repeating[: thresholds.MOST_CANDIDATES] if (each := as_entity(column, comparer))]
    found = [(each.rank, _entity(each.column, each.shares)) for each in judged]
    identifiers = [column for column in columns if column.flaw == IDENTIFIER and not is_calendar(column)]
    identifiers.sort(key=lambda column: (column.kind != "text", column.name))
    found += filter(None, (_inside_identifier(column, comparer) for column in identifiers[:3]))
    # Holding out a group that stands for a class would hold out the class.
    fewest = 2 * survey.n_classes
    found = [(rank, e) for rank, e in found if e.target_share < thresholds.NEARLY_ALL or e.count >= fewest]
    if not found:
        return None
    entity = max(found, key=lambda each: each[0])[1]
    entity = _with_inner(entity, [each.column for each in judged])
    by_name = {column.name: column for column in columns}
    if not entity.example and (outer := numbered_within(by_name[entity.column], comparer)):
        return chosen_entity([by_name[outer], by_name[entity.column]], survey)
    return entity


def outermost(entity: Entity, columns: Sequence[Column], survey: Survey) -> Entity:
    """Return the largest unit that holds whole entities and is one itself: the school, for pupils in classes.

    It is judged on one row for each inner entity, or any fact about pupils, such as age, would pass for a unit.
    """
    own = pd.factorize(entity.labels)[0]
    firsts = survey.order[np.sort(np.unique(own[survey.order], return_index=True)[1])][: thresholds.SAMPLE_ROWS]
    features = [on_rows(column, firsts) for column in survey.measured if column.name not in entity.columns]
    measured_rows = np.arange(len(firsts))[: thresholds.SAMPLE_ROWS // 4]
    comparer = GroupComparer(Survey(features, on_rows(survey.target, firsts), survey.task, measured_rows))
    outer = [
        (column, found)
        for column in columns
        if could_label(column)
        and column.name != entity.column
        and column.distinct < thresholds.NEARLY_ALL * entity.count
        and column.distinct >= (thresholds.FEWEST_ENTITIES * (1 if named_as_entity(column) else 2))
        and not column.missing
        and lies_within(own, column.codes)
        and (found := as_entity(on_rows(column, firsts), comparer, holds_entities=True))
    ]
    if not outer:
        return entity
    unit = chosen_entity([max(outer, key=lambda each: each[1].rank)[0]], survey)
    unit = _with_inner(replace(unit, inner=(*entity.inner, entity.column)), [column for column, _ in outer])
    return outermost(unit, columns, survey)


def chosen_entity(columns: Sequence[Column], survey: Survey) -> Entity:
    """Return the entity whose rows share all these columns, measured."""
    column = combined(columns)
    shares = GroupComparer(survey).shares(on_rows(column, survey.sample))
    outer, noun = tuple(each.name for each in columns[:-1]), name_hints.entity_noun(columns[-1])
    return replace(_entity(column, shares), column=columns[-1].name, noun=noun, outer=outer)


def other_names(entity: Entity, columns: Sequence[Column]) -> list[str]:
    """Return the columns that name the entity again, or parts of it: a patient's name, or each eye's number."""
    fewest = max(thresholds.MANY_VALUES, thresholds.NEARLY_ALL * entity.count)
    labels = [c for c in columns if (c.kind == "text" or named_as_entity(c)) and c.distinct >= fewest]
    own = pd.factorize(entity.labels)[0] if labels else np.empty(0)
    return [*entity.inner, *(column.name for column in labels if lies_within(column.codes, own))]


def _with_inner(entity: Entity, candidates: Sequence[Column]) -> Entity:
    """Return the entity, with `inner` extended by the candidates that label smaller entities within it."""
    finer = [
        c
        for c in candidates
        if thresholds.NEARLY_ALL * c.distinct > entity.count and (named_as_entity(c) or is_coded(c))
    ]
    own = pd.factorize(entity.labels)[0] if finer else np.empty(0)
    return replace(entity, inner=(*entity.inner, *(c.name for c in finer if lies_within(c.codes, own))))


def _entity(column: Column, shares: GroupShares) -> Entity:
    noun = name_hints.entity_noun(column)
    return Entity(column.name, group_labels(column), column.distinct, noun, shares.broad, shares.target, column.missing)


def _inside_identifier(column: Column, comparer: GroupComparer) -> tuple[tuple, Entity] | None:
    """Return the shortest prefix whose rows are about as alike as a longer one's: the person, not the visit."""
    sampled = as_text(column.series.iloc[comparer.survey.sample])
    best, least = None, thresholds.ALIKE
    for pattern in prefix_patterns(column):
        shares = comparer.shares(Column(column.name, sampled.str.replace(*pattern, regex=True)))
        if (correlation := max(shares.broad, shares.target)) < least:
            continue
        prefixes = as_text(column.series).str.replace(*pattern, regex=True).rename(f"part of {column.name}")
        if found := as_entity(Column("", prefixes), comparer):
            entity = replace(
                _entity(found.column, found.shares),
                column=column.name,
                noun=name_hints.entity_noun(column),
                prefix=pattern if column.kind == "text" else None,
                example=prefixes.min(),
            )
            best, least = (found.rank, entity), thresholds.AS_ALIKE * correlation
    return best
