"""The Report page's files. Each is made only when it is asked for."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from cvcore import InputError, Result, to_csv
from cvcore.export.document import document
from cvcore.export.script import SCRIPT_NAME, write_script
from cvcore.export.script.data import file_stem
from cvcore.export.sheets import SHEETS, too_long
from cvcore.export.walkthrough import Walkthrough
from cvcore.settings import Setting
from cvcore.words import listed
from pages.shared import figures, session, text
from pages.shared.controls import control, value_of

ROWS = "report.rows"
WITH_ROWS = Setting("Include rows of data", False, "Adds the rows it got most wrong, and single rows in charts.")


def draw(story: Walkthrough, title: str, note: str) -> None:
    result = story.subject.result
    stem = file_stem(result.problem.table)
    st.subheader("Take it with you", anchor=False)
    report, script, sheets = st.columns(3, border=True)
    with report:
        image_format = value_of("image_format", figures.IMAGE_FORMAT)
        made = partial(document, story, title, note, image_format)
        _button("Report (HTML)", made, f"{stem}_report.html", type="primary")
        text.aside("Every step in one file that opens offline. For a PDF, open it and print.")
        control(ROWS, WITH_ROWS)
    with script:
        _script(result, stem)
    with sheets:
        for key, sheet in SHEETS.items():
            refusal = too_long(sheet.lines(result))
            made = partial(to_csv, result, key)
            _button(
                f"{sheet.title} (CSV)", made, f"{stem}_{key}.csv", help=refusal or sheet.about, disabled=bool(refusal)
            )
    text.aside(
        f"The camera at a chart's top right saves it as {image_format.upper()}; the sidebar has the other format."
    )


def _button(label: str, made: Callable[[], str | bytes], name: str, **look: object) -> None:
    st.download_button(label, made, name, on_click="ignore", icon=":material/download:", width="stretch", **look)


def _script(result: Result, stem: str) -> None:
    about = "Gives the same scores with pandas and scikit-learn alone, then fits the final model."
    try:
        script = session.latest("script", session.result_key(), lambda: write_script(result))
    except InputError as error:
        text.error(error)
        return
    if script.companions:
        _button("Python script (zip)", script.zipped, f"{stem}_script.zip")
        text.aside(f"{about} It comes with {listed(script.companions)}, so the zip holds data.")
    else:
        _button("Python script", lambda: script.text, SCRIPT_NAME)
        text.aside(f"{about} Run it beside your file.")
