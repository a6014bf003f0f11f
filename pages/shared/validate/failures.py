"""Where does it fail? The weakest subgroups, and the score by any column."""

import pandas as pd
import streamlit as st

from cvcore import Result, subgroups
from cvcore.analysis import error_in_units, searched_columns, weakest_in_words
from cvcore.charts import subgroups_chart
from cvcore.scoring import METRICS
from pages.shared.predict import cut_off
from pages.shared.state import cache, results, session, work
from pages.shared.widgets import figures, text
from pages.shared.widgets.controls import pick


def draw(result: Result) -> None:
    decision, problem = cut_off.chosen(result), result.problem
    error = error_in_units(result, session.metric())

    def search() -> tuple[pd.DataFrame, list[str]]:
        return subgroups(result, metric=error, decision=decision), weakest_in_words(result, None, decision, error)

    key = results.key(), error, decision and tuple(decision.aim.items())
    if not (found := work.obtain("subgroups", key, search, label="Looking for weak subgroups", needs=results.key)):
        return
    weakest, (first, *others) = found
    words, chart = st.columns([2, 3], gap="large")
    with words:
        st.markdown(f"**{text.literal(first)}**")
        for sentence in others:
            text.say(sentence)
        if decision:
            text.caption(f"At the cut-off from the Predict page. {decision.rule}.")
        elif len(weakest):
            text.caption("From the test rows. Each gap is wider than a search of every column would find by chance.")
    with chart:
        with st.container(horizontal=True):
            columns = {name: name for name in problem.table.frame.columns}
            telling = [*weakest.column, *searched_columns(problem), problem.target][0]
            by = pick("Score by", "validate.by", columns, telling, width=260)
            titles = {each: METRICS[each].title for each in session.metrics()}
            usual = [*weakest.metric, error or session.metric()][0]
            metric = pick("Measured by", "validate.metric", titles, usual, width=200)
        theme = figures.theme()
        figure = cache.latest(
            "subgroups", (key, by, metric, theme), lambda: subgroups_chart(result, by, metric, theme, decision=decision)
        )
        figures.show(figure, "subgroups", "The score within each value of the column, with its 95% interval.")
