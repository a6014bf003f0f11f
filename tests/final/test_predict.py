import io
import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.base import BaseEstimator, RegressorMixin, clone

import cvcore
from cvcore import InputError
from cvcore.studies.subsample import subsample
from tests.final.files import customers, run_download, saved
from tests.tables.saving import workbook

TITLE, NOTE = "Customers, all regions\n\n", "\nSource: the billing system\n"


@pytest.fixture(scope="module")
def final(tmp_path_factory):
    path = saved(tmp_path_factory.mktemp("first") / "customers.csv", customers(), TITLE, NOTE)
    return cvcore.final_model(cvcore.evaluate(cvcore.define_problem(cvcore.read_table(path), "left"), "logistic"))


def chances(final, rows=slice(None)):
    return final.pipeline.predict_proba(final.problem.X.iloc[rows])[:, 1]


def test_a_few_raw_rows_are_predicted_as_in_the_whole_file(final, tmp_path):
    rows = final.read(saved(tmp_path / "new.csv", customers().head(3), TITLE, NOTE))
    assert rows.notes == ("Left out 1 row of notes, totals or repeated names (row 8).",)
    made = final.predict(rows)
    assert list(made) == ["Customer ID", "row", "predicted", "p(No)", "p(Yes)"]
    assert made["Customer ID"].tolist() == ["C00000", "C00001", "C00002"] and made.row.tolist() == [4, 5, 6]
    np.testing.assert_allclose(made["p(Yes)"], chances(final, slice(3)))


def test_columns_may_be_reordered_extra_or_recapitalised_in_any_format(final, tmp_path):
    cells = customers().drop(columns="left").iloc[:20, ::-1].rename(columns=str.upper).assign(remark="none")
    cells.rename(columns={"CUSTOMER ID": "customer_id"}).to_csv(tmp_path / "new.csv", index=False)
    cells.to_parquet(tmp_path / "new.parquet")
    customers().head(20).to_csv(tmp_path / "indexed.csv")
    for source in (cells, tmp_path / "indexed.csv", tmp_path / "new.parquet", cvcore.read_table(tmp_path / "new.csv")):
        made = final.predict(source)
        np.testing.assert_allclose(made["p(Yes)"], chances(final, slice(20)))
        assert made["Customer ID"].tolist() == cells["CUSTOMER ID"].tolist()


def test_a_missing_column_is_named(final):
    with pytest.raises(InputError, match="lack 2 columns that the model needs: “spend” and “plan”"):
        final.predict(customers().drop(columns=["spend", "plan"]))


def test_cells_that_no_longer_parse_are_named_and_counted(final, tmp_path):
    cells = customers().head(6)
    cells.loc[[1, 2], "spend"], cells.loc[3, "visits"], cells.loc[4, "plan"] = "on request", "", "Gold"
    with pytest.warns(UserWarning, match=r"“spend”: 2 cells cannot be read.*“on request” \(rows 3 and 4\)") as said:
        made = final.predict(saved(tmp_path / "new.csv", cells))
    assert "“visits”: 1 cell is missing (row 5)" in str(said[0].message) and "“Gold”" in str(said[0].message)
    assert made.unreadable.tolist() == ["", "spend", "spend", "", "", ""] and made.blank[3] == "visits"
    filled = final.problem.X.iloc[[3]].assign(visits=final.problem.X.visits.median())
    assert made["p(Yes)"][3] == pytest.approx(final.pipeline.predict_proba(filled)[0, 1])


def test_a_file_with_no_header_may_lack_its_target(tmp_path):
    cells = customers()[["left", "spend", "plan", "visits"]]
    cells.to_csv(tmp_path / "first.csv", sep=";", header=False, index=False)
    cells.iloc[:4, 1:].to_csv(tmp_path / "new.csv", sep=";", header=False, index=False)
    final = cvcore.final_model(cvcore.evaluate(cvcore.define_problem(cvcore.read_table(tmp_path / "first.csv"), 0)))
    np.testing.assert_allclose(final.predict(tmp_path / "new.csv")["p(Yes)"], chances(final, slice(4)))
    cells.head(4).to_csv(tmp_path / "shifted.csv", sep=";", header=False)
    with pytest.raises(InputError, match="more values than the 4 columns expected"):
        final.predict(tmp_path / "shifted.csv")


@pytest.mark.parametrize("model", ["logistic", "svm"])
@pytest.mark.parametrize("positive", ["Yes", "No"])
def test_the_cut_off_decides_the_class(final, model, positive):
    result = cvcore.evaluate(cvcore.define_problem(final.problem.table, "left", positive=positive), model)
    decision = cvcore.decide(result, top_share=0.15)
    cut = cvcore.final_model(result, decision=decision)
    X, column = result.problem.X, ["No", "Yes"].index(positive)
    scores = cut.pipeline.predict_proba(X)[:, column] if decision.on_probability else cut.pipeline.decision_function(X)
    flagged = (scores if decision.on_probability or column else -scores) >= decision.threshold
    assert 0.05 < flagged.mean() < 0.3 and (cut.predict(customers()).predicted == positive).tolist() == flagged.tolist()
    with pytest.raises(InputError, match="That cut-off is for"):
        cvcore.final_model(result, "baseline", decision=decision)


def test_it_learns_from_the_whole_table_after_a_subsample(final):
    result = cvcore.evaluate(subsample(final.problem, 80), "logistic")
    np.testing.assert_allclose(cvcore.final_model(result).predict(customers())["p(Yes)"], chances(final))


def test_intervals_hold_their_share_of_new_rows_large_and_small():
    random = np.random.default_rng(0)
    x = random.uniform(1, 10, 6000)
    frame = pd.DataFrame({"x": x, "price": x * (10 + random.gamma(2, 1, len(x)))})
    final = cvcore.final_model(cvcore.evaluate(cvcore.define_problem(frame[:1500], "price"), "ridge"))
    new = frame[1500:].join(final.predict(frame[1500:]))
    held = new.price.between(new.low, new.high)
    assert held.groupby(new.x > 5).mean().tolist() == pytest.approx([0.9, 0.9], abs=0.03)
    assert final.interval.tested_coverage == pytest.approx(0.9, abs=0.02)
    assert final.external_test(frame[1500:]).covered == held.mean()
    assert cvcore.final_model(cvcore.evaluate(cvcore.define_problem(frame[:15], "price"))).interval is None
    untested = cvcore.final_model(cvcore.evaluate(cvcore.define_problem(frame[:19], "price"))).interval
    assert untested.tested_coverage is None and "too few rows" in str(untested)


def test_the_download_gives_the_same_predictions_without_cvcore(final, tmp_path):
    cut = final.with_decision(cvcore.decide(final.result, miss_cost=5))
    new = saved(tmp_path / "new.csv", customers(30, seed=1).drop(columns="left"), TITLE, NOTE)
    process, made = run_download(cut, tmp_path / "model", new, before='sys.modules["chardet"] = None')
    assert made is not None, process.stderr
    pd.testing.assert_frame_equal(made, cut.predict(cut.read(new)), check_dtype=False)


def test_the_download_carries_other_readers_and_classes_that_are_not_installed(final, tmp_path):
    class Halved(RegressorMixin, BaseEstimator):
        def fit(self, X, y):
            self.level_ = y.mean() / 2
            return self

        def predict(self, X):
            return self.level_ + X[:, 0]

    final.problem.table.frame.to_parquet(first := tmp_path / "first.parquet")
    own = cvcore.final_model(cvcore.evaluate(cvcore.define_problem(cvcore.read_table(first), "spend"), Halved()))
    process, made = run_download(own, tmp_path / "model", first)
    assert made is not None, process.stderr
    pd.testing.assert_frame_equal(made, own.predict(first), check_dtype=False)


def test_with_another_scikit_learn_it_says_what_to_install(final, tmp_path):
    process, _ = run_download(final, tmp_path, "new.csv", before="import sklearn; sklearn.__version__ = '1.2.0'")
    assert f"scikit-learn=={sklearn.__version__}, not 1.2.0" in process.stderr and "pip install -r" in process.stderr


def test_exported_predictions_carry_the_identifiers(final):
    lines = cvcore.to_csv(final.result, "predictions").decode("utf-8-sig").splitlines()
    row, identifier = lines[1].split(",")[2], lines[1].split(",")[-1]
    assert lines[0].endswith('"Customer ID"') and identifier == f'"C{int(row) - 4:05}"'


def test_a_final_model_pickles(final):
    again = pickle.loads(pickle.dumps(final))
    assert again.predict(customers()).equals(final.predict(customers()))
    assert repr(clone(again.pipeline)) == repr(final.result.pipeline())


def test_a_forecast_downloads_with_its_trend(tmp_path):
    days = pd.date_range("2023-01-01", periods=200)
    frame = pd.DataFrame({"date": days, "sales": np.arange(200) + np.random.default_rng(0).normal(size=200)})
    final = cvcore.final_model(cvcore.evaluate(cvcore.define_problem(frame[:180], "sales", time="date"), "tree"))
    frame[180:].drop(columns="sales").to_csv(new := tmp_path / "new.csv", index=False)
    process, made = run_download(final, tmp_path / "model", new)
    assert made is not None, process.stderr
    assert made.predicted.tolist() == pytest.approx(frame.sales[180:].tolist(), abs=6)
    assert made.date[0] == "2023-06-30" and b"cloudpickle==" in final.files()["requirements.txt"]


def test_a_simple_forecast_is_the_first_model_of_its_own_test():
    days = pd.date_range("2023-01-01", periods=200)
    frame = pd.DataFrame({"date": days, "sales": np.arange(200) + np.random.default_rng(0).normal(size=200)})
    final = cvcore.final_model(cvcore.evaluate(cvcore.define_problem(frame[:190], "sales"), "last_value"))
    test, made = final.external_test(frame[190:]), final.predict(frame[190:])
    assert test.result.name() == "last_value"
    assert test.covered == frame.sales[190:].between(made.low, made.high).mean() > 0.5
    assert "Write dates year first" in final.read(pd.DataFrame({"date": ["01/08/2023"]})).notes[0]


@pytest.fixture(scope="module")
def dated():
    days = pd.Timestamp("2021-01-01") + pd.to_timedelta(np.random.default_rng(0).integers(900, size=80), "D")
    frame = pd.DataFrame({"born": days.strftime("%Y-%m-%d"), "x": np.arange(80) % 7, "y": days.month + 0.5})
    problem = cvcore.define_problem(frame, "y", features=["born", "x"], time=False)
    return cvcore.final_model(cvcore.evaluate(problem, "ridge"))


def test_dates_that_neither_file_settles_are_asked_about(dated, tmp_path):
    (new := tmp_path / "new.csv").write_text("born,x\n03/04/2021,1\n11/02/2022,2\n")
    with pytest.raises(cvcore.InputError, match=r"“born” has dates such as “03/04/2021”.*date_order="):
        dated.predict(new)
    for order, written in {"day": ["2021-04-03", "2022-02-11"], "month": ["2021-03-04", "2022-11-02"]}.items():
        expected = dated.predict(pd.DataFrame({"born": written, "x": [1, 2]})).predicted
        assert dated.predict(new, date_order=order).predicted.equals(expected)
        assert dated.predict(cvcore.read_table(new, date_order=order)).predicted.equals(expected)
    made = run_download(dated, tmp_path / "model", new, before="sys.argv.append('date_order=month')")[1]
    np.testing.assert_allclose(made.predicted, expected)


def test_the_sheet_with_the_columns_is_found_or_chosen(dated):
    sheets = {"Costs": [["item", "cost", "tax"], *[["pen", n, 2] for n in range(20)]]}
    sheets |= {name: [["born", "x"], ["2021-05-06", x]] for name, x in (("May", 1), ("June", 2))}
    rows = dated.read(io.BytesIO(content := workbook(sheets)))
    assert rows.X.x.tolist() == [1] and rows.notes[0].startswith("Read “May”")
    assert dated.read(io.BytesIO(content), sheet="June").X.x.tolist() == [2]


def test_stray_quotes_and_commas_in_messages_lose_no_row(tmp_path):
    words = np.random.default_rng(0).choice(["win", "cash", "see", "you", "at", "home", "now"], (60, 6))
    lines = [f"{'spam' if 'win' in each else 'ham'}\t{' '.join(each)}\n" for each in words]
    (first := tmp_path / "first.txt").write_text("".join(lines))
    final = cvcore.final_model(cvcore.evaluate(cvcore.define_problem(cvcore.read_table(first), "Column 1")))
    (new := tmp_path / "new.txt").write_text('ham\t"see you\nspam\twin cash\nham\tat home "\n' + "".join(lines))
    assert cvcore.read_table(new).frame.iloc[:3, 1].tolist() == ['"see you', "win cash", 'at home "']
    assert run_download(final, tmp_path / "model", new)[1].row.tolist() == list(range(1, 64))
    messages = ["win cash now", "see you, at home", "now"]
    assert final.read(io.BytesIO("\n".join(messages).encode())).frame["Column 2"].tolist() == messages
