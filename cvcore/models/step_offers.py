"""Which steps are worth offering for a table, and with what values."""

from dataclasses import replace
from typing import Any

from cvcore.models.columns import encoded_width
from cvcore.models.model import Model
from cvcore.problem import Problem
from cvcore.settings import Setting
from cvcore.steps import STEPS, ColumnStep, Step


def steps_for(problem: Problem) -> list[type[Step]]:
    """Return the kinds of step that apply: there must be columns to cut down, or a target with a logarithm."""
    has_logarithm = problem.task == "regression" and problem.outcomes.min() >= 0
    has_columns = encoded_width(problem) > 1
    return [kind for kind in STEPS.values() if (has_columns if issubclass(kind, ColumnStep) else has_logarithm)]


def step_settings(kind: type[Step], problem: Problem) -> dict[str, Setting]:
    """Return a step's settings. Where the usual value would keep every column, the default keeps half of them."""
    width = encoded_width(problem)
    return {
        name: each if each.default < width else replace(each, default=max(width // 2, 1))
        for name, each in kind.settings.items()
    }


def values_to_try(model: Model, problem: Problem) -> dict[str, tuple[Any, ...]]:
    """Return the usual values of each searched setting. A step's include its own, and stop at the table's width."""
    width, values = encoded_width(problem), dict(model.family.search)
    for step in model.steps:
        for name, usual in step.search.items():
            values[name] = tuple(sorted({min(count, width) for count in (*usual, step.params[name])}))
    return values
