"""What could make the score misleading: the top finding in one line, and all of them with their questions."""

from functools import partial

import streamlit as st

from cvcore import Model, Result
from cvcore.checks import SEVERITY_WORDS, Answer, Finding, all_clear, audit, try_rivals
from cvcore.scoring import METRICS
from cvcore.techniques import Technique
from cvcore.words import lower_first
from pages.shared.internals import Container
from pages.shared.state import cache, choices, results, session, work
from pages.shared.widgets import text

LOOKS = {
    "flatters": ":orange-badge[:material/warning: {}]",
    "distorts": ":orange-badge[:material/warning: {}]",
    "handled": ":green-badge[:material/check: {}]",
    "caution": ":gray-badge[{}]",
}
BADGES = {severity: look.format(SEVERITY_WORDS[severity]) for severity, look in LOOKS.items()}
PAGES = {"table": "pages/data.py", "cut-off": "pages/predict.py"}
"""For the views that are not on the Compare page."""
BETTER = "better-model"
"""This finding is an offer and not a doubt, so it has a line of its own instead of a card."""


def lead(result: Result) -> Container:
    """Draw the top finding without fitting anything, and return its place for `draw` to complete."""
    place = st.empty()
    _line(place, unmeasured(result))
    return place


def draw(result: Result, place: Container, offer: Container) -> None:
    found = unmeasured(result)
    cards = st.container()
    if (measured := with_effects(result, rivals=_rivals_are_in())) is not None:
        found = measured
        _line(place, found)
        _offer_better_model(offer, found)
        work.in_background("rivals", results.key(), lambda: try_rivals(result) or "none", needs=results.key)
    with cards:
        found = _doubts(found)
        if found:
            st.subheader("Can the score be trusted?", anchor=False)
        for finding in found:
            _card(finding)


def with_effects(result: Result, rivals: bool = True) -> list[Finding] | None:
    """Return the findings with their measured effects, or None while the extra fits are running."""
    metric = session.metric()
    measure = partial(audit, result, metric=metric, rivals=rivals)
    return work.obtain("findings", (results.key(), metric, rivals), measure, label="Measuring the alternatives")


def _rivals_are_in() -> bool:
    return work.finished("rivals", results.key()) is not None


def unmeasured(result: Result) -> list[Finding]:
    """Return the findings without fitting anything, unless their measured effects are in already."""
    metric = session.metric()
    key = results.key(), metric
    measured = work.finished("findings", (*key, True)) or work.finished("findings", (*key, False))
    return measured or cache.latest("findings", key, lambda: audit(result, metric=metric, measure=False))


def _doubts(found: list[Finding]) -> list[Finding]:
    return [finding for finding in found if finding.matters and finding.code != BETTER]


def _line(place: Container, found: list[Finding]) -> None:
    quiet, found = all_clear(found), _doubts(found)
    if quiet:
        cautions = "; ".join(lower_first(finding.title) for finding in found)
        place.caption(text.literal(quiet + (f" Keep in mind (see below): {cautions}." if found else "")))
        return
    top = found[0]
    more = f" :gray[{len(found) - 1} more below.]" if len(found) > 1 else ""
    place.markdown(f"{BADGES[top.severity]} **{text.literal(top.title)}.** {text.literal(top.effect)}{more}")


def _offer_better_model(place: Container, found: list[Finding]) -> None:
    for finding in found:
        if finding.code == BETTER:
            with place.container(horizontal=True, vertical_alignment="center"):
                words = f"**{text.literal(finding.title)}.** {text.literal(finding.effect)}"
                st.markdown(f":blue-badge[:material/trending_up: Better model] {words}", width="content")
                st.button(finding.answers[0].label, key="use better model", on_click=_apply, args=[finding.answers[0]])


def _card(finding: Finding) -> None:
    with st.container(border=True):
        about, actions = st.columns([5, 4], gap="large", vertical_alignment="center")
        with about:
            st.markdown(f"{BADGES[finding.severity]} **{text.literal(finding.title)}**")
            text.say(finding.evidence)
        with actions:
            if finding.question:
                st.markdown(f"**{text.literal(finding.question)}**")
            with st.container(horizontal=True):
                for answer in finding.answers:
                    _button(finding, answer)
            if finding.effect:
                text.caption(finding.effect)


def _button(finding: Finding, answer: Answer) -> None:
    score = ""
    if answer.score is not None and finding.metric and not finding.sampled:  # A click must show the same figure.
        score = f" · {METRICS[finding.metric].format(answer.score)}"
    arrow = ":material/arrow_forward:" if answer.view else None
    clicked = st.button(
        text.literal(answer.label + score),
        key=f"answer {finding.code} {answer.label}",
        type="primary" if answer.current else "secondary",
        icon=":material/check:" if answer.current else arrow,
        on_click=None if answer.current else _apply,
        args=[answer],
    )
    if clicked and answer.view:
        st.switch_page(PAGES.get(answer.view, "pages/compare.py"))


def _apply(answer: Answer) -> None:
    if answer.view and answer.view not in PAGES:
        choices.put("compare.view", answer.view)
    if answer.model:  # as it was scored: with its own defaults
        session.set_learner(Model(answer.model))
    if answer.params:
        session.set_model(session.model_key(), **answer.params)
    if answer.metric:
        choices.put("metric", answer.metric)
    if answer.technique:
        session.set_technique(answer.technique if isinstance(answer.technique, Technique) else None)
    session.override(**answer.overrides)
