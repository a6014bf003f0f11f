"""Where do I draw the line, does it hold on a second file, and how do I take the model with me?"""

import streamlit as st

from cvcore.analysis import can_decide
from pages.shared.predict import cut_off, model, second_file
from pages.shared.state import results
from pages.shared.widgets import text

result = results.current()
if can_decide(result):
    cut_off.draw(result)
elif result.problem.imported:
    text.headline("A cut-off takes two classes and a probability, which this file does not have.")
else:
    text.headline("Predict new rows, test on a second file, or take the model with you.")

if result.problem.imported:
    text.caption("To predict new rows, or to take a model with you, upload the table that the model learned from.")
elif final := model.final(result):
    with st.container(border=True):
        st.subheader("A second file", anchor=False)
        second_file.draw(result)
    with st.container(border=True):
        st.subheader("The model to keep", anchor=False)
        model.draw(final)
