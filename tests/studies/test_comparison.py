import numpy as np
import pytest

import cvcore
from cvcore import techniques
from cvcore.charts.comparison import paired_chart, ranking_chart
from tests.examples import messy_problem


@pytest.mark.parametrize(
    "technique",
    [techniques.KFold(5), techniques.LeaveOneOut(), techniques.HoldOut(), techniques.TimeOrdered(2)],
    ids=lambda each: each.key,
)
@pytest.mark.parametrize(("task", "metric"), [("classification", "log_loss"), ("regression", "rmse")])
def test_models_are_compared_under_every_kind_of_technique(technique, task, metric):
    found = cvcore.compare_models(cvcore.evaluate(messy_problem(task), ["svm", "knn", "tree"], technique), metric)
    place = {model: place for place, model in enumerate(found.ranking.model)}
    assert (found.pairs.a.map(place) < found.pairs.b.map(place)).all()
    assert not found.pairs_in_words()["Ahead by"].str.startswith("−").any()
    assert len(found.paired_scores()) == min(len(found.result.splits), 30)
    assert ranking_chart(found).data
    assert paired_chart(found).data


def test_paired_scores_are_the_folds_own():
    result = cvcore.evaluate(messy_problem(), ["logistic", "tree"], techniques.KFold(5))
    found = cvcore.compare_models(result)
    np.testing.assert_array_equal(found.paired_scores()["tree"], result.score("tree").folds)
    assert "best of 2" in found.correction
    assert cvcore.compare_models(cvcore.with_models(result, "tree")).correction == ""


def test_the_ranking_leaves_room_beyond_its_intervals():
    found = cvcore.compare_models(cvcore.evaluate(messy_problem(), ["logistic", "tree"], techniques.KFold(3)))
    left, right = ranking_chart(found).to_dict()["layout"]["xaxis"]["range"]
    assert left < found.ranking.low.min() < found.ranking.high.max() < right
