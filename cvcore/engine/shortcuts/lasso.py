"""The lasso's own solver, called on centred columns without the estimator around it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import sklearn
from sklearn.compose import TransformedTargetRegressor
from sklearn.linear_model import Lasso, enet_path

from cvcore.engine.batches import FitCost
from cvcore.engine.prepare import Encoded, prepare
from cvcore.engine.recognise import SCALER, Pattern, anything, matches
from cvcore.engine.shortcuts.shortcut import Shortcut, Solved, is_count, number_in
from cvcore.techniques import Splits


def _solve(data: Encoded, splits: Splits, estimators: Sequence[Any]) -> Iterator[Solved]:
    values = np.full((len(estimators), len(splits.test_rows)), np.nan)
    for fold, (train, test) in enumerate(splits):
        seen, unseen = prepare(data, train, test, scaled=True)
        y, means = data.outcomes[train], seen.mean(axis=0)
        centre, spread = y.mean(), y.std()
        if not (np.isfinite(means).all() and 1e-6 * abs(centre) < spread < np.inf):
            continue
        seen = np.asfortranarray(seen - means)
        for predicted, estimator in zip(values, estimators, strict=True):
            wrapped = isinstance(estimator, TransformedTargetRegressor)
            lasso, unit = (estimator.regressor, spread) if wrapped else (estimator, 1)
            weights = _weights(lasso, seen, (y - centre) / unit)
            predicted[splits.span(fold)] = centre + unit * ((unseen - means) @ weights)
    return (Solved(estimator, np.arange(len(splits)), predicted) for estimator, predicted in enumerate(values))


def _weights(lasso: Any, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    # It stops short of the minimum, so each penalty starts from zero, as a refit does.
    options = {"tol": lasso.tol, "max_iter": lasso.max_iter, "precompute": False, "check_input": False}
    with sklearn.config_context(skip_parameter_validation=True):
        return enet_path(X, y, l1_ratio=1.0, alphas=[lasso.alpha], **options)[1][:, 0]


_LASSO: Pattern = {Lasso: {"alpha": number_in(1e-12, 1e100), "max_iter": is_count, "random_state": anything}}
_ON_STANDARDISED_TARGET: Pattern = {
    TransformedTargetRegressor: {
        "regressor": lambda regressor: matches(regressor, _LASSO),
        "transformer": lambda transformer: matches(transformer, SCALER),
    }
}

SHORTCUT = Shortcut(
    {**_LASSO, **_ON_STANDARDISED_TARGET},
    _solve,
    lambda size, n_models: FitCost(0, n_models * (2e-4 + 3e-8 * size.cells)),
    fits_estimators=True,
)
