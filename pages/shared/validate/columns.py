"""Which columns matter, and which way does each push?"""

import pandas as pd
import streamlit as st

from cvcore import Result, importance
from cvcore.charts import importance_chart
from cvcore.studies import MOST_IMPORTANCE_ROWS, Importance, Scope, importance_fits
from pages.shared.state import results, session, work
from pages.shared.widgets import figures, text

WEIGHT = 2
"""One of its fits, with all its predictions, against an ordinary one. It is for the estimate of time."""


def outcome(result: Result) -> Importance | None:
    """Return the importance of the columns, or None while it is not ready."""
    metric = session.metric()
    return work.obtain(
        "importance",
        (results.key(), metric),
        lambda: importance(result, metric=metric),
        label="Weighing the columns",
        seconds=lambda: Scope.of(result, None, metric, MOST_IMPORTANCE_ROWS).seconds(WEIGHT * importance_fits(result)),
    )


def draw(result: Result) -> None:
    if (found := outcome(result)) is None:
        return
    st.markdown(f"**{text.literal(found.conclusion)}**")
    chart, *beside = st.columns([1] if found.coefficients is None else [3, 2], gap="large")
    with chart:
        figures.show(importance_chart(found, figures.theme()), "importance", found.conclusion)
        method = "Each column in turn is scrambled in the test rows (permutation importance)."
        text.caption(" ".join([method, *found.notes, "A direction describes the model, not a cause."]))
    if found.coefficients is not None:
        with beside[0]:
            text.caption(f"Coefficients, averaged over the folds. {found.coefficient_unit}")
            _coefficients(found.coefficients)


def _coefficients(table: pd.DataFrame) -> None:
    terms = table.column + (": " + table.value).where(table.value != "", "")
    shown = {"Column": terms, "Class": table["class"], "Coefficient": table.coefficient, "Spread": table.fold_sd}
    if table["class"].nunique() == 1:
        del shown["Class"]
    largest = table.coefficient.abs().max()
    digits = st.column_config.NumberColumn(format="%,.0f" if largest > 1000 else "%.3f" if largest > 0.1 else "%.2g")
    st.dataframe(
        pd.DataFrame(shown),
        hide_index=True,
        column_config={"Coefficient": digits, "Spread": digits | {"help": "The standard deviation between folds."}},
        alt="The coefficients, in the chart's order.",
    )
