import warnings

import numpy as np
import pytest

import cvcore
from cvcore import Model, Tuned
from cvcore.models import models_for
from cvcore.models.versions import logistic_c
from cvcore.techniques import KFold
from tests.examples import assert_same_as_refit, messy_problem


def test_the_setting_is_called_c_on_every_version():
    problem = messy_problem()
    assert logistic_c(Model("logistic", C=0.25).estimator(problem, 0)) == 0.25
    result = cvcore.evaluate(problem, Tuned("logistic", C=[0.001, 10.0], inner=2), KFold(2))
    assert list(cvcore.nested(result).search.settings) == ["C"]
    with warnings.catch_warnings(action="error"):
        assert_same_as_refit(result, "logistic")


@pytest.mark.parametrize("task", ["classification", "regression"])
def test_no_pipeline_warns(task):
    problem = messy_problem(task)
    for key in set(models_for(task)) - {"blend"}:
        with warnings.catch_warnings(action="error"):
            predicted = Model(key).pipeline(problem, 0).fit(problem.X, problem.y).predict(problem.X)
        assert np.shape(predicted) == problem.y.shape
