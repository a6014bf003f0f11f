"""The outcome of an evaluation. It stores predictions, and works out scores when they are asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from cvcore.cache import cached
from cvcore.display import Displayed
from cvcore.errors import InputError, check_made_by
from cvcore.models import BASELINE, BASELINES, Model
from cvcore.models.forecasting import forecast_baselines
from cvcore.problem import Problem
from cvcore.problem.problem import check_problem
from cvcore.scoring.choice import RARE_CLASS_METRIC, ROBUST_METRIC, MetricChoice, chosen_metric, default_metric
from cvcore.scoring.metrics import Metric, metrics_for
from cvcore.scoring.run import Run
from cvcore.scoring.score import SANDWICH, Score
from cvcore.spec import Spec
from cvcore.techniques import Splits, Technique
from cvcore.words import listed, quoted


@dataclass(frozen=True, eq=False, repr=False)
class Result(Displayed):
    """The stored predictions of one or more models on the same folds. `evaluate` makes it.

    Attributes
    ----------
    summary : DataFrame
        A row for each model and metric, with `estimate` and its 95% interval from `low` to `high`.
    fold_scores : DataFrame
        A row for each model, fold and metric.
    predictions : DataFrame
        What each model said of each row that it had not learned from.
    models, metrics : list of str
    splits : Splits
        (train, test) positions in `problem.X`.
    problem, technique, seed, spec
        What was chosen.
    """

    problem: Problem
    technique: Technique
    splits: Splits
    seed: int
    runs: Mapping[str, Run]
    """By the names in the `model` column, in the order given, with the baseline last unless it was given."""
    interval: str = SANDWICH
    """How intervals are worked out: a key of `INTERVALS`."""

    def __repr__(self) -> str:
        return f"<Result: {listed(self.runs)} for {self.problem.target}, by {self.splits.name}>"

    @property
    def models(self) -> list[str]:
        return list(self.runs)

    @property
    def simple_baselines(self) -> list[Model]:
        """The models that every evaluation on these folds adds."""
        if self.problem.imported:
            return [run.learner for run in self.runs.values() if isinstance(run.learner, Model)]
        return [Model(key) for key in (*forecast_baselines(self.problem, self.splits), BASELINE)]

    @property
    def contenders(self) -> list[str]:
        """The `models` that are not simple baselines."""
        return [name for name, run in self.runs.items() if run.learner.key not in BASELINES]

    @property
    def metrics(self) -> list[str]:
        return metrics_for(self.problem.task, self.splits.forward)

    @property
    def spec(self) -> Spec:
        """The choices that gave this result: `cvcore.run(result.spec, table)` gives it again."""
        interval = None if self.interval == SANDWICH else self.interval
        if self.problem.imported:
            return Spec.of_problem(self.problem, interval=interval)
        learners = [run.learner for run in self.runs.values()]
        for added in reversed(self.simple_baselines):
            if len(learners) > 1 and learners[-1] == added:
                learners.pop()
        return Spec.of_problem(
            self.problem, technique=self.technique, models=learners, seed=self.seed, interval=interval
        )

    def name(self, model: str | None = None) -> str:
        """Return a checked model name; by default the first that is not a simple baseline."""
        if model is None:
            return (self.contenders or self.models or [BASELINE])[0]
        if not isinstance(model, str) or model not in self.runs:
            raise InputError(f"This result has no model {quoted(model)}. Choose {listed(self.runs, 20, 'or')}.")
        return model

    def run(self, model: str | None = None) -> Run:
        return self.runs[self.name(model)]

    def title(self, model: str | None = None) -> str:
        """Return the model's name for people."""
        learner = self.run(model).learner
        if learner == Model(BASELINE) and len(self.models) - len(self.contenders) > 1:
            return "Overall average"  # in a forecast, "the baseline" is the best of several
        clash = sum(run.learner.title == learner.title for run in self.runs.values()) > 1
        return learner.title + self.name(model).removeprefix(learner.key) if clash else learner.title

    def score(self, model: str | None = None, metric: MetricChoice = None) -> Score:
        """Return one model's score on one metric, with its 95% interval.

        Parameters
        ----------
        model : str, optional
            One of `models`; by default the first.
        metric : str or function, optional
            One of `metrics`, or a function such as `f(y_true, y_pred)`. By default, `lead_metric(result)`.
        """
        found = chosen_metric(lead_metric(self) if metric is None else metric, self.problem)
        if found.needs == "reference":
            return self._against_baseline(self.name(model), found)
        return self.run(model).score(found, self.splits, self.interval)

    @cached
    def _against_baseline(self, model: str, metric: Metric) -> Score:
        reference = self.run(self.baseline(metric)).scored.predicted
        return Score(metric, replace(self.run(model).scored, reference=reference), self.splits, self.interval)

    def baseline(self, metric: MetricChoice = None) -> str:
        """Return the name of the simple baseline that scores best on `metric`: the bar to beat."""
        names = [BASELINE, *(name for name, run in self.runs.items() if run.learner.key in BASELINES[1:])]
        found = chosen_metric(lead_metric(self) if metric is None else metric, self.problem).unscaled
        return max(names, key=lambda name: found.sign * self.score(name, found).estimate)

    def pipeline(self, model: str | None = None) -> BaseEstimator:
        """Return the unfitted pipeline. Refitting it on `splits` with plain scikit-learn gives `predictions`."""
        run = self.run(model)
        # A tuned model's inner folds follow the outer ones, which only its stored search knows.
        if run.predictions.search:
            return run.predictions.search.pipeline(self.problem, self.seed)
        return run.learner.pipeline_on(self.problem, self.splits, self.seed)

    def over_folds(self, model: str, metric: str) -> tuple[float, float]:
        """Return the mean and standard deviation of the folds' scores, counting undefined ones as scikit-learn does."""
        return self.run(model).over_folds(self.score(model, metric))

    @property
    @cached
    def summary(self) -> pd.DataFrame:
        rows, metrics = [], self.metrics
        for model, run in self.runs.items():
            for metric in metrics:
                score = self.score(model, metric)
                folds = run.over_folds(score)
                rows.append((model, metric, score.estimate, *score.interval, *folds, score.method, score.all_notes))
        columns = ["model", "metric", "estimate", "low", "high", "fold_mean", "fold_sd", "method", "note"]
        return pd.DataFrame(rows, columns=columns)

    @property
    @cached
    def fold_scores(self) -> pd.DataFrame:
        levels = {"model": self.models, "metric": self.metrics, "fold": range(len(self.splits))}
        frame = pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)
        pairs = product(self.models, self.metrics)
        scores = [self.runs[model].fold_scores(self.score(model, metric)) for model, metric in pairs]
        return frame.assign(score=np.concatenate(scores))[["model", "fold", "metric", "score"]]

    @property
    @cached
    def predictions(self) -> pd.DataFrame:
        return pd.concat([self.predictions_of(model) for model in self.runs], ignore_index=True)

    def predictions_of(self, model: str | None = None, entries: slice | np.ndarray = slice(None)) -> pd.DataFrame:
        """Return one model's part of `predictions`, for the given entries of `splits.test_rows`."""
        made, classes = self.run(model).predictions, self.problem.classes
        rows, predicted = self.splits.test_rows[entries], made.predicted[entries]
        columns = {
            "model": self.name(model),
            "fold": self.splits.fold_of[entries],
            "row": self.problem.X.index[rows].to_flat_index(),
            "actual": self.problem.y.array.take(rows),
            "predicted": pd.Series(classes).array.take(predicted) if len(classes) else predicted,
        }
        if made.probabilities is not None:
            columns |= {f"p({label})": made.probabilities[entries, i] for i, label in enumerate(classes)}
        return pd.DataFrame(columns)


def lead_metric(subject: Result | Problem) -> str:
    """Return the key of the metric that is reported when none is chosen.

    It is accuracy or R², except for ROC AUC or balanced accuracy where one class dominates, and MAE forward in time
    or where a few rows carry the squared error.

    Parameters
    ----------
    subject : Result or Problem
        A result is judged by its folds and its first model too; a problem, by its target alone.

    Returns
    -------
    str
    """
    if isinstance(subject, Problem):
        return default_metric(subject)
    check_result(subject)
    return _lead_metric(subject)


@cached
def _lead_metric(result: Result) -> str:
    key = default_metric(result.problem)
    if not result.runs:
        return key
    if key == "r2" and (result.splits.forward or result.score(None, "mse").long_tail):
        return ROBUST_METRIC
    return RARE_CLASS_METRIC if key == "roc_auc" and np.isnan(result.score(None, key).estimate) else key


def check_result(result: object) -> None:
    check_made_by("evaluate", Result, result)


def check_can_refit(result: Result) -> None:
    """Raise an InputError unless this is a result whose models can be fitted again."""
    check_result(result)
    check_problem(result.problem)
