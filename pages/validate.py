"""How good is this model, fold by fold?"""

import streamlit as st

from cvcore.analysis import calibration, is_forecast, metric_table, worst_rows
from cvcore.charts import (
    calibration_curve,
    confusion_matrix,
    fold_map,
    precision_recall_curve,
    predicted_against_actual,
    residuals,
    roc_curve,
)
from cvcore.scoring import setting_in_words, verdict
from cvcore.studies import subsample_note
from cvcore.words import shortened
from pages.shared.state import results, session
from pages.shared.validate import board, findings, forecast, target
from pages.shared.widgets import figures, text, viewport

CHARTS = {
    "Confusion matrix": confusion_matrix,
    "ROC curve": roc_curve,
    "Precision and recall": precision_recall_curve,
    "Calibration": calibration_curve,
    "Predicted against actual": predicted_against_actual,
    "Residuals": residuals,
}


def chart_pair(*titles: str) -> None:
    for column, title in zip(st.columns(2, gap="large"), titles, strict=True):
        with column:
            st.subheader(title, anchor=False)
            if title == "Calibration" and calibration(result, None) is None:
                text.aside("This model gives no probabilities, so there is nothing to calibrate.")
            else:
                figures.show(
                    CHARTS[title](result, figures.theme()), title, f"{title}, from the test rows of all folds."
                )


result = results.current()
with st.container(gap="xsmall"):
    target.offer_others(result.problem)
    text.headline(verdict(result, None, session.metric()))
    top = findings.lead(result)
    text.aside(setting_in_words(result).replace(subsample_note(result.problem), ""))  # that one is above
if questions := result.problem.table.open_questions:
    more = f" ({len(questions) - 1} more)" * (len(questions) > 1)
    label = text.literal(f"Check how the file was read: {shortened(questions[0].message, 110)}{more}")
    st.page_link("pages/data.py", label=label, icon=":material/help:")
board.draw(result)
findings.draw(result, top)

own = {"Over time": is_forecast(result), "Map": result.problem.areas is not None}
titles = [*filter(own.get, own), "Every metric", "Predictions", "Worst mistakes"]
tabs = dict(zip(titles, st.tabs(titles, key="details", on_change="rerun"), strict=True))
*_, metrics, charts, worst = tabs.values()
if own["Over time"] and tabs["Over time"].open:
    with tabs["Over time"]:
        forecast.draw(result)
if own["Map"] and tabs["Map"].open:
    with tabs["Map"]:
        text.aside("Where each fold is tested. A test row beside a training row is easier than one in a new area.")
        figures.show(fold_map(result, figures.theme()), "map", "A map for each fold, of its training and test rows.")
if metrics.open:
    with metrics, st.container(key="every_metric"):
        text.table(metric_table(result).iloc[:, : 4 if viewport.is_narrow() else None])
if charts.open:
    with charts:
        if result.problem.task == "regression":
            chart_pair("Predicted against actual", "Residuals")
        else:
            chart_pair("Confusion matrix", "ROC curve")
            chart_pair("Precision and recall", "Calibration")
if worst.open:
    with worst:
        if len(rows := worst_rows(result, None)):
            text.aside("The rows it got most wrong when it had not seen them. Check them for errors in the data.")
            board.show_rows(rows, "The rows that it got most wrong.")
        else:
            text.say("It got every test row right.")
