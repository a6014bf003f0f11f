"""Which column of a file of predictions is which. What the user did not say is guessed from names and values."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from cvcore.diagnostics.columns import Column, column_profiles, words_of
from cvcore.diagnostics.split_labels import EARLIER_SPLIT, named_as_folds, names_a_fold
from cvcore.errors import InputError
from cvcore.imported import names
from cvcore.imported.names import class_named, label_key, plain_name
from cvcore.problem.arguments import column_named
from cvcore.problem.target import MOST_CLASSES
from cvcore.words import quoted

ROUNDING = 0.006
"""By which each probability may be off, if it was saved with two decimals."""
_LISTS = ("predicted", "probability", "model")
_MOST_TRIED = 30
"""Columns that are tried as the true values."""
_EVEN = 0.8
"""Each model has at least this share of the lines of the one with the most."""
_MOST_APART = 2
"""Predicted numbers have a mean within this many standard deviations of the true ones'."""


@dataclass(frozen=True)
class PredictionLayout:
    """Names of columns, as `from_predictions` takes them."""

    actual: str
    predicted: list[str] = field(default_factory=list)
    probability: list[str] = field(default_factory=list)
    fold: str | None = None
    repeat: str | None = None
    row: str | None = None
    model: list[str] = field(default_factory=list)

    @property
    def predictions(self) -> list[str]:
        return [*self.predicted, *self.probability]

    @property
    def columns(self) -> list[str]:
        return [self.actual, *self.predictions, *self.model, *filter(None, (self.fold, self.repeat, self.row))]


def find_layout(frame: pd.DataFrame, chosen: Mapping[str, Any]) -> PredictionLayout:
    """Return the layout with these fields, and the others guessed. None means guess, and False that there is none."""
    given: dict[str, Any] = {name: _named(frame, name, value) for name, value in chosen.items() if value is not None}
    taken = [each for value in given.values() for each in (value if isinstance(value, list) else [value]) if each]
    if twice := [name for name in taken if taken.count(name) > 1]:
        raise InputError(f"{quoted(twice[0])} is chosen for two things. Choose a different column for each.")
    columns = column_profiles(frame)
    free = {name: column for name, column in columns.items() if name not in taken}
    for name, fits in (("fold", _holds_folds), ("repeat", _holds_repeats), ("row", _holds_rows)):
        if name not in given and (found := next(filter(fits, free.values()), None)):
            given[name] = free.pop(found.name).name
    models = [name for name, column in free.items() if plain_name(column) in names.MODELS and not column.continuous]
    rest = [column for name, column in free.items() if name not in models]
    layout = PredictionLayout(**given | _truth_and_predictions(columns, rest, given))
    if chosen.get("model") is None:
        layout = replace(layout, model=[name for name in models if _names_models(columns[name])])
    if chosen.get("row") is None:
        layout = replace(layout, row=_row_column(frame, columns, layout))
    if chosen.get("model") is None and layout.row:
        layout = replace(layout, model=[*layout.model, *_settings(frame, layout)])
    if chosen.get("fold") is None and layout.row and not layout.fold:
        layout = replace(layout, fold=_unnamed_folds(frame, columns, layout))
    return layout


def _named(frame: pd.DataFrame, keyword: str, value: Any) -> str | list[str] | None:
    if keyword not in _LISTS:
        return None if value is False else column_named(frame, value)
    return [column_named(frame, name) for name in (value if is_list_like(value) else [value]) if name is not False]


def _holds_folds(column: Column) -> bool:
    if column.continuous or not column.distinct:
        return False
    named = named_as_folds(column.words) or plain_name(column) in names.ITERATIONS
    return named or column.flaw == EARLIER_SPLIT or all(map(names_a_fold, column.levels))


def _holds_repeats(column: Column) -> bool:
    labelled = column.kind == "text" and all(re.fullmatch(r"(?i)rep(eat)?\W*\d+", each) for each in column.levels)
    return not column.missing and (labelled or plain_name(column) in names.REPEATS)


def _holds_rows(column: Column) -> bool:
    return plain_name(column) in names.ROWS and not column.missing


def _names_models(column: Column) -> bool:
    """Return whether each value has about as many lines. A car's model does not, and a lone `.config` is no name."""
    if column.missing or (column.distinct == 1 and plain_name(column) == "config"):
        return False
    return column.sizes.min() > max(1, _EVEN * column.sizes.max())


def _truth_and_predictions(columns: Mapping[str, Column], free: list[Column], given: Mapping[str, Any]) -> dict:
    """Return `actual`, `predicted` and `probability`: the likeliest true values that some predictions are about."""
    told = [columns[name] for keyword in ("predicted", "probability") for name in given.get(keyword, ())]
    usual = [*names.TRUTHS, *names.TARGETS]
    predicting = {names.model_named(column.name) for column in [*told, *free] if _says_prediction(column)}
    rank_of = {name: rank for rank, name in enumerate(usual)}
    ranks = {column.name: rank_of.get(plain_name(column), len(usual) + 1) for column in free}
    ranks |= {name: len(usual) for name in predicting if ranks.get(name, 0) > len(usual)}  # churn, beside churn_pred
    tried = [columns[given["actual"]]] if given.get("actual") else sorted(free, key=lambda column: ranks[column.name])
    found = []
    for actual in tried[:_MOST_TRIED]:
        if not given.get("actual") and (_says_prediction(actual) or actual.flaw or actual.kind == "date"):
            continue
        others = [column for column in free if column is not actual]
        layout = {"actual": actual.name} | ({} if told else _predictions_of(actual, others))
        if made := told or [columns[name] for name in (*layout["predicted"], *layout["probability"])]:
            agreement = max(_agreement(actual, each) for each in made)
            found.append((ranks.get(actual.name, 0), _is_likeliest_class(actual, made), -agreement, layout))
    if not found:
        raise InputError(
            "No column was found that holds predictions of another. Choose the column of true values (actual=), "
            "and that of the predictions (predicted=) or the probabilities (probability=)."
        )
    return min(found, key=lambda each: each[:-1])[-1]


def _is_likeliest_class(column: Column, predictions: list[Column]) -> bool:
    """Return whether the column is always some model's likeliest class, as its answer is and the truth is not."""
    labels = _labels(column)
    for members in class_shares(predictions, labels).values():
        members = sorted(members, key=lambda each: class_named(each.name, labels)[0] or 0)
        shares = np.column_stack([each.numbers for each in members])
        if not (shares[np.arange(len(shares)), column.codes] < shares.max(axis=1)).any():
            return True
    return False


def _labels(column: Column) -> list:
    return list(column.levels) if not column.continuous and column.distinct <= MOST_CLASSES else []


def _says_prediction(column: Column) -> bool:
    return not (names.PREDICTION | names.PROBABILITY).isdisjoint(words_of(column.name))


def _predictions_of(actual: Column, others: list[Column]) -> dict[str, list[str]]:
    """Return the columns whose names say that they predict `actual`, and whose values could."""
    labels = _labels(actual)
    keys, predicted, probability, numbered = set(map(label_key, labels)), [], [], []
    sets = class_shares(others, labels)
    in_sets = {column.name for each in sets.values() for column in each}
    for column in others:
        place, rest = class_named(column.name, labels)
        words = set(words_of(rest))
        bare = place is not None and words <= {"x"}  # caret names each probability after its class alone
        beside_set = column.name in sets  # Orange has "Tree" beside "Tree (no)" and "Tree (yes)"
        named = bare or beside_set or _says_prediction(column) or words & names.VAGUE
        if not column.distinct or not (named or column.name in in_sets):
            continue
        is_share = _is_share(column)
        is_label = column.distinct <= len(keys) and keys.issuperset(map(label_key, column.levels))
        says_label = bool(words & names.PREDICTION and not words & names.PROBABILITY) or words == {"response"}
        says_label |= beside_set
        if is_share and (place is not None or len(labels) == 2) and not (is_label and says_label and place is None):
            probability.append(column)
        elif is_share and not says_label:
            numbered.append(column)
        elif says_label and (is_label or _is_on_scale(actual, column)):
            predicted.append(column)
    if numbered and len(numbered) + len(probability) == len(labels):  # proba_0, proba_1 and so on, for named classes
        probability = [column for column in others if column in (*numbered, *probability)]
    varied = [column for column in probability if column.distinct > 2 or column.name in in_sets]
    probability = varied or (probability if predicted else [])
    return {"predicted": [each.name for each in predicted], "probability": [each.name for each in probability]}


def _is_share(column: Column) -> bool:
    return bool(column.kind == "number" and np.nanmin(column.numbers) >= 0 and np.nanmax(column.numbers) <= 1)


def class_shares(columns: Iterable[Column], labels: Sequence[object]) -> dict[str, list[Column]]:
    """Return the sets of columns that are named after each class and add up to 1, by the rest of their name.

    Those are probabilities whatever they are called, unless they hold only 0 and 1, as a one-hot encoding does.
    """
    found = defaultdict(list)
    for column in columns if len(labels) > 1 else ():
        place, rest = class_named(column.name, labels) if column.distinct and _is_share(column) else (None, "")
        if place is not None:
            found[rest.strip(" ._([")].append(column)
    shares = {rest: pd.DataFrame({each.name: each.numbers for each in members}) for rest, members in found.items()}
    return {
        rest: found[rest]
        for rest, each in shares.items()
        if each.shape[1] == len(labels) and add_up(each) and (each % 1 > 0).any(axis=None)
    }


def add_up(shares: pd.DataFrame) -> bool:
    """Return whether each row's probabilities add up to 1."""
    return bool(((shares.dropna().sum(axis=1) - 1).abs() <= ROUNDING * shares.shape[1]).all())


def _is_on_scale(actual: Column, column: Column) -> bool:
    if not (actual.kind == column.kind == "number" and actual.distinct > 2):
        return False
    return abs(np.nanmean(actual.numbers) - np.nanmean(column.numbers)) < _MOST_APART * np.nanstd(actual.numbers)


def _agreement(actual: Column, column: Column) -> float:
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(abs(pd.Series(actual.numbers).corr(pd.Series(column.numbers)))))


def _row_column(frame: pd.DataFrame, columns: Mapping[str, Column], layout: PredictionLayout) -> str | None:
    """Return the column that says which lines are about the same row, which must then agree on the true value."""
    lists = [*layout.model, *filter(None, (layout.repeat, layout.fold))]
    identifiers = [
        name
        for name, column in columns.items()
        if lists and column.named_as_id and not column.missing and name not in layout.columns
        if column.sizes.min() == column.sizes.max() > 1 and not frame.duplicated([name, *lists]).any()
    ]
    candidates = [*filter(None, [layout.row]), *identifiers]
    return next((name for name in candidates if frame.groupby(name)[layout.actual].nunique().max() <= 1), None)


def _unnamed_folds(frame: pd.DataFrame, columns: Mapping[str, Column], layout: PredictionLayout) -> str | None:
    """Return the column that tells apart the tests of one row, where rows are tested more than once."""
    keys = [*layout.model, *filter(None, (layout.row, layout.repeat))]
    if not frame.duplicated(keys).any():
        return None
    others = (c for name, c in columns.items() if name not in layout.columns and not c.continuous and not c.missing)
    return next((c.name for c in others if c.sizes.min() > 1 and not frame.duplicated([*keys, c.name]).any()), None)


def _settings(frame: pd.DataFrame, layout: PredictionLayout) -> list[str]:
    """Return the columns that tell apart several predictions for one row and fold, as caret's tuning grid does."""
    keys = [*layout.model, *filter(None, (layout.row, layout.repeat, layout.fold))]
    if not frame.duplicated(keys).any():
        return []
    lines = frame.groupby(keys, dropna=False)
    others = (name for name in frame if name not in layout.columns)
    return [name for name in others if 1 < frame[name].nunique() == lines[name].nunique().min()]
