"""Was my file read right, and what does each column do?"""

from functools import partial

import streamlit as st

from cvcore import InputError
from cvcore.charts.target import target_distribution
from cvcore.words import counted, quoted
from pages.shared import data_columns, data_preview, data_reading, figures, session, source, text

table = source.table()
found = session.problem_or_error()
problem = None if isinstance(found, InputError) else found

rows, columns = table.frame.shape
sentence = f"{counted(rows, 'row')} and {counted(columns, 'column')}"
if problem:
    sentence += f", of which {len(problem.features):,} {'is' if len(problem.features) == 1 else 'are'} used"
    sentence += f" to predict {quoted(problem.target)}"
text.headline(f"{sentence}.")
text.aside(data_reading.in_words(table))
if problem is None:
    text.error(found)

data_reading.questions(table)
data_preview.draw(table)

left, right = st.columns(2, gap="large")
with left:
    st.subheader("What was assumed", anchor=False)
    data_reading.notes(table, problem)
    data_reading.overrides(table)
if problem:
    with right:
        st.subheader(text.literal(f"The target, {quoted(problem.target)}"), anchor=False)
        theme = figures.theme()
        chart = session.latest("target chart", (problem.key, theme), partial(target_distribution, problem, theme))
        figures.show(chart, "Target", "How many rows have each value of the target.")

data_columns.draw(table, problem)
