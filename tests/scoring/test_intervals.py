import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import Ridge
from sklearn.metrics import root_mean_squared_error

import cvcore
from benchmarks.calibration import measured
from benchmarks.generators import SCENARIOS
from cvcore import techniques
from cvcore.scoring import METRICS
from tests.examples import messy_problem, plain_problem

TECHNIQUES = [
    techniques.HoldOut(),
    techniques.KFold(2),
    techniques.StratifiedKFold(3, repeats=2),
    techniques.LeaveOneOut(),
    techniques.GroupKFold(2),
    techniques.LeaveOneGroupOut(),
    techniques.TimeOrdered(1),
    techniques.TimeOrdered(2),
    techniques.MonteCarlo(3),
    techniques.Bootstrap(3),
]


def assert_sound(result):
    for model in result.models:
        for metric in result.metrics:
            score = result.score(model, metric)
            (low, high), (bottom, top) = score.interval, score.limits
            if np.isnan(score.estimate):
                assert score.note
                continue
            assert np.isfinite(score.interval).all() or score.unbounded, (model, metric)
            assert bottom <= low <= score.estimate <= high <= top, (model, metric)
            assert high - low > 1e-6, (model, metric)


@pytest.mark.parametrize("technique", TECHNIQUES, ids=lambda technique: technique.name)
@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_every_estimate_has_an_interval(technique, n_classes):
    problem = messy_problem("classification" if n_classes else "regression", n_rows=14, n_classes=n_classes or 2)
    assert_sound(cvcore.evaluate(problem, ["tree", cvcore.Model("knn", n_neighbors=2)], technique))


@pytest.mark.parametrize("technique", [techniques.KFold(5), techniques.HoldOut(0.01), techniques.GroupKFold(2)])
@pytest.mark.parametrize("task", ["classification", "regression"])
def test_perfect_scores_one_test_row_and_two_groups(technique, task):
    y = np.arange(40) % 2
    problem = plain_problem({"x": y, "g": np.arange(40) // 20}, y, task=task, features=["x"], groups="g")
    assert_sound(cvcore.evaluate(problem, ["tree", "linear" if task == "regression" else "logistic"], technique))


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_influence_is_the_change_from_adding_a_row(n_classes):
    problem = messy_problem("classification" if n_classes else "regression", n_classes=n_classes or 2)
    result = cvcore.evaluate(problem, "knn", techniques.KFold(3))
    by_fold, copies = result.run().by_fold, 300

    def with_extra(*rows):
        taken = np.concatenate([np.tile(np.arange(60), copies), rows]).astype(int)
        arrays = {name: value for name, value in vars(by_fold).items() if isinstance(value, np.ndarray)}
        names = arrays.keys() & {"actual", "predicted", "probabilities", "ranking", "part"}
        return replace(by_fold, **{name: arrays[name][taken] for name in names}).pooled

    plain, extended = with_extra(), [with_extra(row) for row in range(8)]
    for key in result.metrics:
        metric = METRICS[key]
        change = [(metric.score(each) - metric.score(plain))[0] * 60 * copies for each in extended]
        np.testing.assert_allclose(result.score(metric=key).influence()[:8], change, atol=2e-3, rtol=2e-3, err_msg=key)


def test_accuracy_gets_wilson_with_half_the_rows():
    score = cvcore.evaluate(messy_problem(n_rows=600), "lda", techniques.KFold(3)).score()
    expected = stats.binomtest(round(score.estimate * 300), 300).proportion_ci(method="wilson")
    assert score.interval == pytest.approx(tuple(expected), abs=0.003)


def test_repeats_add_no_rows():
    problem = messy_problem(n_rows=100)
    once, often = (cvcore.evaluate(problem, "tree", techniques.KFold(3, repeats=n)).score() for n in (1, 8))
    assert np.ptp(often.interval) == pytest.approx(np.ptp(once.interval), rel=0.1)


def test_copies_of_a_group_add_no_certainty():
    random = np.random.default_rng(0)
    x = random.normal(size=60)
    y = x + random.normal(size=60)

    def interval(copies):
        columns = {"x": np.repeat(x, copies), "g": np.repeat(np.arange(60), copies)}
        problem = plain_problem(columns, np.repeat(y, copies), features=["x"], groups="g")
        return cvcore.evaluate(problem, "linear", techniques.GroupKFold(5)).score(metric="mae").interval

    assert interval(10) == pytest.approx(interval(1), rel=0.03)


def share_covered(draw, model, n_rows, tables):
    """How often the RMSE's interval holds that of scikit-learn's fit on new rows."""
    covered = 0
    for seed in range(tables):
        X, y = draw(np.random.default_rng(seed), n_rows + 3000)
        problem = plain_problem({f"x{i}": each for i, each in enumerate(X.T)}, y, task="regression")
        result = cvcore.evaluate(problem.take(np.arange(n_rows)), model, techniques.KFold(10))
        fitted = result.pipeline().fit(problem.X[:n_rows], y[:n_rows])
        low, high = result.score(metric="rmse").interval
        covered += low <= root_mean_squared_error(y[n_rows:], fitted.predict(problem.X[n_rows:])) <= high
    return covered / tables


def test_a_line_through_long_tailed_columns_can_run_off():
    def draw(random, n_rows):
        X = random.lognormal(0, 1.5, (n_rows, 8))
        return X, np.log(X[:, 0]) + 3 * random.normal(size=n_rows)

    assert share_covered(draw, "ridge", 60, 60) >= 0.92


def test_rare_wild_misses_may_not_have_come_up_yet():
    def draw(random, n_rows):
        X = random.uniform(-1, 1, (n_rows, 1))
        noise = 0.1 * random.laplace(size=n_rows)
        return X, np.where(random.random(n_rows) < 0.004, -X[:, 0], X[:, 0]) + noise

    assert share_covered(draw, "ridge", 400, 60) >= 0.92


def test_a_long_tail_that_the_model_follows_leaves_a_limit():
    random = np.random.default_rng(0)
    x = random.lognormal(0, 1.2, 300)
    result = cvcore.evaluate(plain_problem({"x": x}, x + random.normal(size=300)), "ridge", techniques.KFold(10))
    assert result.score(metric="rmse").interval == pytest.approx((0.9, 1.15), abs=0.1)


def test_ordinary_errors_get_about_the_doubled_normal_interval():
    random = np.random.default_rng(0)
    x = random.normal(size=2000)
    problem = plain_problem({"x": x}, 100 * x + random.normal(size=2000))
    low, high = cvcore.evaluate(problem, "linear", techniques.KFold(10)).score(metric="mse").interval
    assert np.log(high / low) == pytest.approx(2 * 1.96 * (2 * 2 / 2000) ** 0.5, rel=0.08)


def test_luck_in_the_classes_drawn_is_counted_once():
    y = (np.arange(600) % 4 == 0).astype(int)
    result = cvcore.evaluate(plain_problem({"x": np.arange(600) % 7}, y), "tree", techniques.StratifiedKFold(3))
    expected = stats.binomtest(450, 600).proportion_ci(method="wilson")
    assert result.score("baseline", "accuracy").interval == pytest.approx(tuple(expected), abs=0.001)


def test_a_skewed_target_has_larger_values_to_come():
    def draw(random, n_rows):
        X = random.normal(size=(n_rows, 2))
        return X, np.exp(0.4 * (X[:, 0] + random.normal(size=n_rows)))

    assert share_covered(draw, "ridge", 150, 60) >= 0.92


def test_the_interval_does_not_depend_on_what_the_estimator_is_called():
    class Renamed(Ridge):
        pass

    result = cvcore.evaluate(messy_problem("regression"), [Ridge(), Renamed()], techniques.KFold(3))
    assert result.score(result.models[0]).interval == pytest.approx(result.score(result.models[1]).interval)


@pytest.mark.parametrize("repeats", [1, 3])
def test_a_few_rows_that_carry_the_error_leave_no_limit(repeats):
    random = np.random.default_rng(0)
    x = random.normal(size=300)
    y = x + random.normal(size=300) + 40 * (np.arange(300) < 3)
    result = cvcore.evaluate(plain_problem({"x": x}, y), "ridge", techniques.KFold(5, repeats=repeats))
    score = result.score(metric="rmse")
    assert score.interval[1] == np.inf == -result.score(metric="r2").interval[0]
    assert str(score).endswith("with no upper limit)") and "just 2 of the 300 rows" in score.unbounded
    assert np.isfinite(result.score().interval).all()
    report = cvcore.to_html(result, metric="rmse")
    assert score.unbounded in report and " to inf" not in report


@pytest.mark.parametrize(
    ("technique", "rows"), [(techniques.KFold(2), 100), (techniques.Bootstrap(9), 126), (techniques.KFold(5), None)]
)
def test_a_score_for_far_fewer_training_rows_says_so(technique, rows):
    note = cvcore.evaluate(messy_problem("regression", n_rows=200), "ridge", technique).summary.note[0]
    found = re.search(r"trained on about (\d+) of the 200 rows", note)
    assert (found and int(found[1])) == pytest.approx(rows, abs=5)


def test_more_folds_are_recommended_with_nearly_as_many_columns_as_rows():
    X = np.random.default_rng(0).normal(size=(100, 81))
    assert [techniques.recommend(plain_problem(X[:, :width], X[:, -1])).k for width in (10, 50, 80)] == [10, 20, 40]


def test_the_corrected_t_can_be_chosen():
    problem = messy_problem("regression")
    score = cvcore.evaluate(problem, "ridge", techniques.KFold(6), interval="corrected_t").score(metric="mae")
    known = stats.t(5, score.folds.mean(), score.folds.std(ddof=1) * np.sqrt(1 / 6 + 1 / 5))
    assert score.interval == pytest.approx(known.interval(0.95))
    assert (
        "needs two folds"
        in cvcore.evaluate(problem, None, techniques.HoldOut(), interval="corrected_t").summary.note[0]
    )
    with pytest.raises(cvcore.InputError, match="corrected_t"):
        cvcore.evaluate(problem, interval="wald")


@pytest.mark.parametrize("name", ["Five groups", "100 rows by 80 columns", "Forward, accelerating trend"])
def test_the_truth_is_seldom_worse_than_the_interval(name):
    scenario = next(each for each in SCENARIOS if each.name == name)
    assert measured(scenario, range(20)).worse.max() <= 0.1
