"""A column's role as a person sees and edits it, and the keywords of `define_problem` that bring it about."""

from typing import Any

from cvcore.errors import InputError
from cvcore.problem.problem import Problem
from cvcore.words import quoted

_ALSO_A_FEATURE = " and feature"
_SPLITTING = {"group": "groups", "time": "time"}
ROLES = ("feature", "target", *(kind + also for kind in _SPLITTING for also in ("", _ALSO_A_FEATURE)), "left out")


def role_of(problem: Problem, column: str) -> str:
    """Return the column's role: unlike its kind, it says whether a column that splits the rows is a feature too."""
    kind = problem.roles[column].kind
    return kind + _ALSO_A_FEATURE * (kind != "feature" and column in problem.features)


def role_overrides(problem: Problem | None, column: str, role: str) -> dict[str, Any]:
    """Return the changes to the keywords of `define_problem` that give `column` one of `ROLES`.

    They name no other column, so edits of different columns give the same problem in any order.
    `problem` is None when the choices so far allow none.
    """
    if role == "target":
        return {"target": column}
    if problem and column == problem.target:
        raise InputError(f"{quoted(column)} is the target. Make another column the target first.")
    earlier, kind = problem.roles[column].kind if problem else None, role.removesuffix(_ALSO_A_FEATURE)
    changes: dict[str, Any] = {"use": {column: role.endswith("feature")}}
    if earlier in _SPLITTING and earlier != kind:
        changes[_SPLITTING[earlier]] = False
    if kind in _SPLITTING and earlier != kind:
        changes[_SPLITTING[kind]] = column
    return changes
