"""All that the server holds for one browser tab. It outlives a reload, and ends some time after the tab is closed."""

import gc
import secrets
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyarrow as pa
import streamlit as st

from cvcore import Result, Spec
from cvcore.project import Project
from cvcore.runtime import SessionJobs
from cvcore.samples import SAMPLES
from pages.shared import internals

FIRST_SAMPLE = next(iter(SAMPLES))
KEPT_MINUTES = 10
"""How long a visit waits for its tab to come back."""
RECONNECT_SECONDS = 60
"""After this, a visit keeps only what cannot be worked out again. Streamlit's own session is closed too: left alone,
it is freed only when another visitor leaves."""


class Upload(NamedTuple):
    source: str
    name: str
    content: bytes


class Pin(NamedTuple):
    source: str
    result: Result


class Need(NamedTuple):
    """Why a piece of work is wanted: `read()` gave `value` when a page asked for it."""

    read: Callable[[], Hashable]
    value: Hashable


@dataclass
class Connection:
    """The Streamlit session that shows a visit. A reload brings a new one."""

    session: str
    last_seen: float = field(default_factory=time.monotonic)

    def is_open(self) -> bool:
        return internals.is_connected(self.session)


@dataclass(eq=False)
class Visit:
    connection: Connection
    jobs: SessionJobs
    token: str = field(default_factory=secrets.token_urlsafe)
    """The secret that brings the visit back. Only the tab's own storage holds it, never a link."""
    source: str = FIRST_SAMPLE
    """The data in use: a sample's key, or the `source` of an upload, which may not be here."""
    specs: dict[str, Spec] = field(default_factory=dict)
    """The choices, by source."""
    from_link: set[str] = field(default_factory=set)
    """The names of the choices that stand as a link gave them."""
    address: dict[str, str] | None = None
    """What the address bar was last given. None until it has been read."""
    upload: Upload | None = None
    second: tuple[str, Upload] | None = None
    """A file to predict or to test on, after the source of the table that it was given for."""
    held_bytes: int = 0
    """For `upload` and its table."""
    pins: dict[str, Pin] = field(default_factory=dict)
    """The pinned runs, by name."""
    notes: dict[str, str] = field(default_factory=dict)
    """For the project file, by source. They are no choice, so no link carries them."""
    reopened: Pin | None = None
    """The run that the last project was opened on."""
    awaited: Project | None = None
    """A project that was opened without its table."""
    unsaved: str = ""
    """Why the last project could not be saved, until that has been shown."""
    needs: dict[str, dict[Hashable, Need]] = field(default_factory=dict)
    """By page, the keys of the work that it asked for."""
    cache: dict[str, tuple[Any, Any]] = field(default_factory=dict)

    def total_bytes(self) -> int:
        """Return the memory held for files and tables, those that only a pinned run still needs included."""
        tables = {pin.result.problem.table for pin in list(self.pins.values())}
        pinned = sum(len(table.origin) + int(table.frame.memory_usage().sum()) for table in tables)
        files = (self.second[1].content if self.second else b"", self.awaited.content if self.awaited else b"")
        return max(self.held_bytes, pinned) + sum(map(len, files))

    def rest(self) -> None:
        """Stop the work and drop the tables. Results go to the cache that all visitors share, which is bounded."""
        self.jobs.keep_only(())
        self.needs.clear()
        self.cache.clear()


VISITS: dict[str, Visit] = {}
"""By token."""


def current() -> Visit:
    if "visit" not in st.session_state:
        connection = Connection(internals.session_id())
        new = st.session_state["visit"] = Visit(connection, SessionJobs(connection.is_open))
        VISITS[new.token] = new
    return st.session_state["visit"]


def resume(token: str) -> None:
    """Carry on with the visit that this tab had before it was reloaded, if that has not ended."""
    new, earlier = current(), VISITS.get(token)
    if earlier is None or earlier is new:
        return
    if earlier.connection.is_open():  # a duplicated tab: it gets the file, and goes its own way
        new.upload, new.held_bytes, new.specs = earlier.upload, earlier.held_bytes, earlier.specs | new.specs
        new.second, new.reopened, new.awaited = earlier.second, earlier.reopened, earlier.awaited
        new.pins, new.notes = dict(earlier.pins), dict(earlier.notes)
        return
    # The visit that was begun in the meantime takes the closed session, and ends with it.
    earlier.connection.session, new.connection.session = new.connection.session, earlier.connection.session
    new.jobs.close()
    if earlier.address != new.address:
        earlier.address = None
    st.session_state["visit"] = earlier


def end_absent(now: float) -> None:
    """End the visits whose tabs have been gone too long, and give their memory back. Call it on the event loop."""
    freed = False
    for each in list(VISITS.values()):
        connection = each.connection
        if connection.is_open():
            connection.last_seen = now
        if now - connection.last_seen > RECONNECT_SECONDS and (each.cache or each.needs):
            internals.close_session(connection.session)
            each.rest()
            freed = True
        if now - connection.last_seen > 60 * KEPT_MINUTES:
            del VISITS[each.token]
            each.jobs.close()
            each.upload = each.second = each.reopened = each.awaited = None
            each.pins, each.notes, freed = {}, {}, True
    if freed:
        gc.collect()
        pa.default_memory_pool().release_unused()
