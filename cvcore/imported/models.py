"""From columns of predicted values and probabilities to each model's `Predictions`."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.stats import mannwhitneyu
from sklearn.base import BaseEstimator

from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.split_labels import label_text
from cvcore.engine import Predictions
from cvcore.errors import InputError
from cvcore.imported.layout import ROUNDING, PredictionLayout, add_up
from cvcore.imported.names import class_named, label_key, model_named
from cvcore.models import MODELS, Learner
from cvcore.problem import Problem
from cvcore.problem.problem import NO_REFIT
from cvcore.problem.target import affirms
from cvcore.words import counted, listed, number, quoted

_CLEARLY = 0.001
"""A p-value at which a ranking is the wrong way round, and not just poor."""


@dataclass(frozen=True)
class Imported(Learner):
    """A model that is known only by its predictions."""

    key: str
    is_named: bool = True

    @property
    def title(self) -> str:
        if not self.is_named:
            return "Your model"
        return MODELS[self.key].title if self.key in MODELS else self.key

    def pipeline(self, problem: Problem, seed: int) -> BaseEstimator:
        raise InputError(NO_REFIT)


@dataclass
class ModelColumns:
    """The columns that hold one model's predictions."""

    predicted: str | None = None
    probability: list[str] = field(default_factory=list)
    """One for each class, in the classes' order, or a single one where there are two classes."""
    about: int | None = None
    """The class that a single probability is of, if its name says."""
    is_confidence: bool = False
    """Whether it is instead of whichever class was predicted."""


def model_columns(frame: pd.DataFrame, layout: PredictionLayout, classes: np.ndarray) -> dict[str, ModelColumns]:
    """Return the models that lie side by side, by name. A lone model has an empty name."""
    found = list(_probability_sets(frame, layout.probability, classes))
    for name in layout.predicted:
        alone = len(layout.predicted) == len(found) == 1
        if same := [each for prefix, each in found if not each.predicted and (alone or _alike(prefix, name))]:
            same[0].predicted = name
        else:
            found.append((name, ModelColumns(name)))
    if len(found) == 1:
        return {"": found[0][1]}
    whole = [prefix if len(each.probability) > 1 else (each.probability or [prefix])[0] for prefix, each in found]
    return {name.strip(" ._(["): each for name, (_, each) in zip(whole, found, strict=True)}


def _alike(one: str, other: str) -> bool:
    return model_named(one) == model_named(other)


def _probability_sets(frame: pd.DataFrame, names: list[str], classes: np.ndarray) -> Iterator[tuple[str, ModelColumns]]:
    """Yield each model's probabilities, with the part of their names that they share."""
    prefixes: dict[str, list[tuple[int | None, str]]] = defaultdict(list)
    for name in names:
        _check_probabilities(frame[name])
        place, prefix = class_named(name, classes.tolist())
        prefixes[prefix].append((place, name))
    if len(names) > len(classes) and add_up(frame[names]):
        raise InputError(
            f"{listed(map(quoted, names), 3)} are the probabilities of {len(names):,} classes, but the true values "
            f"hold only {listed(map(quoted, classes))}. Test rows of every class, or choose the predicted class alone "
            "(predicted=)."
        )
    named = all(place is not None for members in prefixes.values() for place, _ in members)
    if not named and len(names) == len(classes) and add_up(frame[names]):
        yield "", ModelColumns(probability=names)  # as predict_proba gives them
        return
    for prefix, members in prefixes.items():
        columns = [name for _, name in sorted(members, key=lambda each: each[0] or 0)]
        if len(columns) == len(classes) and add_up(frame[columns]):
            yield prefix, ModelColumns(probability=columns)
        elif len(classes) == 2:  # "model_0" and "model_1" are two models, since they do not add up.
            for place, name in members:
                lone = len(members) == 1 and (not label_text(classes[place or 0]).isdigit() or len(prefixes) == 1)
                yield prefix if lone else name, ModelColumns(None, [name], place if lone else None)
        else:
            raise InputError(
                f"There are {len(classes):,} classes ({listed(map(quoted, classes))}), so each model needs as many "
                f"probabilities, adding up to 1, and {listed(map(quoted, columns), 3)} will not do. "
                "Choose a column for each class, or the predicted class (predicted=)."
            )


def _check_probabilities(cells: pd.Series) -> None:
    if cells.dtype.kind not in "biuf":
        raise InputError(f"{quoted(cells.name)} does not hold numbers. Choose it as the predicted class (predicted=).")
    if cells.min() < 0 or cells.max() > 1 + ROUNDING:
        raise InputError(
            f"{quoted(cells.name)} runs from {number(cells.min())} to {number(cells.max())}, but probabilities lie "
            "between 0 and 1. Divide percentages by 100, or choose another column."
        )


def is_confidence(frame: pd.DataFrame, columns: ModelColumns) -> bool:
    """Return whether a single probability is at least a half for both predicted classes, with no cut-off between."""
    if not columns.predicted or columns.about is not None:
        return False
    ranges = frame.groupby(columns.predicted)[columns.probability[0]].agg(["min", "max"])
    return len(ranges) == 2 and ranges["min"].min() >= 0.5 and ranges["min"].max() < ranges["max"].min()


def class_predicted(problem: Problem, frame: pd.DataFrame, columns: ModelColumns, chosen: bool) -> int:
    """Return the class that a single probability is of: the one in its name, or else the positive one.

    Tools differ, so clearly reversed values overrule that, unless `positive` was `chosen` or the labels are yes and no.
    """
    classes = problem.classes.tolist()
    positive = classes.index(problem.positive)
    if columns.about is not None or chosen or affirms(classes[0]) != affirms(classes[1]):
        return positive if columns.about is None else columns.about
    shares = frame[columns.probability[0]]
    is_positive = _positions(frame[columns.predicted or problem.target], problem) == positive
    sides = shares[is_positive].dropna(), shares[~is_positive].dropna()
    backwards = min(map(len, sides)) and mannwhitneyu(*sides, alternative="less").pvalue < _CLEARLY
    return 1 - positive if backwards else positive


def read_predictions(problem: Problem, lines: pd.DataFrame, columns: ModelColumns) -> Predictions:
    """Return one model's predictions. It may leave its probabilities, or its predicted classes, blank throughout."""
    names = [name for name in (columns.predicted, *columns.probability) if name and lines[name].notna().any()]
    for name in names or [columns.predicted or columns.probability[0]]:
        cells = lines[name]
        if (blank := cells.index[cells.isna() | cells.isin([np.inf, -np.inf])]).size:
            raise InputError(
                f"{quoted(name)} has no value in {counted(len(blank), 'tested row')}, first in row "
                f"{problem.table.row_numbers[blank].min():,}. Fill them in, or remove those rows for every model."
            )
    if problem.task == "regression":
        if (cells := lines[columns.predicted]).dtype.kind not in "biuf":
            raise InputError(f"{quoted(cells.name)} does not hold numbers, as the true values do. Choose another.")
        return Predictions(cells.to_numpy(float))
    shares = None
    if set(names).intersection(columns.probability):
        shares = lines[columns.probability].to_numpy(float).clip(0, 1)
        if shares.shape[1] == 1:
            about = _positions(lines[columns.predicted], problem)[:, None] if columns.is_confidence else columns.about
            shares = np.where(np.arange(2) == about, shares, 1 - shares)
        shares = shares / shares.sum(axis=1, keepdims=True)
    if shares is not None and columns.predicted not in names:
        return Predictions(shares.argmax(axis=1).astype(np.int32), shares)
    return Predictions(_positions(lines[columns.predicted], problem), shares)


def _positions(labels: pd.Series, problem: Problem) -> np.ndarray:
    """Return each label's place among the problem's classes."""
    column, classes = Column(str(labels.name), labels), problem.classes.tolist()
    places = {spell(label): place for spell in (label_key, label_text) for place, label in enumerate(classes)}
    found = [places.get(label_text(level), places.get(label_key(level), -1)) for level in column.levels]
    if -1 in found:
        raise InputError(
            f"{quoted(column.name)} holds {quoted(label_text(column.levels[found.index(-1)]))}, which is not a class "
            f"of {quoted(problem.target)} ({listed(map(quoted, classes))}). Write the classes the same way in both."
        )
    return np.array([*found, -1], np.int32)[column.codes]
