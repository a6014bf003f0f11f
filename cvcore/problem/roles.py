"""A column's role as a person sees and edits it, and the keywords of `define_problem` that bring it about."""

from collections.abc import Mapping
from typing import Any

from cvcore.errors import InputError
from cvcore.problem.problem import Problem
from cvcore.words import quoted

_SPLITTING = {"group": "groups", "time": "time"}
_MEANINGS = {
    "feature": ("feature", True),
    "target": ("target", False),
    "group": ("group", False),
    "group and feature": ("group", True),
    "time": ("time", False),
    "time and feature": ("time", True),
    "left out": ("left out", False),
}
"""For each role: its `Role.kind`, and whether the column is a feature."""
ROLES = tuple(_MEANINGS)


def role_of(problem: Problem, column: str) -> str:
    """Return the column's role: unlike its kind, it says whether a column that splits the rows is a feature too."""
    kind = problem.roles[column].kind
    return f"{kind} and feature" if kind != "feature" and column in problem.features else kind


def role_overrides(problem: Problem | None, roles: Mapping[str, str]) -> dict[str, Any]:
    """Return the changes to the keywords of `define_problem` that give each of these columns one of `ROLES`.

    They decide nothing about other columns, so edits give the same problem in any order.
    `problem` is None when the choices so far allow none.
    """
    if targets := [column for column, role in roles.items() if role == "target"]:
        return {"target": targets[0]}
    if problem and problem.target in roles:
        raise InputError(f"{quoted(problem.target)} is the target. Make another column the target first.")
    given_up, named, use = {}, {}, {}
    for column, role in roles.items():
        earlier = problem.roles[column].kind if problem else None
        kind, use[column] = _MEANINGS.get(role, _MEANINGS["left out"])
        if earlier in _SPLITTING and earlier != kind:
            given_up[_SPLITTING[earlier]] = False
        if kind in _SPLITTING and earlier != kind:
            named[_SPLITTING[kind]] = column
    return {"use": {**(problem.overrides.get("use", {}) if problem else {}), **use}, **given_up, **named}
