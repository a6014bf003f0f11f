"""The models that another is worth holding against, and roughly what they cost."""

from cvcore.models.catalogue import MODELS, default_model
from cvcore.models.columns import TEXT_WIDTH, columns_of
from cvcore.problem import Problem

MOST_BOOSTED_CLASSES = 5
"""Boosting grows trees for each class. With more classes than this, extra trees are as strong and far quicker."""
QUICK_SECONDS = 6.0
"""What a model that nobody asked for may cost over all its folds, on one core, by the catalogue's rough guess."""


def strong_model(problem: Problem) -> str:
    """Return the key of the single model that is likeliest to do well on a table in little time."""
    if len(problem.classes) > MOST_BOOSTED_CLASSES:
        return "extra_trees"
    return "boosting" if MODELS["lightgbm"].unavailable(problem.task) else "lightgbm"


def usual_rivals(problem: Problem) -> list[str]:
    """Return the keys that a comparison starts with: the default, the strong model and, where quick, extra trees."""
    trees = ["extra_trees"] if is_quick("extra_trees", problem, len(problem.y), n_folds=10) else []
    return list(dict.fromkeys([default_model(problem.task), strong_model(problem), *trees]))


def is_quick(key: str, problem: Problem, n_rows: int, n_folds: int) -> bool:
    """Return whether a tree model can be fitted on so many of the problem's rows, so many times, unasked."""
    width = problem.X.shape[1] + TEXT_WIDTH * len(columns_of(problem).texts)
    per_class = key != "extra_trees" and len(problem.classes) > 2
    fits = n_folds * (len(problem.classes) if per_class else 1)
    return fits * MODELS[key].seconds(n_rows, n_rows * width) <= QUICK_SECONDS
