"""From edited roles to the overrides that bring them about."""

from collections.abc import Mapping
from typing import Any, get_args

from cvcore.errors import InputError
from cvcore.problem.problem import Problem, RoleKind
from cvcore.words import quoted

ROLES: tuple[RoleKind, ...] = get_args(RoleKind)
_SPLITTING = {"group": "groups", "time": "time"}
_KEYWORDS = _SPLITTING | {"target": "target"}


def role_overrides(problem: Problem | None, roles: Mapping[str, str]) -> dict[str, Any]:
    """The keywords of `define_problem` to change, so that these columns get these roles.

    Without a problem, as when the choices so far allow none, only a target, a group or a time can be named.
    """
    named = {_KEYWORDS[role]: name for name, role in roles.items() if role in _KEYWORDS}
    if problem is None:
        return named
    if "target" in named:
        return {"target": named["target"]}
    if problem.target in roles:
        raise InputError(f"{quoted(problem.target)} is the target. Make another column the target first.")
    given_up = {_SPLITTING[kind]: False for name in roles if (kind := problem.roles[name].kind) in _SPLITTING}
    wanted = set(problem.features) - {name for name, role in roles.items() if role in ("left out", "group")}
    wanted |= {name for name, role in roles.items() if role == "feature"}
    features = [name for name in problem.roles if name in wanted]
    return {**given_up, **named} | ({} if wanted == set(problem.features) else {"features": features})
