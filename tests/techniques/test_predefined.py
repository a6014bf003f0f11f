import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import PredefinedSplit

import cvcore
from cvcore import InputError, Spec, Tuned, define_problem, evaluate
from tests.examples import assert_same_as_refit
from tests.export.running import assert_reproduced, run_scripts

ROWS = np.arange(120)
HALVES = np.where(ROWS % 4 == 0, "test", "train")
THIRDS = np.array(["Train", "train", "VAL", "training", "Test set"])[ROWS % 5]


def table(**columns):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(len(ROWS), 3)), columns=list("abc"))
    return frame.assign(y=np.where(frame.a + random.normal(size=len(ROWS)) > 0, "yes", "no"), **columns)


def with_split(split):
    return define_problem(table(split=split), "y", folds="split")


def pairs(splits):
    return [(list(train), list(test)) for train, test in splits]


@pytest.mark.parametrize(
    ("split", "test_fold"),
    [
        (ROWS % 5, ROWS % 5),
        (ROWS % 4 - 1.0, ROWS % 4 - 1),
        ([f"Fold{n}" for n in ROWS % 12 + 1], ROWS % 12),
        (HALVES, (ROWS % 4 == 0) - 1),
        (THIRDS, (ROWS % 5 == 4) - 1),
    ],
)
def test_the_folds_are_the_columns(split, test_fold):
    result = evaluate(with_split(split))
    assert pairs(result.splits) == pairs(PredefinedSplit(test_fold).split())
    assert result.problem.features == ("a", "b", "c")
    assert_same_as_refit(result, "logistic")
    again = cvcore.run(Spec.from_json(result.spec.to_json()), table(split=split))
    pd.testing.assert_frame_equal(again.predictions, result.predictions)


def test_a_flag_names_the_test_rows():
    problem = define_problem(table(is_train=ROWS >= 30), "y", folds="is_train", use={"is_train": True})
    assert pairs(evaluate(problem).splits) == [(list(ROWS[30:]), list(ROWS[:30]))]
    assert "is_train" not in problem.X


def test_rows_with_a_blank_are_on_neither_side():
    problem = with_split(np.where(ROWS < 7, np.nan, ROWS % 3))
    assert min(np.concatenate(pair).min() for pair in evaluate(problem).splits) == 7
    assert "No “split” in 7 rows" in " ".join(problem.notes)


@pytest.mark.parametrize(
    ("split", "message"),
    [
        (np.where(ROWS == 5, "tset", HALVES), "“tset” in 1 row, first in row 6"),
        (np.where(ROWS == 5, 1.5, ROWS % 3), "“1.5” in 1 row"),
        (np.where(ROWS < 9, "test", (ROWS % 3).astype(str)), "“test” in 9 rows"),
        ("train", "holds only “train”"),
        (np.where(ROWS < 30, "test", None), "holds only “test”"),
        (np.nan, "holds nothing"),
    ],
)
def test_bad_values_are_named(split, message):
    with pytest.raises(InputError, match=message):
        with_split(split)


@pytest.mark.parametrize(
    "column", [{"kfold": ROWS % 5}, {"CV fold": ROWS % 3 + 1}, {"set": THIRDS}, {"is_test": ROWS % 4 == 0}]
)
def test_a_split_is_offered_and_is_no_feature_or_target(column):
    result, (name,) = evaluate(define_problem(table(**column))), column
    assert (result.problem.target, result.problem.features) == ("y", ("a", "b", "c"))
    assert pairs(result.splits) == pairs(evaluate(define_problem(table(), "y")).splits)
    offer = next(each for each in cvcore.audit(result) if each.code == "own-split").answers[1]
    assert offer.overrides == {"folds": name}
    assert offer.score == evaluate(define_problem(table(**column), "y", folds=name)).score().estimate


@pytest.mark.parametrize(
    "column",
    [
        {"skin fold": ROWS % 5},
        {"fold": ROWS % 5 * 3},
        {"cv": ROWS % 2},
        {"test": ROWS % 2},
        {"travel": np.array(["train", "bus", "car"])[ROWS % 3]},
        {"server": np.array(["dev", "test"])[ROWS % 2]},
    ],
)
def test_lookalikes_stay_features(column):
    problem = define_problem(table(**column), "y")
    assert problem.split_column is None and set(column) <= set(problem.features)


def test_tuning_searches_on_their_folds_and_tests_on_their_test_rows():
    tuning = cvcore.tune(with_split(THIRDS), Tuned("knn", n_neighbors=[1, 9]))
    assert list(tuning.holdout.test(0)) == list(ROWS[4::5])
    assert pairs(tuning.search.folds.splits(tuning.holdout.train(0))) == [
        (list(ROWS[np.isin(ROWS % 5, [0, 1, 3])]), list(ROWS[2::5]))
    ]
    tuning = cvcore.tune(with_split(ROWS % 5), Tuned("knn", n_neighbors=[1, 9]))
    inner = tuning.search.folds.splits(tuning.holdout.train(0))
    assert [list(test) for _, test in (*inner, *tuning.holdout)] == [list(ROWS[n::5]) for n in range(5)]


def test_the_script_the_report_and_the_final_model_follow(tmp_path):
    models = ["logistic", Tuned("knn", n_neighbors=[1, 9])]
    splits = {"halves": HALVES, "thirds": THIRDS, "blanks": np.where(ROWS < 7, np.nan, ROWS % 4)}
    results = {name: evaluate(with_split(split), models) for name, split in splits.items()}
    results["dates"] = evaluate(with_split(pd.to_datetime(ROWS % 3, unit="D")))
    typed = table(split=np.where(ROWS == 1, " TRAIN", THIRDS)).to_csv(index=False).encode()
    (tmp_path / "typed.csv").write_bytes(typed)
    results["typed"] = evaluate(define_problem(cvcore.read_table(tmp_path / "typed.csv"), "y", folds="split"))
    later = table(split=np.where(ROWS < 90, "train", "test"), day=pd.date_range("2024-01-01", periods=120))
    results["later"] = evaluate(define_problem(later, "a", folds="split", time="day"))
    assert results["later"].splits.forward
    files = {} if len(cvcore.script_files(results["typed"])) > 1 else {"typed": [tmp_path / "typed.csv"]}
    for name, outcome in run_scripts(results, tmp_path, files).items():
        assert_reproduced(results[name], outcome)
    assert "the split in “split”" in cvcore.to_html(results["thirds"])
    for result in results.values():
        final = cvcore.final_model(result, result.contenders[-1])
        assert len(final.predict(result.problem.table.frame.drop(columns="split"))) == len(ROWS)


def findings_of(frame, **keywords):
    result = evaluate(define_problem(frame, "y", folds="split", **keywords))
    return result, {each.code: each for each in cvcore.audit(result)}


def test_patients_on_both_sides_are_counted_and_the_remedy_leaves_the_split():
    frame = table(patient=ROWS // 4, split=np.where((ROWS < 20) | np.isin(ROWS, [20, 24, 25, 28]), "test", "train"))
    finding = findings_of(frame, groups="patient")[1]["related-rows"]
    assert (finding.title, finding.severity) == ("3 patients are on both sides of the split", "flatters")
    assert "4 of the 24 test rows" in finding.evidence
    assert finding.answers[0].score == evaluate(define_problem(frame, "y", groups="patient")).score().estimate

    result, findings = findings_of(frame.assign(split=ROWS // 4 % 5), groups="patient")
    assert findings["related-rows"].severity == "handled" and result.splits.groups is not None


def test_copies_and_later_rows_are_counted():
    twice = pd.concat([table(split="train"), table(split="test").head(30)], ignore_index=True)
    assert findings_of(twice)[1]["duplicate-rows"].title == "30 test rows have a copy among the training rows"
    dated = table(split=np.where((ROWS < 10) | (ROWS >= 100), "test", "train"), day=ROWS)
    assert findings_of(dated, time="day")[1]["time-order"].title == "10 rows are tested after training on later rows"


@pytest.mark.parametrize(
    ("name", "labels", "n_folds"),
    [("cv_fold", "ABCD", 4), ("patient_fold", range(4), 4), ("Partition", ["1_Training"] * 3 + ["2_Testing"], 1)],
)
def test_other_tools_labels_are_a_split(name, labels, n_folds):
    frame = table(**{name: np.array(list(labels))[ROWS % 4]})
    assert define_problem(frame, "y").split_column == name
    assert cvcore.techniques.Predefined().fits(define_problem(frame, "y", folds=name)) == n_folds
