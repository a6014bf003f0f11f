import numpy as np
import pandas as pd

import cvcore


def finding(seed, drift=0.0, spread=0.0):
    """Over the later half, the feature's effect moves by `drift`, and the noise grows by `spread`."""
    random, late = np.random.default_rng(seed), np.maximum(np.linspace(-1, 1, 600), 0)
    x = random.normal(size=600)
    y = (3 - drift * late) * x + random.normal(size=600) * (1 + spread * late)
    frame = pd.DataFrame({"date": pd.date_range("2020-01-01", periods=600), "x": x, "y": y})
    result = cvcore.evaluate(cvcore.define_problem(frame, "y", time="date"), "ridge")
    return next((each for each in cvcore.audit(result, measure=False) if each.code == "growing-error"), None)


def test_a_model_that_ages_is_told_from_a_period_that_gets_harder():
    assert "going out of date" in finding(0, drift=4).message
    assert "harder to predict" in finding(0, spread=8).message


def test_a_steady_error_raises_nothing():
    assert not any(finding(seed) for seed in range(10))
