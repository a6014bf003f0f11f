import csv
import io

import numpy as np
import pandas as pd
import pytest

import cvcore
from cvcore import techniques
from cvcore.analysis.mistakes import fold_rows
from cvcore.export.safe_csv import as_csv
from cvcore.export.sheets import SHEETS
from tests.examples import messy_problem, plain_problem
from tests.export.hostile import CELLS, hostile_problem


def read(result, sheet):
    return pd.read_csv(io.BytesIO(cvcore.to_csv(result, sheet)))


def cells(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def test_numbers_keep_every_digit_and_their_sign():
    result = cvcore.evaluate(messy_problem("regression"), "tree", techniques.KFold(3))
    predictions, scores = read(result, "predictions"), read(result, "fold_scores")
    assert (predictions.predicted < 0).any()
    assert predictions.predicted.tolist() == result.predictions.predicted.tolist()
    assert scores.score.tolist() == result.fold_scores.score.tolist()
    assert scores.fold.tolist() == (result.fold_scores.fold + 1).tolist()


def test_rows_and_folds_have_the_numbers_that_they_have_on_screen():
    result = cvcore.evaluate(messy_problem().take(np.arange(7, 60)), "tree", techniques.KFold(3))
    for sheet in ("predictions", "folds"):
        assert set(read(result, sheet).query("fold == 2").row) == set(fold_rows(result, None, 1).Row)


def test_text_stays_text():
    rows = cells(as_csv(pd.DataFrame({"=head": pd.array([*CELLS, None], "str"), "n": -1.5})))
    guarded = [
        "'=head",
        "'-2+3",
        "''quoted",
        'two\r\n"lines"',
        "'",
        "-5",
        "NA",
        "007",
        "naïve, 名",
        "'\t=1",
        "' +A1",
        "",
    ]
    assert [row[0] for row in rows] == guarded
    assert {row[1] for row in rows[1:]} == {"-1.5"}


def test_no_exported_cell_is_a_formula():
    result = cvcore.evaluate(hostile_problem(), "tree", techniques.KFold(2))
    files = [cvcore.to_csv(result, sheet) for sheet in SHEETS] + [cvcore.script_files(result)["i_cleaned.csv"]]
    found = {cell for file in files for row in cells(file) for cell in row}
    assert "'=1+1" in found
    assert not [cell for cell in found if cell.strip().startswith(("=", "@", "+"))]


@pytest.mark.parametrize(
    "technique", [techniques.KFold(2, repeats=2), techniques.TimeOrdered(3), techniques.Bootstrap(2)]
)
def test_fold_assignments_give_the_splits_back(technique):
    result = cvcore.evaluate(messy_problem(), "baseline", technique)
    sheet = read(result, "folds")
    folds = sheet.assign(row=sheet.row - 1).groupby([name for name in ("repeat", "fold") if name in sheet])
    for (_, fold), (train, test) in zip(folds, result.splits, strict=True):
        assert fold.row[fold.role == "test"].tolist() == test.tolist()
        assert (fold.row[fold.role == "train"].tolist() or np.setdiff1d(range(60), test).tolist()) == train.tolist()


def test_leave_one_out_takes_one_line_a_row_and_too_many_lines_are_refused(monkeypatch):
    problem = plain_problem(np.arange(200.0)[:, None], np.sqrt(np.arange(200)))
    result = cvcore.evaluate(problem, "baseline", techniques.LeaveOneOut())
    assert len(read(result, "folds")) == 200
    monkeypatch.setattr("cvcore.export.sheets.MOST_LINES", 199)
    with pytest.raises(cvcore.InputError, match="200 lines"):
        cvcore.to_csv(result, "folds")
