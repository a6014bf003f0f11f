"""So few rows are tested that the score is mostly luck."""

from dataclasses import replace

import numpy as np

from cvcore.checks.case import Case
from cvcore.checks.finding import MORE_ROWS, Answer, Finding
from cvcore.techniques import GroupKFold, KFold
from cvcore.words import counted

TOO_FEW, _ENOUGH = 50, 100
_SHUFFLES = 10
_WIDE = 0.25
"""For the interval of accuracy or R², between those numbers of rows."""


def check(case: Case) -> Finding | None:
    problem, splits = case.problem, case.result.splits
    rows, tested = len(problem.y), int(np.count_nonzero(np.bincount(splits.test_rows)))
    low, high = case.score(case.result.metrics[0]).interval
    if tested >= _ENOUGH or (tested >= TOO_FEW and high - low < _WIDE):
        return None
    score = case.score()
    span, bounded = score.metric.format_interval(*score.interval), np.isfinite(score.interval).all()
    if bounded:
        span = f"anywhere from {span}"
    evidence = f"The score rests on {counted(tested, 'test row')}"
    evidence += "." if np.isnan(score.interval).any() else f", so it could be {span}."
    if tested < rows / 2 and not splits.forward:
        return Finding(
            "Few rows are tested",
            "caution",
            evidence,
            answers=(Answer("Test every row", technique="recommended"),),
        )
    if bounded:
        evidence += " Four times as many would about halve that range."
    return Finding("There are few rows", "caution", evidence, answers=(*_reshuffling(case), MORE_ROWS))


def _reshuffling(case: Case) -> list[Answer]:
    """Return an answer that repeats shuffled folds, if any. It adds no rows, but averages out the choice of split."""
    technique = case.result.technique
    if not (isinstance(technique, KFold | GroupKFold) and technique.shuffle and technique.repeats < _SHUFFLES):
        return []
    return [Answer(f"Average {_SHUFFLES} shuffles", technique=replace(technique, repeats=_SHUFFLES))]
