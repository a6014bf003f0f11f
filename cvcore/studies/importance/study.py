"""Permutation importance: what is lost when one column is scrambled in the test rows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cvcore.analysis.wording import gap_in_words
from cvcore.display import Concluded
from cvcore.engine import Predictions
from cvcore.errors import InputError, public
from cvcore.models.columns import encoded_width
from cvcore.problem import Problem
from cvcore.runtime.progress import with_progress
from cvcore.runtime.tasks import run_tasks
from cvcore.scoring import Metric, Result, Score
from cvcore.scoring.choice import MetricChoice
from cvcore.studies.importance.directions import direction, signal
from cvcore.studies.importance.scrambling import MOST_CELLS, Trial, scrambled_fold, sources_of
from cvcore.studies.scope import Scope
from cvcore.techniques import Splits
from cvcore.tuning.tuned import Tuned
from cvcore.words import listed, quoted

MOST_ROWS = 50_000
MOST_COLUMNS = 5_000
FEWEST_TESTS, MOST_TESTS = 30, 1_000
"""Predictions per column and fold."""
MOST_REPEATS = 5
MOST_DIRECTIONS = 50


@dataclass(frozen=True, eq=False, repr=False)
class Importance(Concluded):
    metric: Metric
    table: pd.DataFrame
    """`column`, `loss` (how much worse the score gets), `fold_sd`, `clear` (worse beyond doubt) and, for the leading
    columns, `direction` in words. The largest loss is first."""
    folds: pd.DataFrame
    """The loss, with a row per fold and a column per column."""
    conclusion: str
    notes: tuple[str, ...]
    coefficients: pd.DataFrame | None = None
    """For a linear model: `column`, a category's `value`, the `class` that a positive one points to, the mean
    `coefficient` over folds and its `fold_sd`. Columns are in the order of `table`."""
    coefficient_unit: str = ""
    """How to read them, in a sentence."""


def importance_fits(result: Result, model: str | None = None) -> int:
    """Return how many fits `importance` takes with these arguments."""
    scope = Scope.of(result, model, None, MOST_ROWS)
    return scope.fits(scope.technique.fits(scope.problem))


@public
@with_progress("Scrambling columns")
def importance(result: Result, model: str | None = None, metric: MetricChoice = None) -> Importance:
    """Scramble each column in turn in the test rows, and measure how much worse the score gets.

    A date, a category or a text counts as one column.

    Parameters
    ----------
    result : Result
    model : str, optional
        One of `result.models`; by default the first.
    metric : str, optional
        By default the result's own.

    Returns
    -------
    Importance
        With `table`, `conclusion` and, for a linear model, `coefficients`.
    """
    scope = Scope.of(result, model, metric, MOST_ROWS)
    if len(sources := sources_of(scope.problem)) > MOST_COLUMNS:
        raise InputError(f"Columns are weighed one by one up to {MOST_COLUMNS:,}. Leave some of the features out.")
    trial = _trial(scope, len(sources))
    made = run_tasks(scrambled_fold, trial, range(len(trial.splits)))

    def predictions(copy: int) -> Predictions:
        return Predictions.joined([fold.copy(copy) for fold in made])

    intact, sign = predictions(0), scope.metric.sign
    before, unmoved, rows, by_fold = scope.score(trial.tested, intact), signal(intact), [], []
    for copy, name in enumerate(sources, 1):
        after = scope.score(trial.tested, scrambled := predictions(copy))
        by_fold.append(sign * (before.folds - after.folds))
        rows.append((name, sign * (before.estimate - after.estimate), np.abs(signal(scrambled) - unmoved).mean()))
    folds = pd.DataFrame(np.transpose(by_fold), columns=list(sources))
    table = pd.DataFrame(rows, columns=["column", "loss", "movement"]).assign(fold_sd=folds.std().to_numpy())
    steady = (table.loss > 0) & ~(folds.mean() <= 2 * folds.sem()).to_numpy()
    table["clear"] = steady | (table.loss > _margin(result.score(model, scope.metric)))
    # A coarse score, such as accuracy on few rows, ties many columns. How far they move the predictions does not.
    table = table.sort_values(["loss", "movement"], ascending=False).drop(columns="movement")
    table["direction"] = ""
    for place, name in table.column.head(MOST_DIRECTIONS).items():
        table.loc[place, "direction"] = direction(trial, sources[name], signal(predictions(place + 1)) - unmoved)
    table = table.reset_index(drop=True)
    notes = ("Columns that say the same thing stand in for each other, so each can look unimportant.", *scope.notes)
    ranks = {feature: rank for rank, name in enumerate(table.column) for feature in sources[name]}
    coefficients = _mean_coefficients([fold.coefficients for fold in made], ranks)
    unit = "" if coefficients is None else _coefficient_unit(scope.problem, made[0].unit)
    return Importance(scope.metric, table, folds, _conclusion(table, scope.metric), notes, coefficients, unit)


def _margin(score: Score) -> float:
    """Return how far the score's interval reaches on its worse side. A loss beyond it may come from only some folds."""
    return score.metric.sign * score.estimate - min(score.metric.sign * end for end in score.tested_interval)


def _trial(scope: Scope, n_columns: int) -> Trial:
    """Return the rows to test: repeated where a fold has few, and a sample where scrambling them all is too much."""
    splits, random, learner = scope.splits(), np.random.default_rng(scope.seed), scope.learner
    most = min(MOST_CELLS // (n_columns * encoded_width(scope.problem)), MOST_TESTS)
    repeats = int(np.clip(most // splits.test_sizes.max(), 1, MOST_REPEATS))
    tests = [np.tile(random.permutation(test)[: max(most, FEWEST_TESTS)], repeats) for _, test in splits]
    tested = Splits.from_tests(splits.n_rows, tests)
    learners = [learner] * len(splits)
    if isinstance(learner, Tuned):
        search = learner.search(scope.problem, splits, scope.seed)
        learners = [search.candidates[chosen] for chosen in search.chosen]
    # Values come from every fold's test rows: within one group or period a column may hardly vary.
    return Trial(scope.problem, learners, scope.seed, splits, tested, random.permutation(tested.test_rows))


def _mean_coefficients(by_fold: list[pd.Series | None], ranks: dict[str, int]) -> pd.DataFrame | None:
    if not (known := [each for each in by_fold if each is not None and len(each)]):
        return None
    table = pd.concat(known, axis=1).fillna(0)  # a value that a fold never saw has no weight there
    table = pd.DataFrame({"coefficient": table.mean(axis=1), "fold_sd": table.std(axis=1)}).reset_index()
    # By size alone, the rarest values of a category would lead.
    return table.iloc[np.lexsort([-table.coefficient.abs(), table.column.map(ranks)])].reset_index(drop=True)


def _coefficient_unit(problem: Problem, unit: str) -> str:
    outcome = f"{unit}{quoted(problem.target)}" if problem.task == "regression" else "the class's score"
    outcome = outcome if problem.positive is None else f"the log-odds of {quoted(problem.positive)}"
    return (
        f"The change in {outcome} when a number rises by one standard deviation and the other columns stay as they "
        "are. Between two categories of a column, it is the gap between their coefficients."
    )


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
