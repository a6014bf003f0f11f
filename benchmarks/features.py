"""How long each feature takes, through cvcore and through its page, at a usual size and at ten times it.

A page's time runs from the action until no work is in progress. It includes all that the page then shows, and leaves
out the browser, which `benchmarks.browser` times. Downloads are made by cvcore, and are timed there.
"""

import argparse
import io
import logging
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

import psutil
from streamlit.testing.v1 import AppTest

import cvcore
from benchmarks import feature_tables as tables
from cvcore import Model, Result, steps
from cvcore.checks import try_rivals
from cvcore.engine.runner import warm_up
from pages.shared import launch
from pages.shared.state.uploads import source_of
from tests.pages.app import click, go_to, key_of, open_page, settle, upload, visit_of, words

FORMATS = {"JSON": "table.json", "SPSS": "table.sav", "Stata": "table.dta", "SAS": "table.xpt"}
KINDS = {"Spatial folds": "places.csv", "Forecast": "sales.csv", "Text": "reviews.csv"}


class Stopwatch(dict[str, float]):
    """Seconds, by the name of what was timed."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self.clock = clock

    @contextmanager
    def __call__(self, name: str) -> Iterator[None]:
        started = self.clock()
        yield
        self[name] = self.clock() - started


def cpu_time() -> float:
    """Return the CPU seconds of this process and its workers, those that have ended included."""
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return sum(sum(process.cpu_times()[:4]) for process in processes)


def write_files(folder: Path, rows: int) -> None:
    frames = dict.fromkeys(["table.csv", *FORMATS.values()], tables.customers(rows))
    frames |= {"second.csv": tables.customers(rows, seed=1), "split.csv": tables.with_split(rows)}
    frames |= {f"{make.__name__}.csv": make(rows) for make in (tables.places, tables.sales, tables.reviews)}
    for name, frame in (frames | {"predictions.csv": tables.predictions(rows)}).items():
        tables.WRITERS[name.partition(".")[2]](frame, str(folder / name))


def scored(result: Result) -> Result:
    """Return the result with its summary worked out, which is otherwise put off until it is read."""
    assert len(result.summary)
    return result


def through_cvcore(folder: Path, timing: Stopwatch) -> None:
    for title, name in FORMATS.items():
        with timing(f"Read {title}"):
            cvcore.read_table(folder / name)
    table = cvcore.read_table(folder / "table.csv")
    with timing("Define the problem"):
        problem = cvcore.define_problem(table, "y")
    with timing("Default model"):
        result = scored(cvcore.evaluate(problem))
    with timing("Rivals"):
        try_rivals(result)
    with timing("Importance"):
        importance = cvcore.importance(result)
    with timing("Final model"):
        final = cvcore.final_model(result)
    with timing("Cut-off"):
        decision = cvcore.decide(result, miss_cost=5)
    with timing("Second file"):
        final.predict(second := final.read(folder / "second.csv"))
        str(final.external_test(second))
    with timing("Subgroups"):
        cvcore.subgroups(result, decision=decision)
    with timing("Report with appendix"):
        cvcore.to_html(result, decision=decision, importance=importance, appendix=True)
    with timing("Save a project"):
        cvcore.save_project(folder / "study.foldwise", {"first": result}, with_data=True)
    with timing("Load a project"):
        cvcore.load_project(folder / "study.foldwise")
    with timing("Notebook displays"):
        assert all(value._repr_html_() for value in (table, problem, result))
    with timing("Steps"):
        scored(cvcore.evaluate(problem, Model("logistic", steps=[steps.SelectBest(10), steps.PCA(5)])))
    with timing("LightGBM"):
        scored(cvcore.evaluate(problem, "lightgbm"))
    for title, name in KINDS.items():
        with timing(title):
            scored(cvcore.evaluate(cvcore.define_problem(cvcore.read_table(folder / name), "y")))
    with timing("Own split"):
        scored(cvcore.evaluate(cvcore.define_problem(cvcore.read_table(folder / "split.csv"), "y", folds="split")))
    with timing("Predictions made elsewhere"):
        scored(cvcore.from_predictions(cvcore.read_table(folder / "predictions.csv")))
    with timing("foldwise check"), redirect_stdout(io.StringIO()):
        assert launch.main(["check", str(folder / "table.csv"), "--target", "y"]) == 0


def finished(app: AppTest) -> AppTest:
    """Return the page once it is complete, pressing Run wherever it asks first."""
    while any(button.label == "Run" for button in app.button):
        click(app, "Run")
    assert not app.error, app.error[0].value
    return app


def through_pages(folder: Path, timing: Stopwatch) -> None:
    def visit(title: str, name: str, page: str = "validate", **link: str) -> AppTest:
        content = (folder / name).read_bytes()
        app = open_page(page, data=source_of(content), **link)  # It waits for the file, and fits no sample.
        with timing(title):
            return finished(upload(app, name, content))

    def leave(app: AppTest) -> None:
        visit_of(app).rest()  # or its rivals would be fitted during the next measurement

    for title, name in FORMATS.items():
        leave(visit(f"Read {title}", name, "data", target="y"))
    app = visit("Define the problem", "table.csv", "data", target="y")
    with timing("Default model"):
        finished(go_to(app, "validate"))
    with timing("Rivals"):
        for request in list(visit_of(app).jobs.requests.values()):
            request.job.wait(60)
        finished(settle(app.run()))
    with timing("Importance"):
        app.session_state["details"] = "Which columns matter?"
        assert "permutation importance" in words(finished(settle(app.run())))
    app.session_state["details"] = "Where does it fail?"
    with timing("Final model"):
        finished(go_to(app, "predict"))
    with timing("Cut-off"):
        finished(settle(app.number_input(key_of(app, "miss_cost")).set_value(5).run()))
    with timing("Second file"):
        second = "second.csv", (folder / "second.csv").read_bytes(), "text/plain"
        finished(settle(app.main.file_uploader[0].set_value(second).run()))
    with timing("Subgroups"):
        finished(go_to(app, "validate"))
    with timing("Report with appendix"):
        included = finished(go_to(app, "report")).pills(key_of(app, "report.include"))
        finished(settle(included.select("Appendix for reviewers").run()))
        finished(settle((step := app.pills(key_of(app, "report.step"))).set_value(step.options[-1]).run()))
    assert any(each.value.startswith("####") for each in app.markdown), "the appendix is not shown"
    leave(app)
    leave(visit("Load a project", "study.foldwise"))
    leave(
        visit(
            "Steps", "table.csv", target="y", **{f"step.{kind.key}": "true" for kind in (steps.SelectBest, steps.PCA)}
        )
    )
    leave(visit("LightGBM", "table.csv", target="y", model="lightgbm"))
    for title, name in KINDS.items():
        leave(visit(title, name, target="y"))
    leave(visit("Own split", "split.csv", target="y", folds="split"))
    leave(visit("Predictions made elsewhere", "predictions.csv"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=3_000, help="of the smaller tables")
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a computer that has other work")
    options = parser.parse_args()
    logging.disable(logging.WARNING)  # Streamlit warns at each visit that it has no server
    warm_up()
    clock, columns = cpu_time if options.cpu else time.perf_counter, {}
    with tempfile.TemporaryDirectory() as name:
        write_files(folder := Path(name), 300)
        through_cvcore(folder, Stopwatch(clock))  # Imports are paid for here.
        visit_of(open_page()).rest()
        for rows in (options.rows, 10 * options.rows):
            write_files(folder, rows)
            for way, go_through in {"cvcore": through_cvcore, "Page": through_pages}.items():
                columns[f"{way}, {rows:,} rows"] = timing = Stopwatch(clock)
                go_through(folder, timing)
    print(f"| {'CPU seconds' if options.cpu else 'Seconds'} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for feature in next(iter(columns.values())):
        cells = (f"{timing[feature]:.2f}" if feature in timing else "" for timing in columns.values())
        print(f"| {feature} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
