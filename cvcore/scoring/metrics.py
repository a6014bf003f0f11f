"""The metrics. Each scores all parts at once, with NaN where it is undefined. A new one is one more entry."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from sklearn import metrics

from cvcore.errors import InputError
from cvcore.problem import Task
from cvcore.scoring import formulas, losses
from cvcore.scoring.fold_predictions import FoldPredictions, is_right
from cvcore.words import listed, number, quoted


@dataclass(frozen=True)
class Metric:
    key: str
    title: str
    about: str
    task: Task
    formula: formulas.Formula
    sklearn_name: str
    """The scorer in scikit-learn, if any; for more than two classes, labels take `_macro` and rankings `_ovr`."""
    sklearn_function: Callable[..., float]
    """The same figure from `sklearn.metrics`, for searches and scripts."""
    higher_is_better: bool = True
    percent: bool = False
    needs: Literal["predicted", "ranking", "probabilities", "reference"] = "predicted"
    undefined: str = ""
    """Why a set of rows can have no score."""
    sklearn_fallback: float = np.nan
    """What `cross_val_score` counts such a fold as."""
    least_class_rows: int = 1
    """For a ranking: rows of each class that a fold needs before its score is worth averaging."""
    guard: str | None = None
    """Where blind guessing can beat the baseline on this metric: another on which it cannot."""
    ratio_of: str | None = None
    """For a forecaster's metric: the one that it rescales. Only results forward in time list it, and searches and
    studies use that other metric, which orders models in the same way."""

    def score(self, predictions: FoldPredictions) -> np.ndarray:
        """Return the score of each part, with NaN where it is undefined."""
        if getattr(predictions, self.needs) is None:
            return np.full(predictions.n_parts, np.nan)
        return self.formula.score(predictions)

    def takes(self, keyword: str) -> bool:
        """Return whether scikit-learn's function has this keyword for us to fill in."""
        return self.key in METRICS and keyword in inspect.signature(self.sklearn_function).parameters

    @property
    def per_class(self) -> bool:
        """Whether it sets one class against the rest: the positive class, or else each in turn."""
        return self.takes("average")

    @property
    def choice(self) -> "str | Metric":
        """What to pass as `metric=` to get it again: its key, or itself if it is the user's own function."""
        return self.key if METRICS.get(self.key) is self else self

    @property
    def unscaled(self) -> "Metric":
        """The metric that this one is a ratio of, or itself."""
        return METRICS[self.ratio_of] if self.ratio_of else self

    @property
    def sign(self) -> int:
        """Times a score, this gives a number for which higher is better."""
        return 1 if self.higher_is_better else -1

    @property
    def in_sentence(self) -> str:
        words = self.title.partition(" (")[0]
        return words.lower() if words[1:].islower() and self.key != "brier" else words

    def format(self, value: float) -> str:
        """Return a score as it is written everywhere."""
        if np.isnan(value):
            return "undefined"
        if np.isinf(value):
            return "no limit"
        if self.percent:
            return f"{value:z.1%}".replace("-", "−")
        # Only errors have units, and so can matter however small they are.
        return f"{value:z.3f}".replace("-", "−") if self.higher_is_better and abs(value) < 1 else number(value)

    def format_interval(self, low: float, high: float) -> str:
        """Return '4.1 to 5.3', or 'at least 4.1, with no upper limit'."""
        if high == np.inf:
            return f"at least {self.format(low)}, with no upper limit"
        if low == -np.inf:
            return f"at most {self.format(high)}, with no lower limit"
        return f"{self.format(low)} to {self.format(high)}"


_ONE_CLASS = "the test rows are all of one class"

METRICS: dict[str, Metric] = {
    metric.key: metric
    for metric in (
        Metric(
            "accuracy",
            "Accuracy",
            "The share of rows that it gets right.",
            "classification",
            formulas.RowMean(is_right),
            "accuracy",
            metrics.accuracy_score,
            percent=True,
        ),
        Metric(
            "balanced_accuracy",
            "Balanced accuracy",
            "The share that it gets right of each class, averaged, so that rare classes count as much.",
            "classification",
            formulas.BalancedAccuracy(of_actual=1),
            "balanced_accuracy",
            metrics.balanced_accuracy_score,
            percent=True,
        ),
        Metric(
            "precision",
            "Precision",
            "Of the rows that it says are the class, the share that are.",
            "classification",
            formulas.ShareRight(of_actual=0),
            "precision",
            metrics.precision_score,
            percent=True,
            undefined="it never predicts the positive class",
            sklearn_fallback=0,
            guard="balanced_accuracy",
        ),
        Metric(
            "recall",
            "Recall",
            "Of the rows that are the class, the share that it catches.",
            "classification",
            formulas.ShareRight(of_actual=1),
            "recall",
            metrics.recall_score,
            percent=True,
            undefined="no test row is of the positive class",
            sklearn_fallback=0,
            guard="balanced_accuracy",
        ),
        Metric(
            "f1",
            "F1",
            "Precision and recall in one number, from 0 to 1.",
            "classification",
            formulas.ShareRight(of_actual=0.5),
            "f1",
            metrics.f1_score,
            undefined="the positive class is neither present nor predicted",
            sklearn_fallback=0,
            guard="balanced_accuracy",
        ),
        Metric(
            "mcc",
            "MCC",
            "Agreement beyond chance: 0 is chance and 1 is perfect (Matthews correlation).",
            "classification",
            formulas.Correlation(),
            "matthews_corrcoef",
            metrics.matthews_corrcoef,
            undefined=_ONE_CLASS,
            sklearn_fallback=0,
        ),
        Metric(
            "roc_auc",
            "ROC AUC",
            "How often a row of the class is ranked above a row that is not: 0.5 is chance.",
            "classification",
            formulas.RocArea(),
            "roc_auc",
            metrics.roc_auc_score,
            needs="ranking",
            undefined=_ONE_CLASS,
        ),
        Metric(
            "average_precision",
            "Average precision",
            "Precision averaged over every cut-off. The baseline gets the class's share of the rows.",
            "classification",
            formulas.PrecisionArea(),
            "average_precision",
            metrics.average_precision_score,
            needs="ranking",
            undefined=_ONE_CLASS,
            least_class_rows=10,
            guard="roc_auc",
        ),
        Metric(
            "log_loss",
            "Log loss",
            "How far off its probabilities are, hardest on confident mistakes. Lower is better.",
            "classification",
            losses.LogLoss(losses.log_loss),
            "neg_log_loss",
            metrics.log_loss,
            higher_is_better=False,
            needs="probabilities",
        ),
        Metric(
            "brier",
            "Brier score",
            "The mean squared error of its probabilities. Lower is better.",
            "classification",
            losses.Brier(losses.squared_distance),
            "neg_brier_score",
            metrics.brier_score_loss,
            higher_is_better=False,
            needs="probabilities",
        ),
        Metric(
            "r2",
            "R²",
            "The share of the target's variation that it explains: 0 is no better than the average.",
            "regression",
            losses.Explained(),
            "r2",
            metrics.r2_score,
            undefined="the test rows all have the same value",
        ),
        Metric(
            "rmse",
            "Typical miss (RMSE)",
            "How far off it is, counting large misses more (root mean squared error). Lower is better.",
            "regression",
            losses.RootMeanSquare(losses.squared_error),
            "neg_root_mean_squared_error",
            metrics.root_mean_squared_error,
            higher_is_better=False,
        ),
        Metric(
            "mse",
            "MSE",
            "Its mean squared error. Lower is better.",
            "regression",
            losses.MeanSquare(losses.squared_error),
            "neg_mean_squared_error",
            metrics.mean_squared_error,
            higher_is_better=False,
        ),
        Metric(
            "mae",
            "Average miss (MAE)",
            "How far off it is, in the target's units (mean absolute error). Lower is better.",
            "regression",
            losses.MeanError(losses.absolute_error),
            "neg_mean_absolute_error",
            metrics.mean_absolute_error,
            higher_is_better=False,
        ),
        Metric(
            "wape",
            "WAPE",
            "Its total miss, as a share of the actual total (weighted absolute percentage error). Lower is better.",
            "regression",
            losses.Wape(),
            "",
            metrics.mean_absolute_error,
            higher_is_better=False,
            percent=True,
            undefined="the test rows are all zero",
            ratio_of="mae",
        ),
        Metric(
            "skill",
            "Skill score",
            "The share of the best simple baseline's average miss that it removes: 0 is no better, 100% is perfect.",
            "regression",
            losses.Skill(),
            "",
            metrics.mean_absolute_error,
            percent=True,
            needs="reference",
            undefined="the baseline makes no error",
            ratio_of="mae",
        ),
    )
}


def metrics_for(task: Task, forward: bool = False) -> list[str]:
    """Return the keys of a task's metrics, with the forecasters' own if the folds go `forward` in time."""
    return [key for key, metric in METRICS.items() if metric.task == task and (forward or not metric.ratio_of)]


def find_metric(key: str | None, task: Task) -> Metric:
    """Return the metric with this key, or for None the task's first. Raises InputError if the task has no such one."""
    keys = metrics_for(task, forward=True)
    if key is not None and (not isinstance(key, str) or key not in keys):
        raise InputError(f"{quoted(key)} is not a metric for {task}. Choose {listed(keys, len(keys), 'or')}.")
    return METRICS[key or keys[0]]
