"""The sidebar's model against others, on the same folds."""

from dataclasses import replace

import streamlit as st

import cvcore
from cvcore import Result
from cvcore.analysis.comparison import ModelComparison
from cvcore.charts.comparison import paired_chart, ranking_chart
from cvcore.models import MODELS, Learner, models_for
from cvcore.scoring import BASELINE
from cvcore.studies.cost import estimate
from pages.shared.state import choices, results, session, work
from pages.shared.widgets import figures, text, viewport
from pages.shared.widgets.controls import bound

RIVALS = "compare.models"
MOST_ROWS_FOR_NEIGHBOURS = 20_000
NO_BREAK = "\N{NO-BREAK SPACE}"
ABOUT_PAIRS = "A paired t-test, corrected for the overlap between training sets. p is adjusted by Holm's method."


def draw(metric: str) -> None:
    top = st.container()
    rivals = _rivals()
    problem, technique, seed = session.problem(), session.technique(), session.seed()
    folds_key = results.folds_key()
    base = work.obtain(
        "folds", folds_key, lambda: cvcore.evaluate(problem, BASELINE, technique, seed), label="Splitting"
    )
    if base is None:
        return
    # Each model has its own slot, so that a slow or failing one holds back no other. The first is Validate's.
    slots = {"result": session.learner()} | {f"compare {key}": session.model(key) for key in rivals}
    runs = {slot: each.run() for slot, learner in slots.items() if (each := _evaluated(slot, base, learner))}
    if not runs:
        return
    learners = [run.learner for run in runs.values()]
    merged = replace(base, runs=runs | dict(base.runs))
    found = session.latest(
        "comparison",
        (folds_key, learners, metric),
        lambda: cvcore.compare_models(cvcore.with_models(merged, learners), metric),
    )
    results.remember("comparison", found)
    with top:
        text.headline(found.conclusion)
        text.aside(f"{found.correction} Every model gets the same folds: {base.splits.name}.")
    _details(found)


def _rivals() -> list[str]:
    problem, own = session.problem(), None if session.is_tuned() else session.model_key()
    keys = models_for(problem.task)
    usual = [keys[0], "tree", *["knn"] * (len(problem.y) <= MOST_ROWS_FOR_NEIGHBOURS)]
    chosen = choices.get(RIVALS, usual, lambda value: isinstance(value, list) and all(key in keys for key in value))
    by_title = {MODELS[key].title: key for key in keys if key != own}
    shown = [title for title, key in by_title.items() if key in chosen]

    def change(titles: list[str]) -> None:
        choices.put(RIVALS, [by_title[title] for title in titles] + [key for key in chosen if key == own])

    label = text.literal(f"{session.learner().title} against")
    st.pills(label, list(by_title), selection_mode="multi", default=shown, wrap=True, **bound(RIVALS, shown, change))
    return [by_title[title] for title in shown]


def _evaluated(slot: str, base: Result, learner: Learner) -> Result | None:
    return work.obtain(
        slot,
        (base.problem.key, learner, session.technique(), base.seed),
        lambda: cvcore.with_models(base, learner),
        label=learner.title,
        seconds=lambda: estimate(base.problem, learner, base.technique, base.seed),
    )


def _details(found: ModelComparison) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Ranking", anchor=False)
        figures.show(ranking_chart(found, figures.theme()), "ranking", "Each model's score and interval, best first.")
    with right:
        about = "Lines that run side by side mean that the folds agree on which model is better."
        st.subheader("Fold by fold", anchor=False, help=about)
        figures.show(paired_chart(found, figures.theme()), "paired-folds", "Each fold's score for each model.")
    st.subheader("Pair by pair", anchor=False, help=ABOUT_PAIRS)
    text.aside("Each 95% interval is for its pair alone. The last column is stricter: it allows for all the pairs.")
    pairs = found.pairs_in_words().replace(r"p (\W) ", rf"p{NO_BREAK}\1{NO_BREAK}", regex=True)
    if viewport.is_narrow():
        text.table(pairs.iloc[:, [0, 1, 2, -1]])
    else:
        text.table(pairs.replace({"Ahead by": " "}, NO_BREAK, regex=True))
