"""How the file was read: the guesses, the open questions, and a control for each."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from cvcore import Problem, Table
from cvcore.tables import DATE_ORDERS, DECIMAL_MARKS, ENCODINGS, SEPARATORS, Reading, Remark
from cvcore.words import counted, quoted
from pages.shared.state import choices, session, source
from pages.shared.widgets import text
from pages.shared.widgets.controls import folded, select, undo

FORMATS = {
    "text": "Text",
    "workbook": "A workbook",
    "parquet": "A Parquet file",
    "arff": "An ARFF file",
    "json": "JSON",
    "spss": "An SPSS file",
    "stata": "A Stata file",
    "sas": "A SAS file",
    "xport": "A SAS transport file",
}
SHOWN_QUESTIONS, MOST_QUESTIONS = 3, 30
SHOWN_NOTES = 6
MOST_BUTTONS = 3
HEADER_ROWS = 100


def in_words(table: Table) -> str:
    if (reading := table.reading) is None:
        return f"From the sample {quoted(table.name)}. Upload a file in the sidebar to see your own."
    parts = [FORMATS[reading.format]]
    if reading.separator and table.frame.shape[1] > 1:
        parts.append(f"separated by {SEPARATORS.get(reading.separator, quoted(reading.separator))}")
    if reading.sheet:
        parts.append(f"{_part(reading).lower()} {quoted(reading.sheet)}")
    if reading.header_row is not None:
        parts.append(f"names in row {reading.header_row}" if reading.header_row else "no header")
    return f"From {quoted(table.name)}. {', '.join(parts)}."


def _part(reading: Reading) -> str:
    return "Sheet" if reading.format == "workbook" else "File"


def questions(table: Table) -> None:
    """The open questions, and folded away those that have been answered."""
    numbered = list(enumerate(table.questions[:MOST_QUESTIONS]))
    unanswered = [(number, question) for number, question in numbered if question in table.open_questions]
    if unanswered:
        with st.container(border=True, gap="xsmall"):
            st.markdown("**Please check:** the file can be read in more than one way.")
            for number, question in unanswered[:SHOWN_QUESTIONS]:
                _ask(number, question, is_open=True)
            _ask_folded("more question", unanswered[SHOWN_QUESTIONS:], is_open=True)
    _ask_folded("answered question", [each for each in numbered if each not in unanswered], is_open=False)


def _ask_folded(noun: str, numbered: list[tuple[int, Remark]], is_open: bool) -> None:
    if numbered:
        with st.expander(counted(len(numbered), noun), type="compact"):
            for number, question in numbered:
                _ask(number, question, is_open)


def _ask(number: int, question: Remark, is_open: bool) -> None:
    def answer(label: str) -> None:
        session.change_reading(question.answered(source.reading(), label))

    words, buttons = st.columns([3, 2], vertical_alignment="center")
    with words:
        text.say(question.message)
    with buttons, st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="center"):
        labels = {label: label for label, _ in question.choices}
        chosen = next((label for label, value in question.choices if value == question.chosen), None)
        look = {"label_visibility": "collapsed"}
        widget: Any = st.segmented_control if len(labels) <= MOST_BUTTONS else st.selectbox
        select(text.literal(question.message), f"question {number}", labels, chosen, answer, widget, **look)
        if is_open and chosen:
            st.button("Confirm", key=f"confirm {number}", icon=":material/check:", on_click=answer, args=[chosen])


def notes(table: Table, problem: Problem | None) -> None:
    asked = {question.message for question in table.questions[:MOST_QUESTIONS]}
    said = [note for note in table.notes if note not in asked] + list(problem.notes if problem else ())
    if not said:
        text.say("Nothing else." if asked else "Nothing had to be guessed.")
        return
    st.markdown("\n".join(f"- {text.literal(note)}" for note in said[:SHOWN_NOTES]))
    if rest := said[SHOWN_NOTES:]:
        with st.expander(counted(len(rest), "more note"), type="compact"), st.container(height=240, border=False):
            st.text("\n".join(rest))


def overrides(table: Table) -> None:
    if table.reading:
        folded("Change how the file is read", "reading options", partial(_guesses, table.reading))
    if source.reading():
        undo("Back to the guessed reading and types", choices.clear, "reading")


def _guesses(reading: Reading) -> None:
    rows = {0: "No header"} | {row: f"Row {row}" for row in [*range(1, HEADER_ROWS), reading.header_row or 1]}
    guesses: list[tuple[str, str, Mapping[Any, str], bool]] = [
        ("sheet", _part(reading), {name: name for name in reading.sheets}, reading.sheet is not None),
        ("header_row", "Column names", rows, reading.header_row is not None),
        ("separator", "Separator", SEPARATORS, reading.separator is not None),
        ("encoding", "Encoding", ENCODINGS, reading.encoding is not None),
        ("decimal", "Decimal mark", DECIMAL_MARKS, reading.format == "text"),
        ("date_order", "Date order", DATE_ORDERS, True),
    ]
    with st.container(horizontal=True, gap="xsmall"):
        for option, label, values, applies in guesses:
            if applies:
                _override(option, label, values, getattr(reading, option))


def _override(option: str, label: str, values: Mapping[Any, str], in_use: Any) -> None:
    told = source.reading().get(option)
    told = None if isinstance(told, dict) else told
    automatic = "(automatic)" if told is not None or in_use is None else f"(automatic: {values.get(in_use, in_use)})"
    select(label, f"reading {option}", {None: automatic, **values}, told, partial(_change, option), width=195)


def _change(option: str, value: Any) -> None:
    session.change_reading({name: new for name, new in (source.reading() | {option: value}).items() if new is not None})
