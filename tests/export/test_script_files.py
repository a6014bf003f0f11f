"""A script that is run without the files that come with it."""

import runpy
import sys
import textwrap

import numpy as np
import pandas as pd
import pytest

import cvcore
from cvcore.techniques import KFold, StratifiedKFold, TimeOrdered
from tests.examples import messy_frame
from tests.export.running import assert_reproduced

FRAME = messy_frame().drop(columns=["site", "day"])
ZONED = pd.date_range("2024-03-01", periods=60, freq="31h", tz="Europe/London")


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(result, *arguments):
        (tmp_path / "alone.py").write_text(cvcore.to_script(result), encoding="utf-8")
        monkeypatch.setattr(sys, "argv", ["alone.py", *arguments])
        return runpy.run_path("alone.py")

    return run


def evaluated(frame, technique=None, target="y", **roles):
    return cvcore.evaluate(cvcore.define_problem(frame, target, **roles), "logistic", technique or KFold(2))


def test_a_missing_file_is_named_with_code_that_makes_it(run):
    result = evaluated(FRAME, [(np.arange(40), np.arange(40, 60))])
    with pytest.raises(SystemExit, match=r"^table_cleaned\.csv was not found"):
        run(result)
    FRAME.to_csv("mine.csv")
    with pytest.raises(SystemExit, match=r"^table_folds\.csv was not found") as stopped:
        run(result, "mine.csv")
    [remedy] = (part for part in str(stopped.value).split("\n\n") if part.startswith(" "))
    exec(textwrap.dedent(remedy), {"cvcore": cvcore, "result": result})
    assert_reproduced(result, run(result))


@pytest.mark.parametrize("index", [True, False])
@pytest.mark.parametrize(
    ("frame", "options"),
    [
        (FRAME.set_axis(pd.MultiIndex.from_product([range(20), range(3)], names=["page", None])), {}),
        (FRAME.set_axis(range(5), axis=1).set_axis([7, 8] * 30), {"target": 4}),
        (FRAME.rename(columns={"a": "=a", "colour": "'c\"\n"}).set_axis([7, 8] * 30), {}),
        (FRAME.assign(y=FRAME.y == "yes", colour=FRAME.colour.astype("category")), {}),
        (FRAME.assign(when=ZONED), {"technique": TimeOrdered(2), "time": "when"}),
    ],
)
def test_a_csv_of_the_same_dataframe_will_do(run, frame, options, index):
    result = evaluated(frame, **options)
    frame.to_csv("mine.csv", index=index)
    assert_reproduced(result, run(result, "mine.csv"))


def test_numbers_that_needed_cleaning_are_not_scored_as_categories(run):
    frame = FRAME.assign(b=FRAME.b.map("${:,.2f}".format))
    result = evaluated(frame)
    frame.to_csv("mine.csv")
    with pytest.raises(SystemExit, match=r"^mine\.csv is not the cleaned table"):
        run(result, "mine.csv")
    result.problem.table.frame.to_csv("mine.csv")
    assert_reproduced(result, run(result, "mine.csv"))


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_rare_class_brings_no_warnings(run):
    result = evaluated(FRAME.assign(y=FRAME.y.mask(FRAME.index < 2, "rare")), StratifiedKFold(3))
    FRAME.assign(y=result.problem.y).to_csv("mine.csv")
    assert_reproduced(result, run(result, "mine.csv"))
