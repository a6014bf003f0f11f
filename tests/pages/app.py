"""Driving the dashboard without a browser."""

import re
import time
from pathlib import Path

from streamlit.runtime.pages_manager import PagesManager
from streamlit.testing.v1 import AppTest

APP = Path(__file__).parents[2] / "app.py"
PATIENCE = 120

# As under st.App: every page is reached through app.py.
PagesManager.is_pages_directory_enabled = False


def open_page(page="validate", **query):
    app = AppTest.from_file(APP, default_timeout=PATIENCE)
    app.query_params.update(query)
    settle(app.run())
    return app if page == "validate" else go_to(app, page)


def go_to(app, page):
    return settle(app.switch_page(f"pages/{page}.py").run())


def settle(app):
    """Reruns until no work is in progress, as the page does by itself in a browser."""
    deadline = time.monotonic() + PATIENCE
    # In a browser a toast stays until it is closed, but here each run forgets it.
    toasts = vars(app).setdefault("toasts", {})
    while True:
        toasts.update(dict.fromkeys(toast.value for toast in app.toast))
        if not app.get("progress") or app.exception or time.monotonic() > deadline:
            break
        time.sleep(0.1)
        app.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def upload(app, name, content):
    return settle(app.sidebar.file_uploader[0].set_value((name, content, "text/plain")).run())


def key_of(app, name):
    """The key of the widget that now shows a choice."""
    return app.session_state["widget keys"][name][0]


def choose(app, name, option):
    return settle(app.selectbox(key_of(app, name)).select(option).run())


def unfold(app, key):
    app.session_state[key] = True
    return settle(app.run())


def plain(markdown):
    return re.sub(r"\\(.)", r"\1", markdown).replace("\u2060", "")


def words(app):
    """What the page says, as a reader sees it."""
    kinds = ("title", "header", "subheader", "markdown", "caption", "error", "warning", "info", "success")
    return "\n".join(map(plain, [*(element.value for kind in kinds for element in app.get(kind)), *app.toasts]))
