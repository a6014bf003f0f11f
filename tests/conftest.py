import os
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
