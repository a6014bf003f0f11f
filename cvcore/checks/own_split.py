"""The table has a split of its own, and what that split lets through."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cvcore.checks.case import Case
from cvcore.checks.finding import Answer, Finding
from cvcore.problem import Problem
from cvcore.words import quoted


def check(case: Case) -> Finding | None:
    problem = case.problem
    if problem.folds is not None or problem.overrides.get("folds") is False or not (column := problem.split_column):
        return None
    answers = (
        Answer("Keep these folds", case.these_folds, current=True),
        Answer("Use its split", "on its own split", {"folds": column}, "recommended"),
    )
    evidence = (
        f"{quoted(column)} marks an earlier split of the rows, which these folds take no notice of. "
        "Use it if the score must match other work on this table."
    )
    return Finding("The table has a split of its own", "caution", evidence, (column,), answers=answers)


def leaving_own_split(finding: Finding, problem: Problem) -> Finding:
    """Return the finding with answers that give up the table's split wherever they ask for the recommended folds."""
    if problem.folds is None:
        return finding
    column = str(problem.folds.name)

    def left(answer: Answer) -> Answer:
        if answer.current or answer.technique != "recommended":
            return answer
        unused: dict[str, Any] = {} if column == problem.split_column else {column: False}
        unused |= answer.overrides.get("use", {})
        return replace(answer, overrides={**answer.overrides, "folds": False} | ({"use": unused} if unused else {}))

    return replace(finding, answers=tuple(map(left, finding.answers)))


def rows_seen_before(case: Case, labels: pd.Series) -> pd.Series:
    """Return the labels of the test rows that share theirs with a training row of the same fold."""
    labels = labels.loc[case.problem.X.index]
    codes, seen = pd.factorize(labels)[0], np.zeros(len(labels), bool)
    for train, test in case.result.splits:
        seen[test] |= np.isin(codes[test], codes[train], kind="table")
    return labels[seen]


def rows_tested_too_early(case: Case, column: str | None) -> int:
    """Return how many test rows have a later row among their fold's training rows."""
    steps, early = case.time_steps(column), np.zeros(len(case.problem.y), bool)
    for train, test in case.result.splits:
        early[test] |= (steps[test] >= 0) & (steps[test] < steps[train].max(initial=-1))
    return int(early.sum())
