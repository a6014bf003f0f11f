"""Choosing where to draw the line between two classes, and judging it on rows that did not choose it."""

from collections.abc import Callable
from numbers import Real

import numpy as np
import pandas as pd

from cvcore.analysis.cut_offs import CutOffs
from cvcore.analysis.decision import Decision
from cvcore.cache import cached
from cvcore.errors import InputError, public
from cvcore.scoring import Result
from cvcore.scoring.result import check_result
from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.techniques import Splits
from cvcore.words import quoted

MOST_BLOCKS = 10
"""Many folds are merged into this many blocks, each scored at a cut-off that the others chose."""
MOST_MISS_COST = 1e6


@public
def decide(
    result: Result,
    *,
    miss_cost: float | None = None,
    top_share: float | None = None,
    min_recall: float | None = None,
    model: str | None = None,
) -> Decision:
    """Choose the cut-off for acting on the positive class, from stored predictions.

    A cut-off that is learned from data is scored on rows that did not choose it, so `cost` can differ a little from
    the cost of `threshold` on the stored predictions.

    Parameters
    ----------
    result : Result
        Of a problem with two classes.
    miss_cost : float, optional
        How many false alarms are as bad as one miss. It is 1 if no aim is given.
    top_share : float, optional
        The share of cases that can be acted on, such as 0.1.
    min_recall : float, optional
        The share of the positive class to catch, such as 0.9.
    model : str, optional
        One of `result.models`; by default the first.

    Returns
    -------
    Decision
        With `threshold`, `cost`, and the counts `caught`, `missed`, `false_alarms` and `cleared`.
    """
    check_result(result)
    aims = {"miss_cost": miss_cost, "top_share": top_share, "min_recall": min_recall}
    given = {name: value for name, value in aims.items() if value is not None} or {"miss_cost": 1}
    if len(given) > 1:
        raise InputError("A cut-off can follow one aim. Give only one of miss_cost, top_share and min_recall.")
    ((aim, value),) = given.items()
    most, example = (MOST_MISS_COST, 5) if aim == "miss_cost" else (1, 0.5)
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < value <= most:
        raise InputError(f"{aim} is {quoted(value)}. Give a number above 0 and up to {most:,.0f}, such as {example}.")
    return _decide(result, result.name(model), aim, float(value))


@cached
def can_decide(result: Result) -> bool:
    """Return whether `decide` can cut the first model: two classes, both among the test rows, and scores to rank."""
    try:
        _ranked(result, result.name())
    except InputError:
        return False
    return True


@cached
def likelier_class(result: Result, model: str) -> Decision:
    """Return the model's own predicted classes as a decision, to set beside one with an aim."""
    made, on_probability = result.run(model).by_fold, has_probabilities(result, model)
    flagged = made.predicted == made.positive
    counts = _counts(result, made.actual == made.positive, flagged)
    threshold = 0.5 if on_probability else 0.0
    return Decision(model, result.problem.positive, {}, threshold, on_probability, False, *counts, flagged)


def _tests_per_row(result: Result) -> float:
    return len(result.splits.test_rows) / SamplingUnits.of(result.splits).n_rows


def _counts(result: Result, is_positive: np.ndarray, acted: np.ndarray) -> tuple[float, float, float, float]:
    counts, tests = np.bincount(2 * is_positive + acted, minlength=4), _tests_per_row(result)
    cleared, false_alarms, missed, caught = (counts if tests == 1 else counts / tests).tolist()
    return caught, missed, false_alarms, cleared


@cached
def _decide(result: Result, model: str, aim: str, value: float) -> Decision:
    order, scores, is_positive = _ranked(result, model)
    on_probability, tests = has_probabilities(result, model), _tests_per_row(result)
    rules: dict[str, Callable[[CutOffs], float]] = {
        "miss_cost": lambda cut_offs: cut_offs.cheapest(value, on_probability, tests),
        "top_share": lambda cut_offs: cut_offs.for_share(value),
        "min_recall": lambda cut_offs: cut_offs.for_recall(value, tests),
    }
    threshold, blocks = rules[aim](all_cut_offs(result, model)), _blocks(result.splits)[order]
    by_block = np.full(MOST_BLOCKS, threshold)
    for block in np.flatnonzero(np.bincount(blocks)):
        # Forward in time only earlier rows choose, where any of them is positive.
        earlier = blocks < block
        choosers = earlier if result.splits.forward and is_positive[earlier].any() else blocks != block
        by_block[block] = rules[aim](CutOffs.of(scores[choosers], is_positive[choosers]))
    acted = scores >= by_block[blocks]
    flagged = np.empty_like(acted)
    flagged[order] = acted
    learned = aim != "miss_cost" or bool((by_block != 1 / (1 + value)).any())
    counts = _counts(result, is_positive, acted)
    return Decision(model, result.problem.positive, {aim: value}, threshold, on_probability, learned, *counts, flagged)


def has_probabilities(result: Result, model: str | None) -> bool:
    return result.run(model).predictions.probabilities is not None


@cached
def _ranked(result: Result, model: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the stored predictions' order from the highest score down, their scores, and which are positive."""
    problem, made = result.problem, result.run(model).by_fold
    if made.positive is None:
        raise InputError(f"A cut-off is for a target with two classes, and {quoted(problem.target)} is not one.")
    if made.ranking is None:
        raise InputError(f"{result.title(model)} gives no probabilities to cut. Choose a model that does.")
    scores = made.ranking[:, made.positive]
    order = np.argsort(-scores, kind="stable")
    is_positive = made.actual[order] == made.positive
    if is_positive.all() or not is_positive.any():
        raise InputError("The test rows are all of one class, so no cut-off can be judged. Test more of the rows.")
    return order, scores[order], is_positive


@cached
def all_cut_offs(result: Result, model: str) -> CutOffs:
    return CutOffs.of(*_ranked(result, model)[1:])


@cached
def _blocks(splits: Splits) -> np.ndarray:
    """Return each stored prediction's block. A row, or a group, is in one block however often it is tested."""
    tested, n_folds = splits.test_rows, len(splits)
    if n_folds > 1 and np.bincount(tested).max() == 1:
        return (splits.fold_of.astype(np.int64) * min(n_folds, MOST_BLOCKS) // n_folds).astype(np.int8)
    units = splits.groups[tested] if splits.groups is not None and np.ptp(splits.groups[tested]) else tested
    return (pd.factorize(units, sort=True)[0] % MOST_BLOCKS).astype(np.int8)
