"""Every cut-off that a two-class model's scores allow, and the rules that choose one."""

import math
from dataclasses import dataclass

import numpy as np

CLEAR_SAVING = 2.5
"""Standard errors by which a cut-off must beat the textbook one. Above 2, because the best of many is tried."""
MOST_POINTS = 300


def points_to_draw(true_positives: np.ndarray, false_positives: np.ndarray) -> np.ndarray:
    """Return up to `MOST_POINTS` positions at even steps along the ROC curve, so that a rare class keeps its detail."""
    along = true_positives / true_positives[-1] + false_positives / false_positives[-1]
    return np.unique(np.searchsorted(along, np.linspace(0, 2, MOST_POINTS)))


@dataclass(frozen=True, eq=False)
class CutOffs:
    """Falling thresholds, from one that flags no row to one that flags them all, with the rows at or above each."""

    thresholds: np.ndarray
    true_positives: np.ndarray
    false_positives: np.ndarray

    @classmethod
    def of(cls, scores: np.ndarray, is_positive: np.ndarray) -> "CutOffs":
        """Return the cut-offs of rows that are sorted from the highest score down."""
        ends = np.flatnonzero(np.append(scores[1:] != scores[:-1], True))
        hits = is_positive.cumsum()[ends]
        return cls(np.append(np.inf, scores[ends]), np.append(0, hits), np.append(0, ends + 1 - hits))

    @property
    def flagged(self) -> np.ndarray:
        return self.true_positives + self.false_positives

    def position(self, threshold: float | np.ndarray) -> np.ndarray:
        """Return the position of the cut-off that flags the same rows as `threshold`."""
        return np.searchsorted(-self.thresholds, -threshold, side="right") - 1

    def costs(self, miss_cost: float) -> np.ndarray:
        return miss_cost * (self.true_positives[-1] - self.true_positives) + self.false_positives

    def cheapest(self, miss_cost: float, are_probabilities: bool, tests_per_row: float = 1) -> float:
        """Return 1 / (1 + miss_cost), which is best for calibrated probabilities, unless another is clearly cheaper."""
        costs = self.costs(miss_cost)
        best = int(costs.argmin())
        if are_probabilities:
            textbook = 1 / (1 + miss_cost)
            usual = self.position(textbook)
            # At the textbook cut-off, flagging one more row changes the cost with mean 0 and variance miss_cost.
            # Repeats of a row err together, so they are no more evidence than one test of it.
            rows_between = abs(self.flagged[best] - self.flagged[usual])
            if costs[usual] - costs[best] <= CLEAR_SAVING * math.sqrt(miss_cost * rows_between * tests_per_row):
                return textbook
        return self._threshold(best)

    def for_share(self, share: float) -> float:
        """Return the lowest threshold that flags no more than this share of the rows."""
        return self._threshold(int(np.searchsorted(self.flagged, round(share * self.flagged[-1], 6), "right")) - 1)

    def for_recall(self, recall: float, tests_per_row: float = 1) -> float:
        """Return the highest threshold that is expected to catch this share of new positives.

        Counting one more positive than there are allows for the new one, as in conformal prediction.
        """
        needed = math.ceil(round(recall * (self.true_positives[-1] + tests_per_row), 6))
        return self._threshold(int(np.searchsorted(self.true_positives, min(needed, self.true_positives[-1]))))

    def _threshold(self, position: int) -> float:
        """Return the threshold at a position. The last is minus infinity, to flag new rows that score lower still."""
        return -math.inf if position == len(self.thresholds) - 1 else float(self.thresholds[position])
