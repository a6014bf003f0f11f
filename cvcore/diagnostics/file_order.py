"""Tables with no time column whose rows run on from one to the next: logs, and windows cut from recordings."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Copies, Timing
from cvcore.diagnostics.matrices import level_means, standardised, unexplained
from cvcore.diagnostics.survey import Survey, stretches
from cvcore.diagnostics.timing import autocorrelation_share, persistence_of


def find_runs(survey: Survey) -> Copies | None:
    """Return the runs of consecutive rows that share a target and are near-copies of their neighbours."""
    target, every_row = survey.target, np.arange(len(survey.target.series))
    changes = np.diff(target.numbers) != 0
    if changes.mean() > thresholds.TARGET_CHANGES or len(every_row) < thresholds.ORDER_ROWS:
        return None
    rows = stretches(every_row)
    if autocorrelation_share(survey.outcomes(rows)) < thresholds.RUNS_ON**2:
        return None  # A rare class also changes seldom, without coming in runs.
    values = _readings(survey.readings, rows)
    # In a file sorted by class, neighbours are alike because their class is.
    values = standardised((values - level_means(target.codes[rows], values)[1][target.codes[rows]]).round(9))
    sorted_by_target = changes.sum() < 2 * target.distinct and survey.task == "classification"
    if not _run_on(values, thresholds.RUNS_ON if sorted_by_target else thresholds.WINDOWS_OVERLAP):
        return None
    # Two recordings with the same target may follow each other. The largest jumps are the likeliest joins.
    jumps = (np.diff(_readings(survey.readings, every_row), axis=0) ** 2).sum(axis=1)
    largest = np.argsort(jumps)[-thresholds.MANY_VALUES :]
    changes[largest[jumps[largest] >= (0 if sorted_by_target else np.median(jumps[changes]))]] = True
    labels = pd.Series(np.append(0, changes.cumsum()) + 1, target.series.index, name="run of rows")
    # One long run is a steady state in a log.
    return Copies(labels, "runs") if np.bincount(labels).max() <= len(labels) / 3 else None


def find_log(survey: Survey) -> Timing | None:
    """Return evidence that file order is time: most numeric features and the target's residuals are autocorrelated."""
    if len(survey.order) < thresholds.ORDER_ROWS:
        return None
    rows = stretches(np.sort(survey.order))
    outcomes = survey.outcomes(rows)
    if autocorrelation_share(outcomes) < thresholds.RUNS_ON**2 or _is_sorted(survey.target.numbers[rows, None]).any():
        return None
    if _holds_the_last_target(survey, rows):
        return Timing(None, "lag", thresholds.SMALLEST_EFFECT, persistence_of(outcomes))
    if not _run_on(_readings(survey.readings, rows), thresholds.RUNS_ON):
        return None
    strength = autocorrelation_share(unexplained(survey.inputs(rows)[0], outcomes))
    return Timing(None, "neighbours", strength, persistence_of(outcomes)) if strength >= thresholds.RUNS_ON**2 else None


def _holds_the_last_target(survey: Survey, rows: np.ndarray) -> bool:
    """Return whether a feature is the previous row's target, as when a window slides along one series."""
    last, moved = survey.target.numbers[rows[:-1]], np.diff(survey.target.numbers[rows]) != 0
    return any(np.mean((c.numbers[rows[1:]] == last)[moved]) >= thresholds.NEARLY_ALL for c in survey.readings)


def _readings(columns: Sequence[Column], rows: np.ndarray) -> np.ndarray:
    return standardised(np.column_stack([np.empty((len(rows), 0)), *(column.numbers[rows] for column in columns)]))


def _run_on(values: np.ndarray, correlation: float) -> bool:
    """Return whether most columns have this lag-1 autocorrelation, other than because the file is sorted."""
    if values.shape[1] < 2 or _is_sorted(values).any():
        return False
    steps = np.diff(values, axis=0)
    # Blocks of one kind repeat their values, whereas readings move.
    smooth = ((steps**2).mean(axis=0) < 2 * (1 - correlation)) & ((steps != 0).mean(axis=0) > thresholds.TARGET_CHANGES)
    return bool(smooth.mean() > 0.5)


def _is_sorted(values: np.ndarray) -> np.ndarray:
    """Return, for each column, whether nearly all of its steps go one way."""
    steps = np.diff(values, axis=0)
    rises, falls = (steps > 0).sum(axis=0), (steps < 0).sum(axis=0)
    return np.maximum(rises, falls) > thresholds.NEARLY_ALL * (rises + falls)
