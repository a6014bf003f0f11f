"""The models on offer. A new one is one more entry."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.ensemble import (
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from cvcore.models.preprocessing import column_kinds, encoded_width
from cvcore.problem import Problem, Task
from cvcore.settings import Setting

BASELINE = "baseline"


@dataclass(frozen=True)
class Family:
    title: str
    about: str
    classifier: type | None = None
    regressor: type | None = None
    scaled: bool = True
    settings: Mapping[str, Setting] = field(default_factory=dict)
    """By scikit-learn's parameter names. `settings_for` has the defaults that a given problem gets."""
    search: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    """Values worth trying, each from the simplest model to the most flexible."""
    presets: Callable[[Problem], dict[str, Any]] = lambda problem: {}
    """Where we depart from scikit-learn's defaults."""
    unit_free: Callable[[dict[str, Any]], dict[str, Any] | None] = lambda params: None
    """For a regressor whose parameters are in the target's units: those to use on a standardised target, if any."""
    extrapolates: Callable[[Mapping[str, Any]], bool] = lambda params: False
    """Whether, with these parameters, its answers can run far past the targets that it was trained on."""
    seconds: Callable[[int, int], float] = lambda rows, cells: 1e-3 + 5e-8 * cells
    """One fit, to within a factor of ten or so. It only sizes tasks: the estimate that users see is measured."""

    def settings_for(self, problem: Problem) -> dict[str, Setting]:
        presets = self.presets(problem)
        own = {name: replace(each, default=presets.get(name, each.default)) for name, each in self.settings.items()}
        weighs = problem.task == "classification" and self.classifier and hasattr(self.classifier(), "class_weight")
        return own | ({"class_weight": CLASS_WEIGHT} if weighs else {})

    def estimator_class(self, task: Task) -> type | None:
        return self.classifier if task == "classification" else self.regressor


MOST_NEWTON_WEIGHTS = 300
"""Past this many coefficients, factoring the Hessian costs more than iterating."""

POWERS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0)
FLEXIBILITY = Setting("Flexibility", 1.0, "Higher follows the training rows more closely (C).", POWERS)
PENALTY = Setting("Penalty", 1.0, "Higher pulls the weights towards zero (alpha).", POWERS)
DEPTH = Setting("Depth", None, "The most questions in a row (max_depth).", (*range(1, 11), 12, 15, 20, None))
LEAF = Setting("Smallest leaf", 1, "The fewest rows behind one answer (min_samples_leaf).", (1, 2, 5, 10, 20, 50))
CLASS_WEIGHT = Setting(
    "Class weights", None, "Balanced makes a rare class count as much (class_weight).", (None, "balanced"), unset="none"
)
TREES = Setting("Trees", 100, "More trees take longer.", (10, 25, 50, 100, 200, 500))


def _converging(problem: Problem) -> dict[str, Any]:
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
        scaled=False,
    ),
    "logistic": Family(
        "Logistic regression",
        "Weighs each feature and turns the sum into a probability.",
        classifier=LogisticRegression,
        settings={"C": FLEXIBILITY},
        search={"C": POWERS[:-2:2]},
        presets=_converging,
        seconds=lambda rows, cells: 1e-3 + 3e-7 * cells,
    ),
    "lda": Family(
        "Linear discriminant",
        "Draws straight borders between the classes' averages (LDA).",
        classifier=LinearDiscriminantAnalysis,
    ),
    "naive_bayes": Family(
        "Naive Bayes",
        "Judges each feature on its own, as a bell curve per class.",
        classifier=GaussianNB,
        settings={
            "var_smoothing": Setting(
                "Smoothing",
                1e-9,
                "Higher widens every bell curve, which helps with categories (var_smoothing).",
                (1e-9, 1e-6, 1e-3, 0.01, 0.1, 1.0),
            )
        },
        search={"var_smoothing": (1.0, 0.1, 0.01, 1e-3, 1e-6, 1e-9)},
        # A category that one class never shows has no spread there, and would overrule every other feature.
        presets=lambda problem: {"var_smoothing": 0.1} if column_kinds(problem.X)[1] else {},
    ),
    "ridge": Family(
        "Ridge regression",
        "A weighted sum of the features, with the weights kept small.",
        regressor=Ridge,
        settings={"alpha": PENALTY},
        search={"alpha": POWERS[:1:-2]},
        extrapolates=lambda params: True,
    ),
    "linear": Family(
        "Linear regression",
        "The weighted sum of the features that fits best (least squares).",
        regressor=LinearRegression,
        extrapolates=lambda params: True,
    ),
    "lasso": Family(
        "Lasso",
        "A weighted sum that drops the features it can do without.",
        regressor=Lasso,
        settings={
            "alpha": Setting(
                "Penalty",
                None,
                "Higher drops more features (alpha). Unless set, it is 1% of the target's spread.",
                (None, *POWERS),
                unset="Automatic",
            )
        },
        search={"alpha": POWERS[::-2]},
        presets=lambda problem: {"max_iter": 10_000},
        unit_free=lambda params: params | {"alpha": 0.01} if params.get("alpha") is None else None,
        extrapolates=lambda params: True,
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
        seconds=lambda rows, cells: 1e-3 + (5e-8 + 1e-11 * rows) * cells,
    ),
    "svm": Family(
        "Support vector machine",
        "Finds the widest margin, straight or curved (SVM). It gives no probabilities.",
        SVC,
        SVR,
        settings={
            "C": FLEXIBILITY,
            "kernel": Setting("Shape", "rbf", "Curved (rbf, poly) or straight (kernel).", ("rbf", "linear", "poly")),
        },
        search={"C": (0.1, 1.0, 10.0, 100.0), "gamma": (0.001, 0.01, 0.1, 1.0)},
        unit_free=lambda params: params,
        extrapolates=lambda params: params.get("kernel") in ("linear", "poly"),
        seconds=lambda rows, cells: 1e-3 + 2e-10 * rows * cells,
    ),
    "tree": Family(
        "Decision tree",
        "Asks a series of yes-or-no questions about the features.",
        DecisionTreeClassifier,
        DecisionTreeRegressor,
        scaled=False,
        settings={"max_depth": DEPTH, "min_samples_leaf": LEAF},
        search={"max_depth": (1, 2, 3, 4, 6, 8, 12, None)},
        seconds=lambda rows, cells: 1e-3 + 2e-7 * cells,
    ),
    "forest": Family(
        "Random forest",
        "Averages many trees, each grown on a random draw of the rows.",
        RandomForestClassifier,
        RandomForestRegressor,
        scaled=False,
        settings={"n_estimators": TREES, "max_depth": DEPTH, "min_samples_leaf": LEAF},
        search={"max_depth": (3, 8, None), "n_estimators": (25, 50, 100)},
        seconds=lambda rows, cells: 0.05 + 1e-5 * cells,
    ),
    "boosting": Family(
        "Gradient boosting",
        "Adds small trees one by one, each correcting those before it.",
        HistGradientBoostingClassifier,
        HistGradientBoostingRegressor,
        scaled=False,
        settings={
            "max_iter": TREES,
            "learning_rate": Setting("Step size", 0.1, "How much each tree corrects (learning_rate).", POWERS[2:7]),
            "max_depth": DEPTH,
        },
        search={"learning_rate": (0.03, 0.1, 0.3), "max_iter": (25, 50, 100, 200)},
        # Early stopping holds out random rows, blind to groups and time, and only on large tables.
        presets=lambda problem: {"early_stopping": False},
        seconds=lambda rows, cells: 0.05 + 2e-6 * cells,
    ),
}


def models_for(task: Task) -> list[str]:
    """The keys that suit a task, without the baseline. The first is the default."""
    return [key for key, family in MODELS.items() if key != BASELINE and family.estimator_class(task)]
