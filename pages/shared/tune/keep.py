"""After tuning: the one model to keep, and the way to the other pages."""

from collections.abc import Hashable, Iterable
from functools import partial

import sklearn
import streamlit as st

import cvcore
from cvcore import Model, Result
from cvcore.tuning import described
from cvcore.words import listed, quoted
from pages.shared.state import choices, session, work
from pages.shared.widgets import text
from pages.shared.widgets.controls import bound

FILE = "model.pkl"
USE = f'''import pickle

with open("{FILE}", "rb") as file:
    model = pickle.load(file)
model.predict(new_rows[model.feature_names_in_])'''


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
        st.download_button("Download the model", final.to_bytes, FILE, on_click="ignore", icon=":material/download:")
        st.toggle(
            "Use the tuned model on every page",
            help="The same as “Tune inside each fold” in the sidebar. Each fold then searches for itself, since a "
            "setting chosen on these rows would flatter the score.",
            value=session.is_tuned(),
            **bound("keep tuned", session.is_tuned(), partial(choices.put, session.TUNED)),
        )
    with st.expander("How to load it", type="compact"):
        st.code(USE)
        text.aside(
            f"It needs scikit-learn {sklearn.__version__}, and the rows as a pandas DataFrame, as on the Data page."
        )
        if parts := result.problem.date_parts:
            made = (quoted(name) for name in parts)
            text.aside(f"First add the columns that are made from dates: {listed(made, len(parts))}.")
        if boxes := [quoted(name) for name in result.problem.tick_boxes if name != result.problem.target]:
            text.aside(f"Give these tick boxes as 1 for a mark and 0 for a blank: {listed(boxes, len(boxes))}.")
