"""So few rows are tested that the score is mostly luck."""

import numpy as np

from cvcore.checks.case import Case
from cvcore.checks.finding import Answer, Finding
from cvcore.words import counted

_TOO_FEW, _ENOUGH = 50, 100
_WIDE = 0.25
"""For the interval of accuracy or R², between those numbers of rows."""


def check(case: Case) -> Finding | None:
    problem, splits = case.problem, case.result.splits
    rows, tested = len(problem.y), int(np.count_nonzero(np.bincount(splits.test_rows)))
    low, high = case.result.score(case.model).interval
    if tested >= _ENOUGH or (tested >= _TOO_FEW and high - low < _WIDE):
        return None
    score = case.score()
    span = " to ".join(map(score.metric.format, score.interval))
    evidence = f"The score rests on {counted(tested, 'test row')}"
    evidence += "." if np.isnan(score.interval).any() else f", so it could be anywhere from {span}."
    if tested < rows / 2 and not splits.forward:
        return Finding(
            "Few rows are tested",
            "caution",
            evidence,
            answers=(Answer("Test every row", technique="recommended"),),
        )
    return Finding("There are few rows", "caution", f"{evidence} Four times as many would about halve that range.")
