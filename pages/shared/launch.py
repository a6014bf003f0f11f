"""The `foldwise` command: the same app and config as `streamlit run app.py`, with the browser opened."""

import gc
import logging
import os
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import streamlit as st
from streamlit.web import cli

from cvcore.runtime.tasks import keep_warm

OPEN_BROWSER = "FOLDWISE_OPEN_BROWSER"
LATE_TICK = "The fragment with id %s does not exist anymore"


def main() -> None:
    """Further arguments, such as `--server.port 8600`, go to Streamlit."""
    os.environ.setdefault(OPEN_BROWSER, "1")
    cli.main(["run", str(Path(__file__).parents[2] / "app.py"), *sys.argv[1:]], prog_name="streamlit")


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    if os.environ.get(OPEN_BROWSER) == "1":
        address = f"http://localhost:{st.get_option('server.port')}"
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    keep_warm()
    # Streamlit collects garbage after every run. Unless the libraries are set aside, that takes longer than the run.
    gc.freeze()
    # A browser asks for progress on a timer, so its last request can cross the finished page. That one is dropped.
    logging.getLogger("streamlit.runtime.app_session").addFilter(lambda record: LATE_TICK not in str(record.msg))
    yield
