import numpy as np
import pandas as pd
import pytest

import cvcore
from cvcore.studies.subsample import subsample, subsample_note

ROWS = 20_000


def problem_with(y, **roles):
    frame = pd.DataFrame({"x": np.random.default_rng(0).normal(size=ROWS), "y": y} | roles)
    names = {"groups": False, "time": False} | {name: name for name in roles}
    return cvcore.define_problem(frame, "y", features=["x"], **names)


def classes():
    return np.random.default_rng(1).permutation(np.repeat(["a", "b", "rare"], [15_000, 4_997, 3]))


def test_classes_keep_their_shares_and_none_is_lost():
    whole = problem_with(classes())
    part = subsample(whole, 2_000)
    assert part.y.value_counts().to_dict() == {"a": 1_500, "b": 500, "rare": 3}
    assert part.X.index.is_monotonic_increasing and part.X.index.is_unique
    assert "2,003 of the 20,000 rows" in subsample_note(part) and not subsample_note(whole)
    assert part.key == subsample(whole, 2_000).key != subsample(whole, 2_000, seed=1).key != whole.key
    assert subsample(whole, ROWS) is whole


def test_a_numeric_target_keeps_its_spread():
    whole = problem_with(np.random.default_rng(1).lognormal(size=ROWS))
    shares = [0.1, 0.5, 0.9]
    np.testing.assert_allclose(subsample(whole, 1_000).y.quantile(shares), whole.y.quantile(shares), rtol=0.02)


def test_groups_stay_whole():
    whole = problem_with(classes(), groups=np.random.default_rng(2).integers(0, 2_000, ROWS))
    part = subsample(whole, 2_000)
    sizes = part.groups.value_counts()
    assert sizes.equals(whole.groups.value_counts().loc[sizes.index])
    assert len(part.y) == pytest.approx(2_000, rel=0.1) and set(part.y) == set(whole.y)


def test_a_few_large_groups_are_all_kept_and_thinned():
    part = subsample(problem_with(classes(), groups=np.arange(ROWS) % 5), 1_000)
    np.testing.assert_allclose(part.groups.value_counts(), [200] * 5, atol=5)


def test_the_whole_period_is_covered_evenly():
    part = subsample(problem_with(classes(), time=np.random.default_rng(2).permutation(ROWS)), 1_000)
    np.testing.assert_allclose(np.bincount(part.time // 2_000), [100] * 10, atol=6)
    assert part.structure == "time"
