"""When so few rows carry a loss, or could, that the data cannot bound its mean."""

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


def missed_extremes(values: np.ndarray, squared_errors: np.ndarray) -> int:
    """Return how many rows dominate the variance of `values`, if they are missed by half their distance; else 0.

    The values are the target or the predictions. Either way, the errors then share their long tail. Rows that lie no
    further out than the usual error are not extreme.
    """
    squares = (values - values.mean()) ** 2
    if not (rows := dominant_rows(squares)):
        return 0
    extreme = np.argpartition(squares, -rows)[-rows:]
    distance, miss, usual = np.sqrt([squares[extreme].mean(), squared_errors[extreme].mean(), squared_errors.mean()])
    return rows if distance > usual and miss >= distance / 2 else 0
