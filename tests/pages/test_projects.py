import io

import pandas as pd
import pytest

import cvcore
from pages.shared.state import projects
from pages.shared.state.uploads import source_of
from tests.examples import customers
from tests.pages.app import choose, click, open_page, settle, spec_of, upload, visit_of, words
from tests.project import studies
from tests.test_spec import export

FILE = "customers.csv", customers(200).to_csv(index=False).encode()


@pytest.fixture
def save(monkeypatch):
    """Return what pressing Save project downloads, which AppTest cannot do."""
    savers, saver = [], projects.saver
    monkeypatch.setattr(projects, "saver", lambda *arguments: savers.append(saver(*arguments)) or savers[-1])
    return lambda: savers[-1]()


def forbid_evaluating(monkeypatch):
    monkeypatch.setattr(cvcore, "evaluate", None)
    monkeypatch.setattr("pages.shared.state.session.problem_for", None)


def visitor(page="compare", **query):
    """One whose link waits for FILE, so that nothing is fitted for a sample."""
    return open_page(page, data=source_of(FILE[1]), **query)


def tables(app):
    return "".join(each.proto.body for each in app.get("html"))


def test_a_run_is_pinned_compared_saved_and_opened_by_another_visitor(save, monkeypatch):
    app = upload(visitor(**{"compare.view": "runs", "tune.looks": "2"}), *FILE)
    app = choose(click(app, "Pin this run"), "model", "Decision tree")
    assert "“Run 1”" in words(app) and "same folds" in words(app)
    assert "<td>Logistic regression</td>" in tables(app)
    settle(app.text_area[0].set_value("Ask Ana").run())
    assert "Ana" not in str(app.query_params)
    without = save()
    settle(app.checkbox[0].check().run())
    inside, other, third = save(), visitor(), visitor()
    assert [cvcore.open_project(io.BytesIO(each)).has_data for each in (without, inside)] == [False, True]

    forbid_evaluating(monkeypatch)
    upload(other, "customers.foldwise", without)
    assert "This project needs its table." in words(other)
    upload(other, "other.csv", customers(200, seed=1).to_csv(index=False).encode())
    assert "not the table that the project was made from" in words(other)
    for opened in (upload(other, *FILE), upload(third, "renamed.zip", inside)):
        assert spec_of(opened).pages["tune.looks"] == 2
        assert opened.header[0].value == app.header[0].value
        assert opened.text_area[0].value == "Ask Ana"
    assert "Now change something" in words(click(third, "Go back to it"))


def test_a_tuned_run_on_a_sample_opens_without_asking_for_a_file(save, monkeypatch):
    chosen = {"model": "tree", "tune.inside": "true", "technique": "hold_out", "compare.view": "runs"}
    app, other = visitor(), visitor()
    app.query_params.update({"data": "iris", **chosen})
    visit_of(app).address = None
    click(settle(app.run()), "Pin this run")
    content = save()
    forbid_evaluating(monkeypatch)
    assert "Tuned decision tree" in words(upload(other, "iris.foldwise", content))
    assert "Now change something" in words(other) and visit_of(other).source == "iris"


def test_projects_from_python_open_on_the_page(monkeypatch):
    app = visitor("validate")
    forbid_evaluating(monkeypatch)
    for results in (studies.of_sales(), studies.of_counts(), studies.of_predictions()):
        cvcore.save_project(file := io.BytesIO(), results, with_data=True)
        (result,) = results.values()
        assert result.score().metric.format(result.score().estimate) in words(
            upload(app, "p.foldwise", file.getvalue())
        )
    assert list(visit_of(app).pins) == ["forecast", "frequencies", "imported"]
    working = visit_of(app).source
    assert "damaged" in words(upload(app, "p.foldwise", file.getvalue()[:-99])) and visit_of(app).source == working


def test_a_new_file_with_the_same_columns_is_read_as_the_first():
    first = export(["04/25/2021", "03/04/2021"], [1, 2, 3], gaps=[-200] * 6)
    second = export(["03/04/2021", "05/04/2021", "04/04/2021"], [1, 2, 3], gaps=[-200])
    app = upload(upload(visitor("data"), "first.csv", first.getvalue()), "second.csv", second.getvalue())
    row = visit_of(app).cache["table"][1].frame.iloc[0]
    assert row.day == pd.Timestamp("2021-03-04") and pd.isna(row.level)
