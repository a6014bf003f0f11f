"""Whether one column's values are entities, such as people, or a category, such as their jobs.

A category also repeats, and its rows are also somewhat alike. So a column is scored for the signs of an entity's
label, and the fewer it has, the more alike its rows must be.
"""

import calendar
from dataclasses import dataclass

from cvcore.diagnostics import name_hints, thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.intraclass_correlation import GroupComparer, GroupShares
from cvcore.diagnostics.label_form import crossed_with, effective_count, has_equal_sizes, is_coded, is_serial
from cvcore.diagnostics.survey import on_rows
from cvcore.diagnostics.time_columns import is_calendar

_CALENDAR_NAMES = {name.lower() for name in (*calendar.month_abbr, *calendar.day_abbr)}


@dataclass(frozen=True, eq=False)
class Candidate:
    """A column, the signs that it labels entities, and how alike its rows are."""

    column: Column
    shares: GroupShares
    coded: bool
    """Its values are codes, or numbers that were handed out in turn."""
    equal: bool
    """Its values have about equal numbers of rows."""
    crossed: bool
    """Each of its values meets each value of another column, the occasions, once or twice."""
    followed: bool
    """Those occasions are times, or points on a scale."""
    nests: bool
    """Each of its values holds whole entities, and they are many, or named as entities and differ in the target."""

    @property
    def many(self) -> bool:
        return _has_many_values(self.column)

    @property
    def signs(self) -> int:
        named, subject = named_as_entity(self.column), name_hints.subject_of(self.column)
        # Categories get words, whereas a long run of numbers with no order to them is of no use as a feature.
        numbered = self.coded and self.many and self.column.kind == "number"
        by_name = (named or subject.endswith("id")) - (subject in name_hints.KINDS)
        # A few codes that move only the target may be treatments, T1 to T6.
        plausible = self.column.distinct >= 2 * thresholds.FEWEST_ENTITIES or self.shares.broad >= thresholds.ALIKE
        listed = self.many or (plausible and is_serial(self.column))
        return by_name + sum([listed, self.coded, numbered, self.equal or self.nests, self.crossed, self.followed])

    @property
    def is_entity(self) -> bool:
        shares, named, text = self.shares, named_as_entity(self.column), self.column.kind == "text"
        if _declared(self.column) or (named and self.signs >= 3) or (self.many and text and (named or self.followed)):
            return True
        if self.signs >= 3 or (named and self.many):
            return shares.highest >= thresholds.ALIKE
        if self.signs == 2:
            planned = self.many and self.equal
            return shares.broad >= thresholds.ALIKE or (planned and shares.target >= thresholds.VERY_ALIKE)
        is_amount = not (text or self.coded or self.many or self.equal)
        return not is_amount and shares.typical >= thresholds.VERY_ALIKE / (2 if self.equal else 1)

    @property
    def rank(self) -> tuple:
        """Higher for the likelier entity."""
        named, person = named_as_entity(self.column), name_hints.entity_noun(self.column) in name_hints.PEOPLE
        correlation = round(self.shares.broad + self.shares.highest, 6)
        confirmed = named and self.shares.highest >= thresholds.ALIKE
        # Years cross counties just as counties cross years, but only a county's rows are alike throughout.
        alike = self.shares.typical >= thresholds.VERY_ALIKE
        return confirmed, named, person, alike, self.signs, correlation, self.column.name


def could_label(column: Column) -> bool:
    """Return whether the values repeat, and are neither fractions nor times."""
    if column.kind == "date" or column.continuous or not 3 <= column.distinct < column.present:
        return False
    if column.kind == "text" and column.distinct <= 12 and {v[:3].lower() for v in column.levels} <= _CALENDAR_NAMES:
        return False
    return name_hints.subject_of(column) not in name_hints.TIMES and (
        named_as_entity(column) or not is_calendar(column)
    )


def named_as_entity(column: Column) -> bool:
    as_id = column.named_as_id and name_hints.subject_of(column) not in name_hints.KINDS
    return as_id or name_hints.entity_noun(column) is not None


def as_entity(column: Column, comparer: GroupComparer, holds_entities: bool = False) -> Candidate | None:
    """Return the column with its evidence, if that is enough for an entity."""
    if column.distinct < 3 or column.sizes.max() > column.present / 2:
        return None
    if not (
        _declared(column) or _is_shared_out(column) or (column.distinct >= thresholds.MANY_VALUES and is_serial(column))
    ):
        return None
    sampled = on_rows(column, comparer.survey.sample)
    occasions = crossed_with(sampled, comparer.survey.sampled) if sampled.distinct else []
    coded = is_coded(column)
    scaled = coded and any(each.kind == "number" and each.distinct >= thresholds.FEWEST_ENTITIES for each in occasions)
    followed = scaled or any(is_calendar(each) or name_hints.named_as_time(each) for each in occasions)
    shares = comparer.shares(sampled, min(occasions, key=lambda each: (each.distinct, each.name), default=None))
    nests = holds_entities and (
        _has_many_values(column) or (named_as_entity(column) and shares.target >= thresholds.ALIKE)
    )
    candidate = Candidate(column, shares, coded, has_equal_sizes(column.sizes), bool(occasions), followed, nests)
    return candidate if candidate.is_entity else None


def _has_many_values(column: Column) -> bool:
    return effective_count(column.sizes) >= thresholds.MANY_VALUES


def _declared(column: Column) -> bool:
    """Return whether the name leaves no doubt, as `patient_id` does. Then a single repeat is enough."""
    if not named_as_entity(column):
        return False
    noun = name_hints.entity_noun(column)
    numbers_them = column.words == ["id"] or (noun is not None and column.words[-1] != noun)
    return numbers_them or (column.named_as_id and _has_many_values(column))


def _is_shared_out(column: Column) -> bool:
    """Return whether most rows share their value with another, and no few values take most of the rows."""
    sizes, effective = column.sizes, effective_count(column.sizes)
    if sizes[sizes > 1].sum() < len(column.series) / 2 or effective <= thresholds.FEWEST_ENTITIES - 1:
        return False
    return effective >= thresholds.EVEN_USE * column.distinct or (named_as_entity(column) and _has_many_values(column))
