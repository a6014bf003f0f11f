"""What the visitor's choices add up to: a problem, a model and a technique."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

import cvcore
from cvcore import InputError, Model, Problem, Table
from cvcore.evaluation.evaluate import SEED
from cvcore.models import MODELS, Learner, models_for
from cvcore.samples import SAMPLES
from cvcore.scoring import METRICS, metrics_for
from cvcore.settings import Setting
from cvcore.studies.cost import LEAST_ROWS
from cvcore.studies.subsample import subsample
from cvcore.techniques import TECHNIQUES, Technique, recommend
from pages.shared.state import choices, source, work
from pages.shared.tune import space
from pages.shared.widgets.controls import pick, value_of

TARGET_CHOICES = ("task", "positive", "features")
PROBLEM_CHOICES = ("target", *TARGET_CHOICES, "groups", "time")
TECHNIQUE_SETTINGS = {name for kind in TECHNIQUES.values() for name in kind.settings()}
TUNED = "tune.inside"
Value = TypeVar("Value")


def latest(name: str, key: object, compute: Callable[[], Value]) -> Value:
    """For what reads every row but fits nothing: computed again only when `key` changes."""
    held = st.session_state.get(f"latest {name}")
    if held is None or held[0] != key:
        held = st.session_state[f"latest {name}"] = (key, compute())
    return held[1]


def problem_or_error() -> Problem | InputError:
    """Asked for many times in a run, so the choices are checked again only when one of them has changed."""
    return latest("problem as chosen", choices.snapshot(), _problem_or_error)


def _problem_or_error() -> Problem | InputError:
    table = source.table()
    overrides = _problem_overrides(table)
    rows = choices.get(work.SUBSAMPLE, None, lambda rows: isinstance(rows, int) and rows >= LEAST_ROWS)

    def define() -> Problem | InputError:
        work.session_jobs().clear()  # whatever is still running is for another problem
        try:
            with st.spinner("Looking at the columns"):
                whole = cvcore.define_problem(table, **overrides)
                return subsample(whole, rows) if rows else whole
        except InputError as error:
            return error

    found = latest("problem", (table.key, overrides, rows), define)
    if isinstance(found, InputError) and (linked := choices.store().from_link & set(PROBLEM_CHOICES) & set(overrides)):
        choices.reject(max(linked, key=PROBLEM_CHOICES.index))
        return _problem_or_error()
    return found


def problem() -> Problem:
    """If there is none, the page ends here with the reason."""
    found = problem_or_error()
    if isinstance(found, InputError):
        raise InputError(str(found))
    return found


def _problem_overrides(table: Table) -> dict[str, Any]:
    """Those that still fit: columns come and go with the way that a file is read."""

    def is_column(name: object) -> bool:
        return isinstance(name, str) and name in table.frame.columns

    sample = SAMPLES.get(choices.store().source)
    overrides = {
        "target": choices.get("target", sample and sample.target, is_column),
        "task": choices.get("task", None, lambda task: isinstance(task, str)),
        "positive": choices.get("positive", None, lambda label: not isinstance(label, list | dict)),
        "features": choices.get("features", None, lambda names: isinstance(names, list) and all(map(is_column, names))),
        "groups": choices.get("groups", None, lambda name: name is False or is_column(name)),
        "time": choices.get("time", None, lambda name: name is False or is_column(name)),
    }
    return {name: value for name, value in overrides.items() if value is not None}


def override(**changes: Any) -> None:
    """Changes keywords of `define_problem`; None goes back to the guess."""
    if target := changes.get("target"):
        _swap_target_choices(target)
        choices.clear(*(name for name in ("groups", "time") if choices.get(name) == target))
    if "task" in changes:
        choices.clear("positive")
    choices.put_or_clear(changes)


def _swap_target_choices(target: str) -> None:
    """Each target keeps its own, so a column that was left out is still out on coming back to it."""
    found, kept = problem_or_error(), choices.store().by_target
    source, earlier = choices.store().source, found.target if isinstance(found, Problem) else choices.get("target")
    kept[source, earlier] = {name: choices.get(name) for name in TARGET_CHOICES}
    choices.put_or_clear(kept.get((source, target), dict.fromkeys(TARGET_CHOICES)))


def seed() -> int:
    return value_of("seed", SEED)


def metric() -> str:
    keys = metrics_for(problem().task)
    return choices.get("metric", keys[0], keys.__contains__)


def pick_metric() -> str:
    titles = {key: METRICS[key].title for key in metrics_for(problem().task)}
    return pick("Metric", "metric", titles, help=METRICS[metric()].about, width=180)


def model_key() -> str:
    keys = models_for(problem().task)
    return choices.get("model", keys[0], keys.__contains__)


def model_settings(key: str) -> dict[str, Setting]:
    return latest(f"settings {key}", problem().key, lambda: MODELS[key].settings_for(problem()))


def model(key: str | None = None) -> Model:
    """A catalogue model with the parameters chosen for it; by default the sidebar's."""
    key = key or model_key()
    settings, prefix = model_settings(key), f"model.{key}"
    params = {
        name: value_of(f"{prefix}.{name}", settings[name]) for name in settings.keys() & choices.under(prefix, settings)
    }
    return Model(key, **{name: value for name, value in params.items() if value != settings[name].default})


def is_tuned() -> bool:
    return bool(MODELS[model_key()].search) and choices.get(TUNED, False, lambda on: isinstance(on, bool))


def learner() -> Learner:
    """The sidebar's model, as it is evaluated."""
    return space.tuned(model(), metric()) if is_tuned() else model()


def set_model(key: str, **params: Any) -> None:
    choices.put("model", key)
    for name, value in params.items():
        choices.put(f"model.{key}.{name}", value)


def recommended() -> Technique:
    return latest("recommended", problem().key, lambda: recommend(problem()))


def technique() -> Technique:
    key = choices.get("technique", None, list(TECHNIQUES).__contains__)
    kind = TECHNIQUES[key] if key else type(recommended())
    settings = kind.settings()
    if not choices.under("technique", TECHNIQUE_SETTINGS) and not key:
        return recommended()
    values = {name: value_of(f"technique.{name}", setting) for name, setting in settings.items()}
    return kind(**values | ({"repeats": 1} if repeats_are_moot(kind, values.get("shuffle")) else {}))


def repeats_are_moot(kind: type[Technique], shuffle: bool | None) -> bool:
    return shuffle is False and kind.settings()["shuffle"].default


def set_technique(chosen: Technique | None) -> None:
    """None goes back to the recommended one."""
    choices.clear("technique")
    choices.clear_under("technique")
    if chosen is not None:
        choices.put("technique", chosen.key)
        for name, setting in chosen.settings().items():
            if getattr(chosen, name) != setting.default:
                choices.put(f"technique.{name}", getattr(chosen, name))
