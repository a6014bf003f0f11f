"""Which column is most likely the one to predict. Only the table's author knows, so this reads the author's signs."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePath

import pandas as pd

from cvcore.cache import cached
from cvcore.diagnostics import vocabulary
from cvcore.diagnostics.columns import Column, column_profiles, words_of
from cvcore.diagnostics.name_hints import ENTITIES, TIMES
from cvcore.errors import InputError
from cvcore.problem.target import guess_task, too_many_classes
from cvcore.tables import Table, as_table
from cvcore.tables.cases import as_read
from cvcore.tables.reading import Source

# Points for each sign. A name that says "target" beats all else; any other name and the last place are a close call.
_SAYS_TARGET, _EVENT, _AMOUNT, _HINT = 6, 3.5, 3, 1.4
_IN_TITLE, _QUESTION, _LAST, _FIRST, _ONLY_OF_ITS_KIND = 2.5, 2.4, 2, 0.8, 1
_DESCRIBES_THE_CASE, _UNWIELDY = -2.5, -1.5
_CLEAR_LEAD = 2
_MOST_WORDS, _MOST_CLASSES, _FAMILY = 6, 30, 4
_UNIT_LETTERS = 3
"""Words this short after an amount are its unit, as in `yield_t_ha` or `price_usd`."""


def guess_targets(table: Table | pd.DataFrame | Source) -> list[str]:
    """Rank the columns that could be predicted.

    Parameters
    ----------
    table : Table, DataFrame or path

    Returns
    -------
    list of str
        Column names, likeliest first. `define_problem` takes the first unless it is given a target.
    """
    return list(_points(as_table(table)))


def other_likely_targets(table: Table) -> list[str]:
    """Return the next two of `guess_targets`, or none if the first is clearly ahead."""
    points = _points(as_read(table))
    first, *others = points
    clear = not others or (points[first] - points[others[0]] >= _CLEAR_LEAD and points[first] > _LAST)
    return [] if clear else others[:2]


@cached
def _points(table: Table) -> dict[str, float]:
    """Return the points of each column that can be predicted, highest first."""
    columns = [column for column in column_profiles(table.frame).values() if _can_be_predicted(column)]
    if not columns:
        raise InputError(
            "No column can be predicted: each is empty, constant, a date, an identifier or free text. "
            "Add a column with the outcome of each row."
        )
    title = "".join(words_of(PurePath(table.name).stem))
    uses = Counter(word for column in columns for word in set(column.words))
    named = {column: _name_points(column, uses) for column in columns}
    # Beside a yes or no such as "churned", a price or a salary is there to explain it.
    has_event = any(column.distinct == 2 and named[column] > _QUESTION for column in columns)
    amounts = [c for c in columns if has_event and c.distinct > 2 and vocabulary.TARGETS.isdisjoint(c.words)]
    named |= {column: min(named[column], named[column] / 2) for column in amounts}
    points = {c: named[c] + _title_points(c, title, uses) + _form_points(c) for c in columns}
    own = [c for c in _without_families(columns, uses) if not _is_who_or_when(c)]
    for column, extra in _place_points(own or columns):
        points[column] += extra
    ranked = sorted(columns, key=points.__getitem__)[::-1]  # Of equals, the later one leads.
    return {column.name: points[column] for column in ranked}


def _can_be_predicted(column: Column) -> bool:
    if column.flaw or column.kind == "date" or (column.kind == "text" and too_many_classes(column)):
        return False
    # A column of marks is more often a remark than the outcome, so it takes an outcome's name.
    return not column.is_tick_box or (column.is_ticked_yes and _name_points(column, Counter()) > _HINT)


def _is_who_or_when(column: Column) -> bool:
    return column.named_as_id or (bool(column.words) and (ENTITIES | TIMES).issuperset(column.words))


def _without_families(columns: Sequence[Column], uses: Counter[str]) -> list[Column]:
    """Return the columns but for long numbered runs, such as item_1 to item_27, which leave the others the ends."""
    return [c for c in columns if not (len(c.words) > 1 and c.words[-1].isdigit() and uses[c.words[0]] > _FAMILY)]


def _is_among(word: str, known: frozenset[str]) -> bool:
    """Return whether the word is known as it stands, or without an ending: wages, renewed, cancelled."""
    stems = (word[:-1], word[:-2], word[:-3]) if word.endswith("ed") else (word.removesuffix("s"),)
    return not known.isdisjoint((word, *stems))


def _name_points(column: Column, uses: Counter[str]) -> float:
    words = [word for word in column.words if word not in vocabulary.QUESTIONS]
    if _is_who_or_when(column) or (words and vocabulary.DESCRIPTIONS.issuperset(words[:1]) and len(words) <= 2):
        return _DESCRIBES_THE_CASE * (len(words) == 1 or words[-1] not in vocabulary.OUTCOME_AMOUNTS)
    if len(words) > _MOST_WORDS or vocabulary.EARLIER.intersection(words):
        return 0
    if words == ["y"]:  # Beside a single x, as likely a coordinate.
        return _HINT if uses["x"] == 1 and column.kind == "number" and column.distinct > 2 else _SAYS_TARGET
    labels = guess_task(column) == "classification"
    # "is_safe" asks a question, unless many columns do.
    best = _QUESTION / max(uses[column.words[0]], 1) if column.distinct == 2 and words != column.words else 0.0
    for word in words:
        if word in vocabulary.TARGETS:
            points: float = _SAYS_TARGET
        elif word == "class":  # Or a cabin's, or a school's.
            points = _EVENT if len(words) == 1 else _HINT
        elif labels and len(words) <= 3 and _is_among(word, vocabulary.OUTCOME_EVENTS):
            points = _EVENT
        elif _is_among(word, vocabulary.OUTCOME_AMOUNTS):
            after = takewhile(lambda w: w != "per", words[words.index(word) + 1 :])
            ends_the_name = all(w.isalpha() and (len(w) <= _UNIT_LETTERS or w == "amount") for w in after)
            points = _AMOUNT if ends_the_name and (column.kind == "number" or len(words) == 1) else _HINT
        elif labels and word.endswith("ed") and len(word) > 5:
            points = _QUESTION if column.distinct == 2 and len(words) == 1 else _HINT
        else:
            hinted = word == words[-1] and word in vocabulary.OUTCOME_HINTS
            points = _HINT * (hinted or word in vocabulary.OUTCOME_EVENTS)
        # A word that many columns share tells less about each.
        best = max(best, points / max(1, uses[word] - 1) ** 0.5 - 0.1 * (len(words) - 1))
    return best + _HINT * bool(vocabulary.LATER.intersection(words))


def _title_points(column: Column, title: str, uses: Counter[str]) -> float:
    """Return points for sharing words with the file's name, as in diabetes.csv or house_prices.csv."""
    words = [word for word in column.words if len(word) > 3 and uses[word] <= 2]
    if _is_who_or_when(column):
        return 0
    if len(title) > 2 and "".join(column.words) in (title, title.removesuffix("s")):
        return _EVENT
    if not words:
        return 0
    return _IN_TITLE * sum(word in title for word in words) / len(column.words)


def _form_points(column: Column) -> float:
    """Return a penalty for very many classes, and for blanks."""
    many_classes = column.kind == "text" and column.distinct > _MOST_CLASSES
    return _UNWIELDY * (many_classes + min(1.0, 20 * float(column.series.isna().mean())))


def _place_points(columns: Sequence[Column]) -> list[tuple[Column, float]]:
    """Return points for being at one end of the table, or the only class among measurements, or the reverse."""
    places = [(columns[-1], _LAST), (columns[0], _FIRST), *((column, _FIRST / 2) for column in columns[-2:-1])]
    labels = [column for column in columns if not column.continuous and column.distinct <= 10]
    others = [column for column in columns if column not in labels]
    for kind, rest in ((labels, others), (others, labels)):
        if len(kind) == 1 and len(rest) > 2:
            places.append((kind[0], _ONLY_OF_ITS_KIND))
    return places
