"""The steps on how well the model does, how sure that is, and where it fails."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from cvcore.analysis.mistakes import confusion, worst_rows
from cvcore.charts.diagnostics import predicted_against_actual
from cvcore.charts.walkthrough import average_miss_chart, hundred_rows_chart, mistakes_by_class_chart, range_chart
from cvcore.export.walkthrough.step import Step, Subject, of_100
from cvcore.scoring import BASELINE, beats_baseline
from cvcore.scoring.fold_predictions import ratio
from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.scoring.verdict import baseline_in_words, horizon_in_words, new_rows, verdict
from cvcore.words import counted, listed, number, quoted, shortened

ROWS_SHOWN = 15
COLUMNS_SHOWN = 8
LEAST_FOLD = 10
"""The score of a fold with fewer test rows is not worth quoting."""


def the_score(subject: Subject) -> Step:
    result, metric = subject.result, subject.score.metric
    classified = result.problem.task == "classification"
    counts = _counts_of_many if result.problem.positive is None else _counts_of_two
    details = [*subject.warning, *(counts if classified else _misses)(subject)]
    details.append(_the_baseline(subject))
    if metric.key != "accuracy":
        details.append(f"{metric.title} = {metric.format(subject.score.estimate)}. {metric.about}")
    if classified:
        chart = subject.chart(hundred_rows_chart)
    else:
        chart = subject.chart(average_miss_chart, rival=result.baseline(subject.metric))
    return Step("The score", "How well does it do?", verdict(result, subject.model, subject.metric), details, chart)


def _the_baseline(subject: Subject) -> str:
    result, rival = subject.result, baseline_in_words(subject.result, subject.metric)
    if len(result.simple_baselines) == 1:
        return f"The baseline is the score to beat: {rival}, whatever the row says."
    return f"The baseline is the score to beat: {rival}, the best of {len(result.simple_baselines)} simple forecasts."


def _counts_of_many(subject: Subject) -> Iterator[str]:
    result, counts = subject.result, confusion(subject.result, subject.model)
    if subject.metric != "accuracy":
        ours, theirs = (of_100(result.score(name, "accuracy").estimate) for name in (subject.model, BASELINE))
        yield f"Of 100 rows, it gets {ours} right, and the baseline gets {theirs}."
    caught = ratio(counts.diagonal(), counts.sum(axis=1))
    for each in dict.fromkeys([np.nanargmax(caught), np.nanargmin(caught)]):
        yield f"Of 100 rows that are {quoted(result.problem.classes[each])}, it catches {of_100(caught[each])}."
    if np.count_nonzero(counts.sum(axis=1)) > 2:
        alike = np.nanmin(caught) == np.nanmax(caught)
        yield f"The other classes tested {'are the same' if alike else 'lie within that range'}."


def _counts_of_two(subject: Subject) -> Iterator[str]:
    counts, classes = confusion(subject.result, subject.model), subject.result.problem.classes
    positive = classes.tolist().index(subject.result.problem.positive)
    yes, no = quoted(classes[positive]), quoted(classes[1 - positive])
    caught, false_alarms = counts[positive, positive], counts[1 - positive, positive]
    cases, others = counts[positive].sum(), counts[1 - positive].sum()
    if cases:
        yield f"Of 100 rows that are {yes}, it catches {of_100(caught / cases)}."
    if others:
        yield f"Of 100 rows that are {no}, it mistakes {of_100(false_alarms / others)} for {yes}."
    if not cases or not others:
        yield f"No row that is {no if cases else yes} was tested."
    if alarms := caught + false_alarms:
        yield f"Of 100 rows that it calls {yes}, it gets {of_100(caught / alarms)} right."
    else:
        yield f"It never answered {yes}."


def _misses(subject: Subject) -> Iterator[str]:
    rival = subject.result.baseline(subject.metric)
    ours, theirs = (number(subject.result.score(name, "mae").estimate) for name in (subject.model, rival))
    yield f"On average it misses {quoted(subject.result.problem.target)} by {ours}. The baseline misses by {theirs}."
    by_fold = subject.result.run(subject.model).by_fold
    half, most = np.quantile(np.abs(by_fold.predicted - by_fold.actual), [0.5, 0.9], method="inverted_cdf")
    yield f"Of 100 answers, 50 are within {number(half)} of the truth, and 90 within {number(most)}."


def the_range(subject: Subject) -> Step:
    result, score = subject.result, subject.score
    written, name = score.metric.format, score.metric.in_sentence
    answer = "Too little was tested to say how sure the score is."
    details = [_evidence(subject), _against_baseline(subject)]
    if np.isfinite(score.interval).all():
        low, high = map(written, score.interval)
        where = f"Over {ahead}" if (ahead := horizon_in_words(result)) else f"On {new_rows(result)}"
        answer = f"{where}, its {name} is likely to be between {low} and {high}."
        details.insert(
            0,
            f"We measured {written(score.estimate)}, but other rows could have given another figure. "
            "This range is a 95% interval: it is meant to hold the true figure 95 times in 100.",
        )
    elif score.dominant_rows:
        answer = f"On {new_rows(result)}, its {name} is likely to be {score.metric.format_interval(*score.interval)}."
    details += score.caveats
    if subject.warning:
        details.append(f"The range allows for luck only. {subject.warning[0]}")
    return Step("How sure", "How sure are we?", answer, details, subject.chart(range_chart, metric=subject.metric))


def _evidence(subject: Subject) -> str:
    splits, score = subject.result.splits, subject.score
    sample, folds = SamplingUnits.of(splits), score.folds[np.isfinite(score.folds)]
    groups = "" if splits.groups is None else f" from {counted(sample.n_units, 'group')}"
    said = f"It rests on {counted(sample.n_rows, 'tested row')}{groups}."
    if len(folds) > 1 and splits.test_sizes.min() >= LEAST_FOLD and folds.min() < folds.max():
        said += f" Single folds scored from {score.metric.format(folds.min())} to {score.metric.format(folds.max())}."
    return said


def _against_baseline(subject: Subject) -> str:
    score, bar = subject.score, subject.result.score(subject.result.baseline(subject.metric), subject.metric).estimate
    rival = "the baseline" + (f" ({score.metric.format(bar)})" if np.isfinite(bar) else "")
    if beats_baseline(subject.result, subject.model, subject.metric):
        lead = f"lead over {rival} is more than luck would explain."
        overlaps = score.interval[0] <= bar <= score.interval[1]
        return f"The range is wide, but compared on the same rows, its {lead}" if overlaps else f"Its {lead}"
    if all(score.metric.sign * (end - bar) < 0 for end in score.interval):
        return f"The whole range is worse than {rival}."
    return f"These rows do not show that it is better than {rival}."


def the_mistakes(subject: Subject) -> Step:
    classified = subject.result.problem.task == "classification"
    answer, *details = _confusions(subject) if classified else _large_misses(subject)
    if classified:
        chart = subject.chart(mistakes_by_class_chart)
    else:
        chart = subject.chart(predicted_against_actual, dots=subject.with_rows)
    step = Step("Mistakes", "Where does it fail?", answer, details, chart)
    if subject.with_rows and len(rows := worst_rows(subject.result, subject.model)):
        return replace(step, rows=_written(rows))
    return step


def _written(rows: pd.DataFrame) -> pd.DataFrame:
    """Small enough for a printed page."""
    if "Outcome" in rows and "Confidence" in rows:
        rows = rows.assign(Confidence=rows.Confidence.map("{:.1%}".format))
    rows = rows.drop(columns=["Fold", "Outcome"], errors="ignore").iloc[:ROWS_SHOWN, :COLUMNS_SHOWN]
    return rows.map(_cell).rename(columns=_cell)


def _cell(value: object) -> str:
    if pd.isna(value):
        return ""
    return number(value) if isinstance(value, float) else shortened(str(value).removesuffix(" 00:00:00"), 24)


def _confusions(subject: Subject) -> Iterator[str]:
    counts, classes = confusion(subject.result, subject.model), subject.result.problem.classes
    mistakes, tested = counts - np.diag(counts.diagonal()), counts.sum(axis=1)
    if not mistakes.any():
        yield f"It made no mistake on the {counted(SamplingUnits.of(subject.result.splits).n_rows, 'row')} tested."
        yield "That does not mean that it never will."
    else:
        shares = mistakes.sum(axis=1) / np.maximum(tested, 1)
        worst = classes[shares == shares.max()]
        where = "alike on every class" if len(worst) == len(classes) else f"worst on {listed(map(quoted, worst), 3)}"
        yield f"It does {where}: of 100 such rows, it gets {of_100(shares.max())} wrong."
        actual, said = np.unravel_index(mistakes.argmax(), mistakes.shape)
        mix_up, share = f"{quoted(classes[actual])} for {quoted(classes[said])}", mistakes.max() / mistakes.sum()
        if share == 1:
            yield f"Its only kind of mistake is to take {mix_up}."
        else:
            which = (
                "Its commonest mistake" if (mistakes == mistakes.max()).sum() == 1 else "One of its commonest mistakes"
            )
            yield f"{which} is to take {mix_up}: {of_100(share)} in every 100 mistakes."
    if len(untested := classes[tested == 0]):
        yield f"No row of {listed(map(quoted, untested), 3, 'or')} was tested, so nothing is known of that."


def _large_misses(subject: Subject) -> Iterator[str]:
    """By the lowest, middle and highest third of the true values."""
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
    if not len(rest) or number(misses[where]) == number(np.abs(rest).mean()):
        yield f"It misses by about {number(misses[where])} throughout."
    else:
        sizes = f"by {number(misses[where])} on average, against {number(np.abs(rest).mean())} elsewhere"
        yield f"It misses most where {target} is {where}: {sizes}."
        side, share = max(("low", (there < 0).mean()), ("high", (there > 0).mean()), key=lambda each: each[1])
        yield f"Of 100 answers there, {of_100(share)} are too {side}."
    yield "In the chart, a perfect answer would lie on the dashed line."
