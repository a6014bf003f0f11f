import numpy as np
import pytest

import cvcore
from tests.imported.files import ROWS, cases


def share_right(y_true, y_pred):
    return np.mean(y_true == y_pred)


def average_miss(y_true, y_pred):
    return np.mean(abs(y_true - y_pred))


@pytest.mark.parametrize(
    ("classes", "function", "key"), [(("no", "yes"), share_right, "accuracy"), ((), average_miss, "mae")]
)
def test_a_function_serves_the_checks_the_subgroups_and_the_report(classes, function, key):
    problem = cvcore.define_problem(cases(classes, patient=ROWS // 5), "y", groups="patient")
    result = cvcore.evaluate(problem, ["knn", "tree"])
    own, known = (cvcore.audit(result, metric=metric)[0] for metric in (function, key))
    assert [answer.score for answer in own.answers] == pytest.approx([answer.score for answer in known.answers])
    assert own.effect.startswith(function.__name__)
    own, known = (cvcore.subgroups(result, by="b", metric=metric) for metric in (function, key))
    np.testing.assert_allclose(own.estimate, known.estimate)
    assert len(cvcore.subgroups(result, metric=function)) == len(cvcore.subgroups(result, metric=key))
    assert f"has {function.__name__} {result.score(metric=function)}" in cvcore.to_html(result, metric=function)
