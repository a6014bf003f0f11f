import numpy as np
import pytest
from scipy import stats

import cvcore
from cvcore import techniques
from cvcore.scoring import beats_baseline
from tests.examples import plain_problem
from tests.export.running import assert_reproduced, run_scripts

TIME = np.arange(600)


def forward(x, y, k=6, model=None):
    problem = plain_problem({"x": x, "t": TIME}, y, features=["x"], time="t")
    return cvcore.evaluate(problem, model, techniques.TimeOrdered(k, horizon=50))


def test_wape_and_skill_are_ratios_of_absolute_errors(tmp_path):
    x, noise = np.random.default_rng(0).normal(size=(2, 600))
    result = forward(x, 10 + x + noise)
    misses = {name: (rows.actual - rows.predicted).abs().sum() for name, rows in result.predictions.groupby("model")}
    ours = misses.pop("ridge")
    assert result.baseline() == min(misses, key=misses.get)
    assert result.score(metric="wape").estimate == pytest.approx(ours / result.predictions_of().actual.sum())
    assert result.score(metric="skill").estimate == pytest.approx(1 - ours / min(misses.values()))
    assert beats_baseline(result, metric="skill") and beats_baseline(result, metric="wape")
    assert_reproduced(result, run_scripts({"forward": result}, tmp_path)["forward"])


def test_the_interval_is_the_prediction_interval_for_one_more_fold():
    random = np.random.default_rng(0)
    x = random.normal(size=600)
    score = forward(x, x + random.normal(size=600) * (1 + TIME // 50 % 2)).score(metric="mae")
    reach = stats.t.ppf(0.975, 5) * score.folds.std(ddof=1) * np.sqrt(1 + 1 / 6)
    assert np.log(score.interval) == pytest.approx(
        np.log(score.estimate) + np.array([-1, 1]) * reach / score.estimate, abs=2e-3
    )


@pytest.mark.parametrize("quiet_folds", [[8], [6, 7, 9, 10]])
def test_folds_that_all_rank_well_give_a_narrow_interval_however_they_drift(quiet_folds):
    random = np.random.default_rng(0)
    y = (TIME % 25 < 10) & ~np.isin(TIME // 50, quiet_folds)
    result = forward(3.5 * y + random.normal(size=600) + 3 * np.sin(TIME // 50), y, model="logistic")
    score = result.score(metric="roc_auc")
    assert score.averaged and 0.75 < score.interval[0] < np.nanmin(score.folds)
    assert beats_baseline(result, metric="roc_auc")
