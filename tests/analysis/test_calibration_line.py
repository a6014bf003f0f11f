import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import cvcore
from cvcore.analysis.calibration_line import calibration_line
from tests.examples import messy_problem


def imported(chances, happened):
    return cvcore.from_predictions(
        pd.DataFrame({"y": happened.astype(int), "p": chances}), "y", probability="p", positive=1
    )


@pytest.mark.parametrize(("model", "n_classes"), [("logistic", 2), ("naive_bayes", 2), ("lda", 3)])
def test_it_is_the_logistic_regression_on_the_log_odds(model, n_classes):
    result = cvcore.evaluate(messy_problem(n_rows=200, n_classes=n_classes), model)
    made, place = result.predictions_of(), result.problem.classes.tolist().index("yes")
    log_odds, happened = logit(made["p(yes)"].clip(1e-12, 1 - 1e-12).to_numpy()), made.actual == "yes"
    slope = LogisticRegression(C=1e12, tol=1e-10).fit(log_odds[:, None], happened).coef_.item()
    intercept = optimize.minimize_scalar(lambda shift: log_loss(happened, expit(log_odds + shift))).x
    found = calibration_line(result, model, place)
    assert (found.intercept.value, found.slope.value) == pytest.approx((intercept, slope), abs=1e-3)


def test_for_numbers_it_is_least_squares():
    result = cvcore.evaluate(messy_problem("regression"), "knn")
    made, found = result.predictions_of(), calibration_line(result)
    assert found.slope.value == pytest.approx(stats.linregress(made.predicted, made.actual).slope)
    assert found.intercept.value == pytest.approx((made.actual - made.predicted).mean())


def test_it_recovers_a_known_distortion_with_the_doubled_wald_variance():
    random = np.random.default_rng(0)
    log_odds = random.normal(size=5000)
    slope = calibration_line(imported(expit(2 * log_odds), random.random(5000) < expit(log_odds))).slope
    weights, design = expit(log_odds) * expit(-log_odds), np.column_stack([np.ones(5000), 2 * log_odds])
    variance = np.linalg.inv(design.T * weights @ design)[1, 1]
    assert slope.low < 0.5 < slope.high
    assert slope.high - slope.value == pytest.approx(1.96 * np.sqrt(2 * variance), rel=0.05)


def test_classes_that_are_cleanly_apart_have_no_slope():
    chances = np.linspace(0.1, 0.9, 20)
    found = calibration_line(imported(chances, chances > 0.5))
    assert np.isnan(found.slope.value) and found.intercept.value == pytest.approx(0, abs=1e-9)
