import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import cvcore
from cvcore import techniques
from pages.shared.launch import main
from tests.examples import customers, messy_frame


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    customers(200).to_csv("churn.csv", index=False)
    messy_frame("regression", 90).to_csv("amounts.csv", index=False)


@pytest.fixture
def run(capsys):
    def run(line):
        try:
            status = main(line.split())
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def assert_same_summary(printed, result):
    pd.testing.assert_frame_equal(pd.DataFrame(printed["summary"]), result.summary, check_exact=True)


def test_it_prints_the_verdict_and_says_that_the_target_is_a_guess(run):
    status, out, errors = run("check churn.csv")
    result = cvcore.evaluate(cvcore.define_problem(cvcore.read_table("churn.csv")))
    assert (status, errors) == (0, "")
    assert out.startswith(cvcore.scoring.verdict(result)) and "“churn” is a guess" in out


def test_options_give_the_numbers_of_the_same_call_and_a_spec_that_gives_them_again(run):
    options = "--target y --groups site --exclude day --model tree:max_depth=2,ridge --folds 3 --seed 4 --metric mae"
    printed = strict(run(f"check amounts.csv {options} --json --save-spec spec.json --report report.html")[1])
    problem = cvcore.define_problem(cvcore.read_table("amounts.csv"), "y", groups="site", use={"day": False})
    result = cvcore.evaluate(problem, [cvcore.Model("tree", max_depth=2), "ridge"], techniques.GroupKFold(3), 4)
    assert_same_summary(printed, result)
    assert [each["code"] for each in printed["findings"]] == [each.code for each in cvcore.audit(result, metric="mae")]
    assert printed["spec"] == json.loads(Path("spec.json").read_text())
    assert "Decision tree" in Path("report.html").read_text("utf-8")
    assert strict(run("check amounts.csv --spec spec.json --json")[1]) == printed
    changed = strict(run("check amounts.csv --spec spec.json --no-groups --seed 0 --json")[1])["spec"]
    assert "group" not in changed["technique"]["technique"] and "seed" not in changed


def test_a_column_of_folds_and_a_file_of_predictions_are_used_as_they_are(run):
    frame = customers(120).assign(part=np.arange(120) % 3)
    frame.to_csv("split.csv", index=False)
    result = cvcore.evaluate(cvcore.define_problem(frame, "churn", folds="part"))
    assert_same_summary(strict(run("check split.csv --target churn --folds part --json")[1]), result)
    result.predictions_of().to_csv("predicted.csv", index=False)
    assert_same_summary(strict(run("check predicted.csv --json")[1]), cvcore.from_predictions("predicted.csv"))


def test_what_is_infinite_or_undefined_is_null(run):
    frame = messy_frame("regression", 90)
    frame.loc[0, "y"] = 1e6
    frame.to_csv("outlier.csv", index=False)
    rows = strict(run("check outlier.csv --target y --technique leave_one_out --json")[1])["summary"]
    by_metric = {row["metric"]: row for row in rows if row["model"] != "baseline"}
    assert by_metric["rmse"]["high"] is None and by_metric["r2"]["fold_mean"] is None


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("churn.csv --fail-under roc_auc=0.6 --fail-under accuracy=60% --fail-on flatters", 0),
        ("churn.csv --fail-under roc_auc=0.6 --fail-under 0.99", 1),
        ("amounts.csv --target y --fail-under mae=5 --fail-over rmse=5", 0),
        ("amounts.csv --target y --fail-under mae=0.1", 1),
        ("churn.csv --model svm --fail-under log_loss=9", 1),  # it has none
    ],
)
def test_a_score_that_is_worse_than_stated_fails(run, line, status):
    found, out, _ = run(f"check {line}")
    assert (found, "FAILED" in out) == (status, bool(status))


def test_a_finding_that_flatters_fails_only_when_asked_and_the_report_is_still_written(run):
    frame = customers(200)
    frame.assign(refund=(frame.churn == "Yes") * 20 + np.random.default_rng(0).random(200)).to_csv(
        "leak.csv", index=False
    )
    line = "check leak.csv --target churn --include refund"
    assert run(line)[0] == 0
    status, out, _ = run(f"{line} --fail-on flatters --report report.html")
    assert status == 1 and "May flatter" in out and "(target-leak)" in out and Path("report.html").exists()
    assert run("check leak.csv --target churn --fail-on target-leak")[0] == 0  # it was left out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("check", "FILE"),
        ("check missing.csv", "Cannot open"),
        ("missing.csv", "Cannot open"),
        ("churn.csv --target chrun", "Did you mean “churn”"),
        ("--target churn", "need a file"),
        ("check churn.csv --model tre", "no model"),
        ("check churn.csv --model tree:depth=3", "depth"),
        ("check churn.csv --model tree:3", "name=value"),
        ("check churn.csv --folds 0", "cannot be 0"),
        ("check churn.csv --technique leave_one_out --folds 3", "no number of folds"),
        ("check churn.csv --seed x", "--seed"),
        ("check churn.csv --metric rmse", "not a metric for classification"),
        ("check churn.csv --fail-under auc=0.8", "no metric"),
        ("check churn.csv --fail-under roc_auc=nan", "a number"),
        ("check churn.csv --fail-under accuracy=80", "never above 1"),
        ("check churn.csv --fail-over accuracy=0.8", "--fail-under"),
        ("check churn.csv --fail-on leaks", "target-leak"),
        ("check churn.csv --spec churn.csv", "not valid JSON"),
        ("check churn.csv --report ./churn.csv", "write over"),
        ("check churn.csv --report nowhere/report.html", "folder that exists"),
        ("check churn.csv --read colour=red", "no reading option"),
    ],
)
def test_bad_input_exits_2_with_one_line(run, line, cause):
    status, out, errors = run(line)
    assert (status, out, errors.count("\n")) == (2, "", 1) and cause in errors


def test_a_tables_text_cannot_steer_the_terminal(run):
    customers(100).rename(columns={"churn": "churn\x1b[2J"}).to_csv("odd.csv", index=False)
    assert "\x1b" not in run("check odd.csv")[1] + run("check odd.csv --target x")[2]


def test_help_is_our_own_and_loads_no_library():
    code = "import atexit, sys; atexit.register(lambda: print({'cvcore', 'streamlit'} & set(sys.modules)))\n"
    code += "from pages.shared.launch import main; main(['--help'])"
    out = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2], text=True)
    assert "foldwise check FILE" in out and out.endswith("set()\n")


def test_a_project_is_handed_to_the_dashboard_unless_it_is_damaged(run, monkeypatch):
    served = []
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(
        "pages.shared.server.serve", lambda _, options, file, spec: served.append((file, spec, options))
    )
    cvcore.save_project("study.foldwise", {"first": cvcore.evaluate(cvcore.define_problem(customers(60)))})
    Path("damaged.foldwise").write_text("a,b")
    assert (run("--server.port 8600 study.foldwise")[0], run("damaged.foldwise")[0]) == (0, 2)
    assert served == [("study.foldwise", cvcore.Spec(), ["--server.port", "8600"])]


def test_it_says_why_the_chosen_metric_has_no_upper_limit(run):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=200), "price": random.normal(size=200)})
    frame["sales"] = frame.price + random.normal(size=200) + 500 * (frame.index == 190)
    frame.to_csv("spike.csv", index=False)
    line = "check spike.csv --target sales --time day --metric rmse"
    reason = "put no upper limit on its typical miss (RMSE)"
    assert reason in run(line)[1] and reason in strict(run(f"{line} --json")[1])["notes"][0]
