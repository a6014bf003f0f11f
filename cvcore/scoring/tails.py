"""When so few rows carry a loss that the data cannot bound its mean."""

import numpy as np

MOST_DOMINANT_SHARE = 0.05
"""With normal errors 12% of the rows carry half of the squared error. This is under half as many."""
MOST_DOMINANT_ROWS = 29
"""From 30 rows on, the usual rule of thumb trusts the mean of even a skewed variable."""


def dominant_rows(losses: np.ndarray) -> int:
    """Return how many rows carry half of the total loss, if they are too few to bound it by; else 0."""
    most = min(int(MOST_DOMINANT_SHARE * len(losses)), MOST_DOMINANT_ROWS)
    if not most or not (total := losses.sum()) > 0:
        return 0
    carried = np.sort(np.partition(losses, -most)[-most:])[::-1].cumsum()
    return int(carried.searchsorted(total / 2)) + 1 if carried[-1] >= total / 2 else 0
