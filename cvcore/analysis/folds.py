"""What is in each fold, summed up to a size that does not grow with the rows or the folds."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd

from cvcore.cache import cached
from cvcore.scoring import Metric, Result
from cvcore.scoring.fold_predictions import ratio
from cvcore.techniques import Splits
from cvcore.techniques.time_ordered import time_steps

Order = Literal["file", "target", "group", "time", "fold"]
Side = Literal["test", "train"]

MOST_BANDS = 30
MOST_COLUMNS = 600
MOST_LINES = 100
QUARTILES = (0, 0.25, 0.5, 0.75, 1)


def _equal_runs(count: int, most: int) -> np.ndarray:
    """Cuts `count` things into at most `most` runs, as equal as can be."""
    runs = min(count, most)
    return np.arange(runs + 1) * count // runs


def bands(splits: Splits) -> np.ndarray:
    """Return the edges of the bands, the runs of folds that share a line of the board: from 0 to the fold count."""
    return _equal_runs(len(splits), MOST_BANDS)


def band_folds(splits: Splits) -> list[range]:
    """Return the folds on each line of the board."""
    return [range(first, end) for first, end in pairwise(bands(splits))]


def orders(result: Result) -> list[Order]:
    """The ways to sort the rows, with the most telling first."""
    problem = result.problem
    found: list[Order] = ["file", "target"]
    if problem.groups is not None:
        found.insert(2 if result.splits.groups is None else 0, "group")
    if problem.time is not None:
        found.insert(0 if result.splits.forward else len(found), "time")
    return [*found, "fold"]


@dataclass(frozen=True, eq=False)
class Membership:
    """Which rows each fold tests and trains on. Each column is one real row, so folds never seem to overlap falsely."""

    rows: np.ndarray
    """Positions in the problem, from left to right: all of them, or one from each of `MOST_COLUMNS` runs."""
    edges: np.ndarray
    """The first fold of each line, then the number of folds."""
    tested: np.ndarray
    """Per line and column, in how many of the line's folds the row is tested."""
    trained: np.ndarray
    """Per line and column, whether it is trained on in any of them."""


@cached
def membership(result: Result, order: Order, like: Result | None = None) -> Membership:
    """Return which rows are in which folds, sorted by `order` as in `like`, another result on the same rows."""
    splits = result.splits
    edges = _equal_runs(len(splits), MOST_LINES)
    rows = _shown_rows(_sorted_rows(like or result, order), splits.test_rows[splits.offsets[edges[:-1]]])
    column_of = np.full(splits.n_rows, len(rows), dtype=np.int32)
    column_of[rows] = np.arange(len(rows))

    def count(positions: np.ndarray) -> np.ndarray:
        return np.bincount(column_of[positions], minlength=len(rows) + 1)[:-1]

    tested = np.array([count(_tested(splits, first, end)) for first, end in pairwise(edges)])
    if splits.trains is None:
        return Membership(rows, edges, tested, tested < np.diff(edges)[:, None])
    trained = [sum(count(splits.train(fold)) for fold in range(first, end)) for first, end in pairwise(edges)]
    return Membership(rows, edges, tested, np.array(trained) > 0)


def _tested(splits: Splits, first: int, end: int) -> np.ndarray:
    return splits.test_rows[splits.offsets[first] : splits.offsets[end]]


def _sorted_rows(result: Result, order: Order) -> np.ndarray:
    problem, splits = result.problem, result.splits
    if order == "file":
        return np.arange(splits.n_rows)
    if order == "fold":
        key = np.full(splits.n_rows, len(splits), dtype=np.int32)
        np.minimum.at(key, splits.test_rows, splits.fold_of)
        key[key == len(splits)] = -1  # rows that are never tested come first
    elif order == "group":
        key = pd.factorize(problem.groups)[0]
    else:
        key = time_steps(problem) if order == "time" else problem.outcomes
    return np.argsort(key, kind="stable")


def _shown_rows(ordered: np.ndarray, one_per_line: np.ndarray) -> np.ndarray:
    if len(ordered) <= MOST_COLUMNS:
        return ordered
    # A random row from each run, since evenly spaced ones could fall in step with a pattern in the file.
    edges = _equal_runs(len(ordered), MOST_COLUMNS)
    places = np.random.default_rng(0).integers(edges[:-1], edges[1:])
    # A fold too small to be drawn by chance is given a column: its own run's, or the nearest that is free.
    needed = np.flatnonzero(np.isin(ordered, one_per_line, kind="table"))
    runs, rank = np.searchsorted(edges, needed, "right") - 1, np.arange(len(needed))
    places[np.maximum.accumulate(runs - rank).clip(max=MOST_COLUMNS - len(needed)) + rank] = needed
    return ordered[places]


@cached
def balance(result: Result, side: Side) -> np.ndarray:
    """Return class counts per fold, or the target's `QUARTILES`: a row for the whole table, then one for each band."""
    problem, splits = result.problem, result.splits
    order = None if len(problem.classes) else np.argsort(problem.outcomes)
    ascending = problem.outcomes[order]

    def sum_up(uses: np.ndarray, n_folds: int) -> np.ndarray:
        if order is None:
            return np.bincount(problem.outcomes, uses, len(problem.classes)) / n_folds
        if not uses.any():  # A file of predictions may hold none of a fold's training rows.
            return np.full(len(QUARTILES), np.nan)
        running = np.cumsum(uses[order])
        ranks = np.multiply(QUARTILES, running[-1] - 1)
        below, above = (ascending[np.searchsorted(running, near(ranks), "right")] for near in (np.floor, np.ceil))
        return below + (above - below) * (ranks % 1)

    parts = [sum_up(_uses(splits, first, end, side), end - first) for first, end in pairwise(bands(splits))]
    return np.array([sum_up(np.ones(splits.n_rows, dtype=int), 1), *parts])


def _uses(splits: Splits, first: int, end: int, side: Side) -> np.ndarray:
    """How often each row is on that side, over these folds."""
    if side == "train" and splits.trains is not None:
        return np.bincount(np.concatenate(splits.trains[first:end]), minlength=splits.n_rows)
    tested = np.bincount(_tested(splits, first, end), minlength=splits.n_rows)
    return tested if side == "test" else end - first - tested


@cached
def band_scores(result: Result, model: str, metric: str | Metric) -> np.ndarray:
    """Each band's score, aggregated in the way that the overall score is."""
    score, edges = result.score(model, metric), bands(result.splits)
    if len(edges) > len(result.splits):
        return score.folds
    band_of = np.repeat(np.arange(len(edges) - 1, dtype=np.int32), np.diff(edges))
    if score.averaged:
        return ratio(np.bincount(band_of, np.nan_to_num(score.folds)), np.bincount(band_of, np.isfinite(score.folds)))
    return score.metric.score(replace(score.predictions, part=band_of[score.predictions.part], n_parts=len(edges) - 1))


def pooling_note(result: Result, model: str | None = None, metric: str | None = None) -> str:
    """Return why the overall score lies outside the scores on all of the board's lines; empty if it does not."""
    score = result.score(model, metric)
    values = band_scores(result, result.name(model), score.metric.key)
    values, written = values[np.isfinite(values)], score.metric.format
    if len(values) < 2 or not (score.estimate < values.min() or score.estimate > values.max()):
        return ""
    if written(score.estimate) in (written(values.min()), written(values.max())):
        return ""
    if score.metric.key == "r2":
        reason = "a fold's R² counts only the variation within that fold, and the overall one also that between folds"
    elif score.metric.needs == "ranking":
        reason = "a fold ranks only its own rows, and the overall score also ranks rows of different folds"
    else:
        reason = "it is worked out from all the test rows at once, and the folds differ in their mix of classes"
    side = "above" if score.estimate > values.max() else "below"
    return f"The overall {score.metric.in_sentence} of {written(score.estimate)} is {side} every fold's: {reason}."
