"""The step that only a forecast has: how its error changes with time, and with the distance ahead."""

from collections.abc import Iterator

import numpy as np

from cvcore.analysis.fold_names import fold_name
from cvcore.analysis.forecast import over_time, steps_ahead
from cvcore.charts.forecast import error_by_step_chart, forecast_over_time
from cvcore.export.walkthrough.step import ReportStep, Subject
from cvcore.scoring.verdict import baseline_in_words
from cvcore.words import counted, number

LEAST_ROWS = 3
"""Unless the table's rows may be shown, each point of the chart averages at least this many."""


def forecast_step(subject: Subject) -> ReportStep:
    result, least = subject.result, 1 if subject.with_rows else LEAST_ROWS
    ours, theirs = (result.score(name, "mae").folds for name in (subject.model, result.baseline("mae")))
    wins, rival = int(np.count_nonzero(ours < theirs)), baseline_in_words(result, "mae")
    if len(ours) == 1:
        answer = f"In the one period tested, it was {'' if wins else 'no '}closer than {rival}."
    else:
        answer = f"It was closer than {rival} in {wins or 'none'} of the {counted(len(ours), 'period')} tested."
    if over_time(result, subject.model, None, least).predicted.notna().any():
        chart = subject.chart(forecast_over_time, least_rows=least)
    else:
        chart = subject.chart(error_by_step_chart)
    details = [*_best_and_worst(subject, ours), *_near_and_far(subject)]
    problem = result.problem
    placing = {getattr(problem.time, "name", None), *([] if problem.series is None else problem.series)}
    if set(problem.features) - placing:
        details.append("It was given the other columns' true values. Any that must be guessed will add to the error.")
    return ReportStep("Over time", "Does it hold up from period to period?", answer, details, chart)


def _best_and_worst(subject: Subject, misses: np.ndarray) -> Iterator[str]:
    if misses.min() < misses.max():
        best, worst = (fold_name(subject.result, int(fold)) for fold in (misses.argmin(), misses.argmax()))
        yield f"Its average miss ran from {number(misses.min())} ({best}) to {number(misses.max())} ({worst})."


def _near_and_far(subject: Subject) -> Iterator[str]:
    ahead, made = steps_ahead(subject.result), subject.result.run(subject.model).by_fold
    if np.ptp(ahead):
        is_far, misses = ahead >= (ahead.min() + ahead.max()) / 2, np.abs(made.predicted - made.actual)
        near, far = number(misses[~is_far].mean()), number(misses[is_far].mean())
        yield f"On average it missed by {near} in the first half of a period, and by {far} in the second."
