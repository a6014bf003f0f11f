"""The result that all pages share, and what one page leaves for another."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

import cvcore
from cvcore import Problem, Result
from cvcore.analysis.partial_scores import PartialScores
from cvcore.charts.partial_scores import MOST_FOLDS, partial_scores_chart
from cvcore.engine.finished_folds import FinishedFolds
from cvcore.models import Learner
from cvcore.studies.cost import estimate
from cvcore.studies.subsample import subsample_note
from pages.shared.state import choices, session, work
from pages.shared.widgets import figures, text


def key() -> tuple:
    """Differs whenever `current` would."""
    return session.problem().key, session.learner(), session.technique(), session.seed()


def folds_key() -> tuple:
    """Differs whenever the folds would."""
    return session.problem().key, session.technique(), session.seed()


def current() -> Result:
    """The sidebar's evaluation. Until it is ready, the page ends here with its progress."""
    arguments = session.problem(), session.learner(), session.technique(), session.seed()
    found = work.obtain(
        "result",
        key(),
        lambda: cvcore.evaluate(*arguments),
        label="Validating",
        seconds=lambda: estimate(*arguments),
        preview=partial(show_finished_folds, session.learner()),
    )
    if found is None:
        raise work.NotReady
    return found


def show_finished_folds(learner: Learner, finished: Sequence[FinishedFolds]) -> None:
    if not (own := [each for each in finished if each.learner == learner]):
        return
    problem, metric = session.problem(), session.metric()
    so_far = session.latest(
        "arrivals", (folds_key(), learner, metric, len(own)), lambda: PartialScores.of(own, problem, metric)
    )
    text.aside(str(so_far))
    if len(so_far.splits) <= MOST_FOLDS:
        figures.show(
            partial_scores_chart(so_far, figures.theme()), "finished-folds", "The score of each finished fold."
        )


def label_subsample() -> None:
    """At the top of every page, while a subsample stands in for the table."""
    found = session.problem_or_error()
    if isinstance(found, Problem) and (note := subsample_note(found)):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f":orange-badge[:material/filter_alt: Subsample] {text.literal(note)}", width="content")
            st.button("Use all rows", on_click=choices.clear, args=[work.SUBSAMPLE])


def remember(name: str, value: Any) -> None:
    """Leaves something for another page, to be recalled under the same problem, technique and seed."""
    slot = f"remembered {name}"
    held, earlier = st.session_state.get(slot, (None, None))
    if earlier is not None and held != folds_key():
        work.session_jobs().cache(slot, held, earlier)
    st.session_state[slot] = (folds_key(), value)


def recall(name: str) -> Any:
    slot = f"remembered {name}"
    if st.session_state.get(slot, (None, None))[0] != folds_key():
        remember(name, work.session_jobs().take_cached(slot, folds_key()))
    return st.session_state[slot][1]
