"""One editable row for each column: its type and its role."""

from collections.abc import Sequence
from math import ceil
from pathlib import Path

import pandas as pd
import streamlit as st

from cvcore import InputError, Problem, Table
from cvcore.problem import ABOUT_TARGET, ROLES, role_of, role_overrides
from cvcore.tables import TYPES, column_overview
from cvcore.words import quoted
from pages.shared.state import cache, choices, imported, notices, session, source
from pages.shared.widgets import text
from pages.shared.widgets.controls import undo

ROLE_CHOICES = tuple(name for name in choices.PROBLEM if name not in ("target", *ABOUT_TARGET))
SHORT_LIST, PAGE_LENGTH = 16, 100
ABOUT = (
    "Features are used to predict the target. Rows of one group stay in the same fold. Time puts the rows in order, "
    "so that only later rows are tested. Either can be a feature too. Codes, such as postcodes, should be categories."
)
HEADINGS = ("Column", "Type", "Role", "Why", "Missing", "Distribution", "Values")
FRAME = (
    '<div class="grid columns"><table aria-label="The type, role and contents of each column">'
    f"<thead><tr>{''.join(f'<th>{each}</th>' for each in HEADINGS)}</tr></thead><tbody></tbody></table></div>"
)
SCRIPT = Path(__file__).with_suffix(".js").read_text()


def draw(table: Table, problem: Problem | None) -> None:
    st.subheader("Columns", anchor=False)
    fixed = imported.in_use()
    text.caption("Which column is which is chosen in the sidebar." if fixed else ABOUT)
    overview = cache.latest("column overview", table.key, lambda: column_overview(table.frame, table.texts))
    rows = [_row(each, problem) for each in _wanted(overview, table).reset_index(names="column").to_dict("records")]
    roles: Sequence[str] = ROLES
    if fixed:
        rows = [row | {"role": row["why"] if row["role"] == "left out" else row["role"], "why": ""} for row in rows]
        roles = sorted({row["role"] for row in rows})
    # The count of edits makes the browser redraw, and so take back an edit that was refused.
    data = {
        "columns": rows,
        "options": {"type": TYPES, "role": roles},
        "fixed": fixed,
        "edits": st.session_state.get("edits", 0),
    }
    if rows:
        editor = st.components.v2.component("columns", html=FRAME, js=SCRIPT, isolate_styles=False)
        editor(key="columns", data=data, on_edit_change=lambda: _apply(**st.session_state["columns"]["edit"]))
    if any(choices.get(name) is not None for name in ROLE_CHOICES):
        undo("Back to the guessed roles", choices.clear, *ROLE_CHOICES)


def _wanted(overview: pd.DataFrame, table: Table) -> pd.DataFrame:
    """Return the columns to list, after drawing a search box for a long list and pages for a very long one."""
    if len(overview) <= SHORT_LIST:
        return overview
    with st.container(horizontal=True, vertical_alignment="center"):
        label, key = "Find a column", f"find {table.digest}"
        sought = st.text_input(label, key=key, placeholder=label, label_visibility="collapsed", width=280).strip()
        found = overview[overview.index.str.contains(sought, case=False, regex=False)]
        if found.empty:
            text.say(f"No column has {quoted(sought)} in its name.")
        pages = ceil(len(found) / PAGE_LENGTH)
        page = st.pagination(pages, key=f"page of {pages} {key} {sought}") if pages > 1 else 1
    return found.iloc[(page - 1) * PAGE_LENGTH : page * PAGE_LENGTH]


def _row(column: dict, problem: Problem | None) -> dict:
    role, share = problem.roles[column["column"]] if problem else None, column["missing"]
    missing = f"{share:.1%}" if share >= 0.001 else "under 0.1%" if share else ""
    shown = role_of(problem, column["column"]) if problem else ""
    return column | {"role": shown, "why": role.reason if role else "", "missing": missing}


def _apply(column: str, what: str, value: str) -> None:
    st.session_state["edits"] = st.session_state.get("edits", 0) + 1
    if column not in source.table().frame.columns:  # the browser was still showing another table
        return
    if what == "role":
        _set_role(column, value)
    else:
        earlier = source.reading().get("types")
        types = (earlier if isinstance(earlier, dict) else {}) | {column: value}
        session.change_reading(source.reading() | {"types": types})


def _set_role(column: str, role: str) -> None:
    """Give the column a role. One that makes `define_problem` fail is undone, with the reason."""
    problem, before = session.problem_or_none(), choices.spec()
    try:
        session.override(**role_overrides(problem, {column: role}))
    except InputError as error:
        notices.add(str(error))
    if problem and isinstance(after := session.problem_or_error(), InputError):
        notices.add(f"{after} The roles are as before.")
        choices.use_spec(before)
