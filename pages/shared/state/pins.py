"""Results that the visitor keeps: pinned runs, and the run that a project was saved on. None is fitted again."""

from itertools import chain, count

from cvcore import Problem, Result, Spec, Table
from cvcore.models import Learner
from cvcore.techniques import Technique
from pages.shared.state import visit
from pages.shared.state.visit import Pin

MOST_PINS = 20
CURRENT = "This run"
"""What the sidebar's result is called beside the pinned ones, and in a project file."""


def pinned() -> dict[str, Pin]:
    return visit.current().pins


def of_this_table() -> dict[str, Result]:
    return {name: pin.result for name, pin in pinned().items() if pin.source == visit.current().source}


def free_name(wanted: str = "") -> str:
    """Return `wanted`, numbered if it is taken. By default, "Run 1", "Run 2" and so on."""
    wanted = " ".join(wanted.split())
    names = chain([wanted], (f"{wanted} ({n})" for n in count(2))) if wanted else (f"Run {n}" for n in count(1))
    return next(name for name in names if name not in pinned() and name != CURRENT)


def add(result: Result, name: str = "") -> None:
    pinned()[free_name(name)] = Pin(visit.current().source, result)


def remove(name: str) -> None:
    pinned().pop(name, None)


def _kept() -> list[Result]:
    held = visit.current()
    return [pin.result for pin in (held.reopened, *held.pins.values()) if pin and pin.source == held.source]


def kept_problem(wanted: Spec, table: Table) -> Problem | None:
    """Return a kept result's problem, if these choices made it. Defining it again could guess otherwise."""
    for problem in (result.problem for result in _kept() if not result.problem.imported):
        made_by = Spec(reading=problem.table.overrides, problem=problem.overrides, subsample=problem.subsample)
        if made_by == Spec(reading=table.overrides, problem=wanted.problem, subsample=wanted.subsample):
            return problem
    return None


def kept_result(problem: Problem, learner: Learner, technique: Technique, seed: int) -> Result | None:
    """Return a kept result that holds this evaluation."""
    for result in _kept():
        same = (result.problem.key, result.problem.overrides) == (problem.key, problem.overrides)
        holds = any(run.learner == learner for run in result.runs.values())
        if same and holds and (result.technique, result.seed) == (technique, seed):
            return result
    return None
