"""Whether classes were made by cutting a number into stretches. Either of the two may be the target."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.leaks.chance import kappa


@dataclass(frozen=True, eq=False)
class Cuts:
    """Rows in order of a number, cut into one stretch for each class."""

    values: np.ndarray
    classes: np.ndarray
    """Numbered in the order of their stretches."""
    borders: np.ndarray
    """The first row of each stretch but the lowest."""

    @classmethod
    def best(cls, values: np.ndarray, classes: np.ndarray) -> "Cuts":
        """Return the cuts that put the fewest rows on the wrong side. Equal values stay together."""
        order = np.argsort(values)
        values, classes = values[order], pd.factorize(classes[order])[0]
        classes = np.argsort(np.argsort(np.bincount(classes, np.arange(len(order))) / np.bincount(classes)))[classes]
        starts = np.append(np.flatnonzero(np.diff(values, prepend=-np.inf)), len(values))
        gains = (np.append(0, np.where(classes <= low, 1, -1).cumsum())[starts] for low in range(classes.max()))
        return cls(values, classes, np.sort([starts[gain.argmax()] for gain in gains]).astype(int))

    @cached_property
    def errors(self) -> np.ndarray:
        """The rows on the wrong side, but for those on a border's own value, where rounding mixes the classes."""
        wrong = self.classes != np.searchsorted(self.borders, np.arange(len(self.values)), side="right")
        finely_rounded = np.count_nonzero(np.diff(self.values)) >= thresholds.MOST_BANDS
        for border in self.borders[(self.borders > 0) & (self.borders < len(wrong)) & finely_rounded]:
            sides = (self.values == self.values[border - 1], self.values == self.values[border])
            mixed = max(sides, key=lambda side: wrong[side].sum())
            sizes = np.bincount(self.classes)[np.unique(self.classes[mixed])]
            if np.ptp(self.classes[mixed]) == 1 and mixed.sum() <= thresholds.BORDER_SHARE * sizes.min():
                wrong &= ~mixed
        return np.flatnonzero(wrong)

    @property
    def agreement(self) -> float:
        return kappa(len(self.classes) - len(self.errors), self.classes)

    @property
    def is_a_rule(self) -> bool:
        """Whether the classes were cut from the number, exactly or with exceptions, and do not merely lie apart."""
        excusable = self.agreement >= thresholds.NEARLY_ALL and self.has_exceptions
        return (self.agreement >= thresholds.CERTAIN or excusable) and not self.has_valleys

    @property
    def has_exceptions(self) -> bool:
        """Whether the errors lie far from the borders, as a rule's exceptions do. A sensor's lie next to them."""
        wrong = self.values[self.errors]
        ends = np.array([np.searchsorted(self.values, wrong), np.searchsorted(self.values, wrong, side="right")])
        distances = np.abs(ends[:, :, None] - self.borders).min(axis=(0, 2))  # Equal values are equally near.
        return bool(len(wrong) and np.median(distances) > thresholds.SCATTER * len(wrong))

    @property
    def has_valleys(self) -> bool:
        """Whether the rows thin out at the borders, as between kinds that really differ. A rule cuts anywhere."""
        edges = np.array([0, *self.borders, len(self.values)])
        smallest = np.diff(edges).min()
        reach = max(1, min(smallest // 3, thresholds.FEW_VALUES), smallest // 10)
        step = min(np.diff(np.unique(self.values)), default=0)  # At least what the values were rounded to.

        def spans(centres: np.ndarray) -> np.ndarray:
            ends = self.values.take([centres - reach, centres + reach - 1], mode="clip")
            return ends[1] - ends[0] + step

        middles = spans((edges[1:] + edges[:-1]) // 2)
        return bool(np.median(spans(self.borders) / np.maximum(middles[1:], middles[:-1])) > thresholds.VALLEY)
