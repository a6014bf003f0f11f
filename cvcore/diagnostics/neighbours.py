"""Nearest rows, at a cost that grows with the number of rows and not with its square."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.survey import Survey

BLOCK_ROWS = 2000
PROBED_ROWS = 200
"""Rows tested first: enough to tell a share of a tenth from chance. The rest are searched only if these show it."""
NO_PAIRS = np.empty((2, 0), int)


class FeatureSpace:
    """The survey's numeric features as standardised coordinates, computed only for the rows asked for."""

    def __init__(self, survey: Survey) -> None:
        self.columns = survey.readings
        sample = pd.DataFrame(self._values(survey.sample[:BLOCK_ROWS]))
        self.centres = sample.median().fillna(0).to_numpy()
        # Squares of very large numbers would overflow.
        largest = np.maximum(sample.abs().max().fillna(0).to_numpy(), 1e-300)
        spreads = (sample / largest).std().to_numpy() * largest
        self.scales = np.where(spreads > 0, spreads, np.inf)

    def _values(self, rows: np.ndarray) -> np.ndarray:
        return np.array([column.numbers[rows] for column in self.columns]).T

    def points(self, rows: np.ndarray) -> np.ndarray:
        return np.nan_to_num((self._values(rows) - self.centres) / self.scales).clip(-1e6, 1e6)

    def blocks(self, rows: np.ndarray, seed: int) -> Iterator[np.ndarray]:
        """Yield blocks of nearby rows, by halving along one column after another. Each seed cuts elsewhere."""
        if len(rows) <= BLOCK_ROWS:
            yield rows
            return
        # A column that most rows tie in would part near-copies at random, so the wider of two is taken.
        sample = self.points(rows[:PROBED_ROWS])
        places = np.random.default_rng([seed, len(rows)]).permutation(len(self.columns))[:2]
        widths = np.ptp(np.quantile(sample[:, places], [0.25, 0.75], axis=0), axis=0)
        values = self.columns[int(places[widths.argmax()])].numbers[rows]
        for half in np.array_split(np.argpartition(values, len(rows) // 2), 2):
            yield from self.blocks(rows[np.sort(half)], seed)


def target_gaps(survey: Survey, rows: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Return how much the target differs in each pair of positions in `rows`: on average 1 for unrelated rows."""
    outcomes = survey.outcomes(rows)
    return ((outcomes[one] - outcomes[other]) ** 2).mean(axis=-1) / 2


def share_their_target(survey: Survey, rows: np.ndarray, one: np.ndarray, other: np.ndarray) -> bool:
    """Return whether these pairs of positions in `rows` have much the same target."""
    return bool(target_gaps(survey, rows, one, other).mean() <= 1 - thresholds.VERY_GOOD)


def nearest_points(points: np.ndarray, count: int, neighbours: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the nearest other points to each of the first `count`, and their distances, nearest first."""
    neighbours = min(neighbours, len(points) - 1)
    squares = np.einsum("ij,ij->i", points, points)
    distances = squares[:count, None] + squares - 2 * points[:count] @ points.T
    np.fill_diagonal(distances, np.inf)
    nearest = np.argpartition(distances, neighbours - 1)[:, :neighbours]
    distances = np.take_along_axis(distances, nearest, 1)
    order = np.argsort(distances)
    return np.take_along_axis(nearest, order, 1), np.sqrt(np.take_along_axis(distances, order, 1).clip(1e-12))
