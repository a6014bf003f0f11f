"""Anything that fits models goes through here."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from cvcore import InputError
from pages.shared import text

Value = TypeVar("Value")


def obtain(
    slot: str, key: Hashable, compute: Callable[[], Value], *, label: str, seconds: Callable[[], float] | None = None
) -> Value | None:
    """The value for `key`, or None while its progress or its error is on the page. `compute` must not use Streamlit."""
    done = st.session_state.setdefault("work", {})
    if (slot, key) not in done:
        try:
            with st.spinner(label):
                done[slot, key] = compute()
        except InputError as error:
            text.error(error)
            return None
    return done[slot, key]
