"""What the visitor's choices add up to: a problem, a model and a technique."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

import streamlit as st

from cvcore import InputError, Model, Problem, Spec, Tuned, lead_metric
from cvcore.evaluation import SEED
from cvcore.models import MODELS, Learner, models_for
from cvcore.problem import ABOUT_TARGET, applicable_overrides, merged_overrides
from cvcore.samples import SAMPLES
from cvcore.scoring import INTERVALS, metrics_for
from cvcore.settings import Setting
from cvcore.studies import LEAST_ROWS, problem_for
from cvcore.techniques import TECHNIQUES, Technique, recommend
from pages.shared.state import cache, choices, imported, notices, pins, source, steps, visit
from pages.shared.tune import space
from pages.shared.widgets.controls import value_of

TECHNIQUE_SETTINGS = {name for kind in TECHNIQUES.values() for name in kind.settings()}
TUNED = "tune.inside"


def spec() -> Spec:
    """Return every choice, with what was left open filled in: `cvcore.run` gives the screen's result from it."""
    chosen = choices.spec()
    return replace(part("technique", "models", "metric", "interval")[1], decision=chosen.decision, pages=chosen.pages)


@choices.derived
def part(*names: str) -> tuple[Hashable, Spec]:
    """Return the key of work that depends on the table, problem and seed, and on these further fields of the Spec."""
    further: dict[str, Callable[[], Any]] = {
        "technique": technique,
        "models": learner,
        "metric": chosen_metric,
        "interval": interval,
    }
    found = problem()
    if found.imported:
        names = tuple(name for name in names if name not in ("technique", "models"))
    base = cache.latest("problem's spec", found, lambda: Spec.of_problem(found))
    return found.table.digest, replace(base, seed=seed(), **{name: further[name]() for name in names})


def use_spec(chosen: Spec) -> None:
    """Make a spec from elsewhere, such as `result.spec`, the choices for the table in use."""
    choices.use_spec(replace(chosen, decided={}))
    if chosen.decided:
        choices.put("reading", source.read_as_decided(source.table(), source.reading(), chosen.decided))
    if isinstance(problem_or_error(), InputError):
        return
    if chosen.technique and chosen.technique != technique():
        set_technique(chosen.technique)
    if chosen.models and chosen.models[0] != learner():
        set_learner(chosen.models[0])


def change_reading(overrides: dict[str, Any]) -> None:
    """Read the table another way, unless that cannot be done. A guessed target stays the target."""
    guess = None if choices.get("target") else _target()
    try:
        source.read(source.data(), overrides)
    except InputError as error:
        notices.add(f"{error} The table is read as before.")
        return
    choices.put("reading", overrides)
    if guess in source.table().frame.columns and _target() != guess:
        choices.put("target", guess)


def _target() -> str | None:
    found = problem_or_none()
    return found.target if found else choices.get("target")


def target_is_guessed() -> bool:
    return choices.get("target") != _target() and visit.current().source not in SAMPLES


@choices.derived
def problem_or_error() -> Problem | InputError:
    try:
        table = source.table()
    except InputError as error:
        return error
    if imported.in_use():
        read = imported.result_or_error()
        return read if isinstance(read, InputError) else read.problem
    rows = choices.get(choices.SUBSAMPLE, None, lambda rows: isinstance(rows, int) and rows >= LEAST_ROWS)
    sample, overrides = SAMPLES.get(visit.current().source), applicable_overrides(choices.spec().problem, table)
    wanted = Spec(problem={"target": sample and sample.target} | overrides, subsample={"rows": rows})
    linked = [name for name in choices.PROBLEM if name in visit.current().from_link & choices.spec().problem.keys()]

    def define() -> Problem | InputError:
        try:
            with st.spinner("Looking at the columns"):
                return pins.kept_problem(wanted, table) or problem_for(wanted, table)
        except InputError as error:
            return error

    if "target" in linked and "target" not in overrides:
        choices.reject("target")
        return problem_or_error()
    found = cache.latest("problem", (table.key, table.name, wanted), define)
    if isinstance(found, InputError) and linked:
        choices.reject(linked[-1])
        return problem_or_error()
    return found


def problem_or_none() -> Problem | None:
    found = problem_or_error()
    return found if isinstance(found, Problem) else None


def problem() -> Problem:
    """Return the problem. If the choices allow none, the page ends here with the reason."""
    found = problem_or_error()
    if isinstance(found, InputError):
        raise InputError(str(found))
    return found


def override(**changes: Any) -> None:
    """Change keywords of `define_problem`. None goes back to the guess."""
    target = _target()
    if changes.get("target", target) != target:
        choices.clear(*ABOUT_TARGET, "features")
    elif changes.keys() & set(ABOUT_TARGET) and visit.current().source not in SAMPLES:
        changes["target"] = target  # they would not suit another guess
    if "task" in changes:
        choices.clear("positive")
    merged = merged_overrides(choices.spec().problem, changes)
    choices.put_or_clear({name: merged[name] for name in changes})


def seed() -> int:
    return value_of("seed", SEED)


def interval() -> str | None:
    """Return the chosen kind of interval, or None for the default."""
    chosen = choices.get("interval", None, list(INTERVALS).__contains__)
    return None if chosen == next(iter(INTERVALS)) else chosen


def metrics() -> list[str]:
    if imported.in_use():
        return imported.result().metrics
    return metrics_for(problem().task, forward=technique().respects == "time")


@choices.derived
def chosen_metric() -> str | None:
    return choices.get("metric", None, metrics().__contains__)


def search_metric() -> str:
    """Return the metric to tune by. It cannot wait for a result, as `metric` does."""
    return chosen_metric() or lead_metric(problem())


def metric() -> str:
    """Return the metric to report. Its default can depend on the sidebar's result, so ask for that first."""
    if imported.in_use():
        return chosen_metric() or lead_metric(imported.result())
    if chosen_metric() or is_tuned():
        return search_metric()
    return lead_metric(visit.current().jobs.value(evaluation_key(model())) or problem())


def evaluation_key(evaluated: Learner) -> tuple[str, Hashable]:
    """Return the kind and key of the work that evaluates a model on the sidebar's folds."""
    return "result", (part("technique"), evaluated)


@choices.derived
def model_key() -> str:
    keys = models_for(problem().task)
    return choices.get("model", keys[0], keys.__contains__)


def model_settings(key: str) -> dict[str, Setting]:
    return cache.latest(f"settings {key}", problem().key, lambda: MODELS[key].settings_for(problem()))


@choices.derived
def model(key: str | None = None) -> Model:
    """Return a catalogue model with the parameters chosen for it; by default the sidebar's."""
    key = key or model_key()
    settings, prefix = model_settings(key), f"model.{key}"
    params = {
        name: value_of(f"{prefix}.{name}", settings[name]) for name in settings.keys() & choices.under(prefix, settings)
    }
    changed = {name: value for name, value in params.items() if value != settings[name].default}
    return Model(key, steps=steps.chosen(problem()), **changed)


@choices.derived
def is_tuned() -> bool:
    return bool(model().family.search) and choices.get(TUNED, False, lambda on: isinstance(on, bool))


def tuned() -> Tuned:
    """Return the sidebar's model with the values to try, whether or not the sidebar tunes it."""
    return space.tuned(model(), problem(), search_metric())


@choices.derived
def learner() -> Learner:
    """Return the sidebar's model, as it is evaluated."""
    return tuned() if is_tuned() else model()


def set_model(key: str, **params: Any) -> None:
    choices.put("model", key)
    for name, value in params.items():
        choices.put(f"model.{key}.{name}", value)


def set_learner(chosen: Learner) -> None:
    """Make a catalogue model the sidebar's, with its own settings and no others."""
    fixed = chosen.fixed if isinstance(chosen, Tuned) else chosen
    if not isinstance(fixed, Model):
        raise InputError(f"{chosen.title} is not a model of the catalogue, so only Python can fit it.")
    choices.clear(TUNED)
    choices.clear_under(f"model.{fixed.key}")
    set_model(fixed.key, **fixed.params)
    steps.use(fixed.steps)
    if isinstance(chosen, Tuned):
        choices.put(TUNED, True)
        space.use(chosen)


def recommended() -> Technique:
    return cache.latest("recommended", problem().key, lambda: recommend(problem()))


@choices.derived
def technique() -> Technique:
    """Return the chosen technique, or the recommended one, with whichever of the chosen settings it has."""
    key = choices.get("technique", None, list(TECHNIQUES).__contains__)
    usual, told = TECHNIQUES[key]() if key else recommended(), choices.under("technique", TECHNIQUE_SETTINGS)
    values = {
        name: value_of(f"technique.{name}", setting, getattr(usual, name))
        for name, setting in usual.settings().items()
        if name in told
    }
    if repeats_are_moot(type(usual), values.get("shuffle", getattr(usual, "shuffle", None))):
        values["repeats"] = 1
    return replace(usual, **values)


def repeats_are_moot(kind: type[Technique], shuffle: bool | None) -> bool:
    return shuffle is False and kind.settings()["shuffle"].default


def set_technique(chosen: Technique | None) -> None:
    """Make this the sidebar's technique. None goes back to the recommended one."""
    choices.clear("technique")
    choices.clear_under("technique")
    if chosen is not None:
        choices.put("technique", chosen.key)
        for name, setting in chosen.settings().items():
            if getattr(chosen, name) != setting.default:
                choices.put(f"technique.{name}", getattr(chosen, name))
