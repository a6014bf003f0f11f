"""Several rows describe one person, device or site."""

from dataclasses import replace
from typing import Any

from cvcore.checks.case import Case
from cvcore.checks.finding import Answer, Finding
from cvcore.checks.own_split import rows_seen_before
from cvcore.diagnostics.columns import words_of
from cvcore.diagnostics.evidence import Entity
from cvcore.diagnostics.name_hints import PLACES
from cvcore.diagnostics.thresholds import ALIKE
from cvcore.problem import Problem
from cvcore.problem.account import NAMES_THE_GROUP
from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.words import counted, listed, quoted


def check(case: Case) -> Finding | None:
    problem, entity = case.problem, case.problem.evidence.entity
    if not entity:
        return None
    plural, kept = plural_of(entity), case.keeps_together(entity)
    timing = problem.evidence.timing
    forward = timing is not None and not kept and case.tests_later(timing.column)
    if forward or (kept and timing and problem.overrides.get("time") is not False):
        familiar = f"on later rows of the same {plural}"
    else:
        familiar = "with shuffled folds" if kept else case.these_folds
    new = Answer(
        f"New {plural}",
        f"on {plural} it has not {'heard' if entity.noun == 'speaker' else 'seen'}",
        {"groups": list(entity.columns) if entity.outer else entity.column},
        "recommended",
        current=kept,
    )
    same = Answer(f"These {entity.count:,}", familiar, _ungrouped(problem, entity), "recommended", current=not kept)
    finding = Finding(
        f"Rows come from {entity.count:,} {plural}",
        "handled" if kept else "caution" if forward else "flatters",
        f"{_evidence(entity)} {_consequence(plural, kept, forward)}",
        entity.columns,
        example=_example(entity),
    )
    if case.has_own_split and not kept and not forward:
        seen = rows_seen_before(case, entity.labels)
        title = counted(seen.nunique(), f"{_noun_of(entity)} is", f"{plural} are") + " on both sides of the split"
        share = f"That is so for {len(seen):,} of the {SamplingUnits.of(case.result.splits).n_rows:,} test rows."
        finding = replace(finding, title=title, evidence=f"{finding.evidence} {share}")
    if forward and problem.overrides.get("time") and problem.evidence.time_first:
        # The answer about time would outrank any answer here.
        return replace(finding, evidence=f"{finding.evidence} For new {plural}, answer “The same period” about time.")
    return replace(
        finding, question=f"Will you predict for new {plural}, or for these {entity.count:,}?", answers=(new, same)
    )


def _ungrouped(problem: Problem, entity: Entity) -> dict[str, Any]:
    """Return the overrides that mix the entities and keep the features. Only a forecast learns each one's level."""
    naming = [name for name, role in problem.roles.items() if name in entity.columns or role.reason == NAMES_THE_GROUP]
    unused = dict.fromkeys((name for name in naming if name not in problem.features), False)
    return {"groups": False} | ({"use": unused} if unused and not problem.evidence.timing else {})


def _noun_of(entity: Entity) -> str:
    return entity.noun or next((word for word in words_of(entity.column) if word in PLACES), "group")


def plural_of(entity: Entity) -> str:
    noun = _noun_of(entity)
    if noun == "person":
        return "people"
    return noun[:-1] + "ies" if noun.endswith("y") else noun + ("es" if noun.endswith("ch") else "s")


def _example(entity: Entity) -> str:
    return f", such as {quoted(entity.example)}," if entity.example else ""


def _evidence(entity: Entity) -> str:
    rows = len(entity.labels) - entity.unlabelled
    each = f"with about {rows / entity.count:,.0f} rows each" if rows >= 2 * entity.count else "some on several rows"
    if entity.example:
        source = f"Part of {quoted(entity.column)}{_example(entity)}"
    else:
        source = " with ".join(map(quoted, entity.columns))
    alike = ", and rows that share one are alike" if entity.feature_share >= ALIKE else ""
    nested = f" Each {listed(map(quoted, entity.inner))} lies within one." if entity.inner else ""
    return f"{source} has {entity.count:,} values, {each}{alike}.{nested}"


def _consequence(plural: str, kept: bool, forward: bool) -> str:
    if kept:
        return f"They are kept together, so the score is for new {plural}."
    if forward:
        return f"The folds follow time, so the score is for the future of the same {plural}."
    return f"The model is tested on {plural} that it has trained on, so expect less on new ones."
