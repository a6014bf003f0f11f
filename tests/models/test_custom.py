"""Estimators from other packages, each tested where it is installed."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

import cvcore
from cvcore import InputError, Tuned
from cvcore.techniques import HoldOut
from tests.examples import assert_same_as_refit, messy_problem, plain_problem
from tests.export.running import assert_reproduced, run_scripts


def xgboost():
    return pytest.importorskip("xgboost").XGBClassifier(n_estimators=5), "max_depth"


def lightgbm():
    return pytest.importorskip("lightgbm").LGBMClassifier(n_estimators=5, verbose=-1), "max_depth"


def catboost():
    return pytest.importorskip("catboost").CatBoostClassifier(iterations=5), "depth"


def imbalanced_learn():
    pytest.importorskip("imblearn")
    from imblearn.over_sampling import SMOTE
    from imblearn.pipeline import make_pipeline

    return make_pipeline(SMOTE(k_neighbors=2), KNeighborsClassifier()), "smote__k_neighbors"


def skrub():
    pipeline = pytest.importorskip("skrub").tabular_pipeline(LogisticRegression())
    return pipeline, "squashingscaler__max_absolute_value"


@pytest.mark.parametrize("make", [xgboost, lightgbm, catboost, imbalanced_learn, skrub])
def test_it_is_evaluated_tuned_and_exported_with_text_labels(make, tmp_path):
    estimator, setting = make()
    problem = messy_problem(n_classes=3)
    if make is imbalanced_learn:  # a pipeline gets the columns as they are
        problem = plain_problem(problem.X[["b", "count"]], np.where(problem.y == "yes", "yes", "no"))
    tuned = Tuned(estimator, inner=2, **{setting: [1, 3]})
    result = cvcore.evaluate(problem, [estimator, tuned], HoldOut())
    for model in result.models[:2]:
        assert_same_as_refit(result, model, tolerance=1e-6)
    assert cvcore.tune(problem, tuned).test().score(metric="accuracy").estimate > 0
    if make in (xgboost, imbalanced_learn, skrub):
        assert_reproduced(result, run_scripts({"own": result}, tmp_path)["own"])


def test_a_setting_that_the_estimator_lacks_is_named():
    with pytest.raises(InputError, match="has no parameter “depth”"):
        cvcore.evaluate(messy_problem(), Tuned(KNeighborsClassifier(), depth=[1, 2]))
