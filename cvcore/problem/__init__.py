"""Table + target -> Problem: the task, each column's role, and the dependence between rows."""

from cvcore.problem.define import define_problem
from cvcore.problem.problem import Problem, Role, Structure, Task
from cvcore.problem.roles import ROLES, merged_overrides, role_of, role_overrides

__all__ = [
    "ROLES",
    "Problem",
    "Role",
    "Structure",
    "Task",
    "define_problem",
    "merged_overrides",
    "role_of",
    "role_overrides",
]
