"""The evaluations that pages share."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

import cvcore
from cvcore import Result
from cvcore.analysis import PartialScores
from cvcore.cache import cached
from cvcore.charts import MOST_FOLDS, partial_scores_chart
from cvcore.engine import FinishedFolds
from cvcore.models import Learner
from cvcore.scoring import BASELINES, INTERVALS
from cvcore.studies import estimate, subsample_note
from pages.shared.state import cache, choices, imported, pins, session, work
from pages.shared.widgets import figures, text


def key() -> Hashable:
    """Return a value that differs whenever `current` would."""
    return session.part("technique", "models", "interval"), choices.get(imported.MODEL)


def folds_key() -> Hashable:
    """Return a value that differs whenever the folds would."""
    return session.part("technique")


def current() -> Result:
    """Return the sidebar's evaluation. Until it is ready, the page ends here with its progress."""
    if imported.in_use():
        return with_chosen_interval(imported.result())
    found = evaluation(session.learner(), "Validating", lambda: [session.learner()])
    if found is None:
        raise work.NotReady
    return found


def evaluation(
    learner: Learner, label: str, wanted: Callable[[], Sequence[Learner]], beside: Result | None = None
) -> Result | None:
    """Return a model's result on the sidebar's folds, or None while it is not ready. No page fits it twice.

    It is stopped once it is not among `wanted()`. `beside` is a result on the same folds, whose splits are reused;
    a model that is fitted beside others does not show its folds as they finish.
    """
    arguments = session.problem(), learner, session.technique(), session.seed()
    beside = pins.kept_result(*arguments) or beside
    found = work.obtain(
        *session.evaluation_key(learner),
        lambda: cvcore.with_models(beside, learner) if beside else cvcore.evaluate(*arguments),
        label=label,
        seconds=lambda: estimate(*arguments),
        preview=None if beside else partial(_show_finished_folds, learner),
        needs=lambda: (folds_key(), learner in wanted()),
    )
    if found is None:
        return None
    _finished()[learner] = found
    return with_chosen_interval(found)


def _finished() -> dict[Learner, Result]:
    return cache.latest("finished on these folds", folds_key(), dict)


def with_finished_rivals(result: Result) -> Result:
    """Return the sidebar's result with every other model that has been evaluated on its folds. Nothing is fitted."""
    if result.problem.imported:
        return result
    kept = pins.kept_result(result.problem, result.run().learner, result.technique, result.seed)
    every = (result, *_finished().values(), *([kept] if kept else []))
    runs = {run.learner: run for each in every for run in each.runs.values()}
    merged = replace(result, runs={str(place): run for place, run in enumerate(runs.values())})
    return cvcore.with_models(merged, [result.run().learner, *(each for each in runs if each.key not in BASELINES)])


def with_chosen_interval(result: Result) -> Result:
    """Return the result with the sidebar's kind of interval. That needs no refit, so it is in no work's key."""
    interval = session.interval() or next(iter(INTERVALS))
    return result if result.interval == interval else _with_interval(result, interval)


@cached
def _with_interval(result: Result, interval: str) -> Result:
    return replace(result, interval=interval)


def _show_finished_folds(learner: Learner, finished: Sequence[FinishedFolds]) -> None:
    if not (own := [each for each in finished if each.learner == learner]):
        return
    problem, metric = session.problem(), session.metric()
    so_far = cache.latest(
        "partial scores", (folds_key(), learner, metric, len(own)), lambda: PartialScores.of(own, problem, metric)
    )
    text.caption(str(so_far))
    if len(so_far.splits) <= MOST_FOLDS:
        figures.show(
            partial_scores_chart(so_far, figures.theme()), "finished-folds", "The score of each finished fold."
        )


def label_subsample() -> None:
    """At the top of every page, while a subsample stands in for the table."""
    if (problem := session.problem_or_none()) and (note := subsample_note(problem)):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f":orange-badge[:material/filter_alt: Subsample] {text.literal(note)}", width="content")
            st.button("Use all rows", on_click=choices.clear, args=[choices.SUBSAMPLE])
