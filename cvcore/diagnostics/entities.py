"""The column, or stem of an identifier, that says which rows describe one person, device or site.

A category such as a job or a neighbourhood also repeats, and its rows are also somewhat alike. So the less a
column's name and form say "entity", the more alike its rows must be.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from cvcore.diagnostics import vocabulary
from cvcore.diagnostics.columns import IDENTIFIER, Column, words_of
from cvcore.diagnostics.evidence import Entity
from cvcore.diagnostics.id_prefixes import as_text, stem_patterns
from cvcore.diagnostics.intraclass_correlation import Comparer, Likeness
from cvcore.diagnostics.repeated import measured_in_turn
from cvcore.diagnostics.survey import Survey

UNKNOWN = "(missing)"
_FEWEST, _MANY, _MORE_THAN_A_CATEGORY = 5, 15, 50
_MOST_CANDIDATES = 100


def find_entity(columns: Sequence[Column], survey: Survey) -> Entity | None:
    comparer = Comparer(survey)
    candidates = [column for column in columns if _could_be_entity(column)]
    candidates.sort(key=lambda column: (not (_noun(column.words) or column.named_as_id), column.kind != "text"))
    found = [_entity(column, comparer) for column in candidates[:_MOST_CANDIDATES]]
    identifiers = [column for column in columns if column.flaw == IDENTIFIER and not column.holds_periods]
    identifiers.sort(key=lambda column: column.kind != "text")
    found += [_stem_entity(column, comparer) for column in identifiers[:3]]
    # Holding out a group that stands for a class would hold out the class.
    classes = survey.target.distinct if survey.task == "classification" else 0
    entities = [each for each in found if each and (each.target_share < 0.9 or each.count >= 2 * classes)]
    return max(entities, key=_preference, default=None)


def chosen_entity(column: Column, survey: Survey) -> Entity:
    return _described(column, Comparer(survey).likeness(column.name, column.series.iloc[survey.sample]))


def other_names(entity: Entity, columns: Sequence[Column]) -> list[str]:
    """Columns that name the entity again, or parts of it: a patient's name beside the number, or each eye's."""
    labels = [column for column in columns if column.kind == "text" or column.named_as_id]
    labels = [column for column in labels if column.distinct >= max(_MANY, 0.9 * entity.count)]
    own = pd.factorize(entity.labels)[0] if labels else 0
    return [c.name for c in labels if len(pd.unique(own * (c.distinct + 1) + c.codes)) <= c.distinct / 0.9]


def _preference(entity: Entity) -> tuple[bool, bool, bool, float]:
    named_as_id = entity.column.lower().endswith("id") and not entity.example
    return entity.noun in vocabulary.PEOPLE, entity.noun is not None, named_as_id, entity.likeness


def _could_be_entity(column: Column) -> bool:
    if column.kind == "date" or column.continuous or column.holds_periods or not 3 <= column.distinct < column.present:
        return False
    subject = _subject(column.words)
    amount = column.kind == "number" and not (column.named_as_number or vocabulary.QUANTITIES.isdisjoint(column.words))
    if amount or subject in vocabulary.NEVER_ENTITIES:
        return False
    if subject in vocabulary.CATEGORIES and not (column.distinct >= _MANY and _designed(column)):
        return False  # Except in a panel, such as every country in every year.
    shared, largest = column.sizes[column.sizes > 1].sum(), column.sizes.max() / column.present
    if _noun(column.words) and column.named_as_number:
        return largest < 0.6
    if column.named_as_id or _noun(column.words):
        return shared >= 0.05 * len(column.series) and largest < 0.6
    return column.distinct >= _FEWEST and shared >= 0.6 * len(column.series) and largest < 0.4


def _subject(words: list[str]) -> str:
    """What a name is about: 'speaker' for 'Speaker Number', but 'age' for 'customer age'."""
    return next((word for word in reversed(words) if word not in vocabulary.NUMBERING and word != "num"), "")


def _noun(words: list[str]) -> str | None:
    subject = _subject(words).removesuffix("id")
    return subject if subject in vocabulary.ENTITIES and vocabulary.COUNTING.isdisjoint(words[:-1]) else None


def _entity(column: Column, comparer: Comparer) -> Entity | None:
    likeness = comparer.likeness(column.name, column.series.iloc[comparer.survey.sample])
    found = _by_name(column, likeness) or _by_form(column, likeness)
    could_be_subjects = column.distinct >= (_FEWEST if _coded(column) else _MANY)
    return (
        _described(column, likeness)
        if found or (could_be_subjects and measured_in_turn(column, comparer.survey))
        else None
    )


def _by_name(column: Column, likeness: Likeness) -> bool:
    noun, many = _noun(column.words), column.distinct >= _MANY
    if noun and (column.words[-1] not in (noun, "num") or column.named_as_id):
        return True
    if column.named_as_id:
        return many or len(column.words) == 1 or likeness.features >= 0.1
    if not (noun or _value_noun(column)):
        return False
    alike = max(likeness.features, likeness.target) >= 0.1
    if _coded(column) or _designed(column):
        enrolled = noun in vocabulary.PEOPLE and column.distinct >= _FEWEST and _coded(column) and _designed(column)
        return many or alike or enrolled
    if noun in vocabulary.ALSO_KINDS and not many:
        alike = likeness.features >= 0.1  # Kinds move the target too.
    return (many and column.kind == "text") or (column.distinct >= _FEWEST and alike)


def _by_form(column: Column, likeness: Likeness) -> bool:
    if column.distinct < _FEWEST:
        return False
    coded, designed = _coded(column), _designed(column)
    if column.distinct < _MANY:
        return likeness.typical >= (0.15 if designed else 0.35 if coded else 0.6)
    if coded or designed:
        very_many = column.distinct > _MORE_THAN_A_CATEGORY
        # A category moves a feature or two a little. An entity moves most of them, or some a lot.
        alike = likeness.features >= 0.12 and (likeness.typical >= 0.12 or likeness.highest >= 0.55)
        return alike or likeness.target >= (0.3 if designed or very_many else 0.9)
    return likeness.typical >= 0.35


def _designed(column: Column) -> bool:
    """Numbers of rows more equal than a random draw leaves them are the mark of a study's design."""
    return bool(column.sizes.var() < 0.1 * column.sizes.mean())


def _coded(column: Column) -> bool:
    """Text such as P017 or 9f3c, or whole numbers that are handed out in turn and used about equally."""
    if column.kind == "text":
        return all(re.fullmatch(r"[^\d<>]*\d[\w-]*", level) for level in column.levels[:200])
    in_turn = column.distinct >= 0.8 * (np.ptp(column.levels) + 1)
    return bool(in_turn and column.sizes.std() < 0.7 * column.sizes.mean())


def _value_noun(column: Column) -> str | None:
    """The noun in values such as 'patient_12'."""
    if column.kind != "text":
        return None
    first_words = {"".join(words_of(level)[:1]) for level in column.levels[:20]}
    return _noun(list(first_words)) if len(first_words) == 1 else None


def _described(column: Column, likeness: Likeness) -> Entity:
    labels, unknown = column.series, column.missing
    if unknown:
        names = [str(level).removesuffix(".0") if column.kind == "number" else str(level) for level in column.levels]
        labels = pd.Series(np.array([*names, UNKNOWN])[column.codes], labels.index, "str", column.name)
    noun = _noun(column.words) or _value_noun(column)
    target_share = 1 if likeness.one_outcome else float(likeness.target)
    return Entity(column.name, labels, column.distinct, noun, float(likeness.features), target_share)


def _stem_entity(column: Column, comparer: Comparer) -> Entity | None:
    """The shortest stem whose rows are about as alike as a longer one's: the person, not the visit."""
    sampled = as_text(column.series.iloc[comparer.survey.sample])
    best = None
    for pattern in stem_patterns(column):
        likeness = comparer.likeness(column.name, sampled.str.replace(*pattern, regex=True))
        if max(likeness.features, likeness.target) < (best.likeness * 0.7 if best else 0.1):
            continue
        stems = Column("", as_text(column.series).str.replace(*pattern, regex=True).rename(f"part of {column.name}"))
        if _could_be_entity(stems) and (_by_name(stems, likeness) or _by_form(stems, likeness)):
            example = stems.series.min()
            entity = _described(replace(stems, name=stems.series.name), likeness)
            stem, noun = pattern if column.kind == "text" else None, entity.noun or _noun(column.words)
            best = replace(entity, column=column.name, stem=stem, example=example, noun=noun)
    return best
