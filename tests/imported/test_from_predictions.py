import io
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, roc_auc_score

import cvcore
from cvcore import InputError, Spec, define_problem, evaluate, from_predictions, read_table, techniques
from cvcore.imported import holds_predictions
from cvcore.tables import table_from_frame
from tests.imported.files import ROWS, as_tools_save_them, cases, out_of_fold

NUMBERS = ["estimate", "low", "high", "fold_mean", "fold_sd"]


def saved(content):
    content = content.to_csv(index=False).encode() if isinstance(content, pd.DataFrame) else content
    return read_table(io.BytesIO(content), name="predictions.csv")


def assert_same_numbers(imported, result, columns=NUMBERS):
    np.testing.assert_allclose(imported.summary[columns], result.summary[columns], rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize(
    ("frame", "keywords", "technique"),
    [
        (cases(), {}, techniques.StratifiedKFold(5, repeats=2)),
        (cases(("low", "mid", "top")), {}, techniques.KFold(4)),
        (cases((0, 1), patient=ROWS // 5), {"groups": "patient"}, techniques.GroupKFold(5)),
        (cases(("<=50K", ">50K")), {}, techniques.HoldOut()),
    ],
)
def test_our_own_export_comes_back_with_the_same_numbers(frame, keywords, technique):
    result = evaluate(define_problem(frame, "y", **keywords), ["logistic", "tree"], technique)
    table = saved(cvcore.to_csv(result, "predictions"))
    imported = from_predictions(table, positive=result.problem.positive)
    assert holds_predictions(table) and imported.models == result.models
    assert imported.splits.repeats == result.splits.repeats
    assert_same_numbers(imported, result)
    pd.testing.assert_frame_equal(cvcore.compare(imported), cvcore.compare(result))


def test_a_forecast_comes_back_with_its_baselines():
    frame = cases((), day=pd.date_range("2024-01-01", periods=len(ROWS)))
    result = evaluate(define_problem(frame, "y", time="day"), "ridge")
    table = saved(cvcore.to_csv(result, "predictions"))
    imported = from_predictions(table)
    assert imported.splits.forward and imported.models == result.models
    assert_same_numbers(imported, result, ["estimate", "fold_mean"])
    alone = from_predictions(table.frame.query("model == 'ridge'"), time="day")
    assert alone.models == result.models and "later rows" in cvcore.to_html(alone)
    np.testing.assert_allclose(alone.score("last_value").folds[1:], result.score("last_value").folds[1:])


@pytest.mark.parametrize("classes", [("no", "yes"), ()])
def test_predictions_beside_their_table_equal_evaluate(classes):
    frame = cases(classes, fold=ROWS % 5)
    result = evaluate(define_problem(frame, "y", folds="fold"))
    made = result.predictions_of().set_index("row")
    keyword, column = ("probability", "p(yes)") if classes else ("predicted", "predicted")
    imported = from_predictions(frame.assign(p=made[column]), actual="y", fold="fold", **{keyword: "p"})
    assert_same_numbers(imported, result)
    pd.testing.assert_frame_equal(cvcore.subgroups(imported, by="b"), cvcore.subgroups(result, by="b"))
    if classes:
        assert cvcore.decide(imported, miss_cost=5).cost == cvcore.decide(result, miss_cost=5).cost


@pytest.mark.parametrize("tool", as_tools_save_them())
def test_each_tools_file_is_recognised_and_scored(tool):
    table, plain = saved(as_tools_save_them()[tool]), out_of_fold()
    assert holds_predictions(table)
    result = from_predictions(table)
    assert result.models == ["model", "baseline"]
    assert result.score(metric="accuracy").estimate == accuracy_score(plain.y == "yes", plain.p > 0.5)
    folds = [roc_auc_score(each.y, each.p) for _, each in plain.groupby("fold")]
    np.testing.assert_allclose(result.score(metric="roc_auc").folds, folds)
    again = cvcore.run(Spec.from_json(result.spec.to_json()), table)
    pd.testing.assert_frame_equal(again.summary, pickle.loads(pickle.dumps(result)).summary)


@pytest.mark.parametrize(
    "frame",
    [
        cases(),
        cases(fold=ROWS % 5, prob_rain=ROWS / 150),
        cases(p=ROWS / 150),
        cases(prediction=cases().y[::-1].to_numpy()),
        cases((), predicted_demand=cases().b).rename(columns={"y": "actual_demand"}),
        cases((0, 1), score=ROWS / 150)[["y", "score"]],
        cases((), response=cases().b)[["a", "y", "response"]],
    ],
)
def test_an_ordinary_table_is_not_taken_for_predictions(frame):
    assert not holds_predictions(table_from_frame(frame))


def test_several_models_side_by_side():
    frame = out_of_fold((0, 1)).rename(columns={"p": "model_0"}).assign(model_1=ROWS / 150, baseline=ROWS[::-1] / 150)
    result = from_predictions(frame, actual="y", probability=["model_0", "model_1", "baseline"], fold="fold")
    assert result.models == ["model_0", "model_1", "baseline (file)", "baseline"]
    assert result.score("model_0", "accuracy").estimate == accuracy_score(frame.y, frame.model_0 > 0.5)
    assert "Other models" in [step.name for step in cvcore.export.walkthrough(result).steps]


def test_carets_repeats_and_settings():
    once = as_tools_save_them()["caret"]
    lines = [once.assign(k=k, Resample=once.Resample + f".Rep{n}") for k in (5, 9) for n in (1, 2)]
    result = from_predictions(pd.concat(lines).sample(frac=1, random_state=0))
    assert sorted(result.models) == ["baseline", "k=5", "k=9"]
    assert (len(result.splits), result.splits.repeats, result.splits.n_rows) == (10, 2, 150)


def test_a_probability_is_of_the_named_or_positive_class():
    frame = out_of_fold(("cat", "dog"))
    right = accuracy_score(frame.y == "dog", frame.p > 0.5)
    for column, keywords in [("p", {}), ("q", {}), ("p(cat)", {"positive": "dog"}), ("q", {"positive": "cat"})]:
        table = frame.assign(**{"q": 1 - frame.p, "p(cat)": 1 - frame.p})
        assert from_predictions(table, "y", probability=column, **keywords).score().estimate == right
    backwards = out_of_fold().eval("p = 1 - p")
    assert from_predictions(backwards).score(metric="roc_auc").estimate < 0.3


def test_a_probability_of_the_predicted_class_is_turned_round():
    frame = out_of_fold()
    sure = frame.assign(p=np.maximum(frame.p, 1 - frame.p), predicted=np.where(frame.p > 0.5, "yes", "no"))
    assert_same_numbers(from_predictions(sure), from_predictions(frame))


def test_numbered_probabilities_are_in_the_classes_sorted_order():
    y, shares = cases(("top", "low", "mid")).y, np.random.default_rng(0).dirichlet([1, 1, 1], len(ROWS))
    result = from_predictions(pd.DataFrame(shares).add_prefix("proba_").assign(y_true=y))
    assert result.score().estimate == accuracy_score(y, np.sort(y.unique())[shares.argmax(axis=1)])


def test_a_case_that_is_tested_twice_counts_once():
    once = out_of_fold().assign(id=ROWS)
    twice = from_predictions(pd.concat([once, once.assign(fold=once.fold + 5)]))
    assert twice.splits.repeats == 2
    assert twice.score().interval == pytest.approx(from_predictions(once).score().interval)


def test_with_no_folds_all_rows_are_one_test_set(tmp_path):
    frame = out_of_fold().drop(columns="fold").assign(patient=ROWS // 5)
    frame.to_csv(tmp_path / "p.csv", index=False)
    result = from_predictions(tmp_path / "p.csv", actual="y", probability="p", groups="patient")
    assert result.score(metric="roc_auc").estimate == pytest.approx(roc_auc_score(frame.y, frame.p))
    assert result.splits.groups is not None and [each.code for each in cvcore.audit(result)] == ["made-elsewhere"]
    assert "one set of test rows" in cvcore.to_html(result, rows=True)


def test_training_rows_are_not_scored_and_their_split_is_judged():
    frame = out_of_fold().assign(fold=np.where(ROWS % 50 < 22, "test", "train"), patient=ROWS // 5)
    result = from_predictions(frame, groups="patient")
    assert len(result.splits.test_rows) == 66
    finding = cvcore.audit(result)[0]
    assert (finding.title, finding.answers) == ("3 patients are on both sides of the split", ())


@pytest.mark.parametrize(
    "refit",
    [
        cvcore.final_model,
        cvcore.importance,
        cvcore.learning_curve,
        cvcore.permutation_test,
        cvcore.sweep_k,
        cvcore.compare_techniques,
        cvcore.to_script,
        lambda result: result.pipeline(),
        lambda result: cvcore.with_models(result, "tree"),
        lambda result: evaluate(result.problem),
        lambda result: cvcore.tune(result.problem, "knn"),
    ],
)
def test_what_needs_a_refit_says_so(refit):
    with pytest.raises(InputError, match="made elsewhere"):
        refit(from_predictions(out_of_fold()))


@pytest.mark.parametrize(
    ("change", "keywords", "message"),
    [
        ({"p": ROWS}, {"probability": "p"}, "between 0 and 1"),
        ({"p": "high"}, {"probability": "p"}, "does not hold numbers"),
        ({"q": np.where(ROWS == 3, np.nan, 0.5)}, {"probability": ["p", "q"]}, "1 tested row, first in row 4"),
        ({"p": "maybe"}, {"predicted": "p"}, "“maybe”, which is not a class"),
        ({"y": ROWS % 3}, {"probability": "p"}, "There are 3 classes"),
        ({"y": ROWS / 7}, {"probability": "p"}, "too many to be classes"),
        ({"case": ROWS // 2}, {"row": "case"}, "true values differ"),
        ({"who": ROWS // 100, "case": ROWS}, {"model": "who", "row": "case"}, "not tested on the same rows"),
        ({"p": np.nan}, {"probability": "p"}, "No test row has a prediction"),
        ({"p": "a"}, {}, "No column was found"),
        ({}, {"probability": "y"}, "chosen for two things"),
        ({}, {"fold": "flod"}, "Did you mean “fold”"),
    ],
)
def test_bad_input_is_named(change, keywords, message):
    with pytest.raises(InputError, match=message):
        from_predictions(out_of_fold().assign(**change), actual="y", **keywords)


def test_probabilities_of_a_class_that_never_occurs_are_not_taken_for_more_models():
    shares = np.random.default_rng(0).dirichlet([3, 3, 1], 40)
    frame = pd.DataFrame(shares, columns=["p(a)", "p(b)", "p(c)"]).assign(actual=["a", "b"] * 20)
    with pytest.raises(cvcore.InputError, match="probabilities of 3 classes"):
        cvcore.from_predictions(frame)


def test_a_class_that_a_tree_is_always_sure_of_keeps_its_column():
    y, share = np.array(list("abc"))[ROWS % 3], np.linspace(0.1, 0.9, len(ROWS))
    frame = pd.DataFrame({"obs": y, "a": (y == "a") * 1.0, "b": (y != "a") * share, "c": (y != "a") * (1 - share)})
    expected = roc_auc_score(y, frame[list("abc")], multi_class="ovr")
    assert from_predictions(frame).score(metric="roc_auc").estimate == pytest.approx(expected)


@pytest.mark.parametrize("numbered", [False, True])
def test_repeats_with_no_name_are_found(numbered):
    y = cases(()).y.to_numpy()
    rounds = [{"row_ids": ROWS + 1, "truth": y, "response": y + n + 0.5, ".id": ROWS % 3 + 3 * n} for n in range(2)]
    frame = pd.concat(map(pd.DataFrame, rounds), ignore_index=True)
    result = from_predictions(frame if numbered else frame.drop(columns=".id"))
    assert (len(result.splits), result.splits.repeats) == (6 if numbered else 2, 2)
    assert result.score(metric="mae").estimate == pytest.approx(1)
