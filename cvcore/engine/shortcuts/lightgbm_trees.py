"""LightGBM without its scikit-learn wrapper, which writes each model out as text and reads it back.

Among models that differ only in the number of trees, only the largest is grown.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from cvcore.engine.batches import FitCost, refit_seconds
from cvcore.engine.prepare import Encoded, prepare
from cvcore.engine.refit import widen
from cvcore.engine.shortcuts.shortcut import Shortcut, Solved, is_count
from cvcore.models import Model
from cvcore.models.boosters import LIGHTGBM_PARAMETERS
from cvcore.models.learner import defaults_of
from cvcore.techniques import Splits

_WRAPPERS = ("lightgbm.sklearn.LGBMClassifier", "lightgbm.sklearn.LGBMRegressor")
"""By name, so that LightGBM is not imported until it is used."""
_WRAPPERS_OWN = ("n_estimators", "class_weight", "objective", "importance_type")
"""It hands every other parameter to the training as it is."""
_KNOWN_EXTRAS = {*LIGHTGBM_PARAMETERS, "cat_feature", "deterministic", "force_col_wise", "force_row_wise"}


def _understands(estimator: Any) -> bool:
    kind: type = type(estimator)
    if f"{kind.__module__}.{kind.__name__}" not in _WRAPPERS:
        return False
    params = estimator.get_params()
    return (
        params.keys() - defaults_of(kind).keys() <= _KNOWN_EXTRAS
        and (params["boosting_type"], params["class_weight"], params["objective"]) == ("gbdt", None, None)
        and is_count(params["n_estimators"])
        and params["n_jobs"] in (0, 1)
        and isinstance(params["random_state"], int)
    )


def _solve(data: Encoded, splits: Splits, estimators: Sequence[Any]) -> Iterator[Solved]:
    import lightgbm

    families: dict[str, tuple[dict[str, Any], dict[int, int]]] = {}
    for i, estimator in enumerate(estimators):
        params = {name: value for name, value in estimator.get_params().items() if name not in _WRAPPERS_OWN}
        families.setdefault(repr(params), (params, {}))[1][i] = estimator.n_estimators
    for fold, (train, test) in enumerate(splits):
        seen, unseen = prepare(data, train, test, scaled=False)
        labels, present = data.outcomes[train], np.empty(0)
        if data.n_classes:
            present, labels = np.unique(labels, return_inverse=True)
        if len(present) == 1 or len(train) < 2:
            continue
        for params, sizes in families.values():
            params = params | _objective(len(present))
            with suppress(lightgbm.basic.LightGBMError, ValueError, TypeError):  # the refit explains it
                rows = lightgbm.Dataset(seen, labels, params=params)
                booster = lightgbm.train(params, rows, max(sizes.values()), keep_training_booster=True)
                for i, size in sizes.items():
                    values = np.asarray(booster.predict(unseen, num_iteration=size, num_threads=params["n_jobs"]))
                    values = np.column_stack([1 - values, values]) if len(present) == 2 else values
                    yield Solved(i, np.array([fold]), widen(values, present, data.n_classes))


def _objective(n_classes: int) -> dict[str, Any]:
    if n_classes > 2:
        return {"objective": "multiclass", "num_class": n_classes}
    return {"objective": "binary" if n_classes else "regression"}


SHORTCUT = Shortcut(
    _understands,
    _solve,
    lambda size, n_models: FitCost(0, n_models * refit_seconds(Model("lightgbm"), size)),
    fits_estimators=True,
    standardised=False,
)
