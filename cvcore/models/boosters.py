"""The catalogue's entries for gradient boosting. Each outside package is imported only when it is wanted."""

from typing import Any

from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from cvcore.models.columns import columns_of, encoded_width
from cvcore.models.family import DEPTH, POWERS, TREES, Family
from cvcore.models.preprocessing import Preprocessing
from cvcore.problem import Problem
from cvcore.settings import Setting

STEP_SIZE = Setting("Step size", 0.1, "How much each tree corrects.", POWERS[2:7])
LEAVES = Setting("Leaves", 31, "The most answers that one tree can give.", (4, 8, 16, 31, 63, 127))
LIGHTGBM_PARAMETERS = (
    *("cat_l2", "cat_smooth", "extra_trees", "is_unbalance", "linear_tree"),
    *("max_bin", "min_data_per_group", "monotone_constraints", "path_smooth", "scale_pos_weight", "verbose"),
)
"""Of the many that it takes without listing them. It would take a misspelt name too, and ignore it."""
THREADED_CELLS = 1_000_000
"""On a smaller table, threads cost more than they save."""


def _for_text(problem: Problem) -> dict[str, Any]:
    """Among thousands of words, each tree does as well with a sample, in a fraction of the time."""
    return {"colsample_bytree": 0.2} if columns_of(problem).texts else {}


def _lightgbm_presets(problem: Problem) -> dict[str, Any]:
    n_rows, columns = len(problem.y), columns_of(problem)
    threaded = n_rows * encoded_width(problem) > THREADED_CELLS
    # Summing by column keeps the answer the same for any number of threads; 0 means as many as are allowed.
    presets: dict[str, Any] = {"deterministic": True, "verbose": -1, "n_jobs": 0 if threaded else 1}
    presets["force_col_wise" if threaded else "force_row_wise"] = True
    # With its usual 20 rows to a leaf, it could not split a small table at all, nor on any but the commonest words.
    leaf = 5 if columns.texts else min(20, max(2, n_rows // 10))
    if columns.categories or columns.many_valued:
        # It would pass over any value with under 10 training rows, and split a category only into sets of 100 rows.
        presets |= {"cat_smooth": 2, "min_data_per_group": leaf}
    return presets | {"min_child_samples": leaf} | _for_text(problem)


BOOSTERS = {
    "boosting": Family(
        "Gradient boosting",
        "Adds small trees one by one, each correcting those before it.",
        HistGradientBoostingClassifier,
        HistGradientBoostingRegressor,
        # It takes missing numbers, but fails on a column that has no others in some fold's training rows.
        Preprocessing(scale=False, categories="codes", sparse=False),
        settings={"max_iter": TREES, "learning_rate": STEP_SIZE, "max_depth": DEPTH},
        search={"learning_rate": (0.03, 0.1, 0.3), "max_iter": (25, 50, 100, 200)},
        simpler={"max_depth": 2},
        # Early stopping holds out random rows, blind to groups and time, and only on large tables.
        presets=lambda problem: {"early_stopping": False},
        native_categories=lambda positions: {"categorical_features": positions},
        seconds=lambda rows, cells: 0.05 + 2e-6 * cells,
    ),
    "lightgbm": Family(
        "LightGBM",
        "A fast form of gradient boosting, often the strongest single model for a table.",
        "lightgbm:LGBMClassifier",
        "lightgbm:LGBMRegressor",
        Preprocessing(impute=False, scale=False, categories="codes", keep_names=False),
        settings={"n_estimators": TREES, "learning_rate": STEP_SIZE, "num_leaves": LEAVES},
        search={"num_leaves": (4, 16, 63), "n_estimators": (25, 50, 100, 200)},
        simpler={"num_leaves": 4},
        presets=_lightgbm_presets,
        native_categories=lambda positions: {"cat_feature": positions},
        more_parameters=LIGHTGBM_PARAMETERS,
        seconds=lambda rows, cells: 0.02 + 7e-7 * cells,
        remedy="Run: pip install lightgbm. On macOS it also needs: brew install libomp.",
    ),
    "xgboost": Family(
        "XGBoost",
        "The XGBoost package's form of gradient boosting.",
        "xgboost:XGBClassifier",
        "xgboost:XGBRegressor",
        Preprocessing(impute=False, scale=False, categories="codes", keep_names=False, fixed_width=True),
        settings={
            "n_estimators": TREES,
            "learning_rate": STEP_SIZE,
            "max_depth": Setting("Depth", 6, DEPTH.help, tuple(range(1, 11))),
        },
        search={"max_depth": (2, 4, 6), "n_estimators": (25, 50, 100, 200)},
        simpler={"max_depth": 2},
        presets=lambda problem: {"learning_rate": 0.1} | _for_text(problem),
        native_categories=lambda positions: {
            "enable_categorical": True,
            "feature_types": ["q"] * positions[0] + ["c"] * len(positions),
        },
        numbered_classes=True,
        seconds=lambda rows, cells: 0.05 + 1e-6 * cells,
        remedy="Run: pip install xgboost.",
    ),
    "catboost": Family(
        "CatBoost",
        "The CatBoost package's form of gradient boosting, at its best with categories.",
        "catboost:CatBoostClassifier",
        "catboost:CatBoostRegressor",
        Preprocessing(impute=False, scale=False, categories="strings", sparse=False, keep_names=False),
        settings={"n_estimators": TREES, "max_depth": Setting("Depth", 6, DEPTH.help, tuple(range(1, 11)))},
        search={"max_depth": (2, 4, 6), "n_estimators": (100, 200, 500)},
        simpler={"max_depth": 2},
        # Left to itself it would print every tree, and write its logs into the working folder.
        presets=lambda problem: {"n_estimators": 200, "verbose": False, "allow_writing_files": False},
        # A tuple, because scikit-learn cannot clone it with a list.
        native_categories=lambda positions: {"cat_features": tuple(positions)},
        numbered_classes=True,
        seconds=lambda rows, cells: 0.3 + 1e-5 * cells,
        remedy="Run: pip install catboost.",
    ),
}
