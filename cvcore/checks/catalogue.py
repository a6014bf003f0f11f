"""The checks on offer. A new one is a module with a `check` function, and one line here."""

from collections.abc import Callable
from dataclasses import replace
from typing import get_args

from cvcore.checks import (
    duplicate_rows,
    imbalance,
    nearby_rows,
    no_skill,
    overfit,
    rare_class,
    related_rows,
    sorted_rows,
    target_leak,
    time_order,
    too_few_rows,
)
from cvcore.checks.case import Case
from cvcore.checks.effects import measured
from cvcore.checks.finding import Finding, Severity
from cvcore.runtime.jobs import parts
from cvcore.scoring import Result
from cvcore.scoring.result import check_result

CHECKS: dict[str, Callable[[Case], Finding | None]] = {
    "target-leak": target_leak.check,
    "related-rows": related_rows.check,
    "time-order": time_order.check,
    "nearby-rows": nearby_rows.check,
    "duplicate-rows": duplicate_rows.check,
    "sorted-rows": sorted_rows.check,
    "no-skill": no_skill.check,
    "too-few-rows": too_few_rows.check,
    "imbalance": imbalance.check,
    "rare-class": rare_class.check,
    "overfit": overfit.check,
}
"""Findings of equal severity are ranked in this order."""


def audit(
    result: Result, model: str | None = None, metric: str | None = None, *, measure: bool = True
) -> list[Finding]:
    """What could make one model's score misleading, most serious first.

    With `measure=False` nothing is fitted: alternatives have no scores, and overfitting is not looked for.
    """
    check_result(result)
    case = Case(result, result.name(model), result.score(model, metric).metric.key, measure)
    findings = [replace(found, code=code) for code, check in CHECKS.items() if (found := check(case))]
    findings = [measured(case, finding) for finding in parts(findings)]
    return sorted(findings, key=lambda finding: get_args(Severity).index(finding.severity))


def all_clear(findings: list[Finding]) -> str:
    """One line on the ways of flattering a score that were looked for and not found; empty if one was."""
    if any(finding.severity != "caution" or finding.code in ("target-leak", "nearby-rows") for finding in findings):
        return ""
    return "Checked for related rows, copies, dependence on time and give-away columns: none found."
