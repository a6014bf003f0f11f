"""Table + target -> Problem: the task, each column's role, and the dependence between rows."""

from cvcore.problem.define import define_problem
from cvcore.problem.problem import Problem, Role, Structure, Task

__all__ = ["Problem", "Role", "Structure", "Task", "define_problem"]
