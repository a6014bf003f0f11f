"""The step on where the model fails: by class, or by the size of the true value."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from cvcore.analysis.class_rates import tested_by_class
from cvcore.analysis.mistakes import confusion, worst_rows
from cvcore.charts.diagnostics import predicted_against_actual
from cvcore.charts.walkthrough import mistakes_by_class_chart
from cvcore.export.walkthrough.counts import Share
from cvcore.export.walkthrough.step import ReportStep, Subject
from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.words import counted, listed, number, quoted, shortened

ROWS_SHOWN = 15
COLUMNS_SHOWN = 8
CLEAR_GAP = 2
"""In standard errors: one third of the rows is always the worst, if only by luck."""


def mistakes_step(subject: Subject) -> ReportStep:
    classified = subject.result.problem.task == "classification"
    answer, *details = _confusions(subject) if classified else _large_misses(subject)
    if classified:
        chart = subject.chart(mistakes_by_class_chart)
    else:
        chart = subject.chart(predicted_against_actual, dots=subject.with_rows)
    step = ReportStep("Mistakes", "Where does it fail?", answer, details, chart)
    if subject.with_rows and len(rows := worst_rows(subject.result, subject.model)):
        return replace(step, rows=_written(rows))
    return step


def _written(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the rows as text, cut to fit a printed page."""
    if "Outcome" in rows and "Confidence" in rows:
        rows = rows.assign(Confidence=rows.Confidence.map("{:.1%}".format))
    rows = rows.drop(columns=["Fold", "Outcome"], errors="ignore").iloc[:ROWS_SHOWN, :COLUMNS_SHOWN]
    return rows.map(_cell).rename(columns=_cell)


def _cell(value: object) -> str:
    if pd.isna(value):
        return ""
    return number(value) if isinstance(value, float) else shortened(value, 24)


def _confusions(subject: Subject) -> Iterator[str]:
    counts, classes = confusion(subject.result, subject.model), subject.result.problem.classes
    mistakes, tests, rows = counts - np.diag(counts.diagonal()), counts.sum(axis=1), tested_by_class(subject.result)
    if not mistakes.any():
        yield f"It made no mistake on the {counted(int(rows.sum()), 'row')} tested."
        yield "That does not mean that it never will."
    else:
        wrong = mistakes.sum(axis=1)
        shares = wrong / np.maximum(tests, 1)
        worst = shares == shares.max()
        names = listed(map(quoted, classes[worst]), 3)
        where = "alike on every class" if worst.all() else f"worst on {names}"
        share = Share(*(int(each[worst].sum()) for each in (wrong, tests, rows)))
        yield f"It does {where}: of {share.whole('such row')}, it gets {share.part} wrong."
        yield _commonest_mistake(mistakes, classes, retested=tests.sum() > rows.sum())
    if len(untested := classes[tests == 0]):
        yield f"No row of {listed(map(quoted, untested), 3, 'or')} was tested, so nothing is known of that."


def _commonest_mistake(mistakes: np.ndarray, classes: np.ndarray, retested: bool) -> str:
    actual, said = np.unravel_index(mistakes.argmax(), mistakes.shape)
    mix_up, most, total = f"{quoted(classes[actual])} for {quoted(classes[said])}", mistakes.max(), mistakes.sum()
    if most == total:
        return f"Its only kind of mistake is to take {mix_up}."
    which = "Its commonest mistake" if (mistakes == most).sum() == 1 else "One of its commonest mistakes"
    rounds = " over all rounds" if retested else ""
    return f"{which} is to take {mix_up}: {most:,} of its {total:,} mistakes{rounds}."


def _large_misses(subject: Subject) -> Iterator[str]:
    """Yield sentences on the errors in the lowest, middle and highest third of the true values."""
    by_fold, target = subject.result.run(subject.model).by_fold, quoted(subject.result.problem.target)
    errors = by_fold.predicted - by_fold.actual
    low, high = np.quantile(by_fold.actual, [1 / 3, 2 / 3])
    middle = f"from {number(low)} to {number(high)}" if low < high else number(low)
    thirds = {
        f"below {number(low)}": by_fold.actual < low,
        middle: (low <= by_fold.actual) & (by_fold.actual <= high),
        f"above {number(high)}": by_fold.actual > high,
    }
    misses = {where: np.abs(errors[rows]).mean() for where, rows in thirds.items() if rows.any()}
    where = max(misses, key=misses.__getitem__)
    there, rest = errors[thirds[where]], errors[~thirds[where]]
    retests = len(errors) / SamplingUnits.of(subject.result.splits).n_rows
    standard_error = np.abs(errors).std() * np.sqrt(retests / len(there) + retests / max(len(rest), 1))
    if not len(rest) or misses[where] - np.abs(rest).mean() <= CLEAR_GAP * standard_error:
        yield f"It misses by {number(np.abs(errors).mean())} on average, and not clearly more for low or high values."
    else:
        sizes = f"by {number(misses[where])} on average, against {number(np.abs(rest).mean())} elsewhere"
        yield f"It misses most where {target} is {where}: {sizes}."
        side, count = max(("low", (there < 0).sum()), ("high", (there > 0).sum()), key=lambda each: each[1])
        share = Share(int(count), len(there), len(np.unique(subject.result.splits.test_rows[thirds[where]])))
        yield f"Of {share.whole()} there, it guesses too {side} for {share.part}."
    yield "In the chart, a perfect answer would lie on the dashed line."
