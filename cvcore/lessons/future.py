"""Shuffled folds let a model learn from rows later than those it is tested on."""

from functools import partial

import numpy as np

from cvcore.charts.contrast import MOST_FOLDS
from cvcore.charts.style import Props
from cvcore.charts.time_axis import time_ticks
from cvcore.lessons.lesson import Lesson, Scene
from cvcore.lessons.material import bundled, fewer_columns
from cvcore.lessons.rivals import MODEL, MOST_ROWS, ShuffledComparison, chosen_model
from cvcore.lessons.wording import caption
from cvcore.problem import Problem
from cvcore.settings import Setting
from cvcore.studies.subsample import subsample
from cvcore.techniques import TimeOrdered
from cvcore.techniques.time_ordered import time_steps
from cvcore.words import counted


def _objection(problem: Problem) -> str:
    in_order = problem.time is not None or problem.structure == "time"
    return "" if in_order else "This lesson needs a time column that puts the rows in order."


def _time_axis(problem: Problem) -> Props:
    """Return an axis for rows in order of time, from 0 to 1 across."""
    return time_ticks(problem, 1) | ({"title": "Rows in file order"} if problem.time is None else {})


def _experiment(whole: Problem, seed: int, model: str, k: int) -> list[Scene]:
    problem, learner = fewer_columns(subsample(whole, MOST_ROWS, seed)), chosen_model(whole, model)
    steps = time_steps(problem)
    problem = problem.take(np.argsort(steps, kind="stable")[np.count_nonzero(steps < 0) :])
    n_times = int(steps.max()) + 1
    periods = max(1, min(k, n_times - 1))
    rivals = ShuffledComparison.of(
        problem, learner, TimeOrdered(periods, horizon=max(1, n_times // (periods + 1))), seed
    )
    takeaway = rivals.takeaway(
        "trained only on the past,",
        better="Shuffling lets it learn from the future, which no forecast can.",
        alike="Here, seeing the future makes no clear difference.",
        worse="Here, seeing the future is no help.",
    )
    titles, order = ("Shuffled folds", "Time-ordered folds"), np.arange(len(problem.y))
    about = f"{caption(whole, problem, learner.title, shuffled=False)} Both are scored on the same rows."
    if (fitted := len(rivals.careful.folds)) < k:
        about += f" This table has room for {counted(fitted, 'time-ordered fold')}, not {k}."
    return [Scene(partial(rivals.slide, titles, order, _time_axis(problem)), takeaway, about, rivals.numbers)]


LESSON = Lesson(
    "Time",
    "Can it see the future?",
    {"model": MODEL, "k": Setting("Folds", 5, "How many periods are tested in turn.", low=2, high=MOST_FOLDS)},
    lambda choices: bundled("drift"),
    _experiment,
    least_rows=40,
    objection=_objection,
)
