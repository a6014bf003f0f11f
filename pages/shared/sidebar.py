"""The choices that all pages share: data, target, model and technique."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from cvcore import InputError, Problem
from cvcore.evaluation.evaluate import SEED
from cvcore.models import MODELS, models_for
from cvcore.samples import SAMPLES
from cvcore.settings import Setting
from cvcore.techniques import TECHNIQUES, Technique
from cvcore.words import counted, quoted
from pages.shared.state import choices, session, source
from pages.shared.widgets import text
from pages.shared.widgets.controls import control, folded, pick, select

TASKS = {"classification": "A class (classification)", "regression": "A number (regression)"}
FORMATS = "CSV or other delimited text, Excel, OpenDocument, Parquet or ARFF. It is never sent anywhere else."
SPLITTING_COLUMNS = {
    "groups": ("Group column", "Rows with the same value here belong to one person, device or site."),
    "time": ("Time column", "Puts the rows in order, so that only later rows are tested."),
}
TUNE = Setting("Tune inside each fold", False, "Search the settings on each fold's training rows (nested).")


def draw(with_model: bool) -> None:
    _data()
    found = session.problem_or_error()
    if isinstance(found, Problem) and with_model:
        _target(found, beside_technique=session.technique().respects)
        _model(found)
        _technique(found)
    else:
        _target(found if isinstance(found, Problem) else None)


def _data() -> None:
    file = source.upload()
    options = ({file.source: file.name} if file else {}) | {key: f"Sample: {s.title}" for key, s in SAMPLES.items()}
    sample = SAMPLES.get(choices.store().source)
    select("Data", "source", options, choices.store().source, choices.use_source, help=sample and sample.about)
    # A fresh key empties the uploader, so that the list above is the one place that names the data in use.
    attempt = st.session_state.setdefault("uploads", 0)
    if given := st.file_uploader("Or your own table", key=f"uploader {attempt}", help=FORMATS):
        _take(given)
        st.session_state["uploads"] += 1
        st.rerun()
    chosen_then, refusal = st.session_state.get("refusal", (None, ""))
    if chosen_then == choices.snapshot():
        text.error(refusal)
    else:
        st.session_state.pop("refusal", None)
    if choices.store().awaited:
        st.info("This link was made for an uploaded file. Upload it again to get its choices back.")


def _take(given: UploadedFile) -> None:
    """A refusal is shown until the visitor chooses anything else."""
    try:
        source.accept(given.name, given.getvalue())
        st.session_state.pop("refusal", None)
    except InputError as error:
        st.session_state["refusal"] = choices.snapshot(), f"{quoted(given.name)} was not loaded. {error}"
    # Streamlit would keep every file until the visitor leaves.
    if (context := get_script_run_ctx()) and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, given.file_id)


def _overriding(name: str) -> Callable[[Any], None]:
    return lambda value: session.override(**{name: value})


def _target(problem: Problem | None, beside_technique: str | None = None) -> None:
    columns = {name: name for name in source.table().frame.columns}
    target = problem.target if problem else choices.get("target")
    guessed = problem and choices.get("target") != target and choices.store().source not in SAMPLES
    label = "Target (guessed)" if guessed else "Target"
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

    folded(_task_in_words(problem), "target options", options, type="compact")


def _splitting_column(name: str, problem: Problem | None) -> None:
    chosen, found = choices.get(name), getattr(problem, name, None)
    if chosen is not None:
        automatic = "(automatic)"
    else:
        automatic = "(none found)" if found is None else f"(automatic: {found.name})"
    options: dict[Any, str] = {None: automatic, False: "(none)"}
    target = problem.target if problem else choices.get("target")
    options |= {each: each for each in source.table().frame.columns if each != target}
    label, about = SPLITTING_COLUMNS[name]
    select(label, name, options, chosen, _overriding(name), help=about)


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
    family = MODELS[key]

    def options() -> None:
        for name, setting in session.model_settings(key).items():
            control(f"model.{key}.{name}", setting, disabled=session.is_tuned() and name in family.search)
        if family.search:
            control(session.TUNED, TUNE)

    if family.settings:
        folded("Model settings" + ", tuned" * session.is_tuned(), "model options", options, type="compact")


def _technique(problem: Problem) -> None:
    chosen, best = session.technique(), session.recommended()
    titles = {key: kind.title + " (recommended)" * (key == best.key) for key, kind in TECHNIQUES.items()}
    select("Technique", "technique", titles, chosen.key, partial(_switch, best))
    if chosen.respects in SPLITTING_COLUMNS:
        _splitting_column(chosen.respects, problem)
    names = list(chosen.settings())
    for name in names[:1]:
        _technique_control(chosen, name)
    try:
        fits = session.latest("fits", (problem.key, chosen), lambda: chosen.fits(problem))
        size = counted(fits, "search", "searches") if session.is_tuned() else counted(fits, "fit")
        text.aside(f"{size}. {chosen.use}")
    except InputError:
        text.aside(chosen.use)  # the page itself says what is missing

    def options() -> None:
        text.aside(f"For: {chosen.pros}")
        text.aside(f"Against: {chosen.cons}")
        for name in names[1:]:
            _technique_control(chosen, name)
        control("seed", SEED)

    folded("Pros, cons and settings", "technique options", options, type="compact")
    if chosen != best:
        st.button(
            "Back to the recommended folds",
            type="tertiary",
            icon=":material/undo:",
            on_click=session.set_technique,
            args=[None],
        )


def _switch(best: Technique, key: str) -> None:
    if key == best.key and not choices.under("technique"):
        session.set_technique(None)
    else:
        choices.put("technique", key)


def _technique_control(chosen: Technique, name: str) -> None:
    def change(value: Any) -> None:
        if choices.get("technique") is None:
            session.set_technique(chosen)
        choices.put(f"technique.{name}", value)

    moot = name == "repeats" and session.repeats_are_moot(type(chosen), getattr(chosen, "shuffle", None))
    control(f"technique.{name}", chosen.settings()[name], getattr(chosen, name), change, disabled=moot)
