"""Shuffled folds test a model on people it has already met."""

from dataclasses import replace
from functools import partial

import numpy as np

from cvcore.charts.contrast import MOST_FOLDS
from cvcore.charts.style import labels
from cvcore.checks.related_rows import plural_of
from cvcore.lessons.lesson import Lesson, Scene
from cvcore.lessons.material import bundled, fewer_columns
from cvcore.lessons.rivals import MODEL, MOST_ROWS, ShuffledComparison, chosen_model
from cvcore.lessons.wording import caption
from cvcore.problem import Problem
from cvcore.studies.subsample import subsample
from cvcore.techniques import GroupKFold, LeaveOneGroupOut
from cvcore.techniques.grouped import group_codes


def _objection(problem: Problem) -> str:
    if problem.groups is not None:
        return ""
    return "This lesson needs a group column that says which rows share a person, device or site."


def _experiment(whole: Problem, seed: int, model: str) -> list[Scene]:
    problem = fewer_columns(subsample(replace(whole, structure="groups"), MOST_ROWS, seed))
    learner = chosen_model(whole, model)
    codes, entity = group_codes(problem), whole.evidence.entity
    one, many = (entity.noun or "group", plural_of(entity)) if entity else ("group", "groups")
    few = codes.max() < MOST_FOLDS
    rivals = ShuffledComparison.of(problem, learner, LeaveOneGroupOut() if few else GroupKFold(5), seed)
    splits = rivals.careful.splits
    order = splits.test_rows[np.lexsort((codes[splits.test_rows], splits.fold_of))]
    if few and problem.groups is not None:
        names = labels(problem.groups.iloc[order[splits.offsets[:-1]]], 14)
        across = {"tickvals": (splits.offsets[:-1] + splits.test_sizes / 2) / len(order), "ticktext": names}
    else:
        across = {"title": f"Rows, {one} by {one}", "showticklabels": False}
    titles = ("Shuffled folds", f"One {one} out" if few else f"Whole {many} out")
    takeaway = rivals.takeaway(
        f"on new {many}",
        better=f"Shuffled folds flatter it: they test it on {many} that it has already met.",
        alike=f"Here, having met the {many} before makes no clear difference.",
        worse=f"Here, having met the {many} before is no help.",
    )
    about = caption(whole, problem, learner.title, shuffled=False)
    return [Scene(partial(rivals.slide, titles, order, across), takeaway, about, rivals.numbers)]


LESSON = Lesson(
    "Groups",
    "Will it work for someone new?",
    {"model": MODEL},
    lambda choices: bundled("speakers"),
    _experiment,
    objection=_objection,
)
