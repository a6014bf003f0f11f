"""The column, pair of columns or start of an identifier that says which rows describe one person, device or site.

A category such as a job or a neighbourhood also repeats, and its rows are also somewhat alike. So a column is
scored for the signs of an entity's label, and the fewer it has, the more alike its rows must be.
"""

import calendar
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cvcore.diagnostics import row_names, thresholds
from cvcore.diagnostics.columns import IDENTIFIER, Column
from cvcore.diagnostics.evidence import Entity
from cvcore.diagnostics.group_labels import combined, group_labels, lies_within, without_stand_in
from cvcore.diagnostics.id_prefixes import as_text, prefix_patterns
from cvcore.diagnostics.intraclass_correlation import Comparer, GroupShares
from cvcore.diagnostics.label_form import crossed_with, effective_count, has_equal_sizes, is_coded
from cvcore.diagnostics.restarted_ids import numbered_within
from cvcore.diagnostics.survey import Survey, on_rows
from cvcore.diagnostics.time_columns import is_calendar

_CALENDAR_NAMES = {name.lower() for name in (*calendar.month_abbr, *calendar.day_abbr)}


@dataclass(frozen=True, eq=False)
class _Candidate:
    column: Column
    noun: str | None
    named: bool
    signs: int
    shares: GroupShares

    @property
    def rank(self) -> tuple:
        alike = self.shares.highest >= thresholds.ALIKE
        likeness = round(self.shares.broad + self.shares.highest, 6)
        return self.named and alike, self.named, self.noun in row_names.PEOPLE, self.signs, likeness, self.column.name


def find_entity(columns: Sequence[Column], survey: Survey) -> Entity | None:
    """Return the entity with the best evidence, if any column holds one."""
    comparer = Comparer(survey)
    repeating = [without_stand_in(column) for column in columns if _could_label(column)]
    repeating.sort(key=lambda column: (not _named(column), column.kind != "text", column.name))
    judged = [each for column in repeating[: thresholds.MOST_CANDIDATES] if (each := _judged(column, comparer))]
    found = [(each.rank, _entity(each)) for each in judged]
    identifiers = [column for column in columns if column.flaw == IDENTIFIER and not is_calendar(column)]
    identifiers.sort(key=lambda column: (column.kind != "text", column.name))
    found += filter(None, (_inside_identifier(column, comparer) for column in identifiers[:3]))
    # Holding out a group that stands for a class would hold out the class.
    classes = survey.target.distinct if survey.task == "classification" else 0
    found = [(rank, e) for rank, e in found if e.target_share < thresholds.NEARLY_ALL or e.count >= 2 * classes]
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
    firsts = survey.order[np.sort(np.unique(own[survey.order], return_index=True)[1])]
    features = [on_rows(column, firsts) for column in survey.features if column.name not in entity.columns]
    comparer = Comparer(Survey(features, on_rows(survey.target, firsts), survey.task, np.arange(len(firsts))))
    outer = [
        (column, found)
        for column in columns
        if _could_label(column)
        and column.name != entity.column
        and column.distinct < thresholds.NEARLY_ALL * entity.count
        and column.distinct >= (thresholds.FEWEST_ENTITIES * (1 if _named(column) else 2))
        and not column.missing
        and lies_within(own, column.codes)
        and (found := _judged(on_rows(column, firsts), comparer))
    ]
    if not outer:
        return entity
    unit = chosen_entity([max(outer, key=lambda each: each[1].rank)[0]], survey)
    unit = _with_inner(replace(unit, inner=(*entity.inner, entity.column)), [column for column, _ in outer])
    return outermost(unit, columns, survey)


def chosen_entity(columns: Sequence[Column], survey: Survey) -> Entity:
    """Return the entity whose rows share all these columns, measured."""
    column = combined(columns)
    shares = Comparer(survey).shares(on_rows(column, survey.sample))
    entity = _entity(_Candidate(column, row_names.entity_noun(columns[-1]), True, 0, shares))
    return replace(entity, column=columns[-1].name, outer=tuple(each.name for each in columns[:-1]))


def other_names(entity: Entity, columns: Sequence[Column]) -> list[str]:
    """Return the columns that name the entity again, or parts of it: a patient's name, or each eye's number."""
    fewest = max(thresholds.MANY_VALUES, thresholds.NEARLY_ALL * entity.count)
    labels = [c for c in columns if (c.kind == "text" or _named(c)) and c.distinct >= fewest]
    own = pd.factorize(entity.labels)[0] if labels else np.empty(0)
    return [*entity.inner, *(column.name for column in labels if lies_within(column.codes, own))]


def _with_inner(entity: Entity, candidates: Sequence[Column]) -> Entity:
    """Return the entity, with those candidates noted that number smaller entities within it."""
    finer = [c for c in candidates if thresholds.NEARLY_ALL * c.distinct > entity.count and (_named(c) or is_coded(c))]
    own = pd.factorize(entity.labels)[0] if finer else np.empty(0)
    return replace(entity, inner=(*entity.inner, *(c.name for c in finer if lies_within(c.codes, own))))


def _named(column: Column) -> bool:
    as_id = column.named_as_id and row_names.subject_of(column) not in row_names.KINDS
    return as_id or row_names.entity_noun(column) is not None


def _could_label(column: Column) -> bool:
    if column.kind == "date" or column.continuous or not 3 <= column.distinct < column.present:
        return False
    if column.kind == "text" and column.distinct <= 12 and {v[:3].lower() for v in column.levels} <= _CALENDAR_NAMES:
        return False
    return not (is_calendar(column) and not _named(column)) and row_names.subject_of(column) not in row_names.TIMES


def _judged(column: Column, comparer: Comparer) -> _Candidate | None:
    """Return the column with its evidence, if that is enough for an entity."""
    sizes, survey = column.sizes, comparer.survey
    if column.distinct < 3 or sizes.max() > column.present / 2:
        return None
    noun, named, effective = row_names.entity_noun(column), _named(column), effective_count(sizes)
    many = effective >= thresholds.MANY_VALUES
    declared = named and (column.words in (["id"], [f"{noun}id"]) or (bool(noun) and column.words[-1] != noun))
    declared |= named and column.named_as_id and many
    repeats = sizes[sizes > 1].sum() >= len(column.series) / 2
    even_enough = effective >= thresholds.EVEN_USE * column.distinct or (named and many)
    if not (
        declared or (repeats and even_enough and min(column.distinct, effective + 1) >= thresholds.FEWEST_ENTITIES)
    ):
        return None

    sampled = on_rows(column, survey.sample)
    occasions = crossed_with(sampled, survey.sampled) if sampled.distinct else []
    coded, equal = is_coded(column), has_equal_sizes(sizes)
    scaled = coded and any(each.kind == "number" and each.distinct >= thresholds.FEWEST_ENTITIES for each in occasions)
    followed = scaled or any(is_calendar(each) or row_names.named_as_time(each) for each in occasions)
    numbered = coded and many and column.kind == "number"
    signs = sum([named, many, coded, numbered, equal, bool(occasions), followed])
    subject = row_names.subject_of(column)
    signs += (subject.endswith("id") and not named) - (subject in row_names.KINDS)
    fewest_occasions = min(occasions, key=lambda each: (each.distinct, each.name), default=None)
    shares = comparer.shares(sampled, fewest_occasions)
    listed = many and column.kind == "text"
    if declared or (named and (signs >= 3 or listed)) or (followed and listed):
        enough = True
    elif signs >= 3 or (named and many):
        enough = shares.highest >= thresholds.ALIKE
    elif signs == 2:
        enough = shares.broad >= thresholds.ALIKE or (many and equal and shares.target >= thresholds.VERY_ALIKE)
    else:
        enough = shares.typical >= thresholds.VERY_ALIKE and (many or column.kind == "text" or coded)
    return _Candidate(column, noun, named, signs, shares) if enough else None


def _entity(candidate: _Candidate) -> Entity:
    column, shares = candidate.column, candidate.shares
    return Entity(
        column.name, group_labels(column), column.distinct, candidate.noun, shares.broad, shares.target, column.missing
    )


def _inside_identifier(column: Column, comparer: Comparer) -> tuple[tuple, Entity] | None:
    """Return the shortest prefix whose rows are about as alike as a longer one's: the person, not the visit."""
    sampled = as_text(column.series.iloc[comparer.survey.sample])
    best, least = None, thresholds.ALIKE
    for pattern in prefix_patterns(column):
        shares = comparer.shares(Column(column.name, sampled.str.replace(*pattern, regex=True)))
        if (likeness := max(shares.broad, shares.target)) < least:
            continue
        prefixes = as_text(column.series).str.replace(*pattern, regex=True).rename(f"part of {column.name}")
        if found := _judged(Column("", prefixes), comparer):
            entity = replace(
                _entity(found),
                column=column.name,
                noun=row_names.entity_noun(column),
                prefix=pattern if column.kind == "text" else None,
                example=prefixes.min(),
            )
            best, least = (found.rank, entity), thresholds.AS_ALIKE * likeness
    return best
