"""Table + target -> Problem: the task, each column's role, and the dependence between rows."""

from cvcore.problem.define import define_problem
from cvcore.problem.problem import Problem, Role, Structure, Task
from cvcore.problem.roles import ROLES, merged_overrides, role_of, role_overrides
from cvcore.problem.target_guess import guess_targets, other_likely_targets

__all__ = [
    "ROLES",
    "Problem",
    "Role",
    "Structure",
    "Task",
    "define_problem",
    "guess_targets",
    "merged_overrides",
    "other_likely_targets",
    "role_of",
    "role_overrides",
]
