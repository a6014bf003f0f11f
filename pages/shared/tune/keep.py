"""After tuning: the way to the model to keep."""

from functools import partial

import streamlit as st

from pages.shared.state import choices, session
from pages.shared.widgets import text
from pages.shared.widgets.controls import bound


def draw() -> None:
    st.subheader("Which model do I keep?", anchor=False)
    text.say(
        "None of the folds' models: they only measured the method. The tuned model searches all rows once more and "
        "refits with the best setting. To keep one setting instead, choose it in the sidebar."
    )
    use_tuned = partial(choices.put, session.TUNED)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if st.button(
            "Take the tuned model to Predict", icon=":material/arrow_forward:", on_click=use_tuned, args=[True]
        ):
            st.switch_page("pages/predict.py")
        st.toggle(
            "Use the tuned model on every page",
            help="The same as “Tune inside each fold” in the sidebar. Each fold then searches for itself, since a "
            "setting chosen on these rows would flatter the score.",
            value=session.is_tuned(),
            **bound("keep tuned", session.is_tuned(), use_tuned),
        )
