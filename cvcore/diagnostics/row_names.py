"""What a column's name suggests about related rows. Names tip close calls, and give questions their words."""

from cvcore.diagnostics.columns import Column


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PEOPLE = _words(
    "person patient subject participant speaker user customer client student pupil employee player respondent "
    "donor driver author member individual child infant worker athlete volunteer operator rater annotator teacher"
)
ENTITIES = PEOPLE | _words(
    "animal device sensor machine unit site hospital clinic centre center school store shop station farm plot "
    "household family firm company account session batch block lab vehicle"
)
PLACES = _words("state country county region district city")
KINDS = _words("type category status source language occupation industry age")
"""These are lists of kinds even when they are numbered, as in `category_id`."""
_NUMBERING = _words("id uuid key no nr num number code name")
_COUNTING = _words("of per in n num total")

CYCLE_LENGTHS = {"season": 4, "quarter": 4, "month": 12, "week": 53, "day": 31, "hour": 24, "minute": 60}
TIMES = _words("year yr date datetime time timestamp period step t") | CYCLE_LENGTHS.keys()
_TIME_QUALIFIERS = _words("s ms sec seconds min elapsed unix utc fiscal calendar survey index") | _NUMBERING
_AGES = tuple(
    _words("birth born dob built construct establish found expir hir join signup since model manufactur releas launch")
    | _words("vintage regist first last")
)
_AGED_THINGS = _words("make model mileage odometer km kms engine fuel title genre bedrooms employee department")

LATITUDES = _words("lat latitude northing")
LONGITUDES = _words("lon long lng longitude easting")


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
