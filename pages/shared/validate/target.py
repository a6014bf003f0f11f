"""One line above the result, when the target is a guess that could well be wrong."""

import streamlit as st

from cvcore import Problem
from cvcore.problem import other_likely_targets
from cvcore.words import quoted, told_apart
from pages.shared.state import session
from pages.shared.widgets import text

_LONGEST_NAME = 30


def offer_others(problem: Problem) -> None:
    others = other_likely_targets(problem.table) if session.target_is_guessed() and not problem.imported else []
    if not others:
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        guess, *labels = told_apart([problem.target, *others], _LONGEST_NAME)
        st.markdown(text.literal(f"Predicting {quoted(guess)} is a guess. Predict instead:"), width="content")
        for name, label in zip(others, map(text.literal, labels), strict=True):
            st.button(label, key=f"predict {name}", on_click=session.override, kwargs={"target": name})
