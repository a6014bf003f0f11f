"""What a problem does to its table, and the folds it calls for, must be in an exported script too."""

import re
import runpy
import sys

import numpy as np
import pandas as pd
import pytest

import cvcore
from tests.problem.tables import panel, plain
from tests.problem.test_counts import frequencies


def script_names(frame, tmp_path, monkeypatch, model=None, **options):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["script.py"])
    frame.to_csv("rows.csv", index=False)
    result = cvcore.evaluate(cvcore.define_problem(cvcore.read_table("rows.csv"), "target", **options), model)
    files = cvcore.script_files(result)
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    return result, runpy.run_path(next(iter(files)))


def test_tick_boxes(tmp_path, monkeypatch):
    frame = plain(one=lambda f: np.where(f["a"] > 0, 1, np.nan), cross=lambda f: np.where(f["b"] > 0, "x", None))
    frame["target"] = np.where(frame["target"] == "yes", "x", None)
    result, made = script_names(frame, tmp_path, monkeypatch)
    pd.testing.assert_frame_equal(made["X"], result.problem.X)
    pd.testing.assert_series_equal(made["y"], result.problem.y)


@pytest.mark.parametrize(("rows", "model"), [(200, None), (600, cvcore.Tuned("logistic", C=[0.001, 0.01]))])
def test_folds_that_keep_copies_together(rows, model, tmp_path, monkeypatch, capsys):
    frame = plain(rows)
    result, _ = script_names(pd.concat([frame, frame[:5]]), tmp_path, monkeypatch, model)
    printed = re.search(r"log_loss +([\d.]+)", capsys.readouterr().out)[1]
    assert float(printed) == pytest.approx(result.score(metric="log_loss").estimate, abs=1e-6)


def test_a_numbered_shop_is_a_category_when_predicting_for_the_same_shops(tmp_path, monkeypatch):
    frame = panel(3, 0).drop(columns="date").rename(columns={"sales": "target"})
    result, made = script_names(frame, tmp_path, monkeypatch, groups=False)
    pd.testing.assert_frame_equal(made["X"], result.problem.X)
    assert result.score().estimate > 0.8


@pytest.mark.parametrize("scale", [1, 1000])
def test_a_frequency_table_is_counted_out(scale, tmp_path, monkeypatch):
    monkeypatch.setattr("cvcore.tables.cases.MOST_CASES", 2000)
    result, made = script_names(frequencies(scale=scale).rename(columns={"outcome": "target"}), tmp_path, monkeypatch)
    pd.testing.assert_frame_equal(made["X"], result.problem.X)
    pd.testing.assert_series_equal(made["y"], result.problem.y)
