import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import cvcore
from cvcore import techniques
from tests.examples import assert_same_as_refit, plain_problem
from tests.export.running import assert_reproduced, run_scripts


def patients(n_patients, rows_each, seed=0):
    """The reading ranks one patient's rows almost perfectly, but each patient has a level of their own."""
    random = np.random.default_rng(seed)
    patient = np.arange(n_patients).repeat(rows_each)
    y = random.integers(0, 2, len(patient))
    reading = random.normal(0, 4, n_patients)[patient] + random.normal(2.5 * y)
    return plain_problem(
        {"reading": reading, "patient": patient}, y, features=["reading"], groups="patient", positive=1
    )


@pytest.mark.parametrize("technique", [techniques.LeaveOneGroupOut(), techniques.GroupKFold(5)])
@pytest.mark.parametrize(("key", "area"), [("roc_auc", roc_auc_score), ("average_precision", average_precision_score)])
def test_a_ranking_is_for_new_groups(technique, key, area):
    result, new = cvcore.evaluate(patients(10, 60), "logistic", technique), patients(3000, 2, seed=1)
    score, rows = result.score(metric=key), result.predictions_of()
    assert score.estimate == pytest.approx(area(rows.actual, rows["p(1)"]))
    assert score.interval[0] < area(new.y, new.X.reading) < score.interval[1]
    assert score.estimate < score.folds.mean() - 0.05
    gap = cvcore.compare(result, key).difference[0]
    assert gap == pytest.approx(score.estimate - result.score("baseline", key).estimate)


def test_folds_of_many_groups_are_still_averaged():
    assert cvcore.evaluate(patients(400, 2), "logistic", techniques.GroupKFold(5)).score(metric="roc_auc").averaged


def test_a_search_and_the_script_rank_across_groups(tmp_path):
    problem, tuned = patients(10, 30), cvcore.Tuned("logistic", C=[0.1, 1.0], metric="roc_auc")
    result = cvcore.evaluate(problem, tuned, techniques.GroupKFold(5))
    assert cvcore.nested(result).inner == pytest.approx(result.score(metric="roc_auc").estimate, abs=0.1)
    assert_same_as_refit(result, None, 1e-5)
    assert_reproduced(result, run_scripts({"patients": result}, tmp_path)["patients"])
