"""The simple baselines for imported predictions: the file's own, or else worked out from its true values."""

from dataclasses import replace

import numpy as np

from cvcore.engine import Predictions, predict
from cvcore.models import BASELINE, Model
from cvcore.models.forecasting import forecast_baselines
from cvcore.problem import Problem
from cvcore.techniques import Splits


def is_baseline(key: str, predictions: Predictions, problem: Problem, splits: Splits) -> bool:
    """Return whether a model of this name is Foldwise's baseline. Someone's "baseline" may well be a real model."""
    if key != BASELINE:
        return key in ("last_value", "seasonal") and problem.task == "regression" and splits.forward
    return bool((predictions.predicted == predictions.predicted[splits.offsets[:-1]][splits.fold_of]).all())


def baselines_for(problem: Problem, splits: Splits) -> list[Model]:
    """Return the baselines that can be worked out. A forecast needs some earlier rows."""
    forecasts = forecast_baselines(problem, splits) if splits.train_sizes.any() else []
    return [Model(key) for key in (*forecasts, BASELINE)]


def baseline_predictions(problem: Problem, splits: Splits, baseline: Model) -> Predictions:
    """Return what a baseline predicts. A first fold with no training row in the file gets its own rows' average."""
    if splits.train_sizes.all():
        return predict(problem, splits, [baseline], 0)[0]
    first = replace(splits[:1], trains=[splits.test(0)])
    parts = predict(problem, first, [Model(BASELINE)], 0)
    if len(splits) > 1:
        parts.append(baseline_predictions(problem, splits.select(np.arange(1, len(splits))), baseline))
    return Predictions.joined(parts)
