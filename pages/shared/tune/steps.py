"""Tuning in four steps, with a test set that is scored only when asked."""

from collections.abc import Hashable
from functools import partial

import streamlit as st

import cvcore
from cvcore import Model, Result
from cvcore.charts import holdout_chart, search_chart
from cvcore.models import Tunable
from cvcore.studies import estimate
from cvcore.techniques import HoldOut, Predefined, Splits
from cvcore.tuning import HOLDOUT_SHARE, Tuning, holdout_in_words, tune_fits
from cvcore.words import counted
from pages.shared.internals import Container
from pages.shared.state import cache, choices, results, session, work
from pages.shared.tune import keep, looks, space
from pages.shared.widgets import figures, text
from pages.shared.widgets.controls import pick

STEPS = ("Set a test set aside", "Search the rest", "Retrain", "Score once")
SHARES = {share: f"{share:.0%}" for share in (0.1, 0.15, HOLDOUT_SHARE, 0.25, 0.3, 0.4)}


def draw(model: Model) -> None:
    top = st.container()
    with _numbered(1, st.container(border=True)):
        _set_aside()
    wide, narrow = st.columns([2, 1])
    second, third, fourth = (
        _numbered(number, column.container(border=True, height="stretch"))
        for number, column in enumerate((wide, narrow, narrow), 2)
    )
    with second:
        tuning = _search(model)
    if tuning:
        with top:
            text.headline(tuning.conclusion)
    with third:
        tested = _retrain(tuning)
    with fourth:
        _score(tuning, tested)
    if tuning and tested:
        keep.draw()


def outcome() -> tuple[Tuning | None, Result | None]:
    """Return the search once it is ready, and the test set's result if its score has been asked for."""
    tuning = _tuning()
    return tuning, _tested(tuning) if tuning and looks.is_shown(_score_name(tuning)) else None


def _share() -> float:
    return choices.get("tune.share", HOLDOUT_SHARE, list(SHARES).__contains__)


def _holdout_key() -> Hashable:
    return session.part(), _share(), session.technique().respects


def _holdout() -> Splits:
    arguments = session.problem(), _share(), session.seed(), session.technique()
    return cache.latest("holdout", _holdout_key(), lambda: cvcore.set_aside(*arguments))


def _search_key() -> Hashable:
    return _holdout_key(), session.tuned()


def _tuning() -> Tuning | None:
    problem, tuned = session.problem(), session.tuned()
    holdout, seed = _holdout(), session.seed()
    return work.obtain(
        "tuning",
        _search_key(),
        lambda: cvcore.tune(problem, tuned, holdout, seed),
        label="The search",
        seconds=lambda: estimate(problem, tuned, HoldOut(), seed),
        needs=_search_key,
    )


def _chosen(tuning: Tuning) -> Tunable:
    return tuning.simplest if choices.get("tune.pick") == "simplest" else tuning.best


def _tested(tuning: Tuning) -> Result | None:
    chosen = _chosen(tuning)
    key = _holdout_key(), chosen
    tested = work.obtain("retrained", key, lambda: tuning.test(chosen), label="Retraining", needs=_search_key)
    return None if tested is None else results.with_chosen_interval(tested)


def _score_name(tuning: Tuning) -> object:
    """Return what identifies a test score. A changed search is another look, even if the same setting wins."""
    return _search_key(), _chosen(tuning)


def _numbered(number: int, box: Container) -> Container:
    box.subheader(f"{number}. {STEPS[number - 1]}", anchor=False)
    return box


def _set_aside() -> None:
    control, picture = st.columns([1, 6], vertical_alignment="bottom")
    with control:
        technique = session.technique()
        is_given = isinstance(technique, Predefined) and technique.fits(session.problem()) == 1
        pick("Test share", "tune.share", SHARES, HOLDOUT_SHARE, disabled=is_given)
    with picture:
        words = holdout_in_words(session.problem(), _holdout())
        text.caption(words)
        figures.show(holdout_chart(_holdout(), figures.theme()), "set-aside", words)


def _search(model: Model) -> Tuning | None:
    space.editor(model, session.problem())
    tuned = session.tuned()
    fits = cache.latest("tune fits", _search_key(), lambda: tune_fits(session.problem(), tuned, _holdout()))
    about = st.container()
    tuning = _tuning()
    with about:
        how = f" by {tuning.search.folds.technique.name}" if tuning else ""
        size = counted(len(tuning.search.tried if tuning else tuned.candidates_for(session.problem())), "setting")
        hint = f"Scores are averages over the folds. {tuning.hint}" if tuning else ""
        twice = ", half of them for training scores" if tuning and "training" in tuning.table else ""
        text.caption(f"{model.title}: {size} tried{how}, {counted(fits, 'fit')} in all{twice}. {hint}")
    if tuning:
        figures.show(search_chart(tuning, figures.theme()), "search", "The score of each setting in the search.")
    return tuning


def _retrain(tuning: Tuning | None) -> Result | None:
    if tuning is None:
        text.caption("Waits for the search.")
        return None
    if tuning.simplest == tuning.best:
        text.say(tuning.no_simpler_in_words)
    else:
        models = {"best": tuning.best, "simplest": tuning.simplest}
        options = {kind: f"The {kind}: {tuning.described(each)}" for kind, each in models.items()}
        pick("Setting", "tune.pick", options, widget=st.radio, label_visibility="collapsed")
    if tested := _tested(tuning):
        setting, rows = tuning.described(_chosen(tuning)), tuning.holdout.train_sizes[0]
        text.caption(f"Fitted once, with {setting}, on all {rows:,} training rows.")
    return tested


def _score(tuning: Tuning | None, tested: Result | None) -> None:
    earlier = looks.count()
    if tuning and tested and looks.is_shown(_score_name(tuning)):
        earlier -= 1
        score = tested.score(metric=tuning.metric.key)
        st.metric(f"{tuning.metric.title} on the test set", tuning.metric.format(score.estimate))
        text.caption(tuning.tested_in_words(tested))
    elif tuning and tested:
        text.caption("Settle on a setting first. Choosing again after a look would flatter the score.")
        look = partial(looks.show, _score_name(tuning))
        st.button("Show the test score", type="primary", icon=":material/visibility:", on_click=look)
    elif not earlier:
        text.caption("The test rows have not been used.")
    if earlier > 0:
        st.warning(
            f"A test score for this table has been looked at before ({counted(earlier, 'time')}). "
            "If that guided your choices, this one flatters."
        )
