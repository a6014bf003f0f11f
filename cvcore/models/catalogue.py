"""The models on offer. A new one is one more entry."""

from typing import Any

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
    VotingClassifier,
    VotingRegressor,
)
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from cvcore.models.blend import members
from cvcore.models.boosters import BOOSTERS
from cvcore.models.columns import columns_of, encoded_width
from cvcore.models.family import DEPTH, POWERS, TREES, Family
from cvcore.models.forecasters import LastValue
from cvcore.models.forecasting import last_value_presets, seasonal_presets
from cvcore.models.preprocessing import Preprocessing
from cvcore.problem import Problem, Task
from cvcore.settings import Setting

BASELINE = "baseline"
BASELINES = (BASELINE, "last_value", "seasonal")
"""The simple predictors that a model has to beat. All but the first are forecasts."""

MOST_NEWTON_WEIGHTS = 300
"""Past this many coefficients, factoring the Hessian costs more than iterating."""

FLEXIBILITY = Setting("Flexibility", 1.0, "Higher follows the training rows more closely.", POWERS)
PENALTY = Setting("Penalty", 1.0, "Higher pulls the weights towards zero.", POWERS)
LEAF = Setting("Smallest leaf", 1, "The fewest rows behind one answer.", (1, 2, 5, 10, 20, 50))


def _logistic_presets(problem: Problem) -> dict[str, Any]:
    columns = columns_of(problem)
    if columns.texts or columns.many_valued:
        # TF-IDF values are small, so the usual penalty would leave every probability near the average.
        return {"solver": "newton-cg", "tol": 1e-6, "max_iter": 200} | ({"C": 10.0} if columns.texts else {})
    # Converging tightly makes the answer independent of the solver's path, so shortcuts can match it.
    n_classes = len(problem.classes)
    weights = encoded_width(problem) * (1 if n_classes == 2 else n_classes)
    solver = "newton-cholesky" if weights <= MOST_NEWTON_WEIGHTS else "newton-cg"
    return {"solver": solver, "tol": 1e-12, "max_iter": 200}


MODELS: dict[str, Family] = {
    BASELINE: Family(
        "Baseline",
        "Ignores the features and always gives the commonest class, or the average.",
        DummyClassifier,
        DummyRegressor,
        preprocessing=None,
        takes_article=True,
    ),
    "last_value": Family(
        "Last value",
        "Repeats each series' latest known value (the naive forecast).",
        regressor=LastValue,
        preprocessing=None,
        presets=last_value_presets,
        forward_only=True,
    ),
    "seasonal": Family(
        "Last season",
        "Repeats each series' latest day, week or year (the seasonal naive forecast).",
        regressor=LastValue,
        preprocessing=None,
        presets=seasonal_presets,
        forward_only=True,
    ),
    "logistic": Family(
        "Logistic regression",
        "Weighs each feature and turns the sum into a probability.",
        classifier=LogisticRegression,
        settings={"C": FLEXIBILITY},
        search={"C": POWERS[:-2:2]},
        simpler={"C": 0.03},
        presets=_logistic_presets,
        seconds=lambda rows, cells: 1e-3 + 3e-7 * cells,
    ),
    "lda": Family(
        "Linear discriminant",
        "Draws straight borders between the classes' averages (LDA).",
        classifier=LinearDiscriminantAnalysis,
        preprocessing=Preprocessing(sparse=False),
        takes_article=True,
    ),
    "naive_bayes": Family(
        "Naive Bayes",
        "Judges each feature on its own, as a bell curve per class.",
        classifier=GaussianNB,
        preprocessing=Preprocessing(sparse=False),
        settings={
            "var_smoothing": Setting(
                "Smoothing",
                1e-9,
                "Higher widens every bell curve, which helps with categories.",
                (1e-9, 1e-6, 1e-3, 0.01, 0.1, 1.0),
            )
        },
        search={"var_smoothing": (1.0, 0.1, 0.01, 1e-3, 1e-6, 1e-9)},
        # A category that one class never shows has no spread there, and would overrule every other feature.
        presets=lambda problem: {"var_smoothing": 0.1} if columns_of(problem).categories else {},
    ),
    "ridge": Family(
        "Ridge regression",
        "A weighted sum of the features, with the weights kept small.",
        regressor=Ridge,
        extrapolates=True,
        settings={"alpha": PENALTY},
        search={"alpha": POWERS[:1:-2]},
        simpler={"alpha": 100.0},
    ),
    "linear": Family(
        "Linear regression",
        "The weighted sum of the features that fits best (least squares).",
        regressor=LinearRegression,
        extrapolates=True,
    ),
    "lasso": Family(
        "Lasso",
        "A weighted sum that drops the features it can do without.",
        regressor=Lasso,
        extrapolates=True,
        settings={
            "alpha": Setting(
                "Penalty",
                None,
                "Higher drops more features. Unless set, it is 1% of the target's spread.",
                (None, *POWERS),
                unset="Automatic",
            )
        },
        search={"alpha": POWERS[::-2]},
        presets=lambda problem: {"max_iter": 10_000},
        unit_free=lambda params: params | {"alpha": 0.01} if params.get("alpha") is None else None,
    ),
    "knn": Family(
        "Nearest neighbours",
        "Answers like the most similar training rows (kNN).",
        KNeighborsClassifier,
        KNeighborsRegressor,
        settings={
            "n_neighbors": Setting("Neighbours", 5, "How many similar rows have a say.", low=1, high=100),
            "weights": Setting("Votes", "uniform", "Equal, or more for nearer rows.", ("uniform", "distance")),
        },
        search={"n_neighbors": (51, 25, 15, 9, 5, 3, 1)},
        simpler={"n_neighbors": 15, "weights": "uniform"},
        least_rows=lambda params: params.get("n_neighbors", 5),
        seconds=lambda rows, cells: 1e-3 + (5e-8 + 1e-11 * rows) * cells,
    ),
    "svm": Family(
        "Support vector machine",
        "Finds the widest margin, straight or curved (SVM). It gives no probabilities.",
        SVC,
        SVR,
        settings={
            "C": FLEXIBILITY,
            "kernel": Setting("Shape", "rbf", "Curved (rbf, poly) or straight.", ("rbf", "linear", "poly")),
        },
        search={"C": (0.1, 1.0, 10.0, 100.0), "gamma": (0.001, 0.01, 0.1, 1.0)},
        simpler={"C": 0.3},
        unit_free=lambda params: params,
        seconds=lambda rows, cells: 1e-3 + 2e-10 * rows * cells,
        takes_article=True,
    ),
    "tree": Family(
        "Decision tree",
        "Asks a series of yes-or-no questions about the features.",
        DecisionTreeClassifier,
        DecisionTreeRegressor,
        preprocessing=Preprocessing(impute=False, scale=False),
        settings={"max_depth": DEPTH, "min_samples_leaf": LEAF},
        search={"max_depth": (1, 2, 3, 4, 6, 8, 12, None)},
        simpler={"min_samples_leaf": 10},
        seconds=lambda rows, cells: 1e-3 + 2e-7 * cells,
        takes_article=True,
    ),
    "forest": Family(
        "Random forest",
        "Averages many trees, each grown on a random draw of the rows.",
        RandomForestClassifier,
        RandomForestRegressor,
        preprocessing=Preprocessing(impute=False, scale=False),
        settings={"n_estimators": TREES, "max_depth": DEPTH, "min_samples_leaf": LEAF},
        search={"max_depth": (3, 8, None), "n_estimators": (25, 50, 100)},
        simpler={"min_samples_leaf": 5},
        memorises=True,
        seconds=lambda rows, cells: 0.05 + 1e-5 * cells,
        takes_article=True,
    ),
    "extra_trees": Family(
        "Extra trees",
        "Averages many trees whose questions are drawn at random.",
        ExtraTreesClassifier,
        ExtraTreesRegressor,
        preprocessing=Preprocessing(scale=False),
        settings={"n_estimators": TREES, "max_depth": DEPTH, "min_samples_leaf": LEAF},
        search={"min_samples_leaf": (20, 5, 2, 1)},
        simpler={"min_samples_leaf": 5},
        memorises=True,
        seconds=lambda rows, cells: 0.05 + 3e-6 * cells,
    ),
    **BOOSTERS,
    "blend": Family(
        "Blend",
        "Averages a linear model, boosting and trees, weighed inside each fold. Our best, with no settings.",
        VotingClassifier,
        VotingRegressor,
        members=members,
        memorises=True,
        seconds=lambda rows, cells: 0.5 + 1e-5 * cells,
        takes_article=True,
    ),
}


def default_model(task: Task) -> str:
    """Return the key of the model that is used unless another is chosen."""
    return _suiting(task)[0]


def models_for(task: Task) -> list[str]:
    """Return the keys that suit a task and can be used on this computer, the default first, without baselines."""
    return [key for key in _suiting(task) if not MODELS[key].unavailable(task)]


def unavailable_models(task: Task) -> dict[str, str]:
    """Return the keys that suit a task but whose package cannot be imported, each with the cause and the remedy."""
    return {key: reason for key in _suiting(task) if (reason := MODELS[key].unavailable(task))}


def _suiting(task: Task) -> list[str]:
    return [key for key, family in MODELS.items() if key not in BASELINES and family.suits(task)]
