from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats
from sklearn import datasets, model_selection
from sklearn.svm import SVC

import cvcore
from benchmarks.comparisons import contest
from cvcore import Model, techniques
from cvcore.scoring import beats_baseline, conclusion, corrected_best, ranking
from cvcore.scoring.comparison import holm
from cvcore.scoring.wording import among_models
from tests.examples import messy_problem, plain_problem
from tests.scoring.test_intervals import TECHNIQUES

NEAREST = Model("knn", n_neighbors=1)
TEN_FOLD = techniques.StratifiedKFold(10)


@pytest.fixture(scope="module")
def cancer():
    problem = plain_problem(*datasets.load_breast_cancer(return_X_y=True), positive=0)
    return cvcore.evaluate(problem, ["logistic", "svm", Model("tree", max_depth=1)], techniques.StratifiedKFold(10))


def test_the_example_in_the_scikit_learn_guide():
    problem = plain_problem(*datasets.make_moons(noise=0.352, random_state=1, n_samples=100), positive=1)
    folds = model_selection.RepeatedStratifiedKFold(n_splits=10, n_repeats=10, random_state=0)
    result = cvcore.evaluate(problem, [SVC(kernel="rbf"), SVC(kernel="linear")], folds)
    pair = cvcore.compare(result, "roc_auc").iloc[0]
    assert (pair.t, pair.same) == pytest.approx((0.750, 0.432), abs=1e-3)
    assert cvcore.compare(result, "roc_auc", margin=0).a_better[0] == pytest.approx(0.773, abs=1e-3)


def test_it_is_the_corrected_t_on_the_fold_scores():
    result = cvcore.evaluate(messy_problem("regression"), ["ridge", "tree"], techniques.KFold(6))
    gaps = result.score("ridge", "mae").folds - result.score("tree", "mae").folds
    known = stats.t(5, gaps.mean(), gaps.std(ddof=1) * np.sqrt(1 / 6 + 1 / 5))
    pair = cvcore.compare(result, "mae", margin=0.1).iloc[0]
    assert (pair.low, pair.high) == pytest.approx(known.interval(0.95))
    assert (pair.a_better, pair.b_better) == pytest.approx((known.cdf(-0.1), known.sf(0.1)))
    assert pair.p_unadjusted == pytest.approx(2 * known.sf(0))


def test_holm():
    adjusted = holm(np.array([0.01, 0.04, np.nan, 0.03, 0.005]))
    np.testing.assert_allclose(adjusted, [0.03, 0.06, np.nan, 0.06, 0.02])


@pytest.mark.parametrize("technique", TECHNIQUES, ids=lambda technique: technique.name)
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_every_technique_and_metric(technique, task):
    result = cvcore.evaluate(messy_problem(task, n_rows=24), ["knn", Model("knn", n_neighbors=5), "tree"], technique)
    for metric in result.metrics:
        table = cvcore.compare(result, metric)
        known = table.dropna()
        assert table.note[table.p_value.isna()].str.len().all()
        assert (known.low <= known.difference).all() and (known.difference <= known.high).all()
        np.testing.assert_allclose(known.a_better + known.b_better + known.same, 1)
        assert conclusion(result, metric).endswith(".")
        if np.isfinite(result.score(metric=metric).estimate):
            assert (table.p_value[0], table.same[0]) == (1, 1)
            best = corrected_best(result, metric)
            assert best.low <= best.corrected <= best.high
            assert result.score(metric=metric).metric.sign * (best.estimate - best.corrected) >= 0


@pytest.mark.parametrize("metric", ["f1", "roc_auc"])
def test_leave_one_out_tells_models_apart_where_no_fold_has_a_score(metric):
    problem = plain_problem(*datasets.make_circles(60, noise=0.1, factor=0.3, random_state=0), positive=1)
    assert cvcore.compare(cvcore.evaluate(problem, ["knn", "logistic"], techniques.LeaveOneOut()), metric).t[0] > 3


def test_one_test_row_is_too_few_to_compare():
    result = cvcore.evaluate(messy_problem("regression"), ["ridge", "tree"], techniques.HoldOut(0.01))
    assert cvcore.compare(result, "mae").p_value.isna().all()
    assert conclusion(result, "mae").startswith("One test row cannot show")


@pytest.mark.parametrize("margin", [-1, np.nan, "1%"])
def test_a_bad_margin_is_refused(cancer, margin):
    with pytest.raises(cvcore.InputError, match="margin"):
        cvcore.compare(cancer, margin=margin)


def test_ranking_and_conclusion(cancer):
    assert ranking(cancer).model.tolist()[2:] == ["tree", "baseline"]
    losses = ranking(cancer, "log_loss")
    assert losses.model.tolist() == ["logistic", "tree", "baseline", "svm"]
    assert losses["rank"].tolist()[:3] == [1, 2, 3]
    assert conclusion(cancer).endswith(" can't be told apart; both beat the decision tree.")
    assert conclusion(cancer, "log_loss") == (
        "Logistic regression beats the decision tree. "
        "The support vector machine has no score: this model gives no probabilities."
    )


def test_the_words_are_true_for_every_pattern_of_four_models():
    pairs = list(combinations("ABCD", 2))
    for pattern in product([False, True], repeat=len(pairs)):
        clear = {pair for pair, apart in zip(pairs, pattern, strict=True) if apart}
        claimed, named = set(), set()
        for sentence in among_models({b: [a for a in "ABCD" if (a, b) in clear] for b in "ABCD"}):
            winners, losers = ([c for c in part if c.isupper()] for part in sentence.partition("beat")[::2])
            assert "told apart" not in sentence or not clear & set(combinations(winners, 2))
            claimed |= set(product(winners, losers))
            named |= {*winners, *losers}
        assert claimed <= clear
        assert {b for _, b in claimed} == {b for _, b in clear}
        assert named == set("ABCD")


def test_guessing_does_not_beat_the_baseline_even_on_f1():
    results = [contest(NEAREST, "classification", TEN_FOLD, seed, count=1, signal=0) for seed in range(70)]
    for metric in results[0].metrics:
        assert sum(beats_baseline(result, metric=metric) for result in results) <= 2, metric
    assert conclusion(results[0], "f1").endswith(" is not clearly better than the baseline.")


@pytest.mark.parametrize("technique", [techniques.StratifiedKFold(4), techniques.LeaveOneOut()])
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_plain_skill_beats_the_baseline_on_a_small_table(technique, task):
    x = np.r_[0:10, 20:30].astype(float)
    problem = plain_problem({"x": x}, x > 15 if task == "classification" else x + np.sin(x), task=task)
    result = cvcore.evaluate(problem, "logistic" if task == "classification" else "ridge", technique)
    assert [metric for metric in result.metrics if not beats_baseline(result, metric=metric)] == []
    assert not beats_baseline(result, "baseline")


def test_a_clear_winner_needs_no_correction(cancer):
    best = corrected_best(cvcore.with_models(cancer, ["logistic", Model("tree", max_depth=1)]))
    assert (best.model, best.shares["logistic"]) == ("logistic", 1)
    assert best.corrected == pytest.approx(best.estimate)


@pytest.mark.parametrize("technique", [TEN_FOLD, techniques.LeaveOneOut()])
def test_equally_good_models_are_seldom_called_different(technique):
    results = (contest(NEAREST, "classification", technique, seed, count=2, signal=1) for seed in range(100))
    assert np.mean([cvcore.compare(result).p_value[0] < 0.05 for result in results]) <= 0.05


def test_the_corrected_best_of_many_is_at_chance_on_noise():
    results = (contest(NEAREST, "classification", TEN_FOLD, seed, count=8, signal=0) for seed in range(40))
    bests = [corrected_best(result, "balanced_accuracy") for result in results]
    assert np.mean([best.estimate for best in bests]) > 0.56
    assert np.mean([best.corrected for best in bests]) == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("technique", [techniques.LeaveOneGroupOut(), techniques.TimeOrdered(3), techniques.HoldOut()])
def test_a_perfect_model_beats_the_baseline_with_few_groups_or_periods(technique):
    y = np.arange(200) % 2
    problem = plain_problem({"x": y, "g": np.arange(200) // 50}, y, features=["x"], groups="g")
    result = cvcore.evaluate(problem, "logistic", technique)
    assert all(beats_baseline(result, metric=metric) for metric in ("accuracy", "f1", "roc_auc", "log_loss"))


def test_squared_losses_agree_on_skill_under_a_trend():
    random = np.random.default_rng(0)
    y = np.linspace(0, 10, 120) + 2 * random.normal(size=120)  # which repeating the last value cannot follow
    problem = plain_problem({"x": y + random.normal(size=120)}, y)
    result = cvcore.evaluate(problem, "ridge", techniques.TimeOrdered(4))
    assert all(beats_baseline(result, metric=metric) for metric in result.metrics)
