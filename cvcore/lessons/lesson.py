"""What every lesson is: a question, its controls, and an experiment that answers it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go

from cvcore.charts.projector import Slide
from cvcore.charts.style import LIGHT, Theme
from cvcore.errors import InputError
from cvcore.evaluation.evaluate import SEED
from cvcore.problem import Problem
from cvcore.settings import Setting
from cvcore.words import counted, listed, quoted


@dataclass(frozen=True, eq=False)
class Scene:
    """One screen of a lesson."""

    slide: Callable[[Theme], Slide]
    takeaway: str
    caption: str
    """The rows and the model behind the figure."""
    numbers: Mapping[str, float]
    """What the takeaway rests on."""

    def figure(self, theme: Theme = LIGHT, narrow: bool = False) -> go.Figure:
        return self.slide(theme).figure(theme, narrow)


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    question: str
    controls: Mapping[str, Setting]
    sample: Callable[[Mapping[str, Any]], Problem]
    """The built-in table, given the controls' values."""
    experiment: Callable[..., list[Scene]]
    """Takes a problem, a seed and the controls by name. Several scenes are stepped or played through."""
    least_rows: int = 20
    objection: Callable[[Problem], str] = lambda problem: ""
    """Why a table does not suit it, apart from `least_rows`; empty if it does."""
    idle: Callable[[Mapping[str, Any]], Iterable[str]] = lambda choices: ()
    """The controls that do nothing, given the values of those before them."""

    def obstacle(self, problem: Problem) -> str:
        """Return why the lesson cannot run on this table, or an empty string if it can."""
        if objection := self.objection(problem):
            return objection
        if len(problem.y) < self.least_rows:
            return f"This lesson needs {counted(self.least_rows, 'row')}, and your table has {len(problem.y):,}."
        return ""

    def teach(self, problem: Problem | None = None, seed: int = 0, **choices: Any) -> list[Scene]:
        """Run the lesson on a problem, or on its built-in sample."""
        SEED.check("seed", seed)
        for name, value in choices.items():
            if name not in self.controls:
                raise InputError(f"This lesson has no control {quoted(name)}. Use {listed(self.controls, 5, 'or')}.")
            self.controls[name].check(name, value)
        if problem is not None and (obstacle := self.obstacle(problem)):
            raise InputError(obstacle)
        choices = {name: setting.default for name, setting in self.controls.items()} | choices
        return self.experiment(problem or self.sample(choices), seed, **choices)
