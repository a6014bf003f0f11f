"""The sidebar's model against others, on the same folds."""

from dataclasses import replace

import streamlit as st

import cvcore
from cvcore import Model
from cvcore.analysis import ModelComparison
from cvcore.charts import paired_chart, ranking_chart
from cvcore.models import MODELS, Learner, models_for, unavailable_models, usual_rivals
from cvcore.scoring import BASELINE
from pages.shared.state import cache, choices, imported, results, session
from pages.shared.widgets import figures, text, viewport
from pages.shared.widgets.controls import bound, undo

RIVALS = "compare.models"
NO_BREAK = "\N{NO-BREAK SPACE}"
ABOUT_PAIRS = "A paired t-test, corrected for the overlap between training sets. p is adjusted by Holm's method."


def draw() -> None:
    top = st.container()
    if not imported.in_use():
        _rival_pills()
    if (found := comparison()) is None:
        return
    with top:
        text.headline(found.conclusion)
        text.caption(f"{found.correction} Every model gets the same folds: {found.result.splits.name}.")
    _details(found)


def comparison() -> ModelComparison | None:
    """Return the comparison of the models that are ready, the sidebar's first. The others show their progress."""
    if imported.in_use():
        result, metric = results.current(), session.metric()
        return cache.latest("comparison", (result, metric), lambda: cvcore.compare_models(result, metric))
    if (base := results.evaluation(Model(BASELINE), "Splitting", _compared)) is None:
        return None
    # Each model is its own piece of work, so that a slow or failing one holds back no other.
    ready = (results.evaluation(learner, learner.title, _compared, base) for learner in _compared())
    if not (runs := {str(place): each.run() for place, each in enumerate(ready) if each}):
        return None
    learners, metric = [run.learner for run in runs.values()], session.metric()
    merged = replace(base, runs=runs | dict(base.runs))
    return cache.latest(
        "comparison",
        (base, learners, metric),
        lambda: cvcore.compare_models(cvcore.with_models(merged, learners), metric),
    )


def _compared() -> list[Learner]:
    return [session.learner(), *(session.model(key) for key in _rivals() if key != _own())]


def _own() -> str | None:
    """Return the model that cannot be its own rival. A tuned one can be compared with its untuned self."""
    return None if session.is_tuned() else session.model_key()


def _rivals() -> list[str]:
    """Return the keys of the chosen models, in the catalogue's order."""
    problem = session.problem()
    keys = models_for(problem.task)
    usual = usual_rivals(problem)
    chosen = choices.get(RIVALS, usual, lambda value: isinstance(value, list) and all(key in keys for key in value))
    return [key for key in keys if key in chosen]


def _rival_pills() -> None:
    task, chosen, own = session.problem().task, _rivals(), _own()
    keys = models_for(task)
    by_title = {MODELS[key].title: key for key in keys if key != own}
    shown = [title for title, key in by_title.items() if key in chosen]

    def change(titles: list[str]) -> None:
        choices.put(RIVALS, [key for key in keys if (key in chosen if key == own else MODELS[key].title in titles)])

    label = text.literal(f"{session.learner().title} against")
    st.pills(label, list(by_title), selection_mode="multi", default=shown, wrap=True, **bound(RIVALS, shown, change))
    if len(shown) < len(by_title):
        missing = text.literal(" ".join(unavailable_models(task).values())) or None
        st.button("Try all", icon=":material/done_all:", help=missing, on_click=choices.put, args=[RIVALS, keys])
    else:
        undo("Back to the usual rivals", choices.clear, RIVALS)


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
    text.caption("Each 95% interval is for its pair alone. The last column is stricter: it allows for all the pairs.")
    pairs = found.pairs_in_words().replace(r"p (\W) ", rf"p{NO_BREAK}\1{NO_BREAK}", regex=True)
    if viewport.is_narrow():
        text.table(pairs.iloc[:, [0, 1, 2, -1]])
    else:
        text.table(pairs.replace({"Ahead by": " "}, NO_BREAK, regex=True))
