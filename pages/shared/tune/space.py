"""The values that a search tries: the catalogue's, until the visitor edits them."""

from functools import partial
from typing import Any

import streamlit as st

from cvcore import InputError, Model, Problem, Tuned
from cvcore.models import values_to_try
from cvcore.settings import written
from cvcore.tuning import full_label, typed_values
from pages.shared.state import choices
from pages.shared.widgets import text
from pages.shared.widgets.controls import bound

REFUSED = "refused value"


def tuned(model: Model, problem: Problem, metric: str) -> Tuned:
    """Return the model with the values to try. Its other settings stay as they are."""
    lists = {name: _values(model, name, usual) or usual for name, usual in values_to_try(model, problem).items()}
    # A step with a single value is not searched, so the model's name can give that value.
    single = {name: lists[name][0] for step in model.steps for name in step.params if len(lists[name]) == 1}
    searched = lists if single.keys() == lists.keys() else lists | single
    return Tuned(model.key, metric=metric, steps=model.steps, **model.params | searched)


def use(chosen: Tuned) -> None:
    """Try this model's values from now on."""
    fixed = {name: [value] for step in chosen.steps for name, value in step.params.items()}
    for name, values in (fixed | chosen.grid).items():
        choices.put(f"tune.{chosen.key}.{name}", list(map(written, values)))


def editor(model: Model, problem: Problem) -> None:
    family, searched = model.family, values_to_try(model, problem)
    for column, (name, usual) in zip(st.columns(len(searched)), searched.items(), strict=True):
        shown, setting = list(map(written, _values(model, name, usual))), family.settings.get(name)
        column.multiselect(
            f"{full_label(family, name)}: values to try",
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


def _values(model: Model, name: str, usual: tuple[Any, ...]) -> list[Any]:
    texts = choices.get(_choice(model, name), None, lambda texts: not _fault(model, name, texts))
    return list(usual) if texts is None else typed_values(model.family, name, texts)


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
