"""The `foldwise` command: the same app and config as `streamlit run app.py`, with the browser opened."""

import asyncio
import gc
import os
import sys
import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st

from cvcore.runtime import keep_warm
from pages.shared import internals
from pages.shared.state import visit

OPEN_BROWSER = "FOLDWISE_OPEN_BROWSER"
SWEEP_SECONDS = 5


def main() -> None:
    """Further arguments, such as `--server.port 8600`, go to Streamlit."""
    os.environ.setdefault(OPEN_BROWSER, "1")
    internals.run_command(["run", str(Path(__file__).parents[2] / "app.py"), *sys.argv[1:]])


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    if os.environ.get(OPEN_BROWSER) == "1":
        address = f"http://localhost:{st.get_option('server.port')}"
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    keep_warm()
    # Streamlit collects garbage after every run. Unless the libraries are set aside, that takes longer than the run.
    gc.freeze()
    internals.silence_late_ticks()
    sweeping = asyncio.create_task(_end_absent_visits())
    yield
    sweeping.cancel()


async def _end_absent_visits() -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        visit.end_absent(time.monotonic())
