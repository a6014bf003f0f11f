"""The choices that all pages share: data, target, model and technique."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from cvcore import InputError, Problem
from cvcore.evaluation import SEED
from cvcore.models import MODELS, models_for, step_settings, steps_for, unavailable_models
from cvcore.problem import applicable_overrides
from cvcore.samples import SAMPLES
from cvcore.scoring import INTERVALS
from cvcore.settings import Setting
from cvcore.techniques import TECHNIQUES, Spatial, Technique
from cvcore.words import counted, quoted
from pages.shared.data import predictions, upload
from pages.shared.state import cache, choices, imported, projects, session, source, steps, visit
from pages.shared.widgets import text
from pages.shared.widgets.controls import control, folded, pick, select, undo

TASKS = {"classification": "A class (classification)", "regression": "A number (regression)"}
SPLITTING_COLUMNS = {
    "groups": ("Group column", "Rows with the same value here belong to one person, device or site."),
    "time": ("Time column", "Puts the rows in order, so that only later rows are tested."),
    "folds": ("Split column", "The table's own split: fold numbers, or train and test."),
}
TUNE = Setting("Tune inside each fold", False, "Search the settings on each fold's training rows (nested).")


def draw(with_model: bool, with_refusal: bool) -> None:
    _data()
    if with_refusal:
        upload.refusal()
    if choices.is_awaiting_file():
        return
    if imported.in_use():
        predictions.draw()
        return
    problem = session.problem_or_none()
    if problem and with_model:
        _target(problem, beside_technique=session.technique().respects)
        _model(problem)
        _technique(problem)
    else:
        _target(problem)


def _data() -> None:
    file, in_use = visit.current().upload, visit.current().source
    whose = "project" if projects.awaited() else "link"
    options = {in_use: f"The {whose}'s file (not here yet)"} if choices.is_awaiting_file() else {}
    options |= {file.source: file.name} if file else {}
    options |= {key: f"Sample: {sample.title}" for key, sample in SAMPLES.items()}
    about = SAMPLES[in_use].about if in_use in SAMPLES else None
    select("Data", "source", options, in_use, choices.use_source, help=about)
    upload.uploader("Or your own table")


def _overriding(name: str) -> Callable[[Any], None]:
    return lambda value: session.override(**{name: value})


def _target(problem: Problem | None, beside_technique: str | None = None) -> None:
    columns = {name: name for name in source.table().frame.columns}
    target = problem.target if problem else choices.get("target")
    label = "Target (guessed)" if problem and session.target_is_guessed() else "Target"
    select(label, "target", columns, target, _overriding("target"), help="The column to predict.")

    def options() -> None:
        task = problem.task if problem else choices.get("task")
        select("The target is", "task", TASKS, task, _overriding("task"))
        if problem and problem.positive is not None:
            labels = {label: str(label) for label in problem.classes.tolist()}
            about = "The class that precision, recall and F1 are about."
            select("Positive class", "positive", labels, problem.positive, _overriding("positive"), help=about)
        for name in SPLITTING_COLUMNS:
            if name != beside_technique:
                _splitting_column(name, problem)
        _coordinates(problem)
        predictions.offer(likely=False)

    folded(_task_in_words(problem), "target options", options, type="compact")
    predictions.offer(likely=True)
    if problem is None and (told := choices.spec().problem.keys() - {"target"}):
        undo("Back to the guessed settings", choices.clear, *told)


def _splitting_column(name: str, problem: Problem | None) -> None:
    chosen, found = applicable_overrides(choices.spec().problem, source.table()).get(name), getattr(problem, name, None)
    if name == "folds":  # It is offered, and never used unasked.
        automatic = "(not used)"
    elif chosen is not None:
        automatic = "(automatic)"
    else:
        automatic = "(none found)" if found is None else f"(automatic: {found.name})"
    options: dict[Any, str] = {None: automatic} | ({False: "(none)"} if name != "folds" or chosen is False else {})
    target = problem.target if problem else choices.get("target")
    options |= {each: each for each in source.table().frame.columns if each != target}
    if isinstance(chosen, list | tuple):  # Several columns, as an answer to a finding may name.
        chosen = tuple(chosen)
        options[chosen] = " and ".join(chosen)
    label, about = SPLITTING_COLUMNS[name]
    select(label, name, options, chosen, _use_split if name == "folds" else _overriding(name), help=about)


def _coordinates(problem: Problem | None) -> None:
    """Draw the lists of coordinates. A new latitude takes the next column as its longitude, to make a pair."""
    target, place = (problem.target, problem.evidence.place) if problem else (choices.get("target"), None)
    numbers = [name for name in source.table().frame.select_dtypes("number") if name != target]
    if len(numbers) < 2:
        return
    chosen = applicable_overrides(choices.spec().problem, source.table()).get("location")
    north, east = chosen if isinstance(chosen, list) and len(chosen) == 2 else (chosen, None)
    found = f"(automatic: {' and '.join(place.columns)})" if place else "(none found)"
    options = {None: found if chosen is None else "(automatic)", False: "(none)"} | {name: name for name in numbers}

    def use(*pair: Any) -> None:
        session.override(location=list(pair))

    def use_north(name: Any) -> None:
        if not isinstance(name, str):
            session.override(location=name)
        elif east in numbers and east != name:
            use(name, east)
        else:
            use(name, [*numbers, numbers[-2]][numbers.index(name) + 1])

    about = "Or any coordinate that runs north. Whole areas of the map are then held out."
    select("Latitude column", "location", options, north, use_north, help=about)
    if east:
        others = {name: name for name in numbers if name != north}
        select("Longitude column", "longitude", others, east, partial(use, north))


def _task_in_words(problem: Problem | None) -> str:
    if problem is None:
        return "Target settings"
    if problem.task == "regression":
        return "A number (regression)"
    positive = "" if problem.positive is None else f", positive {quoted(problem.positive)}"
    return counted(len(problem.classes), "class", "classes") + positive


def _model(problem: Problem) -> None:
    titles = {key: MODELS[key].title for key in models_for(problem.task)}
    key = pick("Model", "model", titles, help=MODELS[session.model_key()].about)
    family = session.model().family

    def options() -> None:
        for name, setting in session.model_settings(key).items():
            control(f"model.{key}.{name}", _named(setting, name), disabled=session.is_tuned() and name in family.search)
        for kind in steps_for(problem):
            if control(f"step.{kind.key}", steps.switch(kind)):
                for name, setting in step_settings(kind, problem).items():
                    control(f"step.{kind.key}.{name}", _named(setting, name), disabled=session.is_tuned())
        if family.search:
            control(session.TUNED, TUNE)
        for remedy in unavailable_models(problem.task).values():
            text.caption(remedy)

    in_use = [step.in_words for step in session.model().steps] + (["tuned"] if session.is_tuned() else [])
    folded(", ".join(["Model settings", *in_use]), "model options", options, type="compact")


def _named(setting: Setting, name: str) -> Setting:
    return replace(setting, label=setting.label_with(name))


def _technique(problem: Problem) -> None:
    chosen, best = session.technique(), session.recommended()
    offered = [kind for kind in TECHNIQUES.values() if kind.applies_to(problem) or kind.key == chosen.key]
    titles = {kind.key: kind.title + (" (recommended)" if kind.key == best.key else "") for kind in offered}
    select("Technique", "technique", titles, chosen.key, partial(_switch, best))
    if chosen.respects in SPLITTING_COLUMNS and not isinstance(chosen, Spatial):
        _splitting_column(chosen.respects, problem)
    names = list(chosen.settings())
    n_shown = 1 + ("horizon" in names)
    for name in names[:n_shown]:
        _technique_control(chosen, name)
    try:
        fits = cache.latest("fits", (problem.key, chosen), lambda: chosen.fits(problem))
        size = counted(fits, "search", "searches") if session.is_tuned() else counted(fits, "fit")
        text.caption(f"{size}. {chosen.use}")
    except InputError:
        text.caption(chosen.use)  # the page itself says what is missing

    def options() -> None:
        text.caption(f"For: {chosen.pros}")
        text.caption(f"Against: {chosen.cons}")
        for name in names[n_shown:]:
            _technique_control(chosen, name)
        control("seed", SEED)
        pick("95% interval", "interval", INTERVALS, help="How the range around each score is worked out.")

    folded("Pros, cons and settings", "technique options", options, type="compact")
    if problem.folds is None and problem.split_column:
        label = text.literal(f"Use the split in {quoted(problem.split_column)}")
        st.button(label, icon=":material/call_split:", on_click=_use_split, args=[problem.split_column])
    elif problem.folds is not None and chosen == best:
        undo("Stop using this split", _use_split, None)
    if chosen != best:
        undo("Back to the recommended folds", session.set_technique, None)


def _use_split(column: str | None) -> None:
    session.set_technique(None)
    session.override(folds=column)


def _switch(best: Technique, key: str) -> None:
    choices.put_or_clear({"technique": None if key == best.key else key})


def _technique_control(chosen: Technique, name: str) -> None:
    moot = name == "repeats" and session.repeats_are_moot(type(chosen), getattr(chosen, "shuffle", None))
    setting, cadence = chosen.settings()[name], session.problem().cadence
    if name in ("horizon", "gap") and cadence.complete and cadence.step_name:
        setting = replace(setting, label=f"{setting.label} ({cadence.step_name}s)")
    control(f"technique.{name}", setting, getattr(chosen, name), disabled=moot)
