"""The columns that tell a person which case a row is."""

from cvcore.diagnostics.columns import IDENTIFIER
from cvcore.problem.problem import Problem


def identifiers_of(problem: Problem) -> list[str]:
    """Return the identifiers and the columns that give each row's group and time, in the table's order."""
    series = () if problem.series is None else problem.series.columns
    return [
        name
        for name, role in problem.roles.items()
        if role.kind in ("group", "time") or role.reason == IDENTIFIER or name in series
    ]
