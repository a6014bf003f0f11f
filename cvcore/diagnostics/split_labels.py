"""The labels with which a table marks its own split: fold numbers, or train and test."""

import re
from collections.abc import Sequence
from string import ascii_uppercase
from typing import TypeAlias

import numpy as np
import pandas as pd

Levels: TypeAlias = pd.Index | np.ndarray

EARLIER_SPLIT = "marks an earlier split"
TRAIN, VALIDATION, TEST = "train", "validation", "test"
_SPELLINGS = {
    TRAIN: "train training trn tr learn learning analysis",
    VALIDATION: "validation valid val validate validating dev development",
    TEST: "test testing tst te holdout heldout eval evaluation assessment",
}
_PARTS = {spelling: part for part, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_FILLERS = {"set", "data", "sample", "rows", "is", "in", "for", "flag", "id", "ids", "no", "nr", "num", "number", "k"}
_FILLERS |= {"index", "idx", "assignment", "group", "outer", "stratified", "strat", "test", "val", "validation"}
_FILLERS |= {"random", "grouped", "patient", "subject", "user", "site", "spatial", "time", "inner", "cross"}
_CLEAR_NAMES = {"fold", "folds", "kfold", "foldid", "cvfold", "split", "resample"}
_VAGUE_NAMES = {"cv", "partition"}
_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_FOLD = re.compile(r"(?:fold|split|cv|resample|bootstrap|slice)[\W_]*\d+(?:[\W_]*rep\D*\d+)?", re.IGNORECASE)

MOST_FOLDS = 100
"""A column with more values is not taken for folds unless the user says so."""
_NUMBERINGS = [[str(first + n) for n in range(MOST_FOLDS)] for first in (0, 1)] + [list(ascii_uppercase)]
_KNOWN_SHARE = 0.9
"""A few mistyped labels do not stop a column from being a split."""


def label_text(level: object) -> str:
    """Return a cell as text, with 2.0 written as 2."""
    return f"{level:.15g}" if isinstance(level, float) else str(level)


def parts_named(name: Sequence[str], levels: Levels) -> list[str | None]:
    """Return TRAIN, VALIDATION, TEST or None for each level of a column whose name has these words.

    A column such as `is_test` names one part, and its yes and no say which rows are in it.
    """
    texts = [label_text(level).lower() for level in levels]
    named = [_PARTS[word] for word in name if word in _PARTS and len(word) > 3]
    if len(named) == 1 and _FILLERS.issuperset(set(name) - _PARTS.keys()) and _FLAGS.keys() >= set(texts):
        other = TEST if named[0] == TRAIN else TRAIN
        return [named[0] if _FLAGS[text] else other for text in texts]
    return [_PARTS.get(re.sub(r"^\d[\W_]|[\W_]|(set|data|sample)$", "", text)) for text in texts]


def names_a_fold(level: object) -> bool:
    """Return whether a label is such as Fold3, or Fold03.Rep2."""
    return isinstance(level, str) and bool(_FOLD.fullmatch(level))


def named_as_folds(name: Sequence[str]) -> bool:
    """Return whether a column's name, in words, says that it holds folds."""
    words = {word for word in name if not word.isdigit()} - _FILLERS
    return bool(words) and words <= _CLEAR_NAMES | _VAGUE_NAMES


def marks_a_split(name: Sequence[str], levels: Levels, sizes: np.ndarray) -> bool:
    """Return whether a column with this name, these values and these rows for each is a split, beyond much doubt."""
    if not 2 <= len(levels) <= MOST_FOLDS:
        return False
    parts = parts_named(name, levels)
    if TRAIN in parts and len(set(parts) - {None}) > 1:
        # A yes or no under the bare name "test" or "training" is more often a fact about the case.
        is_fact = len(name) == 1 and name[0] != "holdout" and label_text(levels[0]).lower() in _FLAGS
        return not is_fact and sizes[[part is not None for part in parts]].sum() >= _KNOWN_SHARE * sizes.sum()
    if all(map(names_a_fold, levels)):
        return True
    texts = {label_text(level) for level, part in zip(levels, parts, strict=True) if not part} - {"-1"}
    if not named_as_folds(name) or not any(texts == set(labels[: len(texts)]) for labels in _NUMBERINGS):
        return False
    if _CLEAR_NAMES.isdisjoint(name):
        return len(texts) > 2 and sizes.max() <= 2 * sizes.min()
    return len(texts) > 2 or sizes.max() <= 10 * sizes.min()
