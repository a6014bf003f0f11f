"""The tabs under the board. Only the open one is worked out."""

import streamlit as st

from cvcore import Result
from cvcore.analysis import calibration, is_forecast, metric_methods, metric_table, worst_rows
from cvcore.charts import (
    calibration_curve,
    confusion_matrix,
    fold_map,
    precision_recall_curve,
    predicted_against_actual,
    residuals,
    roc_curve,
)
from pages.shared.validate import board, columns, failures, forecast
from pages.shared.widgets import figures, text, viewport

CHARTS = {
    "Confusion matrix": confusion_matrix,
    "ROC curve": roc_curve,
    "Precision and recall": precision_recall_curve,
    "Calibration": calibration_curve,
    "Predicted against actual": predicted_against_actual,
    "Residuals": residuals,
}


def draw(result: Result) -> None:
    parts = {
        "Over time": forecast.draw if is_forecast(result) else None,
        "Map": None if result.problem.areas is None else _map,
        "Where does it fail?": failures.draw,
        "Which columns matter?": None if result.problem.imported else columns.draw,
        "Predictions": _predictions,
        "Worst mistakes": _worst_mistakes,
        "Every metric": _every_metric,
    }
    offered = {title: part for title, part in parts.items() if part}
    for tab, part in zip(st.tabs(list(offered), key="details", on_change="rerun"), offered.values(), strict=True):
        if tab.open:
            with tab:
                part(result)


def _map(result: Result) -> None:
    text.caption("Where each fold is tested. A test row beside a training row is easier than one in a new area.")
    figures.show(fold_map(result, figures.theme()), "map", "A map for each fold, of its training and test rows.")


def _predictions(result: Result) -> None:
    if result.problem.task == "regression":
        _chart_pair(result, "Predicted against actual", "Residuals")
    else:
        _chart_pair(result, "Confusion matrix", "ROC curve")
        _chart_pair(result, "Precision and recall", "Calibration")


def _chart_pair(result: Result, *titles: str) -> None:
    for column, title in zip(st.columns(2, gap="large"), titles, strict=True):
        with column:
            st.subheader(title, anchor=False)
            if title == "Calibration" and calibration(result, None) is None:
                text.caption("This model gives no probabilities, so there is nothing to calibrate.")
            else:
                chart = CHARTS[title](result, figures.theme())
                figures.show(chart, title, f"{title}, from the test rows of all folds.")


def _worst_mistakes(result: Result) -> None:
    if len(rows := worst_rows(result, None)):
        text.caption("The rows it got most wrong when it had not seen them. Check them for errors in the data.")
        board.show_rows(rows, "The rows that it got most wrong.")
    else:
        text.say("It got every test row right.")


def _every_metric(result: Result) -> None:
    with st.container(key="every_metric"):
        text.table(metric_table(result).iloc[:, : 4 if viewport.is_narrow() else None])
    text.caption(metric_methods(result))
