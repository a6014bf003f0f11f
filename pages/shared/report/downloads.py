"""The Report page's files. Each is made only when it is asked for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from cvcore import Result, Spec, to_csv, to_script
from cvcore.export import IMAGE_FORMAT, SHEETS, Walkthrough, document, file_stem, script_zip, too_long
from cvcore.settings import Setting
from pages.shared.state import cache, choices, session, work
from pages.shared.widgets import held_click, text
from pages.shared.widgets.controls import bound, control, pick, value_of

ROWS, TITLE, NOTE = "report.rows", "report.title", "report.note"
WITH_ROWS = Setting("Include rows of data", False, "Adds the rows it got most wrong, and single rows in charts.")

ONE_FILE = "Every step in one file that opens offline. For a PDF, open it and print."
INCOMPLETE = "It will be ready when the work above has finished."


def written(name: str) -> str:
    return choices.get(name, "", lambda value: isinstance(value, str))


def draw(story: Walkthrough, result: Result, with_appendix: bool) -> None:
    """`result` holds the story's model first, and any that it is compared with."""
    title, note = written(TITLE), written(NOTE)
    image_format = value_of("image_format", IMAGE_FORMAT)
    st.subheader("Take it with you", anchor=False)
    left, right = st.container(key="report_fields").columns([1, 2])
    left.text_input("Title", title, placeholder=story.title, max_chars=150, **bound(TITLE, title))
    right.text_area(
        "Note", note, placeholder="Who it is for, or what to do next", height="content", **bound(NOTE, note)
    )
    has_script = not result.problem.imported
    report, *script, sheets = st.columns(2 + has_script, border=True)
    with report:
        is_complete = not work.is_waiting()  # or what the file says would depend on when it was asked for
        made = partial(document, story, title, note, image_format, with_appendix)
        _button(result, "Report (HTML)", made, "report.html", type="primary", disabled=not is_complete)
        text.caption(ONE_FILE if is_complete else INCOMPLETE)
        control(ROWS, WITH_ROWS)
        if st.button("Save a project, to carry on later", type="tertiary", icon=":material/arrow_forward:"):
            choices.put("compare.view", "runs")
            st.switch_page("pages/compare.py")
    if has_script:
        with script[0]:
            _button(result, "Python script (zip)", partial(script_zip, result), "script.zip")
            text.caption(
                "Gives the same scores without Foldwise, then fits the final model. "
                "If pandas cannot read your file as it is, the zip holds the cleaned table too."
            )
    with sheets:
        for key, sheet in SHEETS.items():
            refusal = too_long(sheet.lines(result))
            look = {"help": refusal or sheet.about, "disabled": bool(refusal)}
            _button(result, f"{sheet.title} (CSV)", partial(to_csv, result, key), f"{key}.csv", **look)
        about = "To run them on another file: foldwise check FILE --spec THIS.json"
        _button(result, "Choices (JSON)", _spec(result).to_json, "spec.json", help=about)
    held_click.watch("report_fields", [title, note])
    formats = {each: each.upper() for each in IMAGE_FORMAT.choices}
    pick("The camera at a chart's top right saves it as", "image_format", formats, widget=st.segmented_control)
    if has_script and (source := st.expander("Read the script", key="report script", on_change="rerun")).open:
        source.code(cache.latest("script", result, partial(to_script, result)))


def _spec(result: Result) -> Spec:
    return replace(result.spec, metric=session.chosen_metric(), decision=choices.spec().decision)


def _button(result: Result, label: str, made: Callable[[], str | bytes], ending: str, **look: Any) -> None:
    name = f"{file_stem(result.problem.table)}_{ending}"
    st.download_button(label, made, name, on_click="ignore", icon=":material/download:", width="stretch", **look)
