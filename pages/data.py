"""Was my file read right, and what does each column do?"""

from functools import partial

import streamlit as st

from cvcore import InputError
from cvcore.charts import target_distribution
from cvcore.words import counted, quoted
from pages.shared.data import columns, preview, reading
from pages.shared.state import cache, session, source
from pages.shared.widgets import figures, text

table = source.table()
found = session.problem_or_error()
problem = None if isinstance(found, InputError) else found

n_rows, n_columns = table.frame.shape
sentence = f"{counted(n_rows, 'row')} and {counted(n_columns, 'column')}"
if problem and problem.imported:
    sentence += f", with predictions of {quoted(problem.target)} for {counted(len(problem.y), 'case')}"
elif problem:
    sentence += f", of which {len(problem.features):,} {'is' if len(problem.features) == 1 else 'are'} used"
    sentence += f" to predict {quoted(problem.target)}"
text.headline(f"{sentence}.")
text.caption(reading.in_words(table))
if problem is None:
    text.error(found)

reading.questions(table)
preview.draw(table)

left, right = st.columns(2, gap="large")
with left:
    st.subheader("What was assumed", anchor=False)
    reading.notes(table, problem)
    reading.overrides(table)
if problem:
    with right:
        st.subheader(text.literal(f"The target, {quoted(problem.target)}"), anchor=False)
        theme = figures.theme()
        chart = cache.latest("target chart", (problem.key, theme), partial(target_distribution, problem, theme))
        figures.show(chart, "Target", "How many rows have each value of the target.")

columns.draw(table, problem)
