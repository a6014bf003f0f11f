"""The metrics. Each scores all parts at once, with NaN where it is undefined. A new one is one more entry."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cvcore.errors import InputError
from cvcore.problem import Task
from cvcore.scoring.answers import Answers, ratio
from cvcore.words import listed, number, quoted


@dataclass(frozen=True)
class Metric:
    key: str
    title: str
    about: str
    task: Task
    formula: Callable[[Answers], np.ndarray]
    sklearn_name: str
    """The scorer in scikit-learn; for more than two classes, labels take `_macro` and rankings `_ovr`."""
    higher_is_better: bool = True
    percent: bool = False
    needs: Literal["predicted", "ranking", "probabilities"] = "predicted"
    undefined: str = ""
    """Why a set of rows can have no score."""
    sklearn_fallback: float = np.nan
    """What `cross_val_score` counts such a fold as."""
    least_class_rows: int = 1
    """For a ranking: rows of each class that a fold needs before its score is worth averaging."""

    def score(self, answers: Answers) -> np.ndarray:
        if getattr(answers, self.needs) is None:
            return np.full(answers.n_parts, np.nan)
        return self.formula(answers)

    def format(self, value: float) -> str:
        """The one way that this metric is written."""
        if np.isnan(value):
            return "undefined"
        return f"{value:.1%}" if self.percent else number(value)


def _accuracy(answers: Answers) -> np.ndarray:
    return answers.mean(answers.actual == answers.predicted)


def _defined_mean(by_class: np.ndarray) -> np.ndarray:
    return ratio(np.nansum(by_class, axis=1), np.isfinite(by_class).sum(axis=1))


def _balanced_accuracy(answers: Answers) -> np.ndarray:
    right, actual, _ = answers.counts
    return _defined_mean(ratio(right, actual))


def _share_right(of_actual: float) -> Callable[[Answers], np.ndarray]:
    """Rows got right, as a share of a blend of the rows that are the class and the rows said to be."""

    def formula(answers: Answers) -> np.ndarray:
        right, actual, said = answers.counts
        by_class = ratio(right, of_actual * actual + (1 - of_actual) * said)
        if answers.positive is not None:
            return by_class[:, answers.positive]
        return ratio(np.nansum(by_class, axis=1), (actual + said > 0).sum(axis=1))

    return formula


def _mcc(answers: Answers) -> np.ndarray:
    right, actual, said = answers.counts
    squared = answers.sizes.astype(float) ** 2
    agreement = right.sum(axis=1) * answers.sizes - (actual * said).sum(axis=1)
    actual_spread, said_spread = squared - (actual**2).sum(axis=1), squared - (said**2).sum(axis=1)
    # One answer for every row has no agreement beyond chance, which is a true zero.
    return ratio(agreement, np.sqrt(actual_spread * np.maximum(said_spread, 1)))


def _ranked(area: Callable[..., np.ndarray]) -> Callable[[Answers], np.ndarray]:
    def formula(answers: Answers) -> np.ndarray:
        by_class = []
        for ladder, each in zip(answers.ladders, answers.scored_classes, strict=True):
            hits = answers.counts[1][:, each]
            misses = answers.sizes - hits
            total = np.bincount(ladder.part, ladder.hits * area(ladder, misses[ladder.part]), answers.n_parts)
            by_class.append(ratio(total, hits * (misses > 0)))
        return _defined_mean(np.column_stack(by_class))

    return formula


_roc_auc = _ranked(lambda rung, misses: 1 - (rung.misses_so_far - rung.misses / 2) / np.maximum(misses, 1))
_average_precision = _ranked(lambda rung, misses: rung.hits_so_far / (rung.hits_so_far + rung.misses_so_far))


def chance_given_to_truth(answers: Answers) -> np.ndarray:
    assert answers.probabilities is not None
    return answers.probabilities[np.arange(len(answers.actual)), answers.actual]


def _log_loss(answers: Answers) -> np.ndarray:
    tiny = np.finfo(float).eps
    return answers.mean(-np.log(np.clip(chance_given_to_truth(answers), tiny, 1 - tiny)))


def _brier(answers: Answers) -> np.ndarray:
    assert answers.probabilities is not None
    squares = np.einsum("ij,ij->i", answers.probabilities, answers.probabilities)
    distance = np.maximum(squares - 2 * chance_given_to_truth(answers) + 1, 0)
    return answers.mean(distance) / (2 if answers.n_classes == 2 else 1)


def _mse(answers: Answers) -> np.ndarray:
    return answers.mean((answers.actual - answers.predicted) ** 2)


def _r2(answers: Answers) -> np.ndarray:
    centre = answers.mean(answers.actual)
    variance = answers.mean((answers.actual - centre[answers.part]) ** 2)
    return 1 - ratio(_mse(answers), np.where(variance > (1e-14 * centre) ** 2, variance, 0))


_ONE_CLASS = "the test rows are all of one class"

METRICS: dict[str, Metric] = {
    metric.key: metric
    for metric in (
        Metric(
            "accuracy",
            "Accuracy",
            "The share of rows that it gets right.",
            "classification",
            _accuracy,
            "accuracy",
            percent=True,
        ),
        Metric(
            "balanced_accuracy",
            "Balanced accuracy",
            "The share that it gets right of each class, averaged, so that rare classes count as much.",
            "classification",
            _balanced_accuracy,
            "balanced_accuracy",
            percent=True,
        ),
        Metric(
            "precision",
            "Precision",
            "Of the rows that it says are the class, the share that are.",
            "classification",
            _share_right(of_actual=0),
            "precision",
            percent=True,
            undefined="it never predicts the positive class",
            sklearn_fallback=0,
        ),
        Metric(
            "recall",
            "Recall",
            "Of the rows that are the class, the share that it catches.",
            "classification",
            _share_right(of_actual=1),
            "recall",
            percent=True,
            undefined="no test row is of the positive class",
            sklearn_fallback=0,
        ),
        Metric(
            "f1",
            "F1",
            "Precision and recall in one number, from 0 to 1.",
            "classification",
            _share_right(of_actual=0.5),
            "f1",
            undefined="the positive class is neither present nor predicted",
            sklearn_fallback=0,
        ),
        Metric(
            "mcc",
            "MCC",
            "Agreement beyond chance: 0 is guessing and 1 is perfect (Matthews correlation).",
            "classification",
            _mcc,
            "matthews_corrcoef",
            undefined=_ONE_CLASS,
            sklearn_fallback=0,
        ),
        Metric(
            "roc_auc",
            "ROC AUC",
            "How often a row of the class is ranked above a row that is not: 0.5 is guessing.",
            "classification",
            _roc_auc,
            "roc_auc",
            needs="ranking",
            undefined=_ONE_CLASS,
        ),
        Metric(
            "average_precision",
            "Average precision",
            "Precision averaged over every cut-off. Guessing gets the class's share of the rows.",
            "classification",
            _average_precision,
            "average_precision",
            needs="ranking",
            undefined=_ONE_CLASS,
            least_class_rows=10,
        ),
        Metric(
            "log_loss",
            "Log loss",
            "How far off its probabilities are, hardest on confident mistakes. Lower is better.",
            "classification",
            _log_loss,
            "neg_log_loss",
            higher_is_better=False,
            needs="probabilities",
        ),
        Metric(
            "brier",
            "Brier score",
            "The mean squared error of its probabilities. Lower is better.",
            "classification",
            _brier,
            "neg_brier_score",
            higher_is_better=False,
            needs="probabilities",
        ),
        Metric(
            "r2",
            "R²",
            "The share of the target's variation that it explains: 0 is no better than the average.",
            "regression",
            _r2,
            "r2",
            undefined="the test rows all have the same value",
        ),
        Metric(
            "rmse",
            "RMSE",
            "Its typical miss, counting large ones more (root mean squared error). Lower is better.",
            "regression",
            lambda answers: np.sqrt(_mse(answers)),
            "neg_root_mean_squared_error",
            higher_is_better=False,
        ),
        Metric(
            "mse",
            "MSE",
            "Its mean squared error. Lower is better.",
            "regression",
            _mse,
            "neg_mean_squared_error",
            higher_is_better=False,
        ),
        Metric(
            "mae",
            "MAE",
            "Its average miss, in the target's units (mean absolute error). Lower is better.",
            "regression",
            lambda answers: answers.mean(np.abs(answers.actual - answers.predicted)),
            "neg_mean_absolute_error",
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
