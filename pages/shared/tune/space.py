"""The values that a search tries: the catalogue's, until the visitor edits them."""

from functools import partial
from typing import Any

import streamlit as st

from cvcore import InputError, Model, Tuned
from cvcore.settings import written
from cvcore.tuning import label_of, typed_values
from pages.shared.state import choices
from pages.shared.widgets import text
from pages.shared.widgets.controls import bound

REFUSED = "refused value"


def tuned(model: Model, metric: str) -> Tuned:
    """The model's other settings stay as they are."""
    lists = {name: _values(model, name) or usual for name, usual in model.family.search.items()}
    return Tuned(model.key, metric=metric, steps=model.steps, **model.params | lists)


def use(chosen: Tuned) -> None:
    """Try this model's values from now on."""
    for name, values in chosen.grid.items():
        choices.put(f"tune.{chosen.key}.{name}", list(map(written, values)))


def editor(model: Model) -> None:
    family = model.family
    for column, (name, usual) in zip(st.columns(len(family.search)), family.search.items(), strict=True):
        shown, setting = list(map(written, _values(model, name))), family.settings.get(name)
        column.multiselect(
            f"{label_of(family, name)}: values to try",
            list(dict.fromkeys([*map(written, usual), *shown])),
            shown,
            accept_new_options=True,
            placeholder="The usual values",
            help=" ".join([*([setting.help] if setting else []), "Type a value and press Enter to add it."]),
            wrap=True,
            **bound(_choice(model, name), shown, partial(_change, model, name)),
        )
    if fault := st.session_state.pop(REFUSED, ""):
        text.error(fault)


def _choice(model: Model, name: str) -> str:
    return f"tune.{model.key}.{name}"


def _values(model: Model, name: str) -> list[Any]:
    texts = choices.get(_choice(model, name), None, lambda texts: not _fault(model, name, texts))
    return list(model.family.search[name]) if texts is None else typed_values(model.family, name, texts)


def _fault(model: Model, name: str, texts: Any) -> str:
    try:
        typed_values(model.family, name, texts if isinstance(texts, list) else [texts])
    except InputError as error:
        return str(error)
    return "" if isinstance(texts, list) else "Give a list of values."


def _change(model: Model, name: str, texts: list[str]) -> None:
    if fault := _fault(model, name, texts):
        st.session_state[REFUSED] = fault
    else:
        choices.put(_choice(model, name), texts)
