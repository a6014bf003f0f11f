import re

import numpy as np
import pandas as pd
import pytest

import cvcore
from cvcore.samples import SAMPLES
from cvcore.scoring.verdict import verdict
from tests.examples import plain_problem


def evaluated(sample, model=None):
    return cvcore.evaluate(cvcore.define_problem(SAMPLES[sample].load(), SAMPLES[sample].target), model)


@pytest.mark.parametrize(
    ("sample", "metric", "pattern"),
    [
        (
            "breast_cancer",
            None,
            r"Logistic regression gets about 9\d in 100 new rows right \(9\d to 99\); .*“benign” gets 63\.",
        ),
        ("breast_cancer", "precision", r"has precision 9\d\.\d% \(.*\) on new rows\.$"),
        ("diabetes", None, r"typically off by 5\d\.\d on new rows, with R² 0\.[45]"),
        ("diabetes", "mae", r"off by 4\d\.\d on average .*R² .*always answering the average is off by 6\d\.\d"),
        ("speakers", None, "rows from a new speaker"),
        ("drift", "rmse", "a day over the next 28 days"),
    ],
)
def test_the_sentence_says_what_was_measured(sample, metric, pattern):
    assert re.search(pattern, verdict(evaluated(sample), None, metric))


def test_a_metric_that_the_model_lacks_is_explained():
    assert "gives no probabilities" in verdict(evaluated("iris", "svm"), None, "log_loss")


def test_pure_noise_is_no_better_than_the_baseline():
    random = np.random.default_rng(5)
    problem = plain_problem(random.normal(size=(200, 5)), random.choice(["a", "b"], 200))
    assert "no better than the baseline" in verdict(cvcore.evaluate(problem))


def test_a_lead_that_could_be_luck_and_a_clear_loss_are_told_apart():
    few = plain_problem({"x": [1, 2, 3, 7, 4, 6, 8, 9]}, [*"aaaabbbb"])
    assert "is not clearly better than the baseline" in verdict(cvcore.evaluate(few))
    random = np.random.default_rng(0)
    noise = plain_problem(random.normal(size=(400, 3)), random.normal(size=400))
    assert "does worse than the baseline" in verdict(cvcore.evaluate(noise, "tree"))


def test_arguments_can_be_named():
    result = evaluated("iris")
    assert verdict(result, metric="f1") == verdict(result, None, "f1") != verdict(result)


def test_a_name_that_a_user_gave_keeps_its_case():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"y": [0, 1] * 50, "fold": np.arange(100) // 20})
    frame = frame.assign(my_xgb=random.random(100), my_glm=random.random(100))
    result = cvcore.from_predictions(frame, actual="y", probability=["my_xgb", "my_glm"], fold="fold")
    assert cvcore.scoring.conclusion(result).startswith("my_")
