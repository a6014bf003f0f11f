"""A model that chooses its own settings inside each training set."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.model_selection import GridSearchCV

from cvcore.engine import Predictions, SelfRunning, predict
from cvcore.engine.predict import Listener
from cvcore.errors import InputError, public
from cvcore.models import MODELS, Family, Model, Tunable
from cvcore.models.custom import as_learner
from cvcore.models.inner_folds import InnerFolds
from cvcore.models.learner import plain
from cvcore.problem import Problem
from cvcore.runtime.jobs import parts
from cvcore.scoring import Metric, chosen_metric
from cvcore.scoring.choice import MetricChoice
from cvcore.spec import STORABLE, Storable, model_keywords
from cvcore.steps import Step, as_steps
from cvcore.techniques import Given, GroupKFold, Splits, Technique
from cvcore.techniques.grouped import group_codes
from cvcore.techniques.structure import INNER_FOLDS, inner_technique, structure_of
from cvcore.techniques.technique import FOLDS
from cvcore.tuning.grid_search import candidates_of, grid_search
from cvcore.tuning.search import Search, fold_batches, run_search
from cvcore.words import listed, quoted

MOST_CANDIDATES = 1_000
GROUPS_TO_RANK = 10
"""In a fold of this many groups, nine pairs of rows in ten are from different ones."""


@dataclass(frozen=True, init=False)
class Tuned(SelfRunning):
    """A model that tries lists of values for its settings inside each training set, and keeps the best.

    Parameters
    ----------
    key : str, Model or estimator
        A catalogue key, a `Model`, or your own estimator or pipeline.
    steps : list of steps, optional
        As for `Model`. Their settings are tuned by name, such as `k=[5, 20]` for `SelectBest`.
    metric : str or function, optional
        What the best is judged by. By default, `scoring.lead_metric(problem)`.
    inner : int, technique or scikit-learn splitter, optional
        A number of inner folds, which then respect classes, groups and time, or how to make them.
    **params
        A list of values to try for each setting; a single value is fixed. Without lists, the catalogue's are used.
    """

    key: str
    fixed: Tunable
    grid: dict[str, tuple[Any, ...]]
    metric: MetricChoice
    inner: Any

    @public
    def __init__(self, key: Any, *, steps: Any = (), metric: Any = None, inner: Any = None, **params: Any) -> None:
        if _is_list(metric):  # nearest neighbours have a parameter of the same name
            params, metric = params | {"metric": metric}, None
        lists = {name: _values(name, values) for name, values in params.items() if _is_list(values)}
        fixed = _as_tunable(key, steps).with_params(
            **{name: value for name, value in params.items() if name not in lists}
        )
        lists = lists or {name: values for name, values in _usual_lists(fixed).items() if name not in params}
        if fixed.family.members:
            raise InputError(f"{fixed.family.title} tunes itself. Evaluate it as it is, or tune another model.")
        if not lists:
            raise InputError(f"{fixed.title} has no settings to tune. Choose another model, or give values to try.")
        if (size := math.prod(map(len, lists.values()))) > MOST_CANDIDATES:
            raise InputError(f"That is {size:,} combinations, and the limit is {MOST_CANDIDATES:,}. Try fewer values.")
        for name, values in lists.items():
            # One search cannot mix values in the target's units with one that has the target rescaled.
            if None in values and (fixed.family.unit_free({name: None}) or {}).get(name) is not None:
                raise InputError(f"The automatic {name} (None) cannot be one of the values tried. Give numbers only.")
        if isinstance(inner, Integral):
            FOLDS.check("inner", inner)
        elif inner is not None and (isinstance(inner, str | type) or not hasattr(inner, "split")):
            raise InputError(f"{quoted(inner)} cannot make inner folds. Give a number of folds or a technique.")
        vars(self).update(key=fixed.key, fixed=fixed, grid=dict(sorted(lists.items())), metric=metric, inner=inner)

    def __hash__(self) -> int:
        return hash((self.fixed, *self.grid))

    @property
    def family(self) -> Family:
        return self.fixed.family

    @property
    def title(self) -> str:
        title = f"Tuned {self.family.in_sentence}"
        steps = [step.in_general if step.params.keys() & self.grid else step.in_words for step in self.steps]
        return f"{title} with {listed(steps)}" if steps else title

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.fixed.steps if isinstance(self.fixed, Model) else ()

    @property
    def details(self) -> str:
        return ", ".join(filter(None, [f"best {listed(self.grid)}", self.fixed.details]))

    @property
    def candidates(self) -> list[Tunable]:
        return candidates_of(self.fixed, self.grid)

    def candidates_for(self, problem: Problem, splits: Splits | None = None) -> list[Tunable]:
        """Return the candidates that can be fitted on the inner folds of the largest training set."""
        candidates = self.candidates
        if all(each.can_fit(problem, 1) for each in candidates):
            return candidates
        rows = np.arange(len(problem.y)) if splits is None else splits.train(int(splits.train_sizes.argmax()))
        smallest = min(len(train) for train, _ in self._folds(problem, 0, splits).within(rows)[0])
        return [each for each in candidates if each.can_fit(problem, smallest)]

    def fits(self, problem: Problem, splits: Splits | None = None) -> int:
        """How many fits each outer fold takes."""
        return len(self.candidates_for(problem, splits)) * self._folds(problem, 0, splits).technique.fits(problem) + 1

    def pipeline(self, problem: Problem, seed: int) -> GridSearchCV:
        folds = self._folds(problem, seed)
        pairs, regular = folds.within(np.arange(len(problem.y)))
        return grid_search(self.fixed, self.grid, folds, regular, min(len(train) for train, _ in pairs))

    def search(self, problem: Problem, splits: Splits, seed: int) -> Search:
        """The search inside each training set of `splits`. It reads no test row."""
        return run_search(self.fixed, self.grid, self.candidates, self._folds(problem, seed, splits), splits)

    def run(self, problem: Problem, splits: Splits, seed: int, listener: Listener) -> Predictions:
        candidates, folds = self.candidates, self._folds(problem, seed, splits)
        searches, made = [], []
        together = fold_batches(candidates, folds, splits)
        for some in parts(together, [len(each) for each in together]):
            outer = splits.select(some)
            for step in parts(["search", "refit"], [INNER_FOLDS * len(candidates), 1]):
                if step == "search":
                    searches.append(run_search(self.fixed, self.grid, candidates, folds, outer))
                else:
                    made.append(_refit_chosen(searches[-1], problem, outer, seed))
            listener(self, splits, some, made[-1])
        search, joined = Search.joined(searches), Predictions.joined(made)
        return replace(joined, seconds=joined.seconds + search.seconds, search=search)

    def _folds(self, problem: Problem, seed: int, splits: Splits | None = None) -> InnerFolds:
        metric = self._metric(problem)
        if self.inner is None or isinstance(self.inner, Integral):
            trains = [np.arange(len(problem.y))] if splits is None else (train for train, _ in splits)
            k = None if self.inner is None else int(self.inner)
            horizon = None if splits is None else splits.horizon
            technique = inner_technique(problem, structure_of(problem, splits), trains, k, horizon)
            if k is None and metric.needs == "ranking" and isinstance(technique, GroupKFold):
                technique = _across_groups(technique, problem)
        else:
            technique = self.inner if isinstance(self.inner, Technique) else Given(self.inner)
        return InnerFolds(technique, problem, metric, seed)

    def _metric(self, problem: Problem) -> Metric:
        metric = chosen_metric(self.metric, problem).unscaled
        one_ranking = metric.needs == "ranking" and problem.positive is not None
        first = next((each for each in self.candidates if each.can_fit(problem, len(problem.y))), self.candidates[0])
        estimator = first.pipeline(problem, 0)
        if metric.needs != "predicted" and not one_ranking and not hasattr(estimator, "predict_proba"):
            raise InputError(
                f"{self.fixed.title} gives no probabilities, so it cannot be tuned by {metric.title}. "
                "Choose another metric, such as accuracy."
            )
        return metric


def _across_groups(technique: GroupKFold, problem: Problem) -> GroupKFold:
    """Return fewer, larger folds where groups are few, repeated to make up the number.

    A search averages over folds, and a fold of one or two groups would reward ranking rows within a group.
    """
    k = max(2, (int(group_codes(problem).max()) + 1) // GROUPS_TO_RANK)
    return replace(technique, k=k, repeats=math.ceil(technique.k / k)) if k < technique.k else technique


def _refit_chosen(search: Search, problem: Problem, splits: Splits, seed: int) -> Predictions:
    """Return each fold's predictions from the setting that it chose. Folds that chose alike are fitted together."""
    made = []
    for best in parts(np.unique(search.chosen).tolist()):
        made += predict(problem, splits.select(np.flatnonzero(search.chosen == best)), [search.candidates[best]], seed)
    by_setting = np.argsort(search.chosen[splits.fold_of], kind="stable")
    return Predictions.joined(made).take(np.argsort(by_setting))


def _as_tunable(model: Any, steps: Any) -> Tunable:
    learner = as_learner(model)
    if not isinstance(learner, Tunable):
        raise InputError(f"{learner.title} cannot be tuned. Give a model key, a Model or a scikit-learn estimator.")
    if not steps:
        return learner
    if not isinstance(learner, Model):
        raise InputError(f"Steps go with the catalogue's models. Put them in a Pipeline with your {learner.title}.")
    return Model(learner.key, steps=[*learner.steps, *as_steps(steps)], **learner.params)


def _usual_lists(model: Tunable) -> Mapping[str, tuple[Any, ...]]:
    """The catalogue's lists, less those for what is set already; for a model that has none, those of its steps."""
    if not isinstance(model, Model):
        return {}
    of_steps = {name: values for step in model.steps for name, values in step.search.items()}
    return {name: values for name, values in MODELS[model.key].search.items() if name not in model.params} or of_steps


def _is_list(values: Any) -> bool:
    return isinstance(values, Iterable) and not isinstance(values, str | dict)


def _values(name: str, values: Iterable[Any]) -> tuple[Any, ...]:
    if not (found := tuple(map(plain, values))):
        raise InputError(f"There are no values to try for {quoted(name)}. Give at least one.")
    return found


def _keywords(tuned: Tuned) -> dict[str, Any]:
    """Return the keywords that make `tuned` again from its key."""
    given = {name: value for name in ("metric", "inner") if (value := getattr(tuned, name)) is not None}
    return model_keywords(tuned.fixed) | {name: list(values) for name, values in tuned.grid.items()} | given


STORABLE["tuned"] = Storable(Tuned, Tuned, _keywords)
