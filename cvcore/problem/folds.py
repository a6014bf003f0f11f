"""From a column of fold numbers, or of train and test, to the part of the split that each row is in."""

import re

import numpy as np
import pandas as pd

from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.split_labels import TEST, TRAIN, VALIDATION, label_text, parts_named
from cvcore.errors import InputError
from cvcore.tables import Table
from cvcore.words import counted, listed, quoted

_REMEDY = "Write a fold number in every row, or else train or test."


def row_parts(column: Column, table: Table) -> pd.Series:
    """Return each row's part as a category: "train", "validation", "test" or a fold's label. Blanks stay blank.

    As in scikit-learn's PredefinedSplit, fold -1 is never tested.
    """
    named = parts_named(column.words, column.levels)
    texts = [label_text(level) for level in column.levels]
    labels = [part or (TRAIN if text == "-1" else text) for part, text in zip(named, texts, strict=True)]
    kinds = np.array(["part" if part else _kind(text) for part, text in zip(named, texts, strict=True)])
    usual = max(("part", "whole", "text"), key=lambda kind: column.sizes[kinds == kind].sum())
    if (odd := np.flatnonzero(kinds != usual)).size:
        rows = column.series.index[np.isin(column.codes, odd)]
        raise InputError(
            f"{quoted(column.name)} cannot give the folds: it holds {listed((quoted(texts[i]) for i in odd), 3)} in "
            f"{counted(len(rows), 'row')}, first in row {table.row_numbers[rows[0]]:,}. {_REMEDY}"
        )
    parts = pd.Index(sorted(set(labels), key=_natural_order))
    codes = np.append(parts.get_indexer(labels), -1)[column.codes]
    return pd.Series(pd.Categorical.from_codes(codes, parts), column.series.index, name=column.name)


def chosen_folds(table: Table, name: str, rows: pd.Index) -> pd.Series:
    """Return `row_parts` for these rows, if they leave some to train on and some to test."""
    column = Column(name, table.frame.loc[rows, name])
    folds = row_parts(column, table)
    if len(parts := folds.cat.categories) < 2:
        held = f"only {quoted(parts[0])}" if len(parts) else "nothing"
        raise InputError(f"{quoted(column.name)} holds {held} in the rows that have a target. {_REMEDY}")
    return folds


def tested_parts(folds: pd.Series) -> list[str]:
    """Return the parts that are each tested once, by a model that trains on all the others.

    Validation rows are tested only where no test rows are, as inside a search.
    """
    present = folds.cat.remove_unused_categories().cat.categories.tolist()
    return [part for part in present if part not in (TRAIN, VALIDATION)] or [VALIDATION] * (VALIDATION in present)


def fold_notes(folds: pd.Series | None) -> list[str]:
    if folds is None:
        return []
    notes = []
    if blank := int(folds.isna().sum()):
        notes.append(f"No {quoted(folds.name)} in {counted(blank, 'row')}: neither trained on nor tested by its folds.")
    if {VALIDATION, TEST} <= set(folds.cat.categories):
        notes.append("The validation rows are trained on too, and only the test rows are scored.")
    return notes


def _kind(text: str) -> str:
    number = re.fullmatch(r"-?\d+(\.\d+)?(e[-+]\d+)?", text)
    return "text" if not number else "fraction" if number[1] else "whole"


def _natural_order(label: str) -> list[int | str]:
    """Fold2 comes before Fold10."""
    return [int(piece) if place % 2 else piece for place, piece in enumerate(re.split(r"(\d+)", label))]
