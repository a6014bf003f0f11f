"""Would more rows help? The score as the training set grows."""

from dataclasses import dataclass, replace

import pandas as pd

from cvcore.display import Concluded
from cvcore.errors import InputError, public
from cvcore.evaluation.training import with_training
from cvcore.runtime.jobs import parts
from cvcore.runtime.progress import with_progress
from cvcore.scoring import Metric, Result, Score
from cvcore.scoring.comparison import SIGNIFICANT, margin_of
from cvcore.scoring.difference import difference
from cvcore.studies.scope import Scope
from cvcore.techniques.sampling import drawn_rows

SHARES = (0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1.0)
MOST_ROWS = 200_000
SMALL_GAIN = 2
"""A gain is small if, with one standard error added, it is at most this many times `margin_of` the score."""


@dataclass(frozen=True, eq=False, repr=False)
class LearningCurve(Concluded):
    metric: Metric
    table: pd.DataFrame
    """training_rows, score, low, high (its 95% interval), training."""
    conclusion: str
    notes: tuple[str, ...]


def learning_curve_fits(result: Result, model: str | None = None) -> int:
    """Return how many fits `learning_curve` takes with these arguments."""
    scope = Scope.of(result, model, None, MOST_ROWS)
    return scope.fits(scope.technique.fits(scope.problem) * len(SHARES))


@public
@with_progress("Learning curve")
def learning_curve(result: Result, model: str | None = None, metric: str | None = None) -> LearningCurve:
    """Measure whether more rows would help.

    Each fold keeps its test rows and trains on a growing share of the rest: whole groups, or the latest rows.

    Parameters
    ----------
    result : Result
    model : str, optional
        One of `result.models`; by default the first.
    metric : str, optional
        By default, `lead_metric(result)`.

    Returns
    -------
    LearningCurve
        With a `table` of the score at each size, and a `conclusion`.
    """
    scope = Scope.of(result, model, metric, MOST_ROWS)
    problem, splits = scope.problem, scope.splits()
    points: dict[int, tuple[Score, Score]] = {}
    for share in parts(SHARES, SHARES):
        trains = [drawn_rows(problem, scope.structure, train, share, scope.seed) for train, _ in splits]
        smaller = replace(splits, trains=trains)
        try:
            scores = with_training(problem, smaller, [scope.learner], scope.metric, scope.seed)[0]
            points[round(smaller.train_sizes.mean())] = scores
        except InputError:
            continue  # too few rows for this model
    if len(points) < 2:
        raise InputError("This model cannot be trained on fewer rows than it has now, so there is no curve. Add rows.")
    table = pd.DataFrame(
        [(size, test.estimate, *test.interval, training.estimate) for size, (test, training) in points.items()],
        columns=["training_rows", "score", "low", "high", "training"],
    )
    conclusion = _conclusion({size: test for size, (test, _) in points.items()}, scope)
    return LearningCurve(scope.metric, table, conclusion, scope.notes)


def _conclusion(scores: dict[int, Score], scope: Scope) -> str:
    *smaller, full = scores
    half = min(smaller, key=lambda size: abs(size - full / 2))
    before, after = scores[half], scores[full]
    gap = difference(after, before)
    gain, clear = scope.metric.sign * gap.value, gap.p_value < SIGNIFICANT
    margin = margin_of(before)
    if gain > margin:
        verdict = "More rows would probably help" if clear else "More rows might help, though the gain could be luck"
    elif clear or gain + gap.error <= SMALL_GAIN * margin:
        verdict = "More rows like these would probably add little"
    else:
        verdict = "The folds differ too much to say whether more rows would help"
    written = scope.metric.format
    return (
        f"{verdict}: it scores {written(before.estimate)} from {half:,} rows "
        f"and {written(after.estimate)} from {full:,}."
    )
