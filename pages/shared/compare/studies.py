"""The questions about one model on the Compare page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from cvcore import compare_techniques, learning_curve, permutation_test, sweep_k
from cvcore.charts import learning_chart, permutation_chart, sweep_chart, techniques_chart
from cvcore.studies import (
    MOST_CURVE_ROWS,
    MOST_STUDY_ROWS,
    Scope,
    Sweep,
    compare_techniques_fits,
    learning_curve_fits,
    permutation_test_fits,
    sweep_k_fits,
)
from cvcore.words import counted
from pages.shared.state import cache, results, session, work
from pages.shared.widgets import figures, text, viewport
from pages.shared.widgets.controls import pick


@dataclass(frozen=True)
class Study:
    title: str
    label: str
    about: str
    run: Callable[..., Any]
    fits: Callable[..., int]
    chart: Callable[..., go.Figure]
    option: str = ""
    amounts: tuple[int, ...] = ()
    """The values of `option` on offer, with the default second."""
    most_rows: int = MOST_STUDY_ROWS
    weight: float = 1.0
    """One of its fits against an ordinary one, for the estimate of time."""


STUDIES = {
    "techniques": Study(
        "Techniques",
        "Trying each technique",
        "under each technique. A dot is the score that one seed would have reported.",
        compare_techniques,
        compare_techniques_fits,
        techniques_chart,
        "seeds",
        (5, 20, 50),
    ),
    "k": Study(
        "Number of folds",
        "Trying each number of folds",
        "with few folds and with many.",
        sweep_k,
        sweep_k_fits,
        sweep_chart,
        "seeds",
        (3, 10, 30),
    ),
    "chance": Study(
        "Is it real?",
        "The permutation test",
        "with the real target, and with scrambled ones (a permutation test).",
        permutation_test,
        permutation_test_fits,
        permutation_chart,
        "permutations",
        (19, 99, 999),
    ),
    "rows": Study(
        "Would more rows help?",
        "The learning curve",
        "on a growing share of each fold's training rows (a learning curve).",
        learning_curve,
        learning_curve_fits,
        learning_chart,
        most_rows=MOST_CURVE_ROWS,
        weight=0.5,
    ),
}


def _options(view: str) -> dict[str, int]:
    study = STUDIES[view]
    if not study.option:
        return {}
    amounts = {amount: str(amount) for amount in study.amounts}
    return {study.option: pick(study.option.capitalize(), f"compare.{view}", amounts, study.amounts[1], width=110)}


def draw(view: str) -> None:
    study, result, metric = STUDIES[view], results.current(), session.metric()
    top = st.container()
    with st.container(horizontal=not viewport.is_narrow(), vertical_alignment="bottom"):
        options = _options(view)
        about = st.container()
    key = results.key(), metric, *options.values()
    fits = cache.latest("study fits", (view, key), lambda: study.fits(result, **options))
    found = work.obtain(
        f"study {view}",
        key,
        lambda: study.run(result, metric=metric, **options),
        label=study.label,
        seconds=lambda: Scope.of(result, None, metric, study.most_rows).seconds(study.weight * fits),
    )
    with about:
        notes = found.notes if found else ()
        said = [f"{result.title()} {study.about} {counted(fits, 'fit')} in all.", *notes]
        if study.option == "seeds":  # its averages will differ from the score on the other pages
            said.append(f"With the sidebar's seed and folds, it scores {result.score(metric=metric)}.")
        text.caption(" ".join(said))
    if found is None:
        return
    with top:
        text.headline(found.conclusion)
    figures.show(study.chart(found, figures.theme()), f"study-{view}", found.conclusion)
    if isinstance(found, Sweep):
        text.table(found.in_words().iloc[:, [0, 2, 3] if viewport.is_narrow() else slice(None)])
