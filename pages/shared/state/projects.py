"""The visitor's work as a project file, and back. The file is made in memory, and only when it is asked for."""

import io
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import streamlit as st

import cvcore
from cvcore import InputError, Result, Table
from cvcore.project import Project, is_project
from cvcore.samples import SAMPLES
from cvcore.tables import as_read
from cvcore.techniques import TECHNIQUES
from cvcore.words import counted
from pages.shared.state import choices, imported, notices, pins, session, source, uploads, visit
from pages.shared.state.visit import Pin
from pages.shared.tune import looks

AWAITED = source.FILE + "project"
"""The source while a project waits for its table."""


def saver(current: Result | None, with_data: bool) -> Callable[[], bytes]:
    """Return what makes the file, with the table's pinned runs and `current`. It may be called in any thread."""
    held, in_use = visit.current(), visit.current().source
    results = pins.of_this_table() | ({pins.CURRENT: current} if current else {})
    chosen, looked = choices.spec(), looks.count()

    def save() -> bytes:
        file, notes = io.BytesIO(), held.notes.get(in_use, "")
        try:
            cvcore.save_project(file, results, with_data, notes=notes, looks=looked, choices=chosen)
        except InputError as error:
            held.unsaved = str(error)
            raise
        return file.getvalue()

    return save


def say_why_unsaved() -> None:
    held = visit.current()
    if held.unsaved:
        notices.add(f"The project was not saved. {held.unsaved}")
    held.unsaved = ""


def awaited() -> Project | None:
    """Return the project that was opened without its data, while it waits for its table."""
    held = visit.current()
    return held.awaited if held.source == AWAITED else None


def accept_any(name: str, content: bytes, even_if_unusable: bool = False) -> None:
    """Take a project, the table that one waits for, or any other table. On an InputError, nothing changes."""
    if is_project(name, content):
        _open(content)
    elif project := awaited():
        with uploads.undone_on_error(), st.spinner("Opening the project"):
            results = project.results(io.BytesIO(content))
            uploads.hold(name, content, list(results.values())[-1].problem.table)
            _take_up(project, results)
    else:
        uploads.accept(name, content, even_if_unusable)


def _open(content: bytes) -> None:
    """Open a project on a table that is here or inside it, or else wait for its table."""
    project, held = cvcore.open_project(io.BytesIO(content)), visit.current()
    with uploads.undone_on_error(), st.spinner("Opening the project"):
        if project.has_data:
            results = project.results()
            _turn_to_table(list(results.values())[-1].problem.table)
            return _take_up(project, results)
        for key in (key for key, sample in SAMPLES.items() if sample.title == project.table_name):
            if results := _results_if_fitting(project, SAMPLES[key].load()):
                choices.use_source(key)
                return _take_up(project, results)
        if held.upload and (results := _results_if_fitting(project, io.BytesIO(held.upload.content))):
            choices.use_source(held.upload.source)
            return _take_up(project, results)
        uploads.check_room(held.total_bytes() + len(content))
        held.awaited = project
        return choices.use_source(AWAITED)


def _results_if_fitting(project: Project, table: Table | io.BytesIO) -> dict[str, Result]:
    with suppress(InputError):
        return project.results(table)
    return {}


def _turn_to_table(table: Table) -> None:
    """Make this the table in use. One that came from a DataFrame has no file, so one is made for it."""
    table = as_read(table)
    for key, sample in SAMPLES.items():
        if sample.title == table.name and sample.load().digest == table.digest:
            return choices.use_source(key)
    return uploads.hold(table.name, table.origin if table.reading else table.frame.to_parquet(index=False), table)


def _take_up(project: Project, results: dict[str, Result]) -> None:
    """Make the project's last result the one on screen, and pin the others."""
    held, looked = visit.current(), looks.count()
    last = list(results.values())[-1]
    held.awaited, held.reopened = None, Pin(held.source, last)
    for name, result in results.items():
        if name != pins.CURRENT and not _is_pinned(name, result):
            one, other = as_read(result.problem.table), as_read(last.problem.table)
            own = not project.has_data or one.digest == other.digest or one.frame.equals(other.frame)
            held.pins[pins.free_name(name)] = Pin(held.source if own else "", result)
    if project.notes not in (earlier := held.notes.get(held.source, "")):
        held.notes[held.source] = f"{earlier}\n\n{project.notes}".strip()
    if saved := project.choices:
        known = {name: value for name, value in choices.by_name(saved).items() if choices.is_known(name)}
        choices.use_spec(choices.from_names(known))
    if saved and pins.CURRENT not in results:
        session.use_spec(replace(choices.spec(), technique=saved.technique, models=saved.models))
    else:
        go_back_to(last)
    looks.count_at_least(max(looked, project.looks))
    uploads.check_room(held.total_bytes())
    n_pins = len(results.keys() - {pins.CURRENT})
    notices.add("The project is open." + (f" Compare has its {counted(n_pins, 'pinned run')}." if n_pins else ""))


def _is_pinned(name: str, result: Result) -> bool:
    """Return whether the run is pinned already, as when the project was saved from this tab."""
    there = pins.of_this_table().get(name)
    return there is not None and there.spec == result.spec


def go_back_to(result: Result) -> None:
    """Make the choices that gave a result of the table in use. The pages' own choices stay."""
    made, now = result.spec, choices.spec()
    made = replace(made, decided={}, metric=now.metric, decision=now.decision, pages=now.pages)
    choices.use_spec(replace(made, problem={} if made.predictions else result.problem.overrides))
    if imported.in_use() != result.problem.imported:
        choices.put(imported.IS_PREDICTIONS, result.problem.imported)
    if result.problem.imported:
        return choices.put(imported.MODEL, result.name())
    technique = result.technique if type(result.technique) in TECHNIQUES.values() else None
    with suppress(InputError):  # for a model from Python code
        session.use_spec(replace(choices.spec(), technique=technique, models=[result.run().learner]))
        if pins.kept_result(session.problem(), session.learner(), session.technique(), session.seed()):
            return None
    return notices.add("That run has choices that only Python can make, so the sidebar shows the nearest one.")
