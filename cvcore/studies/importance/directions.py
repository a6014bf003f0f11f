"""Which way a column pushes the predictions, read from how they moved when it was scrambled."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cvcore.engine import Predictions
from cvcore.models.columns import columns_of
from cvcore.problem import Problem
from cvcore.studies.importance.scrambling import Trial
from cvcore.words import quoted

LEAST_AGREEMENT = 0.6
"""Movement with a number's change less movement against it, as a share of all: 0.6 is four parts in five."""
LEAST_ROWS = 5


def signal(predictions: Predictions) -> np.ndarray:
    """Return the finest thing that the model says of each row, with a column per class or one for a number."""
    scores = predictions.margins if predictions.probabilities is None else predictions.probabilities
    return predictions.predicted[:, None] if scores is None else scores


def direction(trial: Trial, features: Sequence[str], moved: np.ndarray) -> str:
    """Return a column's effect in a few words, or "" for one that has no simple order: a text or a date."""
    problem, columns = trial.problem, columns_of(trial.problem)
    unranked = problem.task == "classification" and moved.shape[1] == 1
    if len(features) > 1 or features[0] in columns.texts or unranked or not moved.any():
        return ""
    values = problem.X[features[0]]
    if features[0] not in columns.numbers:
        return _of_category(problem, values.iloc[trial.donors], moved)
    numbers = values.to_numpy(float)
    steps = np.nan_to_num(np.sign(numbers[trial.donors] - numbers[trial.tested.test_rows]))
    rise, total = steps @ moved, np.abs(steps) @ np.abs(moved)
    if not total.any():
        return ""
    leading = _leading(problem, np.abs(rise))
    if abs(rise[leading]) < LEAST_AGREEMENT * total[leading]:
        return "No one direction"
    return f"If higher, {_outcome(problem, leading, rise[leading] > 0)}"


def _of_category(problem: Problem, values: pd.Series, moved: np.ndarray) -> str:
    """Name the value that most raises the prediction when a row is given it."""
    by_value = pd.DataFrame(moved).groupby(values.to_numpy(), dropna=False)
    means = by_value.mean()[by_value.size() >= LEAST_ROWS]
    if len(means) < 2:
        return ""
    leading = _leading(problem, means.max().to_numpy())
    value = means[leading].idxmax()
    return f"If {'missing' if pd.isna(value) else quoted(value)}, {_outcome(problem, leading, True)}"


def _leading(problem: Problem, sizes: np.ndarray) -> int:
    """Return the class to speak of: the positive one, or else the one that moves most."""
    return int(sizes.argmax()) if problem.positive is None else problem.classes.tolist().index(problem.positive)


def _outcome(problem: Problem, leading: int, rises: bool) -> str:
    if problem.task == "regression":
        return f"{quoted(problem.target)} is {'higher' if rises else 'lower'}"
    return f"{quoted(problem.classes[leading])} is {'more' if rises else 'less'} likely"
