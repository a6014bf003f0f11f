"""The pipelines' preprocessing in plain NumPy: columns are encoded once, and each fold is prepared once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cvcore.models.preprocessing import MOST_LEVELS, column_kinds
from cvcore.problem import Problem


@dataclass(frozen=True, eq=False)
class Encoded:
    numbers: np.ndarray
    """One row per column, NaN where missing."""
    codes: list[np.ndarray]
    """Per category column, each row's place among the sorted values; missing comes last."""
    outcomes: np.ndarray
    n_classes: int


def encode(problem: Problem) -> Encoded:
    numbers, categories = column_kinds(problem.X)
    return Encoded(
        np.ascontiguousarray(problem.X[numbers].to_numpy(dtype=float).T),
        [pd.factorize(problem.X[name], sort=True, use_na_sentinel=False)[0] for name in categories],
        problem.outcomes,
        len(problem.classes),
    )


def prepare(data: Encoded, train: np.ndarray, test: np.ndarray, scaled: bool) -> tuple[np.ndarray, np.ndarray]:
    """The training and test matrices of one fold. Everything is learned from the training rows."""
    seen, unseen = data.numbers.take(train, axis=1), data.numbers.take(test, axis=1)
    _impute(seen, unseen)
    if scaled:
        _scale(seen, unseen)
    if not data.codes:
        return seen.T, unseen.T
    places = [_one_hot_places(codes, train) for codes in data.codes]

    def widen(numbers: np.ndarray, rows: np.ndarray) -> np.ndarray:
        flags = [
            place[codes[rows]] == np.arange(place.max() + 1)[:, None]
            for codes, place in zip(data.codes, places, strict=True)
        ]
        return np.concatenate([numbers, *flags]).T

    return widen(seen, train), widen(unseen, test)


def _impute(seen: np.ndarray, unseen: np.ndarray) -> None:
    for column in np.flatnonzero(np.isnan(seen).any(axis=1) | np.isnan(unseen).any(axis=1)):
        present = seen[column][~np.isnan(seen[column])]
        fill = np.median(present) if len(present) else 0.0
        for values in (seen[column], unseen[column]):
            values[np.isnan(values)] = fill


def _scale(seen: np.ndarray, unseen: np.ndarray) -> None:
    # The same operations in the same order as StandardScaler, so that tied distances stay tied.
    n_rows = seen.shape[1]
    mean = seen.sum(axis=1, keepdims=True) / n_rows
    seen -= mean
    drift = seen.sum(axis=1, keepdims=True)
    variance = ((seen**2).sum(axis=1, keepdims=True) - drift**2 / n_rows) / n_rows
    noise = n_rows * np.finfo(float).eps
    spread = np.sqrt(np.where(variance <= noise * variance + (noise * mean) ** 2, 1.0, variance))
    seen /= spread
    unseen -= mean
    unseen /= spread


def _one_hot_places(codes: np.ndarray, train: np.ndarray) -> np.ndarray:
    """For each category value, the column that flags it, or -1 for none."""
    counts = np.bincount(codes[train], minlength=codes.max() + 1)
    own = np.flatnonzero(counts)
    places = np.full(len(counts), -1)
    if len(own) >= MOST_LEVELS:
        own = np.sort(own[np.argsort(counts[own], kind="stable")[1 - MOST_LEVELS :]])
        places[:] = len(own)
    places[own] = np.arange(len(own))
    return places
