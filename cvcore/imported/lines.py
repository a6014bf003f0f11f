"""From the lines of a file of predictions to rows, folds and models.

A row is one case. It has a line for each model, and for each repeat or fold that tests it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.split_labels import label_text
from cvcore.errors import InputError
from cvcore.imported.layout import PredictionLayout
from cvcore.problem.folds import row_parts, tested_parts
from cvcore.tables import Table
from cvcore.techniques import Splits
from cvcore.words import counted, quoted

_NAME_THE_ROWS = (
    "Choose a column that says which case each line is about (row=), "
    "or say that no column names the models (model=False)."
)


@dataclass(frozen=True, eq=False)
class PredictionLines:
    frame: pd.DataFrame
    """The lines that have a true value."""
    firsts: np.ndarray
    """For each row, the position of its first line."""
    splits: Splits
    """Each fold is taken to have trained on all the rows that it does not test."""
    by_model: dict[str, np.ndarray]
    """The positions of each model's lines, along `splits.test_rows`. With no column of models, the name is empty."""
    notes: tuple[str, ...]


def arrange(table: Table, layout: PredictionLayout) -> PredictionLines:
    """Return the table's lines in order, or raise an InputError if its models were not tested alike."""
    frame = table.frame[table.frame[layout.actual].notna()]
    if frame.empty:
        raise InputError(f"{quoted(layout.actual)} is empty. Choose the column that holds the true values.")
    folds, repeats = _folds_and_repeats(table, frame, layout)
    models, titles = _models(frame, layout.model)
    rows, repeats = _rows_and_repeats(frame, layout, models, repeats)
    firsts = np.unique(rows, return_index=True)[1]
    truth = pd.factorize(frame[layout.actual])[0]
    if (differ := np.flatnonzero(truth != truth[firsts][rows])).size:
        one, other = table.row_numbers[frame.index[[firsts[rows[differ[0]]], differ[0]]]]
        raise InputError(
            f"Rows {one:,} and {other:,} should be one case, but their true values differ. {_NAME_THE_ROWS}"
        )

    answered = frame[layout.predictions].notna().any(axis=1).to_numpy()
    if not (tested := np.flatnonzero(answered & (folds >= 0))).size:
        raise InputError("No test row has a prediction. Choose other columns for the predictions or the folds.")
    folds[tested] = np.unique(repeats[tested] * (folds.max() + 1) + folds[tested], return_inverse=True)[1]
    places = folds.astype(np.int64) * len(firsts) + rows
    tested = tested[np.lexsort((places[tested], models[tested]))]
    by_model = {titles[models[own[0]]]: own for own in np.split(tested, np.flatnonzero(np.diff(models[tested])) + 1)}
    _check_tested_alike(by_model, places, table.row_numbers[frame.index].to_numpy())
    lines = next(iter(by_model.values()))
    offsets = np.append(0, np.cumsum(np.bincount(folds[lines])))
    splits = Splits(len(firsts), rows[lines].astype(np.int32), offsets)
    notes = [*_notes(layout, len(table.frame) - len(frame), len(firsts) - len(np.unique(splits.test_rows)))]
    if repeats.any() and not (layout.fold or layout.repeat):
        notes.append(f"Each row is predicted {repeats.max() + 1:,} times, which are read as repeats of one model.")
    return PredictionLines(frame, firsts, replace(splits, repeats=_full_rounds(splits)), by_model, tuple(notes))


def _rows_and_repeats(
    frame: pd.DataFrame, layout: PredictionLayout, models: np.ndarray, repeats: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return each line's row, and its repeat where only the recurring rows show that."""
    if layout.row:
        rows = pd.factorize(frame[layout.row], sort=True, use_na_sentinel=False)[0]
    else:
        rows = pd.Series(models).groupby([models, repeats]).cumcount().to_numpy()
    if layout.row and not (layout.fold or layout.repeat):  # mlr3 stacks its repeats with nothing to tell them apart
        turns = pd.Series(rows).groupby([models, rows]).cumcount().to_numpy()
        repeats = turns if np.ptp(np.bincount(turns)) == 0 else repeats
    return rows, repeats


def _check_tested_alike(by_model: dict[str, np.ndarray], places: np.ndarray, row_numbers: np.ndarray) -> None:
    """Raise an InputError unless the models have the same `places`, the lines' pairs of fold and row, once each."""
    first, lines = next(iter(by_model.items()))
    for title, own in by_model.items():
        if (again := own[1:][np.diff(places[own]) == 0]).size:
            raise InputError(
                f"Row {row_numbers[again[0]]:,} predicts a case that its fold has predicted "
                "already. Choose the column that tells the models (model=) or the repeats (repeat=) apart, "
                "or say that every line is a case of its own (row=False)."
            )
        if not np.array_equal(places[own], places[lines]):
            raise InputError(
                f"{quoted(first)} and {quoted(title)} were not tested on the same rows in the same folds, so they "
                "cannot be compared. Give them the same folds, or a file each."
            )


def _folds_and_repeats(table: Table, frame: pd.DataFrame, layout: PredictionLayout) -> tuple[np.ndarray, np.ndarray]:
    """Return each line's fold, or -1 if it is not tested, and its repeat. caret writes both in one label."""
    folds, repeats = np.zeros(len(frame), int), np.zeros(len(frame), int)
    if layout.fold:
        parts = row_parts(Column(layout.fold, frame[layout.fold]), table)
        labels, codes = parts.cat.categories, parts.cat.codes.to_numpy()
        folds = np.append(pd.Index(tested_parts(parts)).get_indexer(labels), -1)[codes]
        found = (re.search(r"(?i)rep\D*(\d{1,6})", label) for label in labels)
        repeats = np.array([*(int(each[1]) if each else 0 for each in found), 0])[codes]
    if layout.repeat:
        repeats = pd.factorize(frame[layout.repeat], sort=True, use_na_sentinel=False)[0]
    return folds, repeats


def _models(frame: pd.DataFrame, columns: list[str]) -> tuple[np.ndarray, list[str]]:
    """Return each line's model, and the models' names: "rf", or "mtry=2" for a setting."""
    if not columns:
        return np.zeros(len(frame), int), [""]
    codes = frame.groupby(columns, sort=False, dropna=False).ngroup().to_numpy()
    firsts = frame[columns].iloc[np.unique(codes, return_index=True)[1]]
    shown = [name for name in columns if firsts[name].nunique(dropna=False) > 1] or columns[:1]
    return codes, [
        ", ".join(cell if isinstance(cell, str) else f"{name}={label_text(cell)}" for name, cell in each.items())
        for each in firsts[shown].to_dict("records")
    ]


def _full_rounds(splits: Splits) -> int:
    """Return how many times the folds go through every row, if they do so in equal rounds, and else 1."""
    rounds, rest = divmod(len(splits.test_rows), splits.n_rows)
    if rest or len(splits) % rounds:
        return 1
    whole = (np.sort(splits.test_rows.reshape(rounds, -1)) == np.arange(splits.n_rows)).all()
    return rounds if whole else 1


def _notes(layout: PredictionLayout, unlabelled: int, untested: int) -> Iterator[str]:
    if unlabelled:
        yield f"No {quoted(layout.actual)} in {counted(unlabelled, 'row')}: left out."
    if untested:
        yield f"No prediction or no test fold in {counted(untested, 'row')}: not scored."
