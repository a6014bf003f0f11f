"""The GridSearchCV that makes the same choices as our search."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sklearn import metrics
from sklearn.model_selection import GridSearchCV

from cvcore.models import Model
from cvcore.problem import Problem
from cvcore.scoring import Metric
from cvcore.tuning.inner import InnerFolds

RESPONSE_METHODS = {
    "predicted": "predict",
    "ranking": ("predict_proba", "decision_function"),
    "probabilities": "predict_proba",
}


def grid_search(
    base: Model, grid: Mapping[str, Sequence[Any]], folds: InnerFolds, regular: bool, n_rows: int
) -> GridSearchCV:
    """Without the values that need more than `n_rows` training rows."""
    first = Model(base.key, **base.params, **{name: values[0] for name, values in grid.items()})
    prefix = first.prefix(folds.problem)
    return GridSearchCV(
        first.pipeline(folds.problem, folds.seed),
        {
            prefix + name: [value for value in values if least_rows(Model(base.key, **{name: value})) <= n_rows]
            for name, values in grid.items()
        },
        scoring=_scorer(folds.metric, folds.problem),
        cv=folds.plain() if regular else folds,
    )


def _scorer(metric: Metric, problem: Problem) -> Any:
    """A name where scikit-learn has one that will do. Its named scorers take the positive class to be 1."""
    name, options = metric.sklearn_name, dict[str, Any]()
    if problem.positive is not None and metric.takes("pos_label"):
        name, options = "", {"pos_label": problem.positive}
    elif problem.positive is None and metric.per_class:
        name += "_ovr" if metric.needs == "ranking" else "_macro"
        options = {"average": "macro"}
    if name in metrics.get_scorer_names():
        return name
    if metric.takes("zero_division"):
        options["zero_division"] = 0
    asked = RESPONSE_METHODS[metric.needs]
    return metrics.make_scorer(
        metric.sklearn_function, response_method=asked, greater_is_better=metric.higher_is_better, **options
    )


def least_rows(model: Model) -> int:
    """The smallest training set that the model can answer from."""
    neighbours = model.params.get("n_neighbors", 1)
    return int(neighbours) if isinstance(neighbours, int | np.integer) else 1
