"""One fold's predictions for its test rows as they are, and with each column in turn scrambled."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from cvcore.cache import cached
from cvcore.engine import Predictions, predict
from cvcore.engine.refit import predictions_from
from cvcore.engine.splitting import featureless
from cvcore.models import Learner
from cvcore.models.columns import encoded_width
from cvcore.problem import Problem
from cvcore.studies.importance.linear import LinearForm
from cvcore.studies.importance.prepared import PreparedFit
from cvcore.techniques import Splits

MOST_CELLS = 20_000_000
"""In all the scrambled copies of one fold's test rows."""
BATCH_CELLS = 1_000_000
"""In the copies that are predicted in one call."""


@dataclass(frozen=True, eq=False)
class Trial:
    """What every fold's task shares."""

    problem: Problem
    learners: Sequence[Learner]
    """One for each fold, since a tuned model's settings differ between them."""
    seed: int
    splits: Splits
    tested: Splits
    """The test rows that are scrambled. A row may be there several times."""
    donors: np.ndarray
    """Along `tested.test_rows`, the row that each takes its scrambled value from."""


@dataclass(frozen=True, eq=False)
class ScrambledFold:
    predictions: Predictions
    """For the intact rows, then for each column's copy of them."""
    n_rows: int
    coefficients: pd.Series | None = None
    unit: str = ""

    def copy(self, number: int) -> Predictions:
        return self.predictions.take(slice(number * self.n_rows, (number + 1) * self.n_rows))


@cached
def sources_of(problem: Problem) -> dict[str, list[str]]:
    """Return the table's columns, each with the columns of X that were made from it."""
    sources: dict[str, list[str]] = {}
    source_of = {feature.name: feature.source for feature in problem.recipe.features}
    for name in problem.X:
        sources.setdefault(source_of.get(name, name), []).append(name)
    return sources


def scrambled_fold(trial: Trial, fold: int) -> ScrambledFold:
    """Return one fold's predictions. A catalogue model is fitted once, and its rows are prepared once."""
    problem, learner, test = trial.problem, trial.learners[fold], trial.tested.test(fold)
    donors = trial.donors[trial.tested.span(fold)]
    with warnings.catch_warnings(action="ignore"):
        if (fit := PreparedFit.of(learner, problem, trial.splits.train(fold), trial.seed)) is None:
            return ScrambledFold(Predictions.joined([*_as_tables(trial, fold, test, donors)]), len(test))
        intact, given = fit.matrix(problem, test), fit.matrix(problem, donors)
        blocks = [np.concatenate([fit.places[name] for name in names]) for names in sources_of(problem).values()]
        if form := LinearForm.of(fit.model):
            made = predictions_from(form.link, form.scores(intact, given, blocks), problem.classes)
            return ScrambledFold(made, len(test), form.coefficients(problem, fit), form.unit)
        return ScrambledFold(_as_matrices(fit.model, intact, given, blocks, problem.classes), len(test))


def _as_matrices(model: Any, intact: Any, given: Any, blocks: Sequence[np.ndarray], classes: np.ndarray) -> Predictions:
    """Only rows whose value changed are predicted again, many columns' worth to a call."""
    n_rows = intact.shape[0]
    made, batch, cells = [predictions_from(model, intact, classes)], [], 0
    entries, n_made = np.tile(np.arange(n_rows), (len(blocks) + 1, 1)), n_rows
    for copy, block in enumerate(blocks, 1):
        rows, changed = _changed_rows(intact, given, block)
        entries[copy, rows], n_made = n_made + np.arange(len(rows)), n_made + len(rows)
        batch.append(changed)
        cells += changed.size
        if cells > BATCH_CELLS or copy == len(blocks):
            stacked = sparse.vstack(batch, "csr") if sparse.issparse(intact) else np.concatenate(batch)
            if stacked.shape[0]:
                made.append(predictions_from(model, stacked, classes))
            batch, cells = [], 0
    return Predictions.joined(made).take(entries.ravel())


def _changed_rows(intact: Any, given: Any, block: np.ndarray) -> tuple[np.ndarray, Any]:
    """Return the rows that differ from `given` in the columns `block`, and those rows with `given`'s values there."""
    rows = np.flatnonzero((intact[:, block] != given[:, block]).sum(axis=1))
    if sparse.issparse(intact):
        inside = np.isin(np.arange(intact.shape[1]), block)
        changed = sparse.csr_matrix(intact[rows].multiply(~inside) + given[rows].multiply(inside))
        changed.eliminate_zeros()
        return rows, changed
    changed = intact[rows]
    changed[:, block] = given[np.ix_(rows, block)]
    return rows, changed


def _as_tables(trial: Trial, fold: int, test: np.ndarray, donors: np.ndarray) -> Iterator[Predictions]:
    """For any learner: the copies become more test rows of the problem. A wide table takes several fits."""
    problem, splits, n_rows = trial.problem, trial.splits, len(trial.problem.y)
    copies = [[], *sources_of(problem).values()]
    per_fit = max(2 * MOST_CELLS // (len(test) * encoded_width(problem)), 1)
    for start in range(0, len(copies), per_fit):
        some = copies[start : start + per_fit]
        rows = np.concatenate([np.arange(n_rows), np.tile(test, len(some))])
        copy_of = {name: copy for copy, names in enumerate(some) for name in names}
        columns = {}
        for name in problem.X:
            mixed = rows.copy()
            if name in copy_of:
                mixed[n_rows + copy_of[name] * len(test) :][: len(test)] = donors
            columns[name] = problem.X[name].array.take(mixed)
        longer = featureless(problem).take(rows, renumber=True)
        longer = replace(longer, X=pd.DataFrame(columns, index=longer.X.index, copy=False))
        added = Splits.from_tests(len(rows), [np.arange(n_rows, len(rows))], [splits.train(fold)])
        added = replace(added, groups=None if splits.groups is None else splits.groups[rows], forward=splits.forward)
        yield predict(longer, added, [trial.learners[fold]], trial.seed)[0]
