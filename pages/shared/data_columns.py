"""One editable row for each column: its type and its role."""

import pandas as pd
import streamlit as st
from streamlit import column_config

from cvcore import InputError, Problem, Table
from cvcore.tables.options import TYPES
from cvcore.tables.overview import column_overview
from cvcore.words import quoted
from pages.shared import choices, figures, session, source, text, viewport

ROLES = ("feature", "target", "group", "time", "left out")
SPLITTING_ROLES = {"group": "groups", "time": "time"}
ROLE_CHOICES = ("features", "groups", "time")
ROW_HEIGHT, SHOWN_ROWS = 33, 16
EDITABLE = ("type", "role")


def draw(table: Table, problem: Problem | None) -> None:
    st.subheader("Columns", anchor=False)
    text.aside("Double-click a type or a role to change it. Codes, such as postcodes, should be categories.")
    rows = _rows(table, problem)
    if len(rows) > SHOWN_ROWS:
        label, key = "Find a column", f"find {table.digest}"
        sought = st.text_input(label, key=key, placeholder=label, label_visibility="collapsed", width=280)
        rows = rows[rows.index.str.contains(sought.strip(), case=False, regex=False)]
    key = _editor_key(rows)
    st.data_editor(
        rows.reset_index(names="column"),
        key=key,
        on_change=lambda: _apply(_new_edits(key, rows)),
        column_config=_column_config(),
        column_order=("column", *EDITABLE, "why", "missing", "bars", "values"),
        disabled=["column", "why", "missing", "bars", "values"],
        hide_index=True,
        row_height=ROW_HEIGHT,
        placeholder="",
        height="content" if len(rows) <= SHOWN_ROWS else ROW_HEIGHT * (SHOWN_ROWS + 1),
        alt="The type, role and contents of each column.",
    )
    if any(choices.get(name) is not None for name in ROLE_CHOICES):
        label = "Back to the guessed roles"
        st.button(label, type="tertiary", icon=":material/undo:", on_click=choices.clear, args=ROLE_CHOICES)


def _rows(table: Table, problem: Problem | None) -> pd.DataFrame:
    overview = session.latest("column overview", table.key, lambda: column_overview(table.frame))
    overview = overview.assign(missing=100 * overview["missing"].where(overview["missing"] > 0))
    if problem is None:
        return overview.assign(role="", why="")
    roles = [problem.roles[name] for name in overview.index]
    return overview.assign(role=[role.kind for role in roles], why=[role.reason for role in roles])


def _column_config() -> dict:
    roles = (
        "A feature is used to predict the target. Rows of one group stay in the same fold. "
        "Time puts the rows in order, so that only later rows are tested."
    )
    types = "A date is used as its year, month, weekday and so on. Categories have no order."
    return {
        "column": column_config.TextColumn("Column", pinned=True, width=130 if viewport.is_narrow() else 190),
        "type": column_config.SelectboxColumn("Type", options=TYPES, required=True, help=types, width=95),
        "role": column_config.SelectboxColumn("Role", options=ROLES, required=True, help=roles, width=95),
        "why": column_config.TextColumn("Why", width=230),
        "missing": column_config.NumberColumn("Missing", format="%.1f%%", width=70),
        "bars": column_config.BarChartColumn("Distribution", y_min=0, color=figures.theme().train_mark, width=130),
        "values": column_config.TextColumn("Values", width=190),
    }


def _new_edits(key: str, rows: pd.DataFrame) -> list[tuple[str, str, str]]:
    """The editor's cells that differ from `rows`, as (column, what, value)."""
    edited = st.session_state.get(key, {}).get("edited_rows", {})
    return [
        (rows.index[int(position)], what, value)
        for position, cells in edited.items()
        for what, value in cells.items()
        if int(position) < len(rows) and value != rows[what].iloc[int(position)]
    ]


def _editor_key(rows: pd.DataFrame) -> str:
    """A new editor forgets its edits but also its scroll position, so there is one only when they no longer hold."""
    edition = st.session_state.get("columns edition", 0)
    if _new_edits(f"columns {edition}", rows):
        edition = st.session_state["columns edition"] = edition + 1
    return f"columns {edition}"


def _apply(edits: list[tuple[str, str, str]]) -> None:
    roles = {name: value for name, what, value in edits if what == "role" and value in ROLES}
    if types := {name: value for name, what, value in edits if what == "type" and value in TYPES}:
        earlier = source.reading().get("types")
        choices.put("reading", source.reading() | {"types": (earlier if isinstance(earlier, dict) else {}) | types})
    if roles:
        _set_roles(roles)


def _set_roles(roles: dict[str, str]) -> None:
    """Roles that leave no problem to solve are undone, with the reason."""
    found = session.problem_or_error()
    if isinstance(found, InputError):
        session.override(**_named_roles(roles))
        return
    if roles.get(found.target, "target") != "target" and "target" not in roles.values():
        text.notice(f"{quoted(found.target)} is the target. Make another column the target first.")
        return
    before = {name: choices.get(name) for name in session.PROBLEM_CHOICES}
    session.override(**_overrides(found, roles))
    if isinstance(after := session.problem_or_error(), InputError):
        text.notice(f"{after} The roles are as before.")
        for name, value in before.items():
            choices.clear(name) if value is None else choices.put(name, value)


def _named_roles(roles: dict[str, str]) -> dict[str, str]:
    options = SPLITTING_ROLES | {"target": "target"}
    return {options[role]: name for name, role in roles.items() if role in options}


def _overrides(problem: Problem, roles: dict[str, str]) -> dict[str, object]:
    """The keywords of `define_problem` that give these columns these roles."""
    named = _named_roles(roles)
    if "target" in named:
        return {"target": named["target"]}
    given_up = {SPLITTING_ROLES[kind]: False for name in roles if (kind := problem.roles[name].kind) in SPLITTING_ROLES}
    wanted = set(problem.features) - {name for name, role in roles.items() if role in ("left out", "group")}
    wanted |= {name for name, role in roles.items() if role == "feature"}
    features = [name for name in problem.table.frame.columns if name in wanted]
    return {**given_up, **named} | ({} if wanted == set(problem.features) else {"features": features})
