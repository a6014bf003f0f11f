"""Whose file it is, how long it is kept, and what a new one changes."""

import time

import pytest

from pages.shared import internals
from pages.shared.state import uploads, visit
from tests.examples import messy_frame
from tests.pages.app import choose, click, edit, go_to, open_page, result_of, spec_of, upload, visit_of, words


def saved(frame, **options):
    return frame.to_csv(index=False, **options).encode()


FRAME = messy_frame(n_rows=80)
FILE = saved(FRAME)


@pytest.fixture
def app(monkeypatch):
    monkeypatch.setattr(visit, "VISITS", {})
    app = upload(open_page("data"), "first.csv", FILE)
    edit(choose(choose(app, "target", "a"), "technique", "Hold-out"), "b", role="left out")
    return go_to(choose(app, "model", "Lasso"), "validate")


def test_a_link_asks_someone_else_for_the_file_and_holds_every_choice(app):
    other = open_page("report", **app.query_params)
    assert other.header[0].value.startswith("This link needs its file") and other.main.file_uploader
    assert visit_of(other).upload is None and not other.get("plotly_chart")
    assert visit_of(app).token not in str(app.query_params)
    assert "was not loaded" in words(upload(other, "one.csv", b"x\n1\n2\n"))
    assert go_to(other, "data").query_params == app.query_params
    assert go_to(upload(other, "renamed.csv", FILE), "validate").header[0].value == app.header[0].value


@pytest.mark.parametrize("from_link", [False, True])
def test_a_new_file_keeps_the_choices_only_if_it_has_the_columns(app, from_link):
    chosen, app = spec_of(app), open_page(**app.query_params) if from_link else app
    assert spec_of(upload(app, "next.csv", saved(FRAME.iloc[9:, ::-1], sep=";"))) == chosen
    assert result_of(app).splits.n_rows == FRAME.a[9:].count()
    assert not spec_of(upload(app, "other.csv", saved(FRAME.add_prefix("x")))).problem


@pytest.mark.parametrize("content", [b"x,y\n1.5,a\n2.5,a\n0.5,a\n", saved(FRAME.assign(a=1))])
def test_an_unusable_file_replaces_the_working_one_only_on_request(app, content):
    before = app.header[0].value, dict(app.query_params)
    assert "“bad.csv” was not loaded" in words(upload(app, "bad.csv", content))
    assert (app.header[0].value, app.query_params) == before
    assert "From “bad.csv”" in words(go_to(click(app, "Open it anyway"), "data"))


def test_a_visit_ends_after_the_stated_time_and_frees_its_memory(app, monkeypatch):
    monkeypatch.setattr(internals, "is_connected", lambda session: False)
    monkeypatch.setattr(internals, "close_session", lambda session: None)
    monkeypatch.setattr(uploads, "MOST_HELD", len(FILE))
    visit.end_absent(time.monotonic() + 60 * visit.KEPT_MINUTES - 30)
    assert "memory is full" in words(upload(open_page(), "second.csv", FILE))
    visit.end_absent(time.monotonic() + 60 * visit.KEPT_MINUTES + 1)
    assert not visit.VISITS and visit_of(app).upload is None and not visit_of(app).jobs.requests
    assert "Predicting “y”" in words(upload(open_page(), "second.csv", FILE))
