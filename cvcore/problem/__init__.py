"""Table + target -> Problem: the task, each column's role, and the dependence between rows."""

from cvcore.problem.define import define_problem
from cvcore.problem.overrides import ABOUT_TARGET, applicable_overrides, merged_overrides
from cvcore.problem.problem import Problem, Role, Structure, Task
from cvcore.problem.roles import ROLES, role_of, role_overrides
from cvcore.problem.target_guess import guess_targets, other_likely_targets

__all__ = [
    "ABOUT_TARGET",
    "ROLES",
    "Problem",
    "Role",
    "Structure",
    "Task",
    "applicable_overrides",
    "define_problem",
    "guess_targets",
    "merged_overrides",
    "other_likely_targets",
    "role_of",
    "role_overrides",
]
