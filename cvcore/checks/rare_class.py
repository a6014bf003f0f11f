"""A class has too few rows to be learned or tested."""

import numpy as np

from cvcore.checks.case import Case, cached_across_metrics
from cvcore.checks.finding import Answer, Finding
from cvcore.techniques import KFold, StratifiedKFold
from cvcore.words import counted, listed, quoted

_ENOUGH_ROWS = 10


def check(case: Case) -> Finding | None:
    problem, technique = case.problem, case.result.technique
    if problem.task != "classification":
        return None
    sizes = case.class_sizes
    folds = technique.k if isinstance(technique, KFold) else 0
    untrained = _missing_from_training(case)
    few = (sizes < _ENOUGH_ROWS) & ((sizes < folds) | (sizes < sizes.mean() / 2))
    if not (rare := np.flatnonzero(few | untrained)).size:
        return None
    named = listed(f"{quoted(problem.classes[c])} ({counted(sizes[c], 'row')})" for c in rare[sizes[rare].argsort()])
    them = "them" if len(rare) > 1 else "it"
    if untrained.any():
        evidence = f"Some folds have little or nothing of {named} to train on, so they cannot get {them} right."
    else:
        evidence = f"With so little of {named}, the score says little about {them}."
    answers = []
    if case.metric == "accuracy":
        answers.append(Answer("Show balanced accuracy", metric="balanced_accuracy"))
    if problem.structure == "independent" and 2 <= sizes.min() < folds:
        fewest = int(sizes.min())
        answers.append(Answer(f"Use {fewest} folds, each with every class", technique=StratifiedKFold(fewest)))
    answers = answers or [Answer("See the classes", view="table")]
    title = "A class is scarce" if len(rare) == 1 else f"{len(rare):,} classes are scarce"
    return Finding(title, "caution", evidence, (problem.target,), answers=tuple(answers))


@cached_across_metrics
def _missing_from_training(case: Case) -> np.ndarray:
    outcomes, classes = case.problem.outcomes, len(case.class_sizes)
    # A file of predictions may hold none of a fold's training rows.
    trains = (train if len(train) else slice(None) for train, _ in case.folds())
    return np.any([np.bincount(outcomes[train], minlength=classes) == 0 for train in trains], axis=0)
