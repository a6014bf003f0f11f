"""The checks on offer. A new one is a module with a `check` function, and one line here."""

from collections.abc import Callable
from dataclasses import replace
from typing import get_args

from cvcore.checks import (
    better_model,
    dominant_columns,
    duplicate_rows,
    frequency_table,
    growing_error,
    imbalance,
    made_elsewhere,
    nearby_rows,
    no_skill,
    overfit,
    own_split,
    rare_class,
    related_rows,
    sorted_rows,
    target_leak,
    time_order,
    too_few_rows,
)
from cvcore.checks.case import Case
from cvcore.checks.effects import with_effects
from cvcore.checks.finding import Finding, Findings, Severity
from cvcore.runtime.jobs import parts
from cvcore.runtime.progress import with_progress
from cvcore.scoring import Result
from cvcore.scoring.choice import MetricChoice
from cvcore.scoring.result import check_result
from cvcore.words import listed

CHECKS: dict[str, Callable[[Case], Finding | None]] = {
    "target-leak": target_leak.check,
    "related-rows": related_rows.check,
    "time-order": time_order.check,
    "nearby-rows": nearby_rows.check,
    "duplicate-rows": duplicate_rows.check,
    "frequency-table": frequency_table.check,
    "dominant-columns": dominant_columns.check,
    "sorted-rows": sorted_rows.check,
    "own-split": own_split.check,
    "better-model": better_model.check,
    "no-skill": no_skill.check,
    "growing-error": growing_error.check,
    "too-few-rows": too_few_rows.check,
    "imbalance": imbalance.check,
    "rare-class": rare_class.check,
    "overfit": overfit.check,
    "made-elsewhere": made_elsewhere.check,
}
"""Findings of equal severity are ranked in this order."""
_RELATED, _TELLING = "related rows", "columns that give the target away"
_LOOKED_FOR = {
    "duplicate-rows": "copied rows",
    **dict.fromkeys(("related-rows", "time-order", "nearby-rows"), _RELATED),
    **dict.fromkeys(("target-leak", "dominant-columns"), _TELLING),
}


@with_progress("Checking")
def audit(
    result: Result, model: str | None = None, metric: MetricChoice = None, *, measure: bool = True, rivals: bool = True
) -> list[Finding]:
    """Find what could make one model's score misleading.

    Parameters
    ----------
    result : Result
    model : str, optional
        One of `result.models`; by default the first.
    metric : str or function, optional
        By default, `lead_metric(result)`.
    measure : bool
        If False, nothing is fitted: alternatives have no scores, and overfitting, dominant columns and a better
        model are not looked for.
    rivals : bool
        Whether to look for a better model, which takes up to a few seconds.

    Returns
    -------
    list of Finding
        The most serious first.
    """
    check_result(result)
    may_fit = measure and not result.problem.imported
    case = Case(result, result.name(model), result.score(model, metric).metric.choice, may_fit, may_fit and rivals)
    findings = [replace(found, code=code) for code, check in CHECKS.items() if (found := check(case))]
    if result.problem.imported:
        findings = list(map(made_elsewhere.without_refits, findings))
    findings = [with_effects(case, own_split.leaving_own_split(finding, result.problem)) for finding in parts(findings)]
    return Findings(sorted(findings, key=lambda finding: get_args(Severity).index(finding.severity)))


def all_clear(findings: list[Finding]) -> str:
    """Return one line on what was looked for and not seen; empty if a finding that matters should lead instead."""
    if any(each.code == "made-elsewhere" for each in findings):
        return ""
    if any(each.matters and (each.severity != "caution" or each.code in _LOOKED_FOR) for each in findings):
        return ""
    unseen = dict.fromkeys(_LOOKED_FOR.values(), True) | {_LOOKED_FOR.get(each.code): False for each in findings}
    names = [name for name, clear in unseen.items() if name and clear]
    moot = [f"{each.title}, which makes no difference to the score." for each in findings if not each.matters]
    return " ".join([*[f"Checked for {listed(names)}, and saw no sign of them."] * bool(names), *moot])
