"""Forests and boosting with fewer trees are the first trees of the largest, so only that one is grown."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)

from cvcore.engine.batches import FitCost, refit_seconds
from cvcore.engine.prepare import Encoded, prepare
from cvcore.engine.recognise import Test, anything, one_of
from cvcore.engine.refit import as_float32, widen
from cvcore.engine.shortcuts.shortcut import Shortcut, Solved, is_count
from cvcore.models import Model
from cvcore.techniques import Splits

Stages = Callable[[Any, np.ndarray], Iterator[np.ndarray]]


def _solve(count: str, stages: Stages, data: Encoded, splits: Splits, estimators: Sequence[Any]) -> Iterator[Solved]:
    families: dict[str, dict[int, int]] = {}
    for i, estimator in enumerate(estimators):
        params = estimator.get_params(deep=False)
        families.setdefault(repr(params | {count: None}), {})[i] = params[count]
    for fold, (train, test) in enumerate(splits):
        seen, unseen = prepare(data, train, test, scaled=False)
        for sizes in families.values():
            largest = deepcopy(estimators[max(sizes, key=sizes.__getitem__)])
            with suppress(ValueError):  # the refit explains it
                largest.fit(seen, data.outcomes[train])
                if data.n_classes and len(largest.classes_) < 2:
                    continue
                for size, values in enumerate(stages(largest, unseen), start=1):
                    for i in (i for i, wanted in sizes.items() if wanted == size):
                        full = widen(values, largest.classes_, data.n_classes) if data.n_classes else values.copy()
                        yield Solved(i, np.array([fold]), full, exact_ties=stages is _forest_stages)


def _forest_stages(forest: Any, unseen: np.ndarray) -> Iterator[np.ndarray]:
    rows, total = as_float32(unseen), 0.0
    for size, tree in enumerate(forest.estimators_, start=1):
        total = total + getattr(tree, "predict_proba", tree.predict)(rows, check_input=False)
        yield total / size


def _boosting_stages(boosting: Any, unseen: np.ndarray) -> Iterator[np.ndarray]:
    return getattr(boosting, "staged_predict_proba", boosting.staged_predict)(unseen)


def _shortcut(key: str, kinds: Sequence[type], count: str, stages: Stages, tests: dict[str, Test]) -> Shortcut:
    free = ("max_depth", "min_samples_leaf", "max_leaf_nodes", "max_features", "class_weight", "random_state")
    return Shortcut(
        dict.fromkeys(kinds, {count: is_count} | dict.fromkeys(free, anything) | tests),
        partial(_solve, count, stages),
        lambda size, n_models: FitCost(0, n_models * refit_seconds(Model(key), size) / 2),
        lambda size, n_models: n_models > 1,
        fits_estimators=True,
        standardised=False,
    )


FOREST = _shortcut(
    "forest",
    (RandomForestClassifier, RandomForestRegressor),
    "n_estimators",
    _forest_stages,
    dict.fromkeys(("criterion", "min_samples_split", "max_samples"), anything),
)
BOOSTING = _shortcut(
    "boosting",
    (HistGradientBoostingClassifier, HistGradientBoostingRegressor),
    "max_iter",
    _boosting_stages,
    dict.fromkeys(("learning_rate", "l2_regularization", "categorical_features"), anything)
    | {"early_stopping": one_of(False)},
)
