"""Rows that are close on the map have much the same target."""

from cvcore.checks.case import Case
from cvcore.checks.finding import Answer, Finding, Severity
from cvcore.techniques import Spatial
from cvcore.words import quoted


def check(case: Case) -> Finding | None:
    problem, place = case.problem, case.problem.evidence.place
    if not place or problem.areas is None or not (place.correlation or problem.overrides.get("location")):
        return None
    apart = case.keeps_together(place)
    north, east = map(quoted, place.columns)
    if place.correlation:
        evidence = f"Rows that are close in {north} and {east} have much the same {quoted(problem.target)}."
    else:
        evidence = f"You chose {north} and {east} as each row's place."
    if place.reach:
        evidence += " They lie in tight clusters."
    by_area = apart or (problem.grouped_by_area and isinstance(case.result.technique, Spatial))
    if apart:
        consequence = "Whole areas are held out, so the score is for new areas."
    elif by_area:
        consequence = (
            "Areas are held out, but each group is kept whole and some span several, so expect less in new areas."
        )
    else:
        consequence = "The score is for places among those in the table, so expect less in new areas."
    severity: Severity = (
        "handled"
        if apart
        else "flatters"
        if place.reach and problem.structure != "time" and not problem.evidence.entity
        else "caution"
    )
    unseen = "in areas it has not seen" if apart == by_area else "with whole groups held out by area"
    new = Answer("New areas", unseen, {"location": list(place.columns)}, "recommended", current=by_area)
    same = Answer("These areas", "in the same areas", {"location": False}, "recommended", current=not by_area)
    question = "Will you predict in new areas, or in these?"
    return Finding("Nearby rows are alike", severity, f"{evidence} {consequence}", place.columns, question, (new, same))
