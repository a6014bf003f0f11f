import re

import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection

from cvcore import techniques
from cvcore.checks import all_clear, audit, effects
from cvcore.checks.case import Case
from cvcore.checks.effects import with_effects
from cvcore.checks.finding import Answer, Finding
from cvcore.evaluation.evaluate import evaluate
from cvcore.models import Model
from cvcore.problem import define_problem, merged_overrides
from cvcore.samples import SAMPLES
from tests.problem.tables import log, panel, plain
from tests.problem.test_counts import frequencies


def sample(key, **overrides):
    return define_problem(SAMPLES[key].load(), **overrides)


def by_code(problem, model=None, technique=None, **options):
    return {finding.code: finding for finding in audit(evaluate(problem, model, technique), **options)}


def follow(result, answer):
    """What the page does on a click."""
    problem = define_problem(result.problem.table, **merged_overrides(result.problem.overrides, answer.overrides))
    model = Model(answer.model) if answer.model else result.run().learner
    technique = None if answer.technique == "recommended" else answer.technique or result.technique
    return evaluate(problem, model.with_params(**answer.params), technique)


FAULTY = {
    "speakers": ("related-rows", lambda: sample("speakers")),
    "drift": ("time-order", lambda: sample("drift")),
    "copies": ("duplicate-rows", lambda: define_problem(pd.concat([plain()] * 2, ignore_index=True))),
    "leak": ("target-leak", lambda: define_problem(plain().assign(echo=lambda f: f["target"] + "!"))),
    "log without a clock": ("time-order", lambda: define_problem(log())),
    "patients over time": ("related-rows", lambda: define_problem(panel(3, 4).rename(columns={"shop_id": "patient"}))),
    "time over shops": ("time-order", lambda: define_problem(panel(0.2, 8))),
}


@pytest.mark.parametrize("key", FAULTY)
def test_an_answer_gives_the_score_it_promised_and_can_be_taken_back(key):
    code, build = FAULTY[key]
    first = evaluate(build())
    finding = audit(first)[0]
    cautious, other = finding.answers
    assert (finding.code, finding.severity, cautious.current, other.current) == (code, "handled", True, False)
    assert finding.effect in finding.message and finding.effect and not all_clear([finding])

    second = follow(first, other)
    assert second.score(metric=other.metric).estimate == other.score
    cautious, other = next(each for each in audit(second) if each.code == code).answers
    assert other.current and not cautious.current
    assert follow(second, cautious).score().estimate == first.score().estimate
    assert cautious.score == first.score(metric=cautious.metric).estimate


@pytest.mark.parametrize(("key", "code", "gap"), [("speakers", "related-rows", 0.1), ("drift", "time-order", 0.04)])
@pytest.mark.parametrize("technique", [techniques.KFold(5), model_selection.ShuffleSplit(3, random_state=0)])
def test_a_technique_that_ignores_the_problem_is_run_and_flagged(key, code, gap, technique):
    result = evaluate(sample(key), None, technique)
    finding = audit(result, metric=result.metrics[0])[0]
    honest, flattering = finding.answers
    assert (finding.code, finding.severity) == (code, "flatters")
    assert flattering.score == result.score(metric=finding.metric).estimate > honest.score + gap


def sensor():
    return plain().assign(target=lambda f: 3 * f["a"] + 0.2 * np.sin(f.index))


def clusters():
    random = np.random.default_rng(0)
    centres = random.uniform(30, 45, (20, 3)).repeat(15, axis=0) + random.normal(0, 0.02, (300, 3))
    return plain(300, latitude=centres[:, 0], longitude=centres[:, 1]).assign(target=centres[:, 2])


ASKED = {code: (build, "tree") for code, build in FAULTY.values()} | {
    "dominant-columns": (lambda: define_problem(sensor()), "ridge"),
    "frequency-table": (lambda: define_problem(frequencies()), "tree"),
    "nearby-rows": (lambda: define_problem(clusters()), "tree"),
    "imbalance": (lambda: define_problem(plain(300).assign(target=lambda f: f.a + np.sin(f.index) > 1.5)), "logistic"),
    "overfit": (lambda: sample("diabetes"), "tree"),
    "better-model": (lambda: define_problem(plain(300).assign(target=lambda f: f.a**2 + f.b)), "ridge"),
    "no-skill": (lambda: define_problem(plain().assign(target=lambda f: f.a * f.b > 0)), "logistic"),
}


@pytest.mark.parametrize("code", ASKED)
def test_every_figure_is_what_the_click_shows_and_names_each_column_that_changes(code):
    build, model = ASKED[code]
    result = evaluate(build(), model)
    findings = audit(result)
    assert code in [finding.code for finding in findings]
    for finding in findings:
        for answer in (answer for answer in finding.answers if answer.score is not None):
            clicked = follow(result, answer)
            assert clicked.score(metric=finding.metric).estimate == pytest.approx(answer.score, abs=1e-12)
            changed = set(clicked.problem.features) ^ set(result.problem.features)
            assert all(f"“{name}”" in finding.title + answer.setting for name in changed)


def test_the_figure_with_shuffled_folds_has_the_same_features():
    problem = sample("speakers")
    _, same = by_code(problem)["related-rows"].answers
    assert same.setting == "with shuffled folds"
    assert same.score == evaluate(problem, None, techniques.StratifiedKFold(10)).score().estimate


def test_a_choice_that_changes_nothing_is_not_asked():
    frame = plain(2000)
    findings = audit(evaluate(define_problem(pd.concat([frame, frame[:3]], ignore_index=True))))
    assert [(each.code, each.question, each.matters) for each in findings] == [("duplicate-rows", "", False)]
    assert "copied rows" not in all_clear(findings) and "3 rows are copies" in all_clear(findings)


def test_one_good_sensor_stays_with_a_question_that_can_be_answered_and_taken_back():
    result = evaluate(define_problem(sensor()))
    (finding,) = audit(result)
    without, kept = finding.answers
    assert (finding.code, finding.columns, kept.current) == ("dominant-columns", ("a",), True)
    assert kept.score > 0.99 and without.score < 0.05
    again = next(each for each in audit(follow(result, without)) if each.code == finding.code)
    assert [answer.current for answer in again.answers] == [True, False]


def test_the_question_is_in_the_users_words():
    finding = by_code(sample("speakers"))["related-rows"]
    assert finding.question == "Will you predict for new speakers, or for these 5?"
    assert finding.effect.endswith("on speakers it has not heard.") and finding.columns == ("speaker",)


def test_the_question_names_the_places_of_a_panel():
    problem = define_problem(panel(3, 0).rename(columns={"shop_id": "country"}))
    assert by_code(problem)["related-rows"].question == "Will you predict for new countries, or for these 20?"


def test_without_measuring_nothing_is_fitted(monkeypatch):
    result = evaluate(sample("speakers"), "tree")
    monkeypatch.delattr("cvcore.evaluation.evaluate.predict")
    finding = audit(result, measure=False)[0]
    assert [answer.score for answer in finding.answers] == [result.score().estimate, None]


def test_large_tables_are_measured_on_a_sample_that_keeps_copies_together(monkeypatch):
    monkeypatch.setattr(effects, "MOST_ROWS", 400)
    problem = define_problem(pd.concat([plain(1500)] * 3, ignore_index=True))
    finding = by_code(problem, "tree")["duplicate-rows"]
    assert re.search(r"measured on (39|40)\d of the rows", finding.effect)
    assert finding.answers[0].score < 0.8 and finding.answers[1].score > 0.97


@pytest.mark.parametrize("key", ["breast_cancer", "iris", "wine", "diabetes"])
def test_clean_samples_have_no_findings(key):
    assert by_code(sample(key)) == {}


def test_sorted_rows_matter_only_when_folds_follow_the_file():
    finding = by_code(sample("iris"), None, techniques.KFold(3, shuffle=False))["sorted-rows"]
    assert "100% “setosa”" in finding.evidence
    assert [answer.score for answer in finding.answers] == [pytest.approx(0.95, abs=0.03), 0]
    assert "sorted-rows" not in by_code(sample("iris"), None, techniques.StratifiedKFold(3, shuffle=False))
    assert by_code(define_problem(plain()), None, techniques.KFold(5, shuffle=False)) == {}


def test_rare_class():
    frame = plain()
    frame.loc[:2, "target"] = "odd"
    finding = by_code(define_problem(frame))["rare-class"]
    assert "“odd” (3 rows)" in finding.evidence
    assert finding.answers[-1].technique == techniques.StratifiedKFold(3)


def test_imbalance_offers_a_cut_off_before_weights():
    finding = by_code(sample("imbalanced"))["imbalance"]
    cut_off, weights = finding.answers
    assert "95.0%" in finding.evidence and cut_off.view == "cut-off" and weights.params == {"class_weight": "balanced"}
    assert "no-skill" not in by_code(sample("imbalanced"))


def test_overfit():
    finding = by_code(sample("diabetes"), "tree")["overfit"]
    assert "1.00" in finding.evidence and finding.answers[0].score > finding.answers[1].score + 0.2


@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("seed", range(5))
def test_noise_has_no_skill(task, seed):
    noise = np.random.default_rng(seed + 100).normal(size=200)
    frame = plain(seed=seed).assign(target=noise > 0 if task == "classification" else noise)
    assert "no-skill" in by_code(define_problem(frame), measure=False)


def test_too_few_rows():
    shuffles, curve = by_code(define_problem(plain(30)))["too-few-rows"].answers
    assert (shuffles.technique, curve.view) == (techniques.StratifiedKFold(5, repeats=10), "rows")
    finding = by_code(sample("iris"), None, techniques.HoldOut(0.2))["too-few-rows"]
    assert "30 test rows" in finding.evidence and finding.answers[0].technique == "recommended"


def test_another_metric_refits_nothing(monkeypatch):
    result = evaluate(sample("speakers"))
    audit(result)
    monkeypatch.delattr("cvcore.evaluation.evaluate.predict")
    new, same = audit(result, metric="log_loss")[0].answers
    assert new.score == result.score(metric="log_loss").estimate > same.score


@pytest.mark.parametrize("rows", [200, 300])
def test_no_skill_offers_a_model_that_finds_what_a_straight_one_cannot(rows):
    frame = plain(rows).assign(target=lambda f: f["a"] * f["b"] > 0)
    other, compare = by_code(define_problem(frame), None, techniques.KFold(3))["no-skill"].answers
    assert other.score == evaluate(define_problem(frame), other.model, techniques.KFold(3)).score().estimate > 0.75
    assert compare.view == "models"


@pytest.mark.parametrize(("model", "metric"), [("lda", "f1"), (Model("logistic", C=0.03), "accuracy"), ("knn", "mcc")])
def test_every_finding_has_something_to_click(model, metric):
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 60))).add_prefix("g")
    tables = [
        wide.assign(target=np.arange(40) % 2),
        plain(40).assign(target=np.arange(40) < 2),
        plain()[["a"]].assign(target=lambda f: f["a"] > 0),
        pd.concat([plain(patient_id=np.arange(200) // 4)] * 2, ignore_index=True),
    ]
    found = [each for frame in tables for each in audit(evaluate(define_problem(frame), model), metric=metric)]
    assert {"no-skill", "too-few-rows", "rare-class", "target-leak", "duplicate-rows"} <= {each.code for each in found}
    assert all(any(not answer.current for answer in each.answers) for each in found)


def test_a_classroom_formula_is_kept_and_asked_about():
    findings = by_code(define_problem(plain().assign(target=lambda f: 2 * f["a"] + f["b"])))
    without, kept = findings["dominant-columns"].answers
    assert findings["dominant-columns"].severity == "caution" and not all_clear(list(findings.values()))
    assert kept.current and kept.score > 0.99 and without.score < 0.05


def test_a_finding_that_no_answer_cures_is_not_called_handled():
    result = evaluate(define_problem(plain()))
    answers = (Answer("Cautious", "one way", current=True), Answer("Other", "the other", technique="recommended"))
    finding = Finding("Blends remain", "flatters", "Some are left.", question="Which?", answers=answers)
    scored = with_effects(Case(result, result.name(None), "accuracy", True), finding)
    assert scored.answers[0].score == scored.answers[1].score and scored.severity == "flatters"


def test_even_classes_with_a_few_copies_in_one_suggest_oversampling():
    frame = plain(400).assign(target=np.arange(400) < 210)
    frame = pd.concat([frame, frame.tail(20)], ignore_index=True)
    assert by_code(define_problem(frame), measure=False)["duplicate-rows"].severity == "flatters"


def test_a_model_that_is_clearly_worse_than_the_baseline_is_called_so():
    problem = define_problem(plain(300).assign(target=np.random.default_rng(9).normal(size=300)))
    assert by_code(problem, "tree", metric="rmse", rivals=False)["no-skill"].title == "Worse than the baseline"
