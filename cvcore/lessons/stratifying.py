"""Plain folds can miss a class altogether; stratified folds share every class out."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cvcore.charts.contrast import MOST_FOLDS, MOST_IN_KEY, ContrastSide, class_mix, contrast
from cvcore.charts.projector import Slide
from cvcore.charts.style import Theme
from cvcore.evaluation.evaluate import evaluate
from cvcore.lessons.lesson import Lesson, Scene
from cvcore.lessons.material import bundled, small_sample
from cvcore.lessons.wording import caption
from cvcore.models import Model
from cvcore.problem import Problem
from cvcore.scoring import Score
from cvcore.settings import Setting
from cvcore.techniques import KFold, StratifiedKFold
from cvcore.words import counted, quoted

SORTED, RARE = "Sorted classes", "A rare class"
MODEL = Model("knn")
"""It still answers when its training rows are all of one class."""


def _sample(choices: Mapping[str, Any]) -> Problem:
    return bundled("iris" if choices["trouble"] == SORTED else "imbalanced")


def _objection(problem: Problem) -> str:
    return "" if problem.task == "classification" else "This lesson is about classes, and your target is a number."


def _experiment(whole: Problem, seed: int, trouble: str, k: int) -> list[Scene]:
    in_order = trouble == SORTED
    problem = small_sample(whole, 150 if in_order else 120, seed)
    if in_order:
        problem = problem.take(np.lexsort((np.random.default_rng(seed).random(len(problem.y)), problem.outcomes)))
    plain, even = (
        evaluate(problem, MODEL, kind(k, not in_order), seed).score(metric="accuracy")
        for kind in (KFold, StratifiedKFold)
    )

    def slide(theme: Theme) -> Slide:
        sides = [
            ContrastSide(title, score.estimate, score.folds, class_mix(problem, score.predictions.counts[1], theme))
            for title, score in (("Plain folds", plain), ("Stratified folds", even))
        ]
        return contrast(sides, plain.metric, {"title": "Test rows of each class", "showticklabels": False}, theme)

    sizes = np.bincount(problem.outcomes)
    watched = sizes.argmax() if in_order else sizes.argmin()
    held = [score.predictions.counts[1][:, watched].astype(int) for score in (plain, even)]
    takeaway = (
        f"Plain folds test {_range(held[0])} of {quoted(problem.classes[watched])} each, stratified folds "
        f"{_range(held[1])}. {_consequence(plain, even, held)}"
    )
    numbers = {
        "plain": plain.estimate,
        "stratified": even.estimate,
        "plain range": np.ptp(held[0]),
        "stratified range": np.ptp(held[1]),
    }
    order = "Rows are sorted by class." if in_order else "Rows are shuffled."
    key = f" The key has {MOST_IN_KEY} of the classes." if len(sizes) > MOST_IN_KEY else ""
    return [Scene(slide, takeaway, f"{caption(whole, problem, MODEL.title)} {order}{key}", numbers)]


def _range(counts: np.ndarray) -> str:
    return (f"{counts.min()} to " if np.ptp(counts) else "") + counted(counts.max(), "row")


def _consequence(plain: Score, even: Score, held: list[np.ndarray]) -> str:
    if held[1].all() and (blind := int((held[0] == 0).sum())):
        otherwise = f"So {counted(blind, 'plain fold')} cannot tell whether the model finds that class at all."
    elif np.ptp(held[0]) > np.ptp(held[1]):
        otherwise = "Stratifying makes every fold a fair miniature of the table."
    else:
        otherwise = "This time, plain folds happened to be as even."
    metric = plain.metric
    drop = f"The uneven mix drags accuracy down from {metric.format(even.estimate)} to {metric.format(plain.estimate)}."
    # Another shuffle alone moves the score by a few points.
    return drop if even.estimate - plain.estimate > 0.1 and np.ptp(held[0]) > np.ptp(held[1]) else otherwise


LESSON = Lesson(
    "Stratify",
    "Why stratify?",
    {
        "trouble": Setting(
            "The trouble", SORTED, "Rows sorted by class, or shuffled with one class rare.", (SORTED, RARE)
        ),
        "k": Setting("Folds", 3, "How many parts the rows are cut into (k).", low=2, high=MOST_FOLDS),
    },
    _sample,
    _experiment,
    objection=_objection,
)
