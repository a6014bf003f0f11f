"""Which column is most likely the one to predict. Only the table's author knows, so this reads the author's signs."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

import pandas as pd

from cvcore.cache import cached
from cvcore.diagnostics import vocabulary
from cvcore.diagnostics.columns import Column, columns_of, words_of
from cvcore.diagnostics.name_hints import ENTITIES, TIMES
from cvcore.errors import InputError
from cvcore.problem.target import guess_task, too_many_classes
from cvcore.tables import Table, table_from_frame
from cvcore.tables.cases import as_read

# Points for each sign. A name that says "target" beats all else; any other name and the last place are a close call.
_SAYS_TARGET, _EVENT, _AMOUNT, _HINT = 6, 3.5, 3, 1.4
_IN_TITLE, _LAST, _FIRST, _ONLY_OF_ITS_KIND = 2.5, 2, 0.8, 1
_DESCRIBES_THE_CASE, _UNWIELDY = -2.5, -1.5
_CLEAR_LEAD = 2
_MOST_WORDS, _MOST_CLASSES = 6, 30
_UNIT_LETTERS = 3
"""Words this short after an amount are its unit, as in `yield_t_ha` or `price_usd`."""


def guess_targets(table: Table | pd.DataFrame) -> list[str]:
    """Rank the columns that could be predicted.

    Parameters
    ----------
    table : Table or DataFrame

    Returns
    -------
    list of str
        Column names, likeliest first. `define_problem` takes the first unless it is given a target.
    """
    return list(_points(as_read(table) if isinstance(table, Table) else table_from_frame(table)))


def other_likely_targets(table: Table) -> list[str]:
    """Return the next two of `guess_targets`, or none if the first is clearly ahead."""
    points = _points(as_read(table))
    first, *others = points
    clear = not others or (points[first] - points[others[0]] >= _CLEAR_LEAD and points[first] > _LAST)
    return [] if clear else others[:2]


@cached
def _points(table: Table) -> dict[str, float]:
    """Return the points of each column that can be predicted, highest first."""
    columns = [column for column in columns_of(table.frame).values() if _can_be_predicted(column)]
    if not columns:
        raise InputError(
            "No column can be predicted: each is empty, constant, a date, an identifier or free text. "
            "Add a column with the outcome of each row."
        )
    title = "".join(words_of(PurePath(table.name).stem))
    uses = Counter(word for column in columns for word in set(column.words))
    points = {c: _name_points(c, uses) + _title_points(c, title, uses) + _form_points(c) for c in columns}
    for column, extra in _place_points([c for c in columns if not _is_who_or_when(c)] or columns):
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


def _name_points(column: Column, uses: Counter[str]) -> float:
    words = [word for word in column.words if word not in ("is", "has")]
    if _is_who_or_when(column) or (words and vocabulary.DESCRIPTIONS.issuperset(words[:1]) and len(words) <= 2):
        return _DESCRIBES_THE_CASE * (len(words) == 1 or words[-1] not in vocabulary.OUTCOME_AMOUNTS)
    if len(words) > _MOST_WORDS or vocabulary.EARLIER.intersection(words):
        return 0
    if words == ["y"]:  # Beside a single x, as likely a coordinate.
        return _HINT if uses["x"] == 1 and column.kind == "number" and column.distinct > 2 else _SAYS_TARGET
    labels = guess_task(column) == "classification"
    best = 0.0
    for word in words:
        if word in vocabulary.TARGETS:
            points: float = _SAYS_TARGET
        elif word == "class":  # Or a cabin's, or a school's.
            points = _EVENT if len(words) == 1 else _HINT
        elif word in vocabulary.OUTCOME_EVENTS:
            points = _EVENT if labels and len(words) <= 3 else _HINT
        elif word in vocabulary.OUTCOME_AMOUNTS:
            ends_the_name = all(len(w) <= _UNIT_LETTERS and w.isalpha() for w in words[words.index(word) + 1 :])
            points = _AMOUNT if ends_the_name and (column.kind == "number" or len(words) == 1) else _HINT
        else:
            happened = labels and word.endswith("ed") and len(word) > 5
            points = _HINT * (happened or (word == words[-1] and word in vocabulary.OUTCOME_HINTS))
        # A word that many columns share tells less about each.
        best = max(best, points / max(1, uses[word] - 1) ** 0.5 - 0.1 * (len(words) - 1))
    return best + _HINT * bool(vocabulary.LATER.intersection(words))


def _title_points(column: Column, title: str, uses: Counter[str]) -> float:
    """Return points for sharing words with the file's name, as in diabetes.csv or house_prices.csv."""
    words = [word for word in column.words if len(word) > 3 and uses[word] <= 2]
    if not words or _is_who_or_when(column):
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
