"""One result against another: what was changed between them, and whether it helped."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from cvcore.analysis.run_changes import changes
from cvcore.analysis.wording import gap_in_words, p_in_words
from cvcore.display import Concluded
from cvcore.errors import InputError, public
from cvcore.scoring import Result, Score, lead_metric
from cvcore.scoring.choice import MetricChoice
from cvcore.scoring.comparison import SIGNIFICANT
from cvcore.scoring.difference import Difference, difference, difference_across_folds
from cvcore.scoring.result import check_result
from cvcore.tables.cases import CaseTable, as_read
from cvcore.words import quoted, upper_first


@dataclass(frozen=True, eq=False, repr=False)
class RunComparison(Concluded):
    """Two results side by side. `compare_runs` makes it."""

    names: tuple[str, str]
    scores: tuple[Score, Score]
    changes: pd.DataFrame
    """A line for each choice that differs: `choice`, and how it stands in the `first` and the `second`."""
    difference: Difference | None
    """The second's score minus the first's, with `value`, `interval` and `p_value`. None if they cannot be paired."""
    note: str
    """How they were paired, or why they could not be."""

    @property
    def conclusion(self) -> str:
        gap, metric = self.difference, self.scores[1].metric
        first, second = (name if name.startswith(("the ", "this ")) else quoted(name) for name in self.names)
        if gap is None:
            text = f"{second} and {first} cannot be compared row by row."
        elif gap.value == 0 and gap.error == 0:
            text = f"{second} scores the same as {first} on every test row."
        elif gap.p_value < SIGNIFICANT:
            verdict = "better" if metric.sign * gap.value > 0 else "worse"
            text = f"{second} scores {verdict} than {first}, by {gap_in_words(abs(gap.value), metric)}."
        else:
            text = f"{second} can't be told apart from {first}."
        return upper_first(text)

    @property
    def details(self) -> str:
        """The difference with its interval, and `note`."""
        gap, metric = self.difference, self.scores[1].metric
        if gap is None or gap.value == gap.error == 0:
            return self.note
        low, high = (gap_in_words(end, metric, "") for end in gap.interval)
        spread = f" (95% interval {low} to {high}; {p_in_words(gap.p_value)})" if np.isfinite(gap.error) else ""
        return f"The change in {metric.in_sentence} is {gap_in_words(gap.value, metric)}{spread}. {self.note}"

    def __str__(self) -> str:
        changed = [f"{choice}: {a} → {b}" for choice, a, b in self.changes.itertuples(index=False)]
        return "\n".join([self.conclusion, self.details, *changed])


@public
def compare_runs(
    first: Result,
    second: Result,
    metric: MetricChoice = None,
    *,
    models: tuple[str | None, str | None] = (None, None),
    names: tuple[str, str] = ("the first run", "the second run"),
) -> RunComparison:
    """Say what differs between two results' choices and, where they tested the same rows, between their scores.

    Parameters
    ----------
    first, second : Result
    metric : str or function, optional
        By default, `lead_metric(second)`.
    models : pair of str, optional
        Which of each result's `models` to compare. By default, the first of each.
    names : pair of str, optional
        What to call the two in sentences.

    Returns
    -------
    RunComparison
        With `changes`, `scores`, `difference`, `conclusion` and `details`.
    """
    check_result(first)
    check_result(second)
    chosen = first.name(models[0]), second.name(models[1])
    after = second.score(chosen[1], metric)
    try:
        before = first.score(chosen[0], lead_metric(second) if metric is None else metric)
    except InputError:  # it has another kind of target
        before = first.score(chosen[0])
    changed = pd.DataFrame(changes(first, second, chosen), columns=["choice", "first", "second"])
    return RunComparison(names, (before, after), changed, *_paired(first, second, before, after))


def _paired(first: Result, second: Result, before: Score, after: Score) -> tuple[Difference | None, str]:
    one, other = first.problem, second.problem
    if (one.target, one.task) != (other.target, other.task):
        return None, "They predict different things, so their scores do not measure the same."
    if before.metric != after.metric or np.isnan(before.estimate) or np.isnan(after.estimate):
        return None, f"Only one of them, or neither, has a score for {after.metric.in_sentence}. Choose another metric."
    rows = _tested_rows(first, second)
    if rows is None:
        return None, "They tested different rows, so part of any gap comes from the rows and not from the change."
    if np.array_equal(*rows) and np.array_equal(first.splits.offsets, second.splits.offsets):
        # Of two ways to see the same rows as units, the one with fewer units claims less.
        in_groups = first.splits.groups is not None and second.splits.groups is None
        gap = difference(before, after).reversed if in_groups else difference(after, before)
        return gap, f"They were tested on the same folds, so the comparison is paired. {gap.note}".strip()
    note = "They tested the same rows in different folds, so the comparison is paired by row."
    if (first.splits.groups is None, first.splits.forward) != (second.splits.groups is None, second.splits.forward):
        note += " Only one keeps groups or times apart: a higher score without that is no sign of a better model."
    return difference_across_folds(after, before, rows[1], rows[0]), note


def _tested_rows(first: Result, second: Result) -> tuple[np.ndarray, np.ndarray] | None:
    """Return a number for the row of each stored prediction, in each result, or None unless the rows are the same."""
    one, other = (result.problem.y.iloc[result.splits.test_rows] for result in (first, second))
    truth, again = (y[~y.index.duplicated()] for y in (one, other))
    tables = first.problem.table, second.problem.table
    if len(truth) != len(again) or not truth.index.isin(again.index).all():
        return None
    if isinstance(tables[0], CaseTable) != isinstance(tables[1], CaseTable):
        return None
    if not (truth.to_numpy() == again.loc[truth.index].to_numpy()).all():
        return None
    if as_read(tables[0]).digest != as_read(tables[1]).digest:
        # Two sorted files can have the same targets. Most of a table must be there still, whatever was added to it.
        a, b = (table.frame.loc[truth.index].drop(columns=first.problem.target) for table in tables)
        alike = [a[name].equals(b[name]) for name in a if name in b]
        if not alike or np.mean(alike) < 0.5:
            return None
    return truth.index.get_indexer(one.index), truth.index.get_indexer(other.index)
