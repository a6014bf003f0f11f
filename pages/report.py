"""What do I tell other people?"""

from pathlib import Path
from typing import Any

import streamlit as st

from cvcore.export import RELIES_ON, ReportStep, walkthrough
from pages.shared.report import appendix, downloads, extras
from pages.shared.report.downloads import NOTE, TITLE, written
from pages.shared.state import cache, choices, results, session, work
from pages.shared.validate import findings
from pages.shared.widgets import figures, text, viewport
from pages.shared.widgets.controls import pick, value_of

STEP = "report.step"
APPENDIX = "Appendix"


def show(step: ReportStep) -> None:
    with st.container(key="report_answer", gap="xsmall"):
        text.caption(step.question)
        text.headline(step.answer)
    without_chart = [4, 7] if step.points else [3, 1]
    words, picture = st.columns([5, 6] if step.chart else without_chart, gap="large")
    with words, st.container(key="report_details"):
        for sentence in step.details:
            text.say(sentence)
    with picture:
        if step.chart:
            figures.show(step.chart(figures.theme()), f"report {step.name}", step.answer)
        with st.container(key="report_points"):
            for heading, point in step.points:
                st.container(border=True).markdown(f"**{text.literal(heading)}.** {text.literal(point)}")
    if step.rows is not None:
        text.caption("The rows it got most wrong")
        text.grid(step.rows, "The rows it got most wrong")


def turn_to(label: str, names: list[str], place: int, **look: Any) -> None:
    beyond = not 0 <= place < len(names)
    st.button(label, disabled=beyond, on_click=lambda: choices.put(STEP, names[place]), **look)


st.html(Path(__file__).parent / "shared" / "static" / "report.css")
choices.under("report", known=["step", "title", "note", "rows", "include"])
result, metric = results.current(), session.metric()
stage, waiting, files = st.container(key="report_stage"), st.container(), st.container()

with waiting:
    studies = extras.draw(result)
    if work.is_waiting() and choices.get(STEP) == RELIES_ON:
        raise work.NotReady
    measured = findings.with_effects(result)
with_appendix = "appendix" in extras.included(result)
rows = value_of(downloads.ROWS, downloads.WITH_ROWS)
story = cache.latest(
    "walkthrough",
    (results.key(), metric, rows, measured is None, studies),
    lambda: walkthrough(
        result,
        metric=metric,
        rows=rows,
        findings=findings.unmeasured(result) if measured is None else measured,
        **studies,
    ),
)
names = [step.name for step in story.steps] + ([APPENDIX] if with_appendix else [])

with stage:
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(gap="xsmall", key="report_title"):
            st.subheader(text.literal(written(TITLE).strip() or story.title), anchor=False)
            if lines := [text.literal(line) for line in written(NOTE).splitlines() if line.strip()]:
                st.markdown("  \n".join(lines))
        buttons = st.container(horizontal=True, width="content")
    numbered = {name: f"{place} {name}" for place, name in enumerate(names, 1)}
    look: dict = {} if viewport.is_narrow() else {"widget": st.pills, "wrap": True}
    place = names.index(pick("Step", STEP, numbered, label_visibility="collapsed", **look))
    with buttons:
        turn_to("Back", names, place - 1)
        turn_to("Next", names, place + 1, type="primary")
    if names[place] == APPENDIX:
        appendix.draw(story)
    else:
        show(story.steps[place])

with files:
    exported = comparison.result if (comparison := studies.get("comparison")) else result
    downloads.draw(story, exported, with_appendix)
