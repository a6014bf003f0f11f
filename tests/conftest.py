import os
from dataclasses import replace
from pathlib import Path

import pytest

# With a test on every core, OpenMP threads that spin while they wait slow the boosters a hundredfold.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

REAL_FILES = Path(__file__).resolve().parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def real_files():
    """Public data sets, kept outside the project because their licences are unverified."""
    if not REAL_FILES.is_dir():
        pytest.skip("the real data files (../shared/data) are not beside this checkout")
    return REAL_FILES


@pytest.fixture
def small_blend(monkeypatch):
    """With few trees, since scikit-learn's own refit fits each member for every mix."""
    from cvcore.models import MODELS  # only once OpenMP has been told how to wait

    members = MODELS["blend"].members

    def few(problem):
        return {
            name: (key, params | {"n_estimators": 4, "learning_rate": 0.5} if key == "lightgbm" else params)
            for name, (key, params) in members(problem).items()
        } | {"trees": ("extra_trees", {"n_estimators": 3})}

    monkeypatch.setitem(MODELS, "blend", replace(MODELS["blend"], members=few))
