"""The fold board with its controls, and the selected fold's rows."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from cvcore import Result
from cvcore.analysis import fold_in_words, fold_rows, orders
from cvcore.charts import PANELS, View, fold_board
from cvcore.evaluation import on_training_rows
from cvcore.settings import Setting
from pages.shared.state import cache, choices, results, work
from pages.shared.widgets import figures, metric_list, text, viewport
from pages.shared.widgets.controls import bound, control, pick

TRAINING = Setting("Training scores", False, "Also score each fit on its own training rows. A wide gap is overfitting.")
MOST_LISTED_FOLDS = 1000
BALANCES = {
    "test-shares": "Test rows, shares",
    "test-counts": "Test rows, counts",
    "train-shares": "Training rows, shares",
    "train-counts": "Training rows, counts",
}
SPREADS = {"test-shares": "Test rows", "train-shares": "Training rows"}


def draw(result: Result) -> None:
    classes = result.problem.task == "classification"
    titles = {
        "file": "File order",
        "target": "Class" if classes else "Target",
        "group": "Group",
        "time": "Time",
        "fold": "Fold",
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        order = pick("Sort rows by", "board.order", {each: titles[each] for each in orders(result)}, width=130)
        mix = pick(
            "Class balance of" if classes else "Spread of", "board.balance", BALANCES if classes else SPREADS, width=195
        )
        metric = metric_list.draw()
        fold = _fold_picker(result)
        wanted = control("board.training", TRAINING)
    place = st.container()
    trained = wanted and work.obtain(
        "training",
        results.key(),
        lambda: on_training_rows(result),
        label="Scoring the training rows",
        needs=results.key,
    )
    side, _, unit = mix.partition("-")
    view = View(None, metric, order, side, unit == "counts", fold, trained.score(metric=metric) if trained else None)
    with place:
        _chart(result, view)
    if fold is not None:
        st.subheader(result.splits.label(fold), anchor=False)
        text.aside(fold_in_words(result, None, metric, fold))
        show_rows(fold_rows(result, None, fold), "The fold's test rows, mistakes first.")


def show_rows(rows: pd.DataFrame, about: str) -> None:
    percent = {"Confidence": st.column_config.ProgressColumn(format="%.1f%%", min_value=0, max_value=100)}
    if "Outcome" in rows and "Confidence" in rows:
        rows = rows.assign(Confidence=rows.Confidence * 100)
    st.dataframe(
        rows, hide_index=True, column_config=percent, height=min(36 + 33 * len(rows), 330), row_height=33, alt=about
    )


def _fold_picker(result: Result) -> int | None:
    n_folds, label, about = len(result.splits), "Look into a fold", "Or click a fold on the board."
    if n_folds <= MOST_LISTED_FOLDS:
        options = {None: "None"} | {fold + 1: result.splits.label(fold) for fold in range(n_folds)}
        number = pick(label, "fold", options, help=about, width=140)
    else:
        number = choices.get("fold", None, lambda value: isinstance(value, int) and 1 <= value <= n_folds)
        hint = f"1 to {n_folds:,}"
        st.number_input(label, 1, n_folds, number, placeholder=hint, help=about, width=170, **bound("fold", number))
    return None if number is None else int(number) - 1


def _chart(result: Result, view: View) -> None:
    for panels in [(panel,) for panel in reversed(PANELS)] if viewport.is_narrow() else [PANELS]:
        key = "fold-board" if panels == PANELS else f"fold-{panels[0]}"

        def select(key: str = key) -> None:
            for point in st.session_state[key].selection.points:
                if isinstance(point.get("customdata"), int):
                    choices.put("fold", point["customdata"] + 1)

        about = f"The fold board: {', '.join(panels)} for each fold of {result.splits.name}."
        theme = figures.theme()
        shown = results.key(), theme, replace(view, training=None), view.training is None
        figure = cache.latest(key, shown, partial(fold_board, result, theme, view, panels))
        figures.show(figure, key, about, on_select=select, selection_mode="points")
