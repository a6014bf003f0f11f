"""After tuning: the one model to keep, and the way to the other pages."""

from collections.abc import Hashable, Iterable
from functools import partial

import streamlit as st

import cvcore
from cvcore import Model, Result
from cvcore.tuning import described
from pages.shared.state import choices, session, work
from pages.shared.widgets import text
from pages.shared.widgets.controls import bound

FILE = "model.zip"
USE = "pip install -r requirements.txt\npython predict.py new.csv predictions.csv"


def draw(result: Result, key: Hashable, searched: Iterable[str]) -> None:
    st.subheader("Which model do I keep?", anchor=False)
    final = work.obtain("final model", key, lambda: cvcore.final_model(result), label="Refitting on all rows")
    if final is None:
        return
    assert isinstance(final.learner, Model)
    text.say(
        "None of the folds' models: they only measured the method. "
        f"Keep the one refitted on all {len(result.problem.y):,} rows, with {described(final.learner, searched)}."
    )
    if final.learner != result.run().learner:
        text.aside(
            "It searched all rows afresh. Settings that score alike swap easily, so its choice can be a new one."
        )
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.download_button("Download the model", final.to_zip, FILE, on_click="ignore", icon=":material/download:")
        st.toggle(
            "Use the tuned model on every page",
            help="The same as “Tune inside each fold” in the sidebar. Each fold then searches for itself, since a "
            "setting chosen on these rows would flatter the score.",
            value=session.is_tuned(),
            **bound("keep tuned", session.is_tuned(), partial(choices.put, session.TUNED)),
        )
    with st.expander("How to use it", type="compact"):
        text.aside("Unzip it, and give it a file like yours. It does not need Foldwise.")
        st.code(USE, language="bash")
