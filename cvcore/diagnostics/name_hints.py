"""What a column's name suggests about entities, time and place. Names settle close calls and word the questions."""

from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.vocabulary import word_set

PEOPLE = word_set(
    "person patient subject participant speaker user customer client student pupil employee player respondent "
    "donor driver author member individual child infant worker athlete volunteer operator rater annotator teacher"
)
ENTITIES = PEOPLE | word_set(
    "animal device sensor machine unit site hospital clinic centre center school store shop station farm plot "
    "household family firm company account session batch block lab vehicle"
)
PLACES = word_set("state country county region district city")
KINDS = word_set("type category status source language occupation industry age")
"""These are lists of kinds even when they are numbered, as in `category_id`."""
_NUMBERING = word_set("id uuid key no nr num number code name")
_COUNTING = word_set("of per in n num total")

CYCLE_LENGTHS = {"season": 4, "quarter": 4, "month": 12, "week": 53, "day": 31, "hour": 24, "minute": 60}
TIMES = word_set("year yr date datetime time timestamp period step t") | CYCLE_LENGTHS.keys()
_TIME_QUALIFIERS = word_set("s ms sec seconds min elapsed unix utc fiscal calendar survey index") | _NUMBERING
_AGES = tuple(
    word_set(
        "birth born dob built construct establish found expir hir join signup since model manufactur releas launch"
    )
    | word_set("vintage regist first last")
)
_AGED_THINGS = word_set("make model mileage odometer km kms engine fuel title genre bedrooms employee department")

LATITUDES = word_set("lat latitude northing")
LONGITUDES = word_set("lon long lng longitude easting")


def subject_of(column: Column) -> str:
    """Return what a name is about: 'speaker' for 'Speaker Number', but 'age' for 'customer age'."""
    return next((word for word in reversed(column.words) if word not in _NUMBERING), "")


def entity_noun(column: Column) -> str | None:
    """Return what the name says that its values are, if they are people or things that have several rows."""
    subject = subject_of(column).removesuffix("id")
    return subject if subject in ENTITIES and _COUNTING.isdisjoint(column.words[:-1]) else None


def named_as_time(column: Column) -> bool:
    """Return whether the name is only about time: 'Time (s)' is, and 'delivery time' is not."""
    words = set(column.words) - _TIME_QUALIFIERS
    return bool(words) and words <= TIMES


def named_as_age(column: Column, others: list[Column]) -> bool:
    """Return whether a date or year says how old a thing is, as a hire date or a car's year does.

    An age moves the target just as time would, so no measurement can tell. But new rows have old values too.
    """
    if any(word.startswith(_AGES) for word in column.words):
        return True
    vague = column.words in (["year"], ["start", "date"])
    return vague and sum(not _AGED_THINGS.isdisjoint(other.words) for other in others) >= 1 + ("year" in column.words)
