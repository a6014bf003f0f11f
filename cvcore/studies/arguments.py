"""Refusals for a public function that is handed the wrong kind of thing."""

from cvcore.errors import InputError
from cvcore.problem import Problem
from cvcore.scoring import Result


def check_made_by(maker: str, kind: type, value: object) -> None:
    if not isinstance(value, kind):
        raise InputError(f"What {maker} returns is needed here, not a {type(value).__name__}. Call {maker} first.")


def check_problem(problem: object) -> None:
    check_made_by("define_problem", Problem, problem)


def check_result(result: object) -> None:
    check_made_by("evaluate", Result, result)
