"""What a model said about the test rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

_ARRAYS = ("predicted", "probabilities", "margins")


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

    def take(self, entries: slice | np.ndarray) -> "Predictions":
        arrays = {name: array[entries] for name in _ARRAYS if (array := getattr(self, name)) is not None}
        return replace(self, **arrays)

    @classmethod
    def joined(cls, parts: Sequence["Predictions"]) -> "Predictions":
        if len(parts) == 1:
            return parts[0]

        def join(name: str) -> Any:
            arrays = [getattr(part, name) for part in parts]
            return None if arrays[0] is None else np.concatenate(arrays)

        return cls(**{name: join(name) for name in _ARRAYS}, seconds=sum(part.seconds for part in parts))


@dataclass(frozen=True, eq=False)
class Piece:
    """One model's predictions for some folds, end to end."""

    model: int
    folds: np.ndarray
    predictions: Predictions


@dataclass(frozen=True)
class Failure:
    """A fit that went wrong, as data, so that it crosses between processes."""

    model: int
    fold: int
    cause: str
