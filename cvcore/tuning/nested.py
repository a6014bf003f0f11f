"""What a tuned model's outer folds chose, and how far their own scores flatter it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cvcore.display import Concluded
from cvcore.errors import InputError, public
from cvcore.evaluation.evaluate import evaluate
from cvcore.scoring import Result, Score, default_margin
from cvcore.scoring.result import check_result
from cvcore.settings import Setting
from cvcore.tuning.search import Search
from cvcore.tuning.space import described
from cvcore.words import counted

LEAST_ROWS_TO_AVERAGE = 10


@dataclass(frozen=True, eq=False, repr=False)
class Nested(Concluded):
    result: Result
    search: Search
    table: pd.DataFrame
    """A row per outer fold: fold, setting (the one it chose), inner (that setting's score in the search), outer."""
    inner: float
    """The mean of the best inner scores: what the search would have reported of itself."""
    outer: Score
    outer_mean: float
    """The outer score to hold against `inner`: averaged over folds too, where they are large enough."""
    conclusion: str
    agreement: str
    """The commonest choice, in words."""

    def inner_result(self, fold: int) -> Result:
        """The setting that an outer fold chose, on that fold's inner folds."""
        result, search = self.result, self.search
        Setting("The outer fold", 0, high=len(result.splits) - 1).check("fold", fold)
        chosen = search.candidates[search.chosen[fold]]
        inner = search.folds.splits(result.splits.train(fold))
        return evaluate(result.problem, chosen, inner.like(result.splits), result.seed)


@public
def nested(result: Result, model: str | None = None) -> Nested:
    """Read the searches that a `Tuned` model made inside the folds of `result`. Nothing is refitted.

    Parameters
    ----------
    result : Result
    model : str, optional
        The tuned model's name in `result`. By default the first.

    Returns
    -------
    Nested
        What each fold chose, and the searches' own scores beside the honest one.
    """
    check_result(result)
    search = result.run(model).predictions.search
    if search is None:
        raise InputError(f"{result.title(model)} was not tuned. Evaluate a Tuned model, and name that one.")
    outer, written = result.score(model, search.metric), search.metric.format
    settings = [described(each, search.grid) for each in search.candidates]
    table = pd.DataFrame(
        {
            "fold": range(len(result.splits)),
            "setting": [settings[best] for best in search.chosen],
            "inner": search.best_scores,
            "outer": outer.folds,
        }
    )
    inner, votes, alike = float(table.inner.mean()), np.bincount(search.chosen), _like_inner(outer)
    if abs(inner - alike) < default_margin(result, search.metric):
        gap = "is about the same"
    else:
        gap = "flatters it" if search.metric.sign * (inner - alike) > 0 else "happens not to flatter it here"
    if written(alike) == written(outer.estimate):
        own = f"The search's own best score, {written(inner)}, {gap}."
    else:
        own = f"The search's own best score {gap}: {written(inner)} against {written(alike)}, as averages over folds."
    conclusion = f"Tuned inside each fold, it scores {outer} on rows that the search never saw. {own}"
    agreement = f"{votes.max():,} of {counted(len(table), 'fold')} chose {settings[votes.argmax()]}."
    return Nested(result, search, table, inner, outer, alike, conclusion, agreement)


def _like_inner(outer: Score) -> float:
    """Return the outer score averaged over folds, as a search's is, where that is sound; else the usual estimate."""
    comparable = np.isfinite(outer.folds).all() and outer.splits.test_sizes.min() >= LEAST_ROWS_TO_AVERAGE
    comparable &= outer.averaged or outer.metric.needs != "ranking"
    return float(outer.folds.mean()) if comparable and not outer.metric.percent else outer.estimate
