"""The steps inside each fold, such as keeping the best columns. They apply to every model on the pages."""

from collections.abc import Iterable

from cvcore import Problem
from cvcore.settings import Setting
from cvcore.steps import STEPS, LogTarget, Step
from pages.shared.state import choices
from pages.shared.widgets.controls import value_of


def suiting(problem: Problem) -> list[type[Step]]:
    has_logarithm = problem.task == "regression" and problem.outcomes.min() >= 0
    return [kind for kind in STEPS.values() if kind is not LogTarget or has_logarithm]


def switch(kind: type[Step]) -> Setting:
    return Setting(kind.title, False, kind.about)


def chosen(problem: Problem) -> list[Step]:
    return [
        kind(**{name: value_of(f"step.{kind.key}.{name}", setting) for name, setting in kind.settings.items()})
        for kind in suiting(problem)
        if value_of(f"step.{kind.key}", switch(kind))
    ]


def use(steps: Iterable[Step]) -> None:
    choices.clear_under("step")
    for step in steps:
        choices.put(f"step.{step.key}", True)
        for name, value in step.params.items():
            choices.put(f"step.{step.key}.{name}", value)
