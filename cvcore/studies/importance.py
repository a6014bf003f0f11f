"""Which columns the model leans on: what is lost when one is scrambled in the test rows."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from cvcore.analysis.wording import gap_in_words
from cvcore.engine import Predictions, predict
from cvcore.engine.splitting import featureless
from cvcore.errors import InputError, public
from cvcore.models.columns import encoded_width
from cvcore.problem import Problem
from cvcore.runtime.tasks import run_tasks
from cvcore.scoring import Metric, Result
from cvcore.studies.scope import Scope
from cvcore.techniques import Splits
from cvcore.words import listed, quoted

MOST_ROWS = 50_000
MOST_COLUMNS = 1_000
MOST_CELLS = 20_000_000
"""In the scrambled copies of one fold's test rows."""
MOST_TESTS = 1_000
"""Predictions per column and fold."""
MOST_REPEATS = 5


@dataclass(frozen=True, eq=False)
class Importance:
    metric: Metric
    table: pd.DataFrame
    """column, loss (how much worse the score gets), fold_sd, clear (worse beyond doubt); the largest loss first."""
    folds: pd.DataFrame
    """The loss, with a row per fold and a column per column."""
    conclusion: str
    notes: tuple[str, ...]


def importance_fits(result: Result, model: str | None = None) -> int:
    scope = Scope.of(result, model, None, MOST_ROWS)
    return scope.fits(scope.technique.fits(scope.problem))


@public
def importance(result: Result, model: str | None = None, metric: str | None = None) -> Importance:
    """Permutation importance on held-out rows, for each column of the table: a date or a category counts as one."""
    scope = Scope.of(result, model, metric, MOST_ROWS)
    sources = _sources(scope.problem)
    if len(sources) > MOST_COLUMNS:
        raise InputError(f"Columns are weighed one by one up to {MOST_COLUMNS:,}. Leave some of the features out.")
    splits, random = scope.splits(), np.random.default_rng(scope.seed)
    most = int(np.clip(MOST_CELLS / (len(sources) * encoded_width(scope.problem)), 10, MOST_TESTS))
    repeats = int(np.clip(most // splits.test_sizes.max(), 1, MOST_REPEATS))
    tests = [np.tile(random.permutation(test)[:most], repeats) for _, test in splits]
    tested = Splits.from_tests(splits.n_rows, tests)
    # Values come from every fold's test rows: within one group or period a column may hardly vary.
    donors = random.permutation(tested.test_rows)
    made = run_tasks(_scrambled, (scope, splits, tested, donors), range(len(splits)))
    intact, *scrambled = (
        scope.score(tested, Predictions.joined([copies[copy] for copies in made])) for copy in range(len(sources) + 1)
    )
    by_column = dict(zip(sources, scrambled, strict=True))
    folds = pd.DataFrame({name: scope.metric.sign * (intact.folds - each.folds) for name, each in by_column.items()})
    losses = np.array([scope.metric.sign * (intact.estimate - each.estimate) for each in scrambled])
    clear = (losses > 0) & ~(folds.mean() <= 2 * folds.sem()).to_numpy()
    table = pd.DataFrame({"column": list(sources), "loss": losses, "fold_sd": folds.std().to_numpy(), "clear": clear})
    table = table.sort_values("loss", ascending=False, kind="stable", ignore_index=True)
    notes = ("Columns that say the same thing stand in for each other, so each can look unimportant.", *scope.notes)
    return Importance(scope.metric, table, folds, _conclusion(table, scope.metric), notes)


def _sources(problem: Problem) -> dict[str, list[str]]:
    """The table's columns, each with the columns of X that were made from it."""
    sources: dict[str, list[str]] = {}
    source_of = {feature.name: feature.source for feature in problem.recipe.features}
    for name in problem.X:
        sources.setdefault(source_of.get(name, name), []).append(name)
    return sources


def _scrambled(shared: tuple[Scope, Splits, Splits, np.ndarray], fold: int) -> list[Predictions]:
    """One fit predicts the test rows as they are, then once more for each column scrambled."""
    scope, splits, tested, donors = shared
    problem, train, test = scope.problem, splits.train(fold), tested.test(fold)
    sources, n_rows = _sources(problem), len(problem.y)
    rows = np.concatenate([np.arange(n_rows), np.tile(test, len(sources) + 1)])
    columns: dict[str, Any] = {}
    for copy, names in enumerate(sources.values(), 1):
        mixed = rows.copy()
        mixed[n_rows + copy * len(test) :][: len(test)] = donors[tested.span(fold)]
        columns |= {name: problem.X[name].array.take(mixed) for name in names}
    longer = featureless(problem).take(rows)
    X = pd.DataFrame({name: columns[name] for name in problem.X}, index=longer.X.index)
    groups = None if splits.groups is None else splits.groups[rows]
    added = Splits.from_tests(len(rows), [np.arange(n_rows, len(rows))], [train])
    one = replace(added, groups=groups, forward=splits.forward)
    made = predict(replace(longer, X=X), one, [scope.learner], scope.seed)[0]
    return [made.take(slice(start, start + len(test))) for start in range(0, len(rows) - n_rows, len(test))]


def _conclusion(table: pd.DataFrame, metric: Metric) -> str:
    """Name the columns in the chart's order, and say so if the folds disagree about the first."""
    if not table.clear.any():
        return "No single column clearly matters: scrambling any one changes the score no more than the folds differ."
    first = table.iloc[0]
    others = [quoted(name) for name in table.column[1:3][table.clear[1:3].cummin()]]
    loss = gap_in_words(first.loss, metric)
    lead = f"It leans most on {quoted(first.column)}: with that scrambled, the score is {loss} worse"
    if not first.clear:
        steady = table.column[table.clear].iloc[0]
        return f"{lead}, though the folds disagree. The largest effect that they agree on is that of {quoted(steady)}."
    return f"{lead}." + (f" Next {'come' if len(others) > 1 else 'comes'} {listed(others)}." if others else "")
