"""The simple forecasts read only each row's time and series, so they need no worker and no copy of the features."""

import time

import numpy as np
import pandas as pd
from sklearn.base import clone

from cvcore.engine.predictions import Predictions
from cvcore.models.forecasters import LastValue
from cvcore.problem import Problem
from cvcore.runtime.jobs import checkpoint
from cvcore.techniques import Splits


def repeat_last_values(problem: Problem, splits: Splits, estimator: LastValue) -> Predictions:
    """Return what refitting the estimator on each fold predicts. Its series are numbered once, not once a fold."""
    started, source = time.perf_counter(), problem.X if estimator.rows is None else estimator.rows.loc[problem.X.index]
    keys = pd.DataFrame(index=range(len(source)))
    if estimator.time is not None:
        keys["time"] = source[estimator.time].to_numpy(dtype=float)
    if estimator.series:
        keys["series"] = source.groupby(list(estimator.series), dropna=False, sort=False).ngroup().to_numpy()
    named = {"time": "time" if "time" in keys else None, "series": ["series"] if "series" in keys else [], "rows": None}
    plain, made = clone(estimator).set_params(**named), []
    for train, test in splits:
        checkpoint()
        made.append(plain.fit(keys.take(train), problem.outcomes[train]).predict(keys.take(test)))
    return Predictions(np.concatenate(made), seconds=time.perf_counter() - started)
