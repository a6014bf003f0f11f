"""The score within the rows that share a value, and the search for where it is weakest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import betainc, betaincinv

from cvcore.analysis.bands import OTHER, value_bands
from cvcore.analysis.decision import Decision
from cvcore.cache import cached
from cvcore.diagnostics.columns import IDENTIFIER
from cvcore.engine import Predictions
from cvcore.errors import InputError, public
from cvcore.problem import Problem
from cvcore.problem.account import PREDICTIONS
from cvcore.scoring import Metric, Result, Score, beats_baseline
from cvcore.scoring.choice import DOMINANT_CLASS, MetricChoice
from cvcore.scoring.result import check_result
from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.scoring.verdict import IN_UNITS
from cvcore.words import listed, quoted

COLUMNS = ["column", "value", "rows", "estimate", "low", "high", "metric", "scored_rows"]
FALSE_ALARM_RATE = 0.05
"""For the whole search, shared among the subgroups that it tries (Bonferroni)."""
LEAST_ROWS = 10
LEAST_EXCESS = 1.25
"""A subgroup must fail this many times as often as all rows do, and have that much more error in the target's units:
in a large table, any difference is significant."""
LARGE_MISS = 0.75
"""For numbers, a row fails if its error is above this quantile of all errors."""
MOST_FOUND = 2
MOST_SEARCHED_ROWS, MOST_SEARCHED_COLUMNS = 50_000, 100


@public
def subgroups(
    result: Result,
    by: str | Sequence[str] | None = None,
    metric: MetricChoice = None,
    *,
    model: str | None = None,
    decision: Decision | None = None,
) -> pd.DataFrame:
    """Score the stored predictions within each value of a column, or find the weakest subgroups.

    Parameters
    ----------
    result : Result
    by : str or list of str, optional
        Any of the table's columns, features or not. Numbers and dates are cut into five bands of about equal size.
        Left out, every column is searched, and only subgroups that are weaker than chance explains are returned,
        the weakest first.
    metric : str or function, optional
        By default the result's own; the search uses recall and accuracy for classes (at a cut-off, or for
        a rare class, recall alone), and for numbers the error in the target's units that the verdict quotes.
    model : str, optional
        One of `result.models`; by default the first.
    decision : Decision, optional
        Judge the predictions at this cut-off, in place of the model's own.

    Returns
    -------
    DataFrame
        `column`, `value`, `rows`, `estimate`, the 95% interval `low` to `high`, `metric`, and `scored_rows`: the rows
        that the score rests on, which for recall are those of the positive class.
    """
    check_result(result)
    model = result.name(decision.model if decision and model is None else model)
    if decision and len(decision.flagged) != len(result.splits.test_rows):
        raise InputError("This decision was made for another result. Call decide on this one.")
    key = result.score(model, metric).metric.choice
    if by is None:
        # Accuracy would blame a cut-off for its deliberate false alarms, or only find where a rare class is common.
        only_misses = decision is not None or _is_rare(result.problem)
        usual = "recall" if only_misses else error_in_units(result)
        found = _weakest(result, model, key if metric else usual, decision)
    else:
        names = by if isinstance(by, list | tuple) else [by]
        found = [row for name in names for row in _by_column(result, model, key, _checked(result, name), decision)]
    return pd.DataFrame(found, columns=COLUMNS)


def error_in_units(result: Result, metric: MetricChoice = None) -> str | None:
    """Return "rmse" or "mae", whichever the verdict quotes for this metric, so that figures agree. None for classes."""
    if result.problem.task != "regression":
        return None
    return IN_UNITS.get(result.score(metric=metric).metric.key, "mae")


def overall_score(result: Result, metric: MetricChoice, model: str | None, decision: Decision | None) -> float:
    """Return the score that subgroups are set beside: on all test rows, and at the cut-off if there is one."""
    whole = result.score(model, metric)
    if decision is None or whole.metric.needs != "predicted":
        return whole.estimate
    predicted = _predictions(result, result.name(model), decision).predicted
    return Score(whole.metric, replace(whole.predictions, predicted=predicted), result.splits).estimate


def can_search(result: Result, model: str | None) -> bool:
    """Return whether the model beats the baseline. If not, its weak subgroups would tell nothing."""
    for_classes = "balanced_accuracy" if result.run(model).by_fold.ranking is None else "roc_auc"
    return beats_baseline(result, result.name(model), "mae" if result.problem.task == "regression" else for_classes)


def searched_columns(problem: Problem) -> list[str]:
    """Return the columns that describe a case, the features first: not the answer, an identifier or free text."""
    ignored = {problem.target, *problem.evidence.leaking} - set(problem.features) | set(problem.table.texts)
    ignored |= {name for name, role in problem.roles.items() if role.reason in (PREDICTIONS, IDENTIFIER)}
    names = dict.fromkeys([*problem.features, *problem.table.frame.columns])
    return [name for name in names if name not in ignored][:MOST_SEARCHED_COLUMNS]


def _is_rare(problem: Problem) -> bool:
    return problem.positive is not None and (problem.y != problem.positive).mean() >= DOMINANT_CLASS


def _checked(result: Result, name: object) -> str:
    columns = result.problem.table.frame.columns
    if not isinstance(name, str) or name not in columns:
        raise InputError(f"The table has no column {quoted(name)}. Choose {listed(map(quoted, columns), 8, 'or')}.")
    return name


def tested_values(result: Result, column: str) -> tuple[pd.Series, bool]:
    """Return the column's value for each stored prediction, and whether its numbers are labels."""
    problem = result.problem
    return problem.table.frame[column].iloc[_table_positions(result)], problem.roles[column].kind == "group"


@cached
def _table_positions(result: Result) -> np.ndarray:
    return result.problem.table.frame.index.get_indexer(result.problem.X.index)[result.splits.test_rows]


def _predictions(result: Result, model: str, decision: Decision | None) -> Predictions:
    made = result.run(model).predictions
    if decision is None:
        return made
    positive = result.problem.classes.tolist().index(decision.positive)
    return replace(made, predicted=np.where(decision.flagged, positive, 1 - positive))


@cached
def _by_column(result: Result, model: str, metric: str | Metric, column: str, decision: Decision | None) -> list[tuple]:
    bands, names = value_bands(*tested_values(result, column))
    made = _predictions(result, model, decision)
    return [
        (column, names[band], *_scored(result, result.score(model, metric), made, np.flatnonzero(bands == band)))
        for band in np.unique(bands)
    ]


def _scored(result: Result, whole: Score, made: Predictions, entries: np.ndarray) -> tuple:
    """Return the columns from `rows` on, for these stored predictions pooled as one fold."""
    problem, tested = result.problem, result.splits.test_rows[entries]
    pooled = replace(result.splits, test_rows=tested, offsets=np.array([0, len(tested)]), trains=None, repeats=1)
    if pooled.groups is not None and np.ptp(pooled.groups[tested]) == 0:
        pooled = replace(pooled, groups=None)  # within one group, only its rows vary
    score = Score(whole.metric, replace(whole.predictions.take(entries), predicted=made.predicted[entries]), pooled)
    rows = np.unique(tested)
    of_positives = whole.metric.key == "recall" and problem.positive is not None
    scored_rows = int((problem.y.iloc[rows] == problem.positive).sum()) if of_positives else len(rows)
    return len(rows), score.estimate, *score.interval, whole.metric.key, scored_rows


@cached
def _weakest(result: Result, model: str, metric: str | Metric | None, decision: Decision | None) -> list[tuple]:
    if not can_search(result, model):
        return []
    problem, made = result.problem, _predictions(result, model, decision)
    entries = np.unique(result.splits.test_rows, return_index=True)[1]
    entries = entries[:: 1 + len(entries) // MOST_SEARCHED_ROWS]
    rows, units = result.splits.test_rows[entries], SamplingUnits.of(result.splits).units[entries]
    failures = list(_failures(result, made.predicted[entries], rows, metric))
    tried = []
    for column in searched_columns(problem):
        bands, names = value_bands(*tested_values(result, column))
        bands = bands[entries]
        for key, counts, failed in failures:
            tests = _excess_tests(bands[counts], failed[counts], units[counts])
            tried += [(-rate, p, key, column, band) for band, (p, rate) in tests.items() if names[band] != OTHER]
    found: dict[str, tuple] = {}
    for _, p_value, key, column, band in sorted(tried, key=lambda each: each[:2]):
        if p_value * len(tried) > FALSE_ALARM_RATE:
            continue
        whole = result.score(model, key)
        if column not in found and sum(row[-2] == whole.metric.key for row in found.values()) < MOST_FOUND:
            bands, names = value_bands(*tested_values(result, column))
            scored = _scored(result, whole, made, np.flatnonzero(bands == band))
            # It can have many large misses and yet a usual error, if the very largest lie elsewhere.
            if key not in IN_UNITS.values() or scored[1] > LEAST_EXCESS * whole.estimate:
                found[column] = (column, names[band], *scored)
    return list(found.values())


def _failures(
    result: Result, predicted: np.ndarray, rows: np.ndarray, metric: str | Metric | None
) -> Iterator[tuple[str | Metric, np.ndarray, np.ndarray]]:
    """Yield each way to fail: the metric that shows it, the rows that count, and the rows that failed."""
    problem, everywhere = result.problem, np.ones(len(rows), bool)
    actual = problem.outcomes[rows]
    if problem.task == "regression":
        errors = np.abs(actual - predicted)
        yield metric or "mae", everywhere, errors > np.quantile(errors, LARGE_MISS)
        return
    of_positives = problem.positive is not None and metric in (None, "recall")
    if of_positives:
        yield "recall", problem.classes[actual] == problem.positive, actual != predicted
    if metric is None or not of_positives:
        yield metric or "accuracy", everywhere, actual != predicted


def _excess_tests(bands: np.ndarray, failed: np.ndarray, units: np.ndarray) -> dict[int, tuple[float, float]]:
    """Return, for each large enough band, the chance of failing so often at the overall rate, and its own least rate.

    Both are binomial. Where rows come in groups or stretches of time, the counts are divided by the design effect.
    """
    sizes, rate = np.bincount(bands), failed.mean() if len(failed) else 0
    tests = {}
    for band in np.flatnonzero((sizes >= LEAST_ROWS) & (sizes < len(bands))):
        inside = bands == band
        if not failed[inside].mean() > LEAST_EXCESS * rate:
            tests[int(band)] = 1.0, 0.0
            continue
        terms = (inside - inside.mean()) * (failed - rate)
        design_effect = max(np.square(np.bincount(units, terms)).sum() / np.square(terms).sum(), 1)
        fails, size = failed[inside].sum() / design_effect, sizes[band] / design_effect
        tests[int(band)] = betainc(fails, size - fails + 1, rate), betaincinv(fails, size - fails + 1, 0.025)
    return tests
