"""Rows repeat more often than chance would have them."""

from cvcore.checks.case import Case
from cvcore.checks.finding import Answer, Finding
from cvcore.words import counted


def check(case: Case) -> Finding | None:
    problem, copies = case.problem, case.problem.evidence.copies
    if not copies:
        return None
    kept = case.keeps_together(copies)
    title = counted(copies.surplus, "row is a copy", "rows are copies")
    evidence = f"Only {copies.distinct:,} of the {len(copies.labels):,} rows are distinct. " + (
        "Copies are kept together, so no row is tested on a model that has seen it."
        if kept
        else "Some rows are tested on a model that has trained on their copy."
    )
    if kept and (problem.evidence.entity or problem.structure == "time"):
        # The question about entities or time settles the folds.
        return Finding(title, "handled", evidence, answers=(Answer("See the table", view="table"),))
    accidents = Answer("Copies of one case", "with copies kept together", {"groups": None}, "recommended", current=kept)
    genuine = Answer(
        "Separate cases",
        "with shuffled folds" if kept else case.these_folds,
        {"groups": False},
        "recommended",
        current=not kept,
    )
    question = "Are identical rows copies of one case, or separate cases that match?"
    return Finding(title, "handled" if kept else "flatters", evidence, (), question, (accidents, genuine))
