"""The GridSearchCV that makes the same choices as our search."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

from sklearn import metrics
from sklearn.model_selection import GridSearchCV

from cvcore.models import Tunable
from cvcore.models.inner_folds import InnerFolds
from cvcore.problem import Problem
from cvcore.scoring import Metric

RESPONSE_METHODS = {
    "predicted": "predict",
    "ranking": ("predict_proba", "decision_function"),
    "probabilities": "predict_proba",
}


def candidates_of(base: Tunable, grid: Mapping[str, Sequence[Any]]) -> list[Tunable]:
    """Return `base` with each combination of the grid's values, the last name varying fastest."""
    return [base.with_params(**dict(zip(grid, values, strict=True))) for values in product(*grid.values())]


def grid_search(
    base: Tunable, grid: Mapping[str, Sequence[Any]], folds: InnerFolds, regular: bool, n_rows: int
) -> GridSearchCV:
    """Return the unfitted search, without the values that cannot be fitted on `n_rows` training rows."""
    problem = folds.problem
    first = min(candidates_of(base, grid), key=lambda each: (not each.can_fit(problem, n_rows), each.least_rows))
    lists: dict[str, list[Any]] = {}
    for name, values in grid.items():
        for value in values:
            if first.with_params(**{name: value}).can_fit(problem, n_rows):
                parameter, translated = first.pipeline_parameter(problem, name, value)
                lists.setdefault(parameter, []).append(translated)
    return GridSearchCV(
        first.pipeline(problem, folds.seed),
        _in_order(lists),
        scoring=scorer(folds.metric, problem),
        cv=folds.plain() if regular else folds,
    )


def _in_order(lists: dict[str, list[Any]]) -> Any:
    """GridSearchCV sorts a grid by its names and takes the first of the best, so another order must be spelled out."""
    if list(lists) == sorted(lists):
        return lists
    name, *others = lists
    rest = _in_order({other: lists[other] for other in others})
    return [{name: [value], **part} for value in lists[name] for part in (rest if isinstance(rest, list) else [rest])]


def scorer(metric: Metric, problem: Problem, make_scorer: Callable[..., Any] = metrics.make_scorer) -> Any:
    """Return a scorer's name where scikit-learn has one that will do, else what `make_scorer` makes.

    Its named scorers take the positive class to be 1.
    """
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
    return make_scorer(
        metric.sklearn_function, response_method=asked, greater_is_better=metric.higher_is_better, **options
    )
