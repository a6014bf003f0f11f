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
    needs: Literal["predicted", "ranking", "probabilities"] = "predicted"
    undefined: str = ""
    """Why a set of rows can have no score."""
    sklearn_fallback: float = np.nan
    """What `cross_val_score` counts such a fold as."""
    least_class_rows: int = 1
    """For a ranking: rows of each class that a fold needs before its score is worth averaging."""
    skill: str | None = None
    """Where blind guessing can beat the baseline on this metric: another on which it cannot."""

    def score(self, answers: FoldPredictions) -> np.ndarray:
        if getattr(answers, self.needs) is None:
            return np.full(answers.n_parts, np.nan)
        return self.formula.score(answers)

    def takes(self, keyword: str) -> bool:
        return keyword in inspect.signature(self.sklearn_function).parameters

    @property
    def per_class(self) -> bool:
        """Whether it sets one class against the rest: the positive class, or else each in turn."""
        return self.takes("average")

    @property
    def sign(self) -> int:
        """Times a score, this gives a number for which higher is better."""
        return 1 if self.higher_is_better else -1

    @property
    def in_sentence(self) -> str:
        words = self.title.partition(" (")[0]
        return words.lower() if words[1:].islower() and self.key != "brier" else words

    def format(self, value: float) -> str:
        """The one way that this metric is written."""
        if np.isnan(value):
            return "undefined"
        if self.percent:
            return f"{value:.1%}"
        # Only errors have units, and so can matter however small they are.
        return f"{value:z.3f}".replace("-", "−") if self.higher_is_better and abs(value) < 1 else number(value)


_SQUARED = (losses.squared_error, lambda answers: float(answers.actual.var()))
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
            skill="balanced_accuracy",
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
            skill="balanced_accuracy",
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
            skill="balanced_accuracy",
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
            skill="roc_auc",
        ),
        Metric(
            "log_loss",
            "Log loss",
            "How far off its probabilities are, hardest on confident mistakes. Lower is better.",
            "classification",
            losses.LogLoss(losses.surprise, guessing=lambda answers: np.log(answers.n_classes)),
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
            losses.RootMeanSquare(*_SQUARED),
            "neg_root_mean_squared_error",
            metrics.root_mean_squared_error,
            higher_is_better=False,
        ),
        Metric(
            "mse",
            "MSE",
            "Its mean squared error. Lower is better.",
            "regression",
            losses.MeanSquare(*_SQUARED),
            "neg_mean_squared_error",
            metrics.mean_squared_error,
            higher_is_better=False,
        ),
        Metric(
            "mae",
            "Average miss (MAE)",
            "How far off it is, in the target's units (mean absolute error). Lower is better.",
            "regression",
            losses.MeanLoss(losses.absolute_error, guessing=lambda answers: float(answers.actual.std())),
            "neg_mean_absolute_error",
            metrics.mean_absolute_error,
            higher_is_better=False,
        ),
    )
}


def metrics_for(task: Task) -> list[str]:
    """The keys that suit a task. The first is the default."""
    return [key for key, metric in METRICS.items() if metric.task == task]


def find_metric(key: str | None, task: Task) -> Metric:
    keys = metrics_for(task)
    if key is not None and key not in keys:
        raise InputError(f"{quoted(key)} is not a metric for {task}. Choose {listed(keys, len(keys), 'or')}.")
    return METRICS[key or keys[0]]
