"""The address bar, which mirrors the choices. It is read when a link is opened, and on Back and Forward."""

import streamlit as st

from cvcore import InputError
from cvcore.samples import SAMPLES
from pages.shared import internals
from pages.shared.state import choices, link, opened, source, visit
from pages.shared.tune import looks

SOURCE = "data"


def follow() -> None:
    """Take the choices from the address, if the visitor has just come to it."""
    held, params = visit.current(), st.query_params.to_dict()
    if held.address is not None and (params == held.address or not internals.is_history_navigation()):
        return
    is_new, names_data, key = held.address is None, SOURCE in params, params.pop(opened.KEY, "")
    held.address, held.source = dict(params), params.pop(SOURCE, visit.FIRST_SAMPLE)
    if held.source not in SAMPLES and not held.source.startswith(source.FILE):
        choices.say_ignored(SOURCE, held.source)
        held.source, params = visit.FIRST_SAMPLE, {n: t for n, t in params.items() if n in choices.FOR_ALL_TABLES}
    chosen = {}
    for name, text in params.items():
        if _can_hold(name, value := link.decode(text)):
            chosen[name] = value
        else:
            choices.say_ignored(name, text)
    looked = looks.count()
    choices.use_spec(choices.from_names(chosen))
    held.from_link = set(chosen)
    looks.count_at_least(looked)  # going back does not unsee a test score
    if is_new:
        opened.take(key, names_data)


def write() -> None:
    held, shown = visit.current(), st.query_params.to_dict()
    texts = {name: link.encode(value) for name, value in choices.named().items()}
    held.address = {SOURCE: held.source} | {name: text for name, text in texts.items() if text is not None}
    if not shown and held.address == {SOURCE: visit.FIRST_SAMPLE}:  # or Back would have to pass the same screen twice
        held.address = {}
    if held.address != shown:
        st.query_params.from_dict(held.address)


def _can_hold(name: str, value: object) -> bool:
    try:
        choices.from_names({name: value})
    except InputError:
        return False
    return choices.is_known(name)
