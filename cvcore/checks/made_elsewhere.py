"""The predictions were imported, so how they were made cannot be checked."""

from dataclasses import replace

from cvcore.checks.case import Case
from cvcore.checks.finding import Finding


def check(case: Case) -> Finding | None:
    if not case.problem.imported:
        return None
    evidence = (
        "The score holds if each row was predicted by a model that had not seen it, in training or in tuning. "
        "Copied rows and columns that give the target away can be checked for only in the table that it learned from."
    )
    return Finding("The predictions were made elsewhere", "caution", evidence)


def without_refits(finding: Finding) -> Finding:
    """Return the finding with only those answers that need no model to be fitted."""
    kept = tuple(
        answer
        for answer in finding.answers
        if not (answer.setting or answer.technique or answer.model or answer.params) and answer.view in (None, "table")
    )
    return replace(finding, question="", answers=kept)
