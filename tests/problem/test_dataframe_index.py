import numpy as np
import pandas as pd
import pytest

import cvcore

DAYS = pd.date_range("2021-01-01", periods=120)


def trend():
    random = np.random.default_rng(0)
    return pd.DataFrame({"y": np.arange(120) / 10 + random.normal(size=120), "x": random.normal(size=120)})


@pytest.mark.parametrize("index", [DAYS, DAYS.rename("day"), DAYS.to_period("D"), pd.Index(DAYS.date)])
def test_an_index_of_dates_gives_forward_folds_and_still_labels_the_rows(index):
    frame = trend().set_axis(index)
    result = cvcore.evaluate(cvcore.define_problem(frame[:100], 0))
    assert result.problem.target == "y" and result.splits.forward
    assert result.problem.X.index.equals(index[:100])
    later = cvcore.final_model(result).predict(frame[100:].drop(columns="y"))
    assert (later.predicted - frame.y[100:]).abs().mean() < 1.5


def test_named_levels_that_repeat_give_what_their_columns_give():
    frame = trend().assign(patient_id=np.arange(120) // 6, visit=np.arange(120) % 6)
    plain = cvcore.define_problem(frame, "y")
    for levels in (["patient_id"], ["patient_id", "visit"]):
        problem = cvcore.define_problem(frame.set_index(levels), "y")
        assert problem.groups.equals(plain.groups) and set(problem.features) == set(plain.features)


def test_columns_with_two_levels_can_be_predicted_from():
    frame = trend().set_axis(pd.MultiIndex.from_tuples([("y", "mean"), ("x", "mean")]), axis=1)
    final = cvcore.final_model(cvcore.evaluate(cvcore.define_problem(frame, "y mean")))
    np.testing.assert_allclose(final.predict(frame).predicted, final.pipeline.predict(final.problem.X))
