"""What a model said about the test rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Predictions:
    """Arrays run along `Splits.test_rows`, with one column per entry of `Problem.classes`."""

    predicted: np.ndarray
    """Positions in `Problem.classes`, or values."""
    probabilities: np.ndarray | None = None
    margins: np.ndarray | None = None
    """From a classifier without probabilities: higher means more like that class."""
    seconds: float = 0.0
    search: Any = None
    """From a model that tunes itself: what it tried and chose in each fold."""

    @classmethod
    def joined(cls, parts: Sequence["Predictions"]) -> "Predictions":
        def join(name: str) -> Any:
            arrays = [getattr(part, name) for part in parts]
            return None if arrays[0] is None else np.concatenate(arrays)

        return cls(join("predicted"), join("probabilities"), join("margins"), sum(part.seconds for part in parts))


@dataclass(frozen=True)
class Failure:
    """A fit that went wrong, as data, so that it crosses between processes."""

    fold: int
    cause: str
