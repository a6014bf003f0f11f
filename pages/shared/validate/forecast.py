"""A forecast against what happened, and its error by how far ahead it looked."""

import streamlit as st

from cvcore import Result
from cvcore.analysis import series_names
from cvcore.charts import error_by_step_chart, forecast_over_time
from pages.shared.widgets import figures
from pages.shared.widgets.controls import pick

MOST_LISTED_SERIES = 5_000


def draw(result: Result) -> None:
    several_steps = result.splits.horizon != 1
    columns = st.columns([2, 1] if several_steps else 1, gap="large")
    with columns[0]:
        st.subheader("Actual and predicted", anchor=False)
        series: str | bool = False  # a name, or whether to add them all up
        if names := series_names(result)[:MOST_LISTED_SERIES]:
            options = {False: "All, averaged", True: "All, added up"} | {name: name for name in names}
            series = pick("Series", "validate.series", options, width=260)
        one = series if isinstance(series, str) else None
        chart = forecast_over_time(result, figures.theme(), series=one, total=series is True)
        figures.show(chart, "over-time", "What happened, the forecast and the baseline, over time.")
    if several_steps:
        with columns[1]:
            st.subheader("Error by distance ahead", anchor=False)
            chart = error_by_step_chart(result, figures.theme())
            figures.show(chart, "error-by-step", "The average miss of the model and the baseline, by steps ahead.")
