"""Tuning in four steps: set rows aside, search the rest, retrain, and score once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cvcore.display import Concluded
from cvcore.errors import InputError, public
from cvcore.evaluation.evaluate import SEED, evaluate
from cvcore.evaluation.training import with_training
from cvcore.models import Tunable
from cvcore.models.columns import encoded_width
from cvcore.problem import Problem
from cvcore.problem.problem import check_problem
from cvcore.runtime.progress import with_progress
from cvcore.scoring import Metric, Result
from cvcore.steps import STEPS
from cvcore.techniques import Splits
from cvcore.tuning.holdout import set_aside
from cvcore.tuning.search import Search
from cvcore.tuning.space import described, flexibility, label_of, simplest_first
from cvcore.tuning.tuned import Tuned
from cvcore.words import listed


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(Concluded):
    """The outcome of the search. Nothing in it has been learned from, or scored on, the rows set aside."""

    problem: Problem
    holdout: Splits
    search: Search
    table: pd.DataFrame
    """A row per setting: its parameters, score, standard_error and, if one parameter varies, training."""
    best: Tunable
    simplest: Tunable
    """Of the settings within one standard error of the best; without a standard error, of those that tie with it."""

    @property
    def metric(self) -> Metric:
        return self.search.metric

    @property
    def has_standard_error(self) -> bool:
        """Whether the search had more than one validation fold."""
        return self.search.scores[0].shape[1] > 1

    @property
    def no_simpler_in_words(self) -> str:
        """Why the best setting is the only one on offer, where `simplest` is `best`."""
        if self.has_standard_error:
            return "No simpler setting comes within a standard error of the best."
        return "One validation fold cannot show whether a simpler setting is as good, so the best is kept."

    def described(self, model: Tunable) -> str:
        return described(model, self.search.grid)

    @property
    def conclusion(self) -> str:
        best, simplest = (
            self.metric.format(self.table.score[self.search.candidates.index(each)])
            for each in (self.best, self.simplest)
        )
        said = f"The best setting is {self.described(self.best)}, at {best} in the search."
        if self.simplest == self.best:
            return said
        outcome = "does as well" if simplest == best else f"gets {simplest}: the gap could be luck"
        return f"{said} A simpler one, {self.described(self.simplest)}, {outcome}."

    @property
    def hint(self) -> str:
        """Where the best value is the first or last of several, so that a better one may lie beyond."""
        family, scores, sign = self.best.family, self.table.score, self.metric.sign
        worthwhile = self.table.standard_error[self.search.chosen[0]] / 4
        edges, width = [], encoded_width(self.problem)
        for name, values in self.search.grid.items():
            value, ordered = self.best.setting(name), simplest_first(family, name, values)
            others = scores[[each.setting(name) != value for each in self.search.candidates]]
            at_end = name in family.search and len(values) > 2 and value in (ordered[0], ordered[-1])
            # Nothing lies beyond no limit, or below one neighbour or one question, or above all the columns.
            room = value is not None and not (isinstance(value, int) and value == 1)
            room = room and not (any(name in step.settings for step in STEPS.values()) and value >= width)
            if at_end and room and (sign * scores).max() - (sign * others).max() > worthwhile:
                edges.append(label_of(family, name).lower())
        if not edges:
            return ""
        return f"The best value for {listed(edges)} is at the end of those tried: add some beyond it."

    def test(self, model: Tunable | None = None) -> Result:
        """Retrain the best setting, or another, on all the searched rows, and score it on the rows set aside."""
        return evaluate(self.problem, model or self.best, self.holdout, self.search.folds.seed)

    def tested_in_words(self, tested: Result) -> str:
        score, bar = (tested.score(model, self.metric) for model in (None, tested.baseline(self.metric)))
        if np.isnan(score.estimate):
            return f"There is no {self.metric.in_sentence} on these rows. {score.note}"
        rival = "" if np.isnan(bar.estimate) else f"; the baseline has {self.metric.format(bar.estimate)}"
        return f"On {self.holdout.name}, it has {self.metric.in_sentence} {score}{rival}."


def tune_fits(problem: Problem, model: Tuned, holdout: Splits) -> int:
    """Return how many fits `tune` takes. A validation curve doubles them, for its training scores."""
    return (model.fits(problem, holdout) - 1) * (2 if _is_curve(model) else 1)


@public
@with_progress("Searching")
def tune(problem: Problem, model: Tuned | str, holdout: Splits | None = None, seed: int = 0) -> Tuning:
    """Search for a model's best settings by cross-validation on the rows that are not set aside.

    Parameters
    ----------
    problem : Problem
    model : Tuned or str
        The model and the values to try. A key stands for the catalogue's values.
    holdout : Splits, optional
        The test set, from `set_aside`. By default a fifth of the rows.
    seed : int

    Returns
    -------
    Tuning
        Every setting's score, with the `best` and the `simplest`. Its `test()` scores one on the test set.
    """
    check_problem(problem)
    SEED.check("seed", seed)
    model = Tuned(model) if isinstance(model, str) else model
    if not isinstance(model, Tuned):
        raise InputError('Only a model key or a Tuned can be tuned, such as Tuned("knn", n_neighbors=[1, 5, 15]).')
    holdout = set_aside(problem, seed=seed) if holdout is None else holdout
    if not isinstance(holdout, Splits) or len(holdout) != 1 or holdout.n_rows != len(problem.y):
        raise InputError("holdout must be one test set of this problem. Make it with set_aside(problem, test_share).")
    search = model.search(problem, holdout, seed)
    scores, best = pd.DataFrame(search.scores[0]), int(search.chosen[0])
    table = search.settings.assign(score=scores.mean(axis=1), standard_error=scores.sem(axis=1))
    if _is_curve(model):
        table["training"] = _training_scores(search, holdout.train(0), table.score.notna().to_numpy())
    behind = (table.score - table.score[best]).abs()
    close = np.flatnonzero(behind <= np.nan_to_num(table.standard_error[best]) * (1 + 1e-9)).tolist()
    simplest = min(close, key=lambda i: (flexibility(search.candidates[i], search.grid), behind[i]))
    return Tuning(problem, holdout, search, table, search.candidates[best], search.candidates[simplest])


def _is_curve(model: Tuned) -> bool:
    return sum(len(values) > 1 for values in model.grid.values()) <= 1


def _training_scores(search: Search, rows: np.ndarray, tried: np.ndarray) -> pd.Series:
    folds, places = search.folds, np.flatnonzero(tried).tolist()
    candidates = [search.candidates[i] for i in places]
    scores = with_training(folds.problem, folds.splits(rows), candidates, folds.metric, folds.seed)
    return pd.Series([pd.Series(training.folds).mean() for _, training in scores], index=places)
