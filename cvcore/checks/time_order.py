"""The target depends on when a row happened."""

from dataclasses import replace

from cvcore.checks.case import Case
from cvcore.checks.finding import Answer, Finding
from cvcore.checks.own_split import rows_tested_too_early
from cvcore.checks.related_rows import plural_of
from cvcore.words import counted, quoted

_SIGNS = {
    "drift": "The level of {target} moves with {time}.",
    "neighbours": "Rows that are close in {time} have much the same {target}.",
    "relation": "What predicts {target} changes with {time}.",
    "lag": "Some columns carry on from the values at an earlier {time}.",
    "panel": "The same series are followed through {time}.",
    "chosen": "You chose {time} as the order in time.",
}


def check(case: Case) -> Finding | None:
    problem, timing = case.problem, case.problem.evidence.timing
    if not timing:
        return None
    forward, entity = case.tests_later(timing.column), problem.evidence.entity
    if forward:
        consequence = "Each fold is tested only on rows later than those it trains on."
        grouped = entity is not None and problem.overrides.get("groups") is not False
    else:
        consequence = "The model has trained on rows from after those it is tested on, so expect less in future."
        grouped = entity is not None and case.keeps_together(entity)
    if entity and grouped:
        mixed = f"on new {plural_of(entity)} in the same period"
        consequence = consequence if forward else f"The score is {mixed}, not on later rows."
    else:
        mixed = "with shuffled folds" if forward else case.these_folds
    later = Answer("Later rows", "on later rows", {"time": timing.column}, "recommended", current=forward)
    within = Answer("The same period", mixed, {"time": False}, "recommended", current=not forward)
    sign = _SIGNS[timing.sign].format(
        target=quoted(problem.target), time=quoted(timing.column) if timing.column else "the file"
    )
    finding = Finding(
        "Rows depend on time",
        "handled" if forward else "caution" if grouped else "flatters",
        f"{sign} {consequence}",
        (timing.column,) if timing.column else (),
    )
    if case.has_own_split and not forward:
        early = counted(rows_tested_too_early(case, timing.column), "row is", "rows are")
        finding = replace(finding, title=f"{early} tested after training on later rows")
    if entity and not forward and problem.overrides.get("groups") and not problem.evidence.time_first:
        # The answer about the entity would outrank any answer here.
        return replace(finding, evidence=f"{finding.evidence} For those, answer “These {entity.count:,}”.")
    return replace(
        finding, question="Will you predict later rows, or fill in the same period?", answers=(later, within)
    )
