"""The running server: how it starts, where it is reached, and what it does beside the pages.

It imports cvcore only once it listens, so that the libraries load while the browser does.
"""

import asyncio
import gc
import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

import streamlit as st

from pages.shared import hosts, internals

if TYPE_CHECKING:
    from cvcore import Spec

SWEEP_SECONDS = 5
OPENED = "pages.shared.state.opened"

_greets = False
_has_file = False
_importing = threading.Lock()


def load_module(name: str) -> ModuleType:
    """Return a module that needs cvcore. Threads take turns, or one could be handed a package that is half loaded."""
    with _importing:
        return import_module(name)


def serve(app: Path, streamlit_options: list[str], file: str | None = None, spec: "Spec | None" = None) -> str:
    """Run the app until it is stopped, with the browser opened on `file`. Return any fault in the options."""
    global _greets, _has_file
    _greets, _has_file = True, bool(file)
    if file:
        load_module(OPENED).offer(Path(file).expanduser().absolute(), spec)
    # Streamlit's own greeting lacks the file's key, and can ask a web service for this machine's public address.
    return internals.run_command(["run", str(app), "--logger.hideWelcomeMessage=true", *streamlit_options])


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    if _greets:
        _greet()
    threading.Thread(target=_load, name="foldwise load", daemon=True).start()
    internals.silence_late_ticks()
    sweeping = asyncio.create_task(_end_absent_visits())
    yield
    sweeping.cancel()


def _load() -> None:
    gc.disable()  # importing makes many objects and next to no garbage
    try:
        load_module("pages.shared.frame")
        load_module("cvcore.runtime").keep_warm()
    finally:
        gc.enable()


def _greet() -> None:
    """Print the address and open it. By now the port is bound, so it is the one that is really served."""
    address, key = hosts.served_address(), load_module(OPENED).query() if _has_file else ""
    lines = ["Foldwise is running. Ctrl+C stops it.", f"  URL: {address}"]
    if key:
        lines.append(f"  With your file (keep this one to yourself): {address}/{key}")
    print(*lines, sep="\n", flush=True)
    if not internals.is_told_headless():
        threading.Thread(target=webbrowser.open, args=[f"{address}/{key}" if key else address], daemon=True).start()


async def _end_absent_visits() -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        visit = await asyncio.to_thread(load_module, "pages.shared.state.visit")
        visit.end_absent(time.monotonic())
