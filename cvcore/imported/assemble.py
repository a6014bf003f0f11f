"""A file of out-of-fold predictions, as a Result."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, get_args

import numpy as np
import pandas as pd

from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Evidence
from cvcore.engine import Predictions
from cvcore.errors import InputError, public
from cvcore.imported.baselines import baseline_predictions, baselines_for, is_baseline
from cvcore.imported.layout import PredictionLayout, find_layout
from cvcore.imported.lines import PredictionLines, arrange
from cvcore.imported.models import (
    Imported,
    ModelColumns,
    class_predicted,
    is_confidence,
    model_columns,
    read_predictions,
)
from cvcore.imported.problem import imported_problem, imported_splits
from cvcore.models import BASELINES, Learner, Model
from cvcore.problem import Problem, Task
from cvcore.problem.target import guess_task
from cvcore.scoring import Result
from cvcore.scoring.run import Run
from cvcore.scoring.score import checked_interval
from cvcore.tables import Table, as_table
from cvcore.tables.formats.source import Source
from cvcore.techniques import Given, Splits
from cvcore.words import listed, quoted

Name = str | int | Literal[False] | None
Names = Name | Sequence[str | int]

MOST_MODELS = 100
"""Every pair of them is compared."""


@public
def from_predictions(
    table: Table | pd.DataFrame | Source,
    actual: str | int | None = None,
    *,
    predicted: Names = None,
    probability: Names = None,
    fold: Name = None,
    repeat: Name = None,
    row: Name = None,
    model: Names = None,
    groups: Names = None,
    time: Name = None,
    task: Task | None = None,
    positive: Hashable | None = None,
    interval: str | None = None,
) -> Result:
    """Score predictions that another tool made for rows that its models had not seen.

    None means guess, from the usual names and the values. False means that there is no such column.

    Parameters
    ----------
    table : Table, DataFrame or path
    actual : column
        The true values.
    predicted : column or list of columns
        Predicted numbers or classes, a column for each model. By default, the likeliest class.
    probability : column or list of columns
        For two classes, a column for each model: the probability of the class that its name ends in, or else of the
        positive one. Or a column for each class.
    fold : column
        Which fold tested the row, or train and test. Without it, all rows are one test set.
    repeat : column
        Which round of a repeated cross-validation the line is from.
    row : column
        Which lines are about the same row. Without it, each model and repeat must list the rows in the same order.
    model : column or list of columns
        Which model the line is from, where models lie below each other.
    groups : column or list of columns
        Rows that share its value are one person, device or site.
    time : column
        When each row happened. Folds that are one period after another are scored as forecasts.
    task : "classification" or "regression"
    positive : label
        The class of interest, where there are two.
    interval : {"sandwich", "corrected_t"}, optional
        As for `evaluate`.

    Returns
    -------
    Result
        For everything that reads stored predictions. Whatever must fit the model again raises an InputError.
    """
    interval = checked_interval(interval)
    if task not in (None, *get_args(Task)):
        raise InputError(f"There is no task {quoted(task)}. Choose “classification” or “regression”.")
    table = as_table(table)
    shape = {"fold": fold, "repeat": repeat, "row": row, "model": model}
    layout = find_layout(table.frame, {"actual": actual, "predicted": predicted, "probability": probability} | shape)
    layout, task = _settled(table.frame, layout, task)
    lines = arrange(table, layout)
    problem = imported_problem(table, layout, lines, task, positive, groups, time)
    splits = imported_splits(problem, layout, lines.splits)
    columns = model_columns(lines.frame, layout, problem.classes)
    if (count := len(columns) * len(lines.by_model)) > MOST_MODELS:
        raise InputError(f"The file holds {count:,} models, and the limit is {MOST_MODELS}. Keep fewer of them.")
    single = [each for each in columns.values() if len(each.probability) == 1]
    for each in single:
        each.is_confidence = is_confidence(lines.frame, each)
        each.about = None if each.is_confidence else class_predicted(problem, lines.frame, each, positive is not None)
    made = dict(_read(problem, splits, lines, columns))
    for baseline in baselines_for(problem, splits):
        if baseline not in made:
            made[baseline] = baseline_predictions(problem, splits, baseline)
    problem = replace(
        problem,
        imported=True,
        notes=(*_class_notes(problem, single), *problem.notes),
        overrides={**problem.overrides, **{name: False for name, value in shape.items() if value is False}},
        # With no training row in the file, nothing can be said of what the two sides share.
        evidence=problem.evidence if splits.train_sizes.any() else Evidence(),
    )
    runs = {learner.key: Run.of(problem, splits, learner, each) for learner, each in made.items()}
    return Result(problem, Given(splits), splits, 0, runs, interval)


def _settled(frame: pd.DataFrame, layout: PredictionLayout, task: Task | None) -> tuple[PredictionLayout, Task]:
    """Return the layout and the task. Fractions that are said to predict one of two classes are probabilities."""
    actual = Column(layout.actual, frame[layout.actual])
    fractions = [name for name in layout.predicted if Column(name, frame[name]).continuous]
    if task is None and not layout.probability and actual.kind == "number" and actual.distinct > 2:
        task = "regression" if fractions else guess_task(actual)
    if task == "regression" and not layout.predicted:
        raise InputError("Probabilities are for classes. For a number, choose the predicted values (predicted=).")
    if task == "regression":
        return replace(layout, probability=[]), task
    labels = [name for name in layout.predicted if name not in fractions]
    return replace(layout, predicted=labels, probability=[*layout.probability, *fractions]), "classification"


def _read(
    problem: Problem, splits: Splits, lines: PredictionLines, columns: dict[str, ModelColumns]
) -> Iterator[tuple[Learner, Predictions]]:
    """Yield each model's predictions along `splits.test_rows`, which may be in order of time within each fold."""
    places = [each.fold_of.astype(np.int64) * each.n_rows + each.test_rows for each in (lines.splits, splits)]
    order = np.searchsorted(*places)
    needed = [name for each in columns.values() for name in (each.predicted, *each.probability) if name]
    for title, own in lines.by_model.items():
        for name, each in columns.items():
            predictions = read_predictions(problem, lines.frame[needed].iloc[own[order]], each)
            if not (key := ", ".join(filter(None, (title, name)))):
                yield Imported("model", is_named=False), predictions
            elif is_baseline(key, predictions, problem, splits):
                yield Model(key), predictions
            else:
                yield Imported(key + (" (file)" if key in BASELINES else "")), predictions


def _class_notes(problem: Problem, single: list[ModelColumns]) -> Iterator[str]:
    for place, label in [*enumerate(map(quoted, problem.classes)), (None, "the predicted class")]:
        if names := [quoted(each.probability[0]) for each in single if each.about == place]:
            yield f"{listed(names, 3)} {'is' if len(names) == 1 else 'are'} read as the probability of {label}."
