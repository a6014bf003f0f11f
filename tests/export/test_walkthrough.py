import re

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import cvcore
from cvcore import Finding, Model, Tuned, evaluate
from cvcore import techniques as t
from cvcore.charts import DARK, ranking_chart
from cvcore.export.walkthrough import walkthrough
from cvcore.export.walkthrough.counts import of_100
from cvcore.samples import SAMPLES
from tests.examples import customers, messy_problem, plain_problem


def told(result, **options):
    """Each step's words, by its name. Its chart must draw too."""
    steps = walkthrough(result, **{"findings": []} | options).steps
    assert all(step.chart(DARK).data for step in steps if step.chart)
    return {step.name: " ".join([step.answer, *step.details, *map(" ".join, step.points)]) for step in steps}


def sample(key):
    return cvcore.define_problem(SAMPLES[key].load(), SAMPLES[key].target)


@pytest.mark.parametrize(
    ("share", "words"),
    [(0, "none"), (0.001, "fewer than 1"), (0.954, "about 95"), (0.999, "more than 99"), (1, "all 100")],
)
def test_rounding_never_hides_a_mistake_or_a_success(share, words):
    assert of_100(share) == words


def test_counts_for_two_classes_are_scikit_learns():
    result = evaluate(sample("breast_cancer"), Model("tree", max_depth=2))
    words, made = told(result), result.predictions_of("tree")
    caught = metrics.recall_score(made.actual, made.predicted, pos_label="malignant") * 100
    spared = metrics.recall_score(made.actual, made.predicted, pos_label="benign") * 100
    right = metrics.precision_score(made.actual, made.predicted, pos_label="malignant") * 100
    assert ", ".join(words) == "The task, The test, The score, How sure, Mistakes, Weak spot, Relies on, Watch for"
    assert "“benign” for 357 and “malignant” for 212" in words["The task"]
    assert (
        "trained on 512 or 513 rows and was tested on 56 or 57 others. Every row was tested once" in words["The test"]
    )
    assert f"that are “malignant”, it catches about {caught:.0f}." in words["The score"]
    assert f"it mistakes about {100 - spared:.0f} for “malignant”" in words["The score"]
    assert f"calls “malignant”, it gets about {right:.0f} right" in words["The score"]
    assert "more than luck would explain" in words["How sure"]
    assert f"worst on “malignant”: of 100 such rows, it gets about {100 - caught:.0f} wrong" in words["Mistakes"]


def test_misses_for_numbers_are_scikit_learns():
    result = evaluate(sample("diabetes"), "ridge")
    words, made = told(result), result.predictions_of("ridge")
    assert f"by {metrics.mean_absolute_error(made.actual, made.predicted):.1f}. The baseline" in words["The score"]
    thirds = pd.qcut(made.actual, 3, labels=["below", "from", "above"])
    assert f"is {(made.actual - made.predicted).abs().groupby(thirds).mean().idxmax()}" in words["Mistakes"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("labels", [["a", "b"], ["a", "b", "c"], np.linspace(0, 1, 90)], ids=["two", "many", "numbers"])
def test_a_useless_model_is_not_praised(labels, seed):
    random = np.random.default_rng(seed)
    problem = plain_problem(random.normal(size=(90, 3)), random.permutation(np.resize(labels, 90)))
    words = told(evaluate(problem, "knn", t.KFold(5)))
    assert "baseline" in words["The score"].partition(":")[0]
    assert re.search("do not show that it is better|range is worse", words["How sure"])


def test_a_model_that_never_raises_the_alarm_says_so():
    words = told(evaluate(sample("imbalanced"), Model("logistic", C=1e-9)), metric="precision")
    assert "that are “fraud”, it catches none" in words["The score"]
    assert "It never answered “fraud”" in words["The score"]
    assert "has no precision" in words["The score"]
    assert "it gets all 50 wrong. Its only kind of mistake is to take “fraud” for “genuine”" in words["Mistakes"]


def test_a_perfect_model_is_not_promised_to_stay_so():
    result = evaluate(plain_problem(np.repeat([0, 1, 2], 10)[:, None], np.repeat(list("abc"), 10)), "tree", t.KFold(5))
    assert "no mistake on the 30 rows tested. That does not mean" in told(result)["Mistakes"]


def test_a_class_that_was_never_tested_is_named():
    problem = plain_problem(np.arange(20.0)[:, None] % 7, ["a"] * 8 + ["b"] * 12)
    words = told(evaluate(problem, "tree", t.HoldOut(shuffle=False)))
    assert "No row that is “a” was tested" in words["The score"]
    assert "No row of “a” was tested" in words["Mistakes"]


@pytest.mark.parametrize(
    ("technique", "claim"),
    [
        (t.HoldOut(), "The model trained on 45 rows and was tested on 15 others"),
        (t.KFold(3, repeats=2), "Every row was tested twice"),
        (t.LeaveOneOut(), "60 rounds, called folds. In each, the model started afresh, trained on 59 rows"),
        (t.GroupKFold(3), "Rows with the same “site” stayed together"),
        (t.TimeOrdered(2), "of the 60 rows were tested. It was always tested on rows that came after"),
        (t.Bootstrap(3), "some drawn more than once"),
    ],
)
def test_the_test_is_described_from_its_folds(technique, claim):
    for problem in (messy_problem(n_classes=3), messy_problem("regression")):
        result = evaluate(problem, "knn", technique)
        assert claim in told(result, importance=False)["The test"]


def test_a_flattering_score_carries_its_warning_wherever_it_is_given():
    result = evaluate(sample("speakers"), "lda", t.KFold(3))
    words = told(result, findings=None)
    assert all("The score may be too good" in words[name] for name in ("The score", "How sure", "Watch for"))
    assert "on speakers it has not heard" in words["Watch for"]
    assert "The score may be too good" in walkthrough(result).summary[1]


def test_comparison_and_tuning_are_told_if_they_were_run():
    problem = messy_problem()
    search = Tuned("knn", n_neighbors=[1, 5], inner=2)
    result, tuning = evaluate(problem, [search, "lda"], t.KFold(2)), cvcore.tune(problem, search)
    words = told(result, tuning=tuning)
    assert cvcore.compare_models(result).conclusion in words["Other models"]
    assert cvcore.nested(result).conclusion in words["Nested tuning"]
    assert "have not been scored" in words["Tuning"]
    assert str(tuning.test().score()) in told(result, tuning=tuning, tested=tuning.test())["Tuning"]
    other = told(evaluate(problem, "tree", t.KFold(2)), comparison=cvcore.compare_models(result))
    assert "was not among them" in other["Other models"]
    assert "was not among them" not in words["Other models"]


def test_a_search_says_if_it_is_not_behind_the_score_or_used_another_metric():
    problem = messy_problem()
    tuned = evaluate(problem, Tuned("knn", n_neighbors=[1, 5], inner=2, metric="mcc"), t.KFold(2))
    own = told(tuned, metric="mcc")["Nested tuning"]
    other = told(evaluate(problem, "tree", t.KFold(2)), nested=cvcore.nested(tuned))["Nested tuning"]
    for remark in ("do not come from this search", "scored by MCC"):
        assert remark in other and remark not in own


@pytest.mark.parametrize(
    ("model", "sentences"),
    [("ridge", "Ridge regression is the model. It is a weighted sum"), ("tree", "is the model. It asks a series")],
)
def test_the_model_is_introduced_in_whole_sentences(model, sentences):
    result = cvcore.evaluate(messy_problem("regression"), model, t.KFold(2))
    assert sentences in " ".join(walkthrough(result, findings=[]).steps[0].details)


def test_the_baseline_under_log_loss_is_the_class_shares():
    words = told(evaluate(sample("breast_cancer")), metric="log_loss", importance=False)["The score"]
    assert "always predicting the class shares has 0.660" in words and "always answering" not in words


def test_a_lead_that_guessing_would_also_have_is_explained():
    words = told(evaluate(sample("imbalanced"), "knn"), metric="recall", importance=False)
    assert "It rests on 50 rows: those of the 1,000 tested rows that are “fraud”" in words["How sure"]
    assert "Blind guessing can beat the baseline (0.0%) on recall" in words["How sure"]
    assert "do not show" not in words["How sure"] and "but its balanced accuracy is" in words["The score"]


@pytest.mark.parametrize("repeats", [1, 3])
def test_a_class_of_two_rows_is_counted_as_two(repeats):
    y = np.repeat(["a", "b", "rare"], [120, 120, 2])
    problem = plain_problem(np.append(np.repeat([0.0, 1.0], 120), [0, 1])[:, None], y)
    words = told(evaluate(problem, "tree", t.KFold(4, repeats=repeats)))
    assert "worst on “rare”: of the 2 such rows, it gets both wrong" in words["Mistakes"]
    assert "Of the 2 rows that are “rare”, it catches none" in words["The score"]


def test_the_heading_of_the_cautions_counts_every_card():
    findings = [
        Finding(title, severity, "") for title, severity in zip("abc", ["handled", "caution", "handled"], strict=True)
    ]
    moot = Finding("d", "caution", "", effect="It makes no difference.")
    step = walkthrough(evaluate(messy_problem()), findings=[*findings, moot], importance=False).steps[-1]
    assert step.answer == "There is 1 thing to keep in mind, and 2 that the test already allows for."
    assert [heading for heading, _ in step.points] == ["b", "a (allowed for)", "c (allowed for)"]


def test_fit_times_are_for_the_analyst_only():
    result = evaluate(messy_problem(), ["logistic", "tree"], t.KFold(2))
    assert "fitted in" in ranking_chart(cvcore.compare_models(result)).to_json()
    assert "fitted in" not in cvcore.to_html(result, findings=[])


def test_the_summary_has_the_cut_off_the_weak_spot_and_the_second_file(tmp_path):
    result = evaluate(cvcore.define_problem(customers(900), "churn"))
    decision, new = cvcore.decide(result, miss_cost=2), customers(40, seed=1).drop(columns="churn")
    new.to_csv(path := tmp_path / "new.csv", index=False)
    flagged = (cvcore.final_model(result, decision=decision).predict(new).predicted == "Yes").sum()
    _, cut_off, weak, second = walkthrough(result, decision=decision, second_file=path, findings=[]).summary
    assert cut_off == str(decision) and weak.startswith(
        "At that cut-off, where “contract” is “one year” or “two years”"
    )
    assert second.startswith(f"In “new.csv”, it flags {flagged} of 40 rows")
    assert "are not new cases" in walkthrough(result, second_file=customers(900)[:300], findings=[]).summary[-1]
    with pytest.raises(cvcore.InputError, match="another model"):
        walkthrough(result, "baseline", decision=decision)


def test_a_weak_group_is_named_only_if_rows_may_be_shown():
    random, person = np.random.default_rng(0), np.repeat(list("ABCDEFGHIJ"), 60)
    x = random.normal(size=600)
    frame = pd.DataFrame({"x": x, "person": person, "y": x + random.normal(size=600) * np.where(person == "C", 2, 0.2)})
    result = evaluate(cvcore.define_problem(frame, "y", groups="person"), "ridge", t.KFold(5))
    assert "Where “person” is “C”" in told(result, rows=True)["Weak spot"]
    assert "one “person”, which is not named" in (words := told(result)["Weak spot"]) and "“C”" not in words
