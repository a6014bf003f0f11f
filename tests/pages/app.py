"""Driving the dashboard without a browser."""

import json
import re
import time
from pathlib import Path

from streamlit.components.v2.bidi_component.main import _make_trigger_id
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
    while app.get("progress") and not app.exception and time.monotonic() < deadline:
        time.sleep(0.1)
        app.run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def upload(app, name, content):
    return settle(app.sidebar.file_uploader[0].set_value((name, content, "text/plain")).run())


def click(app, start):
    return settle(next(button for button in app.button if plain(button.label).startswith(start)).click().run())


def visit_of(app):
    return app.session_state["visit"]


def spec_of(app):
    return visit_of(app).specs[visit_of(app).source]


def result_of(app):
    """The evaluation on the Validate page."""
    visit = visit_of(app)
    return next(visit.jobs.requests[key].job.value for key in visit.needs["Validate"] if key[0] == "result")


def reopened(app, page="validate"):
    """A new visitor with the same link and, if it needs one, the same file."""
    other, file = open_page(page, **app.query_params), visit_of(app).upload
    return upload(other, file.name, file.content) if file and file.source == visit_of(app).source else other


def key_of(app, name):
    """The key of the widget that now shows a choice."""
    return app.session_state["widget keys"][name][0]


def choose(app, name, option):
    return settle(app.selectbox(key_of(app, name)).select(option).run())


def editor(app):
    return next(each.proto for each in app.get("bidi_component") if each.proto.component_name == "columns")


def edit(app, name, **cells):
    """AppTest cannot use a component, so this sends what a browser would."""
    states, ((what, value),) = app._tree.get_widget_states(), cells.items()
    event = {"event": "edit", "value": {"column": name, "what": what, "value": value}}
    states.widgets.add(id=_make_trigger_id(editor(app).id, "events"), json_trigger_value=json.dumps([event]))
    return settle(app._run(states))


def unfold(app, key):
    app.session_state[key] = True
    return settle(app.run())


def plain(markdown):
    return re.sub(r"\\(.)", r"\1", markdown).replace("\u2060", "")


def words(app):
    """What the page says, as a reader sees it."""
    kinds = ("title", "header", "subheader", "markdown", "caption", "error", "warning", "info", "success")
    return "\n".join(map(plain, (element.value for kind in kinds for element in app.get(kind))))
