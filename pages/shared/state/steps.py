"""The steps inside each fold, such as keeping the best columns. They apply to every model on the pages."""

from collections.abc import Iterable

from cvcore import Problem
from cvcore.models import step_settings, steps_for
from cvcore.settings import Setting
from cvcore.steps import Step
from pages.shared.state import choices
from pages.shared.widgets.controls import value_of


def switch(kind: type[Step]) -> Setting:
    return Setting(kind.title, False, kind.about)


def chosen(problem: Problem) -> list[Step]:
    return [
        kind(**{name: value_of(f"step.{kind.key}.{name}", each) for name, each in step_settings(kind, problem).items()})
        for kind in steps_for(problem)
        if value_of(f"step.{kind.key}", switch(kind))
    ]


def use(steps: Iterable[Step]) -> None:
    choices.clear_under("step")
    for step in steps:
        choices.put(f"step.{step.key}", True)
        for name, value in step.params.items():
            choices.put(f"step.{step.key}.{name}", value)
