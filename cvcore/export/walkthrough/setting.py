"""The opening steps: what is predicted, and how it was tested."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from cvcore.charts.target import target_distribution
from cvcore.charts.walkthrough import folds_chart
from cvcore.export.walkthrough.step import ReportStep, Subject
from cvcore.problem import Problem
from cvcore.scoring import Result
from cvcore.scoring.verdict import horizon_in_words
from cvcore.studies.subsample import subsample_note
from cvcore.words import counted, listed, lower_first, number, quoted


def task_step(subject: Subject) -> ReportStep:
    problem = subject.result.problem
    if problem.imported:
        answer = f"We score predictions of {quoted(problem.target)} that were made with another tool."
        details = [_outcomes(problem), " ".join(problem.notes)]
        return ReportStep("The task", "What do we predict?", answer, details, partial(target_distribution, problem))
    details = [
        _outcomes(problem),
        f"It is predicted from {listed(map(quoted, problem.features), 4)}.",
        _model(subject),
        " ".join(note for note in problem.notes if note != subsample_note(problem)),
    ]
    answer = f"We predict {quoted(problem.target)} from {counted(len(problem.features), 'other column')}."
    return ReportStep("The task", "What do we predict?", answer, details, partial(target_distribution, problem))


def _model(subject: Subject) -> str:
    named = f"{subject.result.title(subject.model)} is the model."
    if (family := getattr(subject.learner, "family", None)) is None:
        return named
    opening = "It is" if family.about.startswith(("A ", "The ")) else "It"
    about = f"{named} {opening} {lower_first(family.about)}"
    steps = getattr(subject.learner, "steps", ())
    return " ".join([about, *(f"A step {lower_first(step.about)}" for step in steps)])


def _outcomes(problem: Problem) -> str:
    known = f"We know the answer for {counted(len(problem.y), 'row')}"
    if problem.task == "regression":
        low, high = map(number, np.quantile(problem.outcomes, [0.25, 0.75]))
        middle = f"is {low}" if low == high else f"runs from {low} to {high}"
        return f"{known}. The average is {number(problem.outcomes.mean())}, and the middle half {middle}."
    counts = np.bincount(problem.outcomes)
    if len(counts) > 4:
        return f"{known}. It is one of {len(counts)} classes."
    each = (f"{quoted(problem.classes[i])} for {counts[i]:,}" for i in np.argsort(-counts))
    return f"{known}: it is {listed(each)}."


def test_step(subject: Subject) -> ReportStep:
    splits = subject.result.splits
    if subject.result.problem.imported:
        return _imported_test_step(subject.result)
    details = [*rounds(subject.result), *safeguards(subject.result), *splits.notes]
    details.append(f"The technique: {splits.name}.")
    answer = "We hid some rows from the model, and checked its answers for those."
    if ahead := horizon_in_words(subject.result):
        dates = counted(len(splits), "point")
        answer = f"We went back to {dates} in the past, and had the model predict {ahead} from what it knew by then."
    return ReportStep("The test", "How was it tested?", answer, details, partial(folds_chart, subject.result))


def _imported_test_step(result: Result) -> ReportStep:
    """Return the step for imported predictions, which show the test folds but not the training rows."""
    splits, each = result.splits, " in each" if len(result.splits) > 1 else ""
    details = [
        f"The predictions come from {splits.name}, with {_rows(splits.test_sizes)}{each}.",
        "We take it that the model had not seen a row when it predicted it.",
        *splits.notes,
    ]
    answer = "We set each prediction beside the true value."
    return ReportStep("The test", "How was it tested?", answer, details, partial(folds_chart, result))


def rounds(result: Result) -> Iterator[str]:
    """Yield how many rows each fold trained and tested on."""
    splits = result.splits
    redrawn = ", some drawn more than once," if (splits.train_sizes + splits.test_sizes > splits.n_rows).any() else ""
    sizes = f"trained on {_rows(splits.train_sizes)}{redrawn} and was tested on {_rows(splits.test_sizes, 'other')}"
    if len(splits) == 1:
        yield f"The model {sizes}."
        return
    yield f"There were {len(splits):,} rounds, called folds. In each, the model started afresh, {sizes}."
    times = np.bincount(splits.test_rows, minlength=splits.n_rows)
    if not times.all():
        yield f"In all, {np.count_nonzero(times):,} of the {splits.n_rows:,} rows were tested."
    elif times.min() < times.max():
        yield "Every row was tested at least once."
    else:
        yield f"Every row was tested {({1: 'once', 2: 'twice'}).get(times[0], f'{times[0]:,} times')}."


def _rows(sizes: np.ndarray, noun: str = "row") -> str:
    fewest, most = int(sizes.min()), int(sizes.max())
    if fewest == most:
        return counted(most, noun)
    return f"{fewest:,} {'or' if most == fewest + 1 else 'to'} {most:,} {noun}s"


def safeguards(result: Result) -> Iterator[str]:
    """Yield how the folds allow for time and for related rows."""
    if result.splits.forward:
        yield "It was always tested on rows that came after those it trained on."
    if result.splits.groups is not None and (groups := result.problem.groups) is not None:
        column = next((name for name, role in result.problem.roles.items() if role.kind == "group"), None)
        if result.problem.grouped_by_area:
            yield "Nearby rows stayed together, so every test was on an area of the map that it had not met."
        elif column is None:
            yield "A row and its copies stayed together, so it was never tested on a copy of a training row."
        else:
            shared = f"the same {'' if groups.name == column else 'part of '}{quoted(column)}"
            yield f"Rows with {shared} stayed together, so every test was on a group that it had not met."
