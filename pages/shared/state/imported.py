"""The table in use as a file of predictions, if it is one."""

from dataclasses import replace
from typing import Any

import streamlit as st

from cvcore import InputError, Result, Spec
from cvcore.cache import cached
from cvcore.imported import holds_predictions
from cvcore.samples import SAMPLES
from cvcore.studies import imported_for
from pages.shared.state import cache, choices, source, visit

IS_PREDICTIONS = "validate.predictions"
"""The visitor's own word on it, which outranks the guess."""
COLUMNS = "predictions"
"""Keywords of `from_predictions`."""
MODEL = "validate.model"


def in_use() -> bool:
    """Return whether the table is read as predictions."""
    if visit.current().source in SAMPLES:
        return False
    try:
        table = source.table()
    except InputError:
        return False
    told = choices.get(IS_PREDICTIONS, None, lambda value: isinstance(value, bool))
    return bool(choices.get(COLUMNS)) or holds_predictions(table) if told is None else told


def use(wanted: bool) -> None:
    """Read the table as predictions, or as an ordinary one."""
    choices.clear(COLUMNS, MODEL)
    choices.put(IS_PREDICTIONS, wanted)


def choose(**keywords: Any) -> None:
    """Change keywords of `from_predictions`. None goes back to the guess."""
    merged = choices.get(COLUMNS, {}) | keywords
    choices.put(COLUMNS, {name: value for name, value in merged.items() if value is not None})


def result_or_error() -> Result | InputError:
    table, wanted = source.table(), Spec(predictions=choices.get(COLUMNS, {}))

    def read() -> Result | InputError:
        try:
            with st.spinner("Looking at the predictions"):
                return imported_for(wanted, table)
        except InputError as error:
            return error

    return cache.latest("imported", (table.key, table.name, wanted), read)


def result() -> Result:
    """Return the file's models, with the sidebar's first. If they cannot be read, the page ends with the reason."""
    if isinstance(found := result_or_error(), InputError):
        raise InputError(str(found))
    return _with_first(found, choices.get(MODEL, found.name(), found.contenders.__contains__))


@cached
def _with_first(found: Result, model: str) -> Result:
    return replace(found, runs={model: found.runs[model], **found.runs})
