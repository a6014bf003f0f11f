"""The table in use: a sample, or the visitor's upload."""

import hashlib
import io
import threading
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import psutil
import streamlit as st

from cvcore import InputError, Table, read_table
from cvcore.samples import SAMPLES
from cvcore.tables import table_from_frame
from cvcore.tables.options import checked_options
from pages.shared.state import choices
from pages.shared.widgets.text import notice

MOST_HELD = psutil.virtual_memory().total // 4
"""Bytes for all visitors' files and tables. The rest is for reading and fitting them."""


@dataclass(frozen=True, eq=False)
class Upload:
    """Streamlit forgets an upload on a change of page, so its bytes are kept here."""

    source: str
    name: str
    content: bytes


_held: WeakKeyDictionary[Upload, int] = WeakKeyDictionary()
_claiming = threading.Lock()


def upload() -> Upload | None:
    return st.session_state.get("upload")


def accept(name: str, content: bytes) -> None:
    """Makes this file the table in use. On an `InputError`, nothing changes."""
    new = Upload(choices.FILE + hashlib.sha256(content).hexdigest()[:12], name, content)
    _claim(new, len(content))
    read = _read(new, {})
    _claim(new, len(content) + int(read.frame.memory_usage(deep=True).sum()))
    st.session_state["table"] = (new.source, {}, read)
    st.session_state["upload"] = new
    choices.use_source(new.source)


def reading() -> dict:
    """The overrides for `read_table`. Change them with `choices.put("reading", ...)`."""
    return choices.get("reading", {}, lambda value: isinstance(value, dict))


def table() -> Table:
    """Overrides that the file cannot be read with are undone, with a message."""
    source, wanted = choices.store().source, reading()
    held_source, held_reading, held = st.session_state.get("table", (None, {}, None))
    if (held_source, held_reading) == (source, wanted):
        return held
    try:
        st.session_state["table"] = (source, wanted, _load(source, wanted))
    except InputError as error:
        if not wanted:
            raise
        notice(f"{error} The table is read as before.")
        choices.put("reading", held_reading if held_source == source else {})
    return table()


def _load(source: str, overrides: dict) -> Table:
    if (file := upload()) and file.source == source:
        return _read(file, overrides)
    sample = SAMPLES[source].load()
    types = overrides.get("types")
    return table_from_frame(sample.frame, sample.name, types=types) if types else sample


def _read(file: Upload, overrides: dict) -> Table:
    checked_options(overrides)  # they may come from a link
    with st.spinner("Reading the file"):
        return read_table(io.BytesIO(file.content), name=file.name, **overrides)


def _claim(file: Upload, size: int) -> None:
    """The claim ends when the visitor replaces the file or leaves. Someone who is alone is never refused."""
    own = (file, upload())
    with _claiming:
        others = sum(held for each, held in _held.items() if each not in own)
        if others and others + size > MOST_HELD:
            raise InputError(
                "The server's memory is full of other visitors' tables. "
                "Try a smaller file, or try again a few minutes after someone has left."
            )
        _held[file] = size
