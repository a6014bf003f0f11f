"""Why cross-validate, and how does it go wrong?"""

from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from cvcore import InputError, Problem
from cvcore.evaluation import SEED
from cvcore.lessons import LESSONS, Lesson
from cvcore.settings import Setting
from pages.shared.learn.player import PLAYING, change, keep_playing, player
from pages.shared.state import cache, choices, imported, session, work
from pages.shared.widgets import figures, text, viewport
from pages.shared.widgets.controls import control, select, value_of

OWN, DRAW = "lesson.own", "lesson.seed"
OWN_TABLE = Setting("Use my table", False, "Run the lesson on the data and target in the sidebar.")


def lesson_controls(key: str, lesson: Lesson) -> dict[str, Any]:
    values = {name: value_of(f"lesson.{key}.{name}", setting) for name, setting in lesson.controls.items()}
    for name, setting in lesson.controls.items():
        if name not in lesson.idle(values):
            choice = f"lesson.{key}.{name}"
            control(choice, setting, on_change=partial(change, choice), width=160 if viewport.is_narrow() else 200)
    return values


def own_problem(lesson: Lesson) -> tuple[Problem | None, str]:
    """The visitor's table, or else why the lesson cannot use it."""
    found = session.problem_or_error()
    if isinstance(found, InputError):
        return None, str(found)
    obstacle = cache.latest("obstacle", (found.key, lesson), partial(lesson.obstacle, found))
    return None if obstacle else found, obstacle


st.html(Path(__file__).parent / "shared" / "static" / "learn.css")
controls = [f"{key}.{name}" for key, lesson in LESSONS.items() for name in lesson.controls]
choices.under("lesson", known=["own", "seed", "step", *controls])
key = choices.get("lesson", next(iter(LESSONS)), list(LESSONS).__contains__)
lesson, seed = LESSONS[key], value_of(DRAW, SEED)

with st.container(key="lesson_page", gap="xsmall"):
    titles = {each: f"{number} {LESSONS[each].title}" for number, each in enumerate(LESSONS, 1)}
    select("Lesson", "lesson", titles, key, partial(change, "lesson"), st.pills, label_visibility="collapsed")
    with st.container(horizontal=True, vertical_alignment="center"):
        text.headline(lesson.question)
        use_own = not imported.in_use() and control(OWN, OWN_TABLE, on_change=partial(change, OWN))
        again = [DRAW, (seed + 1) % int(SEED.high)]
        st.button("Draw again", help="The same experiment, with fresh luck.", on_click=change, args=again)
    with (bar := st.container(horizontal=True, vertical_alignment="bottom", gap="medium")):
        values = lesson_controls(key, lesson)

    problem, obstacle = own_problem(lesson) if use_own else (None, "")
    if obstacle:
        with bar.container(key="obstacle"):
            text.say(f"A sample is shown instead. {obstacle}")
    teach = partial(lesson.teach, problem, seed, **values)
    scenes = work.obtain(
        "lesson", (key, problem and problem.key, seed, *values.values()), teach, label="The lesson", needs=lambda: None
    )
    if scenes:
        with bar.container(horizontal=True, horizontal_alignment="right", width="content"):
            step = player(len(scenes) - 1) if len(scenes) > 1 else 0
        scene = scenes[step]
        figures.show(scene.figure(figures.theme(), viewport.is_narrow()), "lesson chart", scene.takeaway)
        with st.container(key="takeaway"):
            text.say(scene.takeaway)
        text.caption(scene.caption)
        if PLAYING in st.session_state:
            keep_playing(step, len(scenes) - 1)
