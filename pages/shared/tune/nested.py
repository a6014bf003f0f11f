"""Nested cross-validation: a whole search inside each of the sidebar's folds."""

import streamlit as st

import cvcore
from cvcore import Model, Result
from cvcore.charts import View, fold_board, nested_chart, plainest_order
from cvcore.tuning import Nested
from cvcore.words import counted, listed
from pages.shared.state import cache, results, session, work
from pages.shared.tune import keep, space
from pages.shared.widgets import figures, text, viewport
from pages.shared.widgets.controls import pick

MOST_LISTED_FOLDS = 200


def draw(model: Model, metric: str) -> None:
    top = st.container()
    space.editor(model, session.problem())
    problem, technique, tuned = session.problem(), session.technique(), session.tuned()
    key = results.folds_key(), tuned
    fits = cache.latest("nested fits", key, lambda: technique.fits(problem) * tuned.fits(problem))
    found = outcome()
    size = counted(len(found.search.tried if found else tuned.candidates_for(problem)), "setting")
    text.caption(f"{model.family.title}: {size} tried inside each outer fold, about {counted(fits, 'fit')} in all.")
    if found is None:
        return
    with top:
        text.headline(found.conclusion)
    st.subheader("What each fold chose", anchor=False)
    text.caption(found.agreement)
    figures.show(
        nested_chart(found, figures.theme()), "nested", "Each outer fold's setting, search score and test score."
    )
    _boards(found, metric, key)
    keep.draw()


def outcome() -> Nested | None:
    """Return the nested search as it is chosen, or None while it is not ready."""
    result = results.evaluation(session.tuned(), "The nested search", lambda: [session.tuned()])
    return None if result is None else cache.latest("nested", result, lambda: cvcore.nested(result))


def _boards(found: Nested, metric: str, key: tuple) -> None:
    splits = found.result.splits
    st.subheader("Outer folds give the score", anchor=False)
    outer = st.container()
    st.subheader("Inner folds choose the setting", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = {fold + 1: splits.label(fold) for fold in range(min(len(splits), MOST_LISTED_FOLDS))}
        fold = pick("Outer fold", "tune.fold", names, width=140) - 1
        text.caption(
            f"Its training rows are split again, by {found.search.folds.technique.name}, and its test rows stay "
            f"unused. The scores are those of the setting that won, {found.table.setting[fold]}."
        )
    # Both boards sort the rows alike, so that the inner one's gaps lie under the outer fold's test rows.
    order = plainest_order(found.result)
    with outer:
        _board(found.result, View(metric=metric, order=order, selected=fold), "outer")
    if inner := work.obtain("inner", (key, fold), lambda: found.inner_result(fold), label="The inner folds"):
        _board(inner, View(metric=metric, order=order, sorted_like=found.result), "inner")


def _board(result: Result, view: View, level: str) -> None:
    for panels in [("membership",), ("scores",)] if viewport.is_narrow() else [("membership", "scores")]:
        about = f"The {level} folds: {listed(panels)}."
        figures.show(fold_board(result, figures.theme(), view, panels), f"{level}-{panels[0]}", about)
