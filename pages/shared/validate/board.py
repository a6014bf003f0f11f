"""The fold board with its controls, and the selected fold's rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from cvcore import Result
from cvcore.analysis import band_folds, fold_in_words, fold_name, fold_rows, orders, pooling_note
from cvcore.charts import PANELS, View, fold_board
from cvcore.evaluation import on_training_rows
from cvcore.settings import Setting
from pages.shared.state import cache, choices, results, work
from pages.shared.widgets import figures, metric_list, text, viewport
from pages.shared.widgets.controls import control, pick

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
        mixes = BALANCES if classes else SPREADS
        if not result.splits.train_sizes.all():  # as in a file of predictions
            mixes = {key: title for key, title in mixes.items() if key.startswith("test")}
        mix = pick("Class balance of" if classes else "Spread of", "board.balance", mixes, width=195)
        metric = metric_list.draw()
        folds = _fold_picker(result)
        wanted = not result.problem.imported and control("board.training", TRAINING)
    place = st.container()
    trained = wanted and work.obtain(
        "training",
        results.key(),
        lambda: on_training_rows(result),
        label="Scoring the training rows",
        needs=results.key,
    )
    side, _, unit = mix.partition("-")
    first = folds.start if folds else None
    view = View(None, metric, order, side, unit == "counts", first, trained.score(metric=metric) if trained else None)
    with place:
        _chart(result, view)
        if note := pooling_note(result, None, metric):
            text.caption(note)
    if folds:
        with st.container(key="fold_rows"):
            st.subheader(text.literal(fold_name(result, folds)), anchor=False)
            text.caption(fold_in_words(result, None, metric, folds))
            show_rows(fold_rows(result, None, folds), "The test rows, mistakes first.")
            viewport.reveal("fold_rows", _choice(folds))


def show_rows(rows: pd.DataFrame, about: str) -> None:
    looks = {"Confidence": st.column_config.ProgressColumn(format="%.1f%%", min_value=0, max_value=100)}
    if "Outcome" in rows and "Confidence" in rows:
        rows = rows.assign(Confidence=rows.Confidence * 100)
    for name, dates in rows.select_dtypes(["datetime", "datetimetz"]).items():
        if dates.equals(dates.dt.normalize()):
            looks[name] = st.column_config.DateColumn(format="D MMM YYYY")
    st.dataframe(
        rows, hide_index=True, column_config=looks, height=min(36 + 33 * len(rows), 330), row_height=33, alt=about
    )


def _choice(folds: range) -> int | str:
    """Return how a link writes them: 38 for one fold, and "38-56" for a line of several."""
    return folds.stop if len(folds) == 1 else f"{folds.start + 1}-{folds.stop}"


def _fold_picker(result: Result) -> range | None:
    """Offer the board's lines, then the single folds. Of very many, only the one that a link names."""
    n_folds = len(result.splits)
    linked = choices.get("fold")
    numbers: Sequence[int] = range(1, n_folds + 1) if n_folds <= MOST_LISTED_FOLDS else []
    if not numbers and isinstance(linked, int) and 1 <= linked <= n_folds:
        numbers = [linked]
    offered = {_choice(each): each for each in (*band_folds(result.splits), *(range(n - 1, n) for n in numbers))}
    names = cache.latest(
        "fold names",
        (result, tuple(offered)),
        lambda: {choice: fold_name(result, folds) for choice, folds in offered.items()},
    )
    width = 230 if result.splits.forward else 150
    return offered.get(
        pick("Look into a fold", "fold", {None: "None"} | names, help="Or click a fold on the board.", width=width)
    )


def _chart(result: Result, view: View) -> None:
    for panels in [(panel,) for panel in reversed(PANELS)] if viewport.is_narrow() else [PANELS]:
        key = "fold-board" if panels == PANELS else f"fold-{panels[0]}"

        def select(key: str = key) -> None:
            for point in st.session_state[key].selection.points:
                if isinstance(point.get("customdata"), int):
                    line = next(folds for folds in band_folds(result.splits) if point["customdata"] in folds)
                    choices.put("fold", _choice(line))

        about = f"The fold board: {', '.join(panels)} for each fold of {result.splits.name}."
        theme = figures.theme()
        shown = results.key(), theme, replace(view, training=None), view.training is None
        figure = cache.latest(key, shown, partial(fold_board, result, theme, view, panels))
        figures.show(figure, key, about, on_select=select, selection_mode="points")
