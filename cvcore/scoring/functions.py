"""A plain Python function as a metric."""

import inspect
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from cvcore.cache import cached
from cvcore.errors import InputError
from cvcore.problem import Problem
from cvcore.scoring.fold_predictions import FoldPredictions
from cvcore.scoring.formulas import Formula
from cvcore.scoring.metrics import Metric
from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.words import quoted

JACKKNIFE_BLOCKS = 40
_PROBABILITY_NAMES = ("prob", "score")
"""In scikit-learn's metrics, a second argument with one of these in its name takes probabilities."""


@dataclass(frozen=True, eq=False)
class FunctionFormula(Formula):
    """Calls the function as a scikit-learn scorer would."""

    function: Callable[..., float]
    classes: np.ndarray
    columns: int | slice | None
    """Which probabilities it takes, or None for the predicted labels or values."""

    def call(self, actual: np.ndarray, predicted: np.ndarray, probabilities: np.ndarray | None) -> float:
        if len(self.classes):
            actual, predicted = self.classes[actual], self.classes[predicted]
        given = predicted if self.columns is None or probabilities is None else probabilities[:, self.columns]
        with warnings.catch_warnings(action="ignore"):  # such as for a fold of one class
            return float(self.function(actual.copy(), given.copy()))

    def _score_of(self, rows: FoldPredictions) -> float:
        try:
            value = self.call(rows.actual, rows.predicted, rows.probabilities)
        except (ValueError, ArithmeticError):
            return np.nan
        return value if np.isfinite(value) else np.nan

    def score(self, predictions: FoldPredictions) -> np.ndarray:
        spans = map(slice, predictions.edges[:-1], predictions.edges[1:])
        return np.array([self._score_of(predictions.take(span)) for span in spans])

    def influence(self, predictions: FoldPredictions, sample: SamplingUnits | None = None) -> np.ndarray:
        """Return the delete-a-group jackknife's estimate, on blocks of whole units.

        Only its sums over blocks mean anything, which is all that a variance needs.
        """
        units = np.arange(len(predictions.actual)) if sample is None else sample.units
        units = np.unique(units, return_inverse=True)[1]
        random, n_units = np.random.default_rng(0), int(units.max()) + 1
        if n_units < 2:
            return np.zeros(len(units))
        block_of = random.permutation(n_units) % JACKKNIFE_BLOCKS
        blocks, whole = block_of[units], self._score_of(predictions)
        sizes = np.bincount(blocks)
        without = np.array([self._score_of(predictions.take(blocks != block)) for block in range(len(sizes))])
        totals = np.nan_to_num(whole - without) * (len(units) - sizes)
        totals -= totals.sum() * sizes / len(units)
        # A block's total goes to its first unit, so that it counts once in a sum of squares over units or folds.
        carries = np.isin(units, np.unique(block_of, return_index=True)[1])
        return np.where(carries, (totals / np.bincount(blocks, carries))[blocks], 0.0)

    def limits(self, predictions: FoldPredictions) -> tuple[float, float]:
        return -np.inf, np.inf


@cached
def function_metric(problem: Problem, function: Callable[..., float]) -> Metric:
    """Return a metric that calls `function(y_true, y_pred)`. Which way is better is found by trying it."""
    name = getattr(getattr(function, "func", function), "__name__", type(function).__name__).strip("<>")
    try:
        formula = _formula(problem, function)
        perfect, wrong = _probe(formula, problem)
    except Exception as error:  # the user's code can raise anything
        raise InputError(
            f"{quoted(name)} cannot be used as a metric ({error}). Give a function that takes the true values and "
            "the predictions, and returns one number."
        ) from error
    if not abs(perfect - wrong) > 0:
        raise InputError(
            f"{quoted(name)} gives {perfect:g} for perfect predictions and {wrong:g} for wrong ones, so it cannot "
            "say which is better. Give a function that tells them apart."
        )
    return Metric(
        f"{name}()",
        name,
        f"Your own function. {'Higher' if perfect > wrong else 'Lower'} is better.",
        problem.task,
        formula,
        "",
        formula.function,
        higher_is_better=perfect > wrong,
        needs="predicted" if formula.columns is None else "probabilities",
        undefined="the function gives no number",
    )


def _formula(problem: Problem, function: Callable[..., float]) -> FunctionFormula:
    parameters, classes = inspect.signature(function).parameters, problem.classes
    columns: int | slice = slice(None) if problem.positive is None else 1
    if problem.positive is not None and "pos_label" in parameters:
        label = getattr(function, "keywords", {}).get("pos_label", problem.positive)
        function, columns = partial(function, pos_label=label), classes.tolist().index(label)
    second = "".join(list(parameters)[1:2]).lower()
    takes_probabilities = len(classes) and any(word in second for word in _PROBABILITY_NAMES)
    return FunctionFormula(function, classes, columns if takes_probabilities else None)


def _probe(formula: FunctionFormula, problem: Problem) -> tuple[float, float]:
    """Return the function's value for perfect predictions, and for wrong ones."""
    actual, n_classes = problem.outcomes, len(problem.classes)
    if not n_classes:
        shuffled = np.random.default_rng(0).permutation(actual)
        return formula.call(actual, actual, None), formula.call(actual, shuffled, None)
    wrong, certain = (actual + 1) % n_classes, np.eye(n_classes)
    return formula.call(actual, actual, certain[actual]), formula.call(actual, wrong, certain[wrong])
