"""The steps on how well the model does, and how sure that is."""

from collections.abc import Iterator

import numpy as np

from cvcore.analysis.class_rates import tested_by_class
from cvcore.analysis.mistakes import confusion
from cvcore.charts.walkthrough import hundred_rows_chart, range_chart, score_bars_chart
from cvcore.export.walkthrough.counts import Share
from cvcore.export.walkthrough.step import ReportStep, Subject
from cvcore.scoring import BASELINE, beats_baseline
from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.scoring.verdict import baseline_in_words, failed_guard, horizon_in_words, new_rows, verdict
from cvcore.techniques import Spatial
from cvcore.words import counted, number, quoted

MOST_CLASSES = 3
LEAST_FOLD = 10
"""The score of a fold with fewer test rows is not worth quoting."""


def score_step(subject: Subject) -> ReportStep:
    result, metric = subject.result, subject.score.metric
    classified = result.problem.task == "classification"
    counts = _counts_of_many if result.problem.positive is None else _counts_of_two
    details = [*subject.warning, *(counts if classified else _misses)(subject), _baseline_in_words(subject)]
    if metric.key == "accuracy":
        chart = subject.chart(hundred_rows_chart)
    else:
        details.append(f"{metric.title} = {metric.format(subject.score.estimate)}. {metric.about}")
        drawn = subject.error or subject.metric
        chart = subject.chart(score_bars_chart, rival=result.baseline(subject.metric), metric=drawn)
    answer = verdict(result, subject.model, subject.metric)
    return ReportStep("The score", "How well does it do?", answer, details, chart)


def _baseline_in_words(subject: Subject) -> str:
    result, rival = subject.result, baseline_in_words(subject.result, subject.metric)
    if len(result.simple_baselines) == 1:
        return f"The baseline is the score to beat: {rival}, whatever the row says."
    return f"The baseline is the score to beat: {rival}, the best of {len(result.simple_baselines)} simple forecasts."


def _counts_of_many(subject: Subject) -> Iterator[str]:
    result, counts = subject.result, confusion(subject.result, subject.model)
    rows, tests = tested_by_class(result), counts.sum(axis=1)
    if subject.metric != "accuracy":
        ours, theirs = (
            Share(round(result.score(name, "accuracy").estimate * tests.sum()), tests.sum(), rows.sum())
            for name in (subject.model, BASELINE)
        )
        yield f"Of {ours.whole()}, it gets {ours.part} right, and the baseline gets {theirs.part}."
    tested = np.count_nonzero(rows)
    for each in np.argsort(-rows, kind="stable")[: min(tested, MOST_CLASSES)]:
        share = Share(counts[each, each], tests[each], rows[each])
        yield f"Of {share.that_are(quoted(result.problem.classes[each]))}, it catches {share.part}."
    if tested > MOST_CLASSES:
        yield f"Those are {MOST_CLASSES} of the {tested} classes tested, and no other is larger."


def _counts_of_two(subject: Subject) -> Iterator[str]:
    result, counts = subject.result, confusion(subject.result, subject.model)
    rows, classes = tested_by_class(result), result.problem.classes
    positive = classes.tolist().index(result.problem.positive)
    yes, no = quoted(classes[positive]), quoted(classes[1 - positive])
    caught, mistaken = (Share(counts[i, positive], counts[i].sum(), rows[i]) for i in (positive, 1 - positive))
    if caught.rows:
        yield f"Of {caught.that_are(yes)}, it catches {caught.part}."
    if mistaken.rows:
        yield f"Of {mistaken.that_are(no)}, it mistakes {mistaken.part} for {yes}."
    if not caught.rows or not mistaken.rows:
        yield f"No row that is {no if caught.rows else yes} was tested."
    if alarms := caught.hits + mistaken.hits:
        right = Share(caught.hits, alarms, _rows_called_positive(subject))
        yield f"Of {right.whole()} that it calls {yes}, it gets {right.part} right."
    else:
        yield f"It never answered {yes}."


def _rows_called_positive(subject: Subject) -> int:
    made = subject.result.run(subject.model).by_fold
    return len(np.unique(subject.result.splits.test_rows[made.predicted == made.positive]))


def _misses(subject: Subject) -> Iterator[str]:
    rival = subject.result.baseline(subject.metric)
    ours, theirs = (number(subject.result.score(name, "mae").estimate) for name in (subject.model, rival))
    why = "That typical miss (RMSE) gives large misses extra weight. " if subject.error == "rmse" else ""
    target = quoted(subject.result.problem.target)
    if subject.metric != "mae":  # or the verdict has said so
        yield f"{why}On average it misses {target} by {ours}. The baseline misses by {theirs}."
    by_fold = subject.result.run(subject.model).by_fold
    half, most = np.quantile(np.abs(by_fold.predicted - by_fold.actual), [0.5, 0.9], method="inverted_cdf")
    yield f"Half of its answers are within {number(half)} of the truth, and 90% within {number(most)}."


def range_step(subject: Subject) -> ReportStep:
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
    elif score.long_tail:
        answer = f"On {new_rows(result)}, its {name} is likely to be {score.metric.format_interval(*score.interval)}."
    details += score.caveats
    if subject.warning:
        details.append(f"The range allows for luck only. {subject.warning[0]}")
    chart = subject.chart(range_chart, metric=subject.metric)
    return ReportStep("How sure", "How sure are we?", answer, details, chart)


def _evidence(subject: Subject) -> str:
    splits, score = subject.result.splits, subject.score
    folds, said = score.folds[np.isfinite(score.folds)], f"It rests on {_rows_that_count(subject)}."
    if splits.groups is not None:
        unit = "area" if isinstance(subject.result.technique, Spatial) else "group"
        said += f" The tested rows come from {counted(len(np.unique(splits.groups[splits.test_rows])), unit)}."
    if len(folds) > 1 and splits.test_sizes.min() >= LEAST_FOLD and folds.min() < folds.max():
        said += f" Single folds scored from {score.metric.format(folds.min())} to {score.metric.format(folds.max())}."
    return said


def _rows_that_count(subject: Subject) -> str:
    """Return words for the rows that the metric rests on: for recall the positives, for precision those flagged."""
    result, key = subject.result, subject.score.metric.key
    tested = counted(SamplingUnits.of(result.splits).n_rows, "tested row")
    if (positive := result.run(subject.model).by_fold.positive) is None or key == "accuracy":
        return tested
    cases, label = int(tested_by_class(result)[positive]), quoted(result.problem.positive)
    if key == "recall":
        return f"{counted(cases, 'row')}: those of the {tested} that are {label}"
    if key == "precision":
        return f"{counted(_rows_called_positive(subject), 'row')}: those of the {tested} that it called {label}"
    return f"{tested}, of which {cases:,} {'is' if cases == 1 else 'are'} {label}"


def _against_baseline(subject: Subject) -> str:
    result, score = subject.result, subject.score
    bar = result.score(result.baseline(subject.metric), subject.metric).estimate
    rival = "the baseline" + (f" ({score.metric.format(bar)})" if np.isfinite(bar) else "")
    leads = score.metric.sign * (np.array(score.interval) - bar)
    if beats_baseline(result, subject.model, subject.metric):
        if np.isnan(bar):
            return f"The baseline has no {score.metric.in_sentence}, but the model is clearly better than guessing."
        lead = f"lead over {rival} is more than luck would explain."
        return f"Its {lead}" if (leads > 0).all() else f"The range is wide, but compared on the same rows, its {lead}"
    if guard := failed_guard(result, subject.model, subject.metric):
        theirs = guard.metric.format(result.score(BASELINE, guard.metric).estimate)
        return (
            f"Blind guessing can beat {rival} on {score.metric.in_sentence}, so we also look at "
            f"{guard.metric.in_sentence}. There it has {guard}, not clearly better than the baseline's {theirs}."
        )
    if (leads < 0).all():
        return f"The whole range is worse than {rival}."
    if (leads > 0).all():
        return f"The whole range is better than {rival}, but too little was tested to rule out luck."
    return f"These rows do not show that it is better than {rival}."
