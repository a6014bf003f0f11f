"""Tuning in four steps, with a test set that is scored only when asked."""

from collections.abc import Hashable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import cvcore
from cvcore import Model, Result
from cvcore.charts.tuning import aside_chart, search_chart
from cvcore.models import Tunable
from cvcore.studies.cost import estimate
from cvcore.techniques import HoldOut, Splits
from cvcore.tuning.holdout import SHARE_ASIDE, aside_in_words
from cvcore.tuning.tune import Tuning, tune_fits
from cvcore.words import counted
from pages.shared.state import choices, results, session, work
from pages.shared.tune import keep, space
from pages.shared.widgets import figures, text
from pages.shared.widgets.controls import pick

STEPS = ("Set a test set aside", "Search the rest", "Retrain", "Score once")
SHARES = {share: f"{share:.0%}" for share in (0.1, 0.15, SHARE_ASIDE, 0.25, 0.3, 0.4)}
LOOKS = "tune.looks"


def draw(model: Model, metric: str) -> None:
    results.remember("tuning", None)
    top = st.container()
    with _numbered(1, st.container(border=True)):
        aside, aside_key = _set_aside()
    wide, narrow = st.columns([2, 1])
    second, third, fourth = (
        _numbered(number, column.container(border=True, height="stretch"))
        for number, column in enumerate((wide, narrow, narrow), 2)
    )
    with second:
        tuning = _search(model, metric, aside, aside_key)
    if tuning is None:
        third.caption("Waits for the search.")
        fourth.caption("The test rows have not been used.")
        return
    with top:
        text.headline(tuning.conclusion)
    with third:
        chosen, tested = _retrain(tuning, aside_key)
    if tested is None:
        return
    with fourth:
        shown = _score(tuning, tested, (aside_key, chosen, metric))
    results.remember("tuning", (tuning, tested if shown else None))
    keep.draw(tested, (aside_key, chosen), tuning.search.grid)


def _numbered(number: int, box: DeltaGenerator) -> DeltaGenerator:
    box.subheader(f"{number}. {STEPS[number - 1]}", anchor=False)
    return box


def _set_aside() -> tuple[Splits, Hashable]:
    problem, technique, seed = session.problem(), session.technique(), session.seed()
    control, picture = st.columns([1, 6], vertical_alignment="bottom")
    with control:
        share = pick("Test share", "tune.share", SHARES, SHARE_ASIDE)
    key = problem.key, share, seed, type(technique)
    aside = session.latest("aside", key, lambda: cvcore.set_aside(problem, share, seed, technique))
    with picture:
        words = aside_in_words(problem, aside)
        text.aside(words)
        figures.show(aside_chart(aside, figures.theme()), "set-aside", words)
    return aside, key


def _search(model: Model, metric: str, aside: Splits, aside_key: Hashable) -> Tuning | None:
    space.editor(model)
    problem, seed, tuned = session.problem(), session.seed(), space.tuned(model, metric)
    fits = session.latest("tune fits", (aside_key, tuned), lambda: tune_fits(problem, tuned, aside))
    about = st.container()
    tuning = work.obtain(
        "tuning",
        (aside_key, tuned),
        lambda: cvcore.tune(problem, tuned, aside, seed),
        label="The search",
        seconds=lambda: estimate(problem, tuned, HoldOut(), seed),
    )
    with about:
        how = f" by {tuning.search.folds.technique.name}" if tuning else ""
        size = counted(len(tuned.candidates), "setting")
        hint = f"Scores are averages over the folds. {tuning.hint}" if tuning else ""
        twice = ", half of them for training scores" if tuning and "training" in tuning.table else ""
        text.aside(f"{model.title}: {size} tried{how}, {counted(fits, 'fit')} in all{twice}. {hint}")
    if tuning:
        figures.show(search_chart(tuning, figures.theme()), "search", "The score of each setting in the search.")
    return tuning


def _retrain(tuning: Tuning, aside_key: Hashable) -> tuple[Tunable, Result | None]:
    chosen = tuning.best
    if tuning.simplest == tuning.best:
        text.say("No simpler setting comes within a standard error of the best.")
    else:
        models = {"best": tuning.best, "simplest": tuning.simplest}
        options = {kind: f"The {kind}: {tuning.described(each)}" for kind, each in models.items()}
        chosen = models[pick("Setting", "tune.pick", options, widget=st.radio, label_visibility="collapsed")]
    tested = work.obtain("retrained", (aside_key, chosen), lambda: tuning.test(chosen), label="Retraining")
    if tested:
        text.aside(
            f"Fitted once, with {tuning.described(chosen)}, on all {tuning.aside.train_sizes[0]:,} training rows."
        )
    return chosen, tested


def _score(tuning: Tuning, tested: Result, key: Hashable) -> bool:
    """Whether the score is on show. The count of looks is a choice, so it is kept per table and over a reload."""
    seen: set[Hashable] = st.session_state.setdefault("test scores seen", set())
    looks = choices.get(LOOKS, 0, lambda count: isinstance(count, int) and count >= 0)

    def look() -> None:
        seen.add(key)
        choices.put(LOOKS, looks + 1)

    if key in seen:
        st.metric(
            f"{tuning.metric.title} on the test set",
            tuning.metric.format(tested.score(metric=tuning.metric.key).estimate),
        )
        text.aside(tuning.tested_in_words(tested))
    else:
        text.aside("Settle on a setting first. Choosing again after a look would flatter the score.")
        st.button("Show the test score", type="primary", icon=":material/visibility:", on_click=look)
    if earlier := max(looks - (key in seen), 0):
        st.warning(
            f"A test score for this table has been looked at before ({counted(earlier, 'time')}). "
            "If that guided your choices, this one flatters."
        )
    return key in seen
