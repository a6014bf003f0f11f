"""A category with hundreds of values keeps its signal, and invents none."""

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import TargetEncoder

import cvcore
from cvcore import Model
from cvcore.models.learner import parts_of
from cvcore.techniques import KFold
from tests.examples import assert_same_as_refit

MODELS = ["ridge", Model("lightgbm", n_estimators=40), Model("tree", min_samples_leaf=5)]


def districts(effect, **design):
    """Three quarters of the variance lies between 150 districts, when `effect` is 1."""
    random = np.random.default_rng(0)
    codes = random.integers(0, 150, 2400)
    frame = pd.DataFrame(
        {
            "district": pd.Series([f"d{code}" for code in codes]).mask(random.random(2400) < 0.01),
            "x": np.where(random.random(2400) < 0.1, np.nan, random.normal(size=2400)),
            "site": random.integers(0, 40, 2400),
            "y": effect * random.normal(0, 3**0.5, 150)[codes] + random.normal(size=2400),
        }
    )
    return cvcore.define_problem(frame, "y", features=["district", "x"], **{"groups": False, "time": False} | design)


@pytest.mark.parametrize("design", [{}, {"groups": "site"}, {"time": "site"}], ids=str)
def test_the_signal_is_kept_and_noise_stays_at_chance(design):
    signal, noise = (cvcore.evaluate(districts(effect, **design), MODELS, KFold(3)) for effect in (1, 0))
    assert signal.score("ridge", "r2").estimate > 0.65
    assert signal.score("lightgbm", "r2").estimate > 0.5
    for model in signal.models:
        assert noise.score(model, "r2").estimate < 0.01
        assert_same_as_refit(signal, model)
        # Cross-fitting on random rows would not respect groups or time.
        assert not (design and any(isinstance(part, TargetEncoder) for part in parts_of(signal.pipeline(model))))
