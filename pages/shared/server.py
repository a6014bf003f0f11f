"""The running server: how it starts, where it is reached, and what it does beside the pages."""

import asyncio
import gc
import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st

from cvcore import Spec
from cvcore.runtime import keep_warm
from pages.shared import hosts, internals
from pages.shared.state import opened, visit

SWEEP_SECONDS = 5

_greets = False


def serve(app: Path, file: str | None, spec: Spec, streamlit_options: list[str]) -> None:
    """Run the app as `streamlit run` would, with the browser opened on `file`, until the server is stopped."""
    global _greets
    _greets = True
    if file:
        opened.offer(Path(file).expanduser().absolute(), spec)
    # Streamlit's own greeting lacks the file's key, and can ask a web service for this machine's public address.
    internals.run_command(["run", str(app), "--logger.hideWelcomeMessage=true", *streamlit_options])


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    if _greets:
        _greet()
    keep_warm()
    # Streamlit collects garbage after every run. Unless the libraries are set aside, that takes longer than the run.
    gc.freeze()
    internals.silence_late_ticks()
    sweeping = asyncio.create_task(_end_absent_visits())
    yield
    sweeping.cancel()


def _greet() -> None:
    """Print the address and open it. By now the port is bound, so it is the one that is really served."""
    address, key = hosts.served_address(), opened.query()
    lines = ["Foldwise is running. Ctrl+C stops it.", f"  URL: {address}"]
    if key:
        lines.append(f"  With your file (keep this one to yourself): {address}/{key}")
    print(*lines, sep="\n", flush=True)
    if not internals.is_told_headless():
        threading.Thread(target=webbrowser.open, args=[f"{address}/{key}" if key else address], daemon=True).start()


async def _end_absent_visits() -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        visit.end_absent(time.monotonic())
