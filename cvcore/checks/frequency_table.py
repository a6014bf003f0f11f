"""Each row of the file stands for several cases, and a column says how many."""

from cvcore.checks.case import Case
from cvcore.checks.finding import Answer, Finding
from cvcore.words import quoted


def check(case: Case) -> Finding | None:
    counts = case.problem.evidence.counts
    if not counts:
        return None
    name, counted = quoted(counts.column), case.problem.overrides.get("counts") is not False
    consequence = (
        "Each case is learned from and tested as a row of its own."
        if counted
        else "Each row is taken as one case, so common and rare combinations weigh the same."
    )
    return Finding(
        f"{counts.rows:,} rows count {counts.cases:,} cases" if counted else f"{name} may count cases",
        "handled" if counted else "distorts",
        f"The table has a row for each combination, and {name} reads as its number of cases. {consequence}",
        (counts.column,),
        f"Is {name} a number of cases, or a measurement?",
        (
            Answer("A number of cases", "on the cases", {"counts": counts.column}, "recommended", current=counted),
            Answer("A measurement", "on the rows", {"counts": False}, "recommended", current=not counted),
        ),
    )
