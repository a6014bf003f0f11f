"""A second file with known outcomes, as one more fold of the same problem."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from cvcore.analysis.subgroups import LEAST_ROWS
from cvcore.diagnostics.evidence import Evidence
from cvcore.display import Displayed
from cvcore.engine.refit import predictions_from
from cvcore.errors import InputError
from cvcore.evaluation.evaluate import evaluate
from cvcore.final.reasons import Reason, entities_in
from cvcore.models import BASELINE, Learner
from cvcore.problem import Problem
from cvcore.scoring import FoldPredictions, Result, Score
from cvcore.scoring.intervals import FEWEST_UNITS
from cvcore.scoring.run import Run
from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.tables import Table
from cvcore.tables.cases import CaseTable, case_table
from cvcore.tables.recipe.features import tick_box
from cvcore.tables.recipe.predictor import NewRows
from cvcore.techniques import Splits
from cvcore.techniques.time_ordered import time_steps
from cvcore.words import counted, listed, quoted


@dataclass(frozen=True, eq=False, repr=False)
class ExternalTest(Displayed):
    """The score on a second file beside the cross-validated one, with the reasons for any gap."""

    result: Result
    """With one fold, which trains on the first file and tests the second."""
    external: Score
    cross_validated: Score
    reasons: tuple[Reason, ...]
    """What makes the second file unlike the first, or too like it. Overlaps come first, then the largest shifts."""
    notes: tuple[str, ...]
    """What could not be read, and the rows that were left out."""
    covered: float | None = None
    """For numbers: the share of the second file's true values that their prediction intervals held."""
    outcomes: dict[str, int] | None = None
    """At the model's cut-off, if it has one: `caught`, `missed`, `false_alarms` and `cleared`."""

    @property
    def too_few(self) -> str:
        """The second file's size, such as '2 rows', if it is too small for an interval that says anything."""
        tested = SamplingUnits.of(self.result.splits)
        if tested.n_rows < LEAST_ROWS:
            return counted(tested.n_rows, "row")
        return counted(tested.n_units, "group") if not tested.forward and tested.n_units < FEWEST_UNITS else ""

    def __str__(self) -> str:
        rows, title = counted(int(self.result.splits.test_sizes[0]), "row"), self.external.metric.in_sentence
        if np.isnan(self.external.estimate):
            return f"The second file's {rows} cannot be scored by {title}. Choose another metric, or test more rows."
        score = str(self.external)
        if self.too_few:
            score = self.external.metric.format(self.external.estimate)
            score += f", but {self.too_few} cannot show how the model does on others"
        return f"On the second file's {rows}, {title} is {score}. Cross-validation gave {self.cross_validated}."

    def __repr__(self) -> str:
        return f"<ExternalTest: {self}>"


def as_cases(problem: Problem, rows: NewRows) -> NewRows:
    """Return `rows`, each repeated as often as it counts if both files are frequency tables."""
    rows.check_settled()
    if not isinstance(problem.table, CaseTable) or problem.table.counts not in rows.frame:
        return rows
    numbers = case_table(Table(rows.frame, "", b""), problem.table.counts).row_numbers.to_numpy()
    frame, X = (each.iloc[numbers - 1].reset_index(drop=True) for each in (rows.frame, rows.X))
    in_file = numbers if rows.row_numbers is None else rows.row_numbers[numbers - 1]
    return NewRows(frame, frame, X, in_file, {}, {}, rows.has_target, rows.notes)


def one_fold_result(problem: Problem, rows: NewRows, name: str, learner: Learner, fitted: Any, seed: int) -> Result:
    """Return what `fitted`, which learned from all of `problem`, scores on `rows`, with the baseline beside it."""
    both = _joined(problem, rows)
    second = np.arange(len(problem.y), len(both.y))
    splits = replace(
        Splits.from_tests(len(both.y), [second]),
        name=f"a second file of {counted(len(second), 'row')}",
        groups=pd.factorize(both.groups)[0] if both.structure == "groups" else None,
        forward=_is_later_forecast(both, second),
    )
    result = evaluate(both, BASELINE, splits, seed)
    if name in result.runs:
        return replace(result, runs={name: result.runs[name], **result.runs})
    predictions = predictions_from(fitted, both.X.iloc[second], both.classes)
    by_fold = FoldPredictions.by_fold(both, result.splits, predictions)
    return replace(result, runs={name: Run(learner, predictions, by_fold, by_fold), **result.runs})


def _is_later_forecast(both: Problem, second: np.ndarray) -> bool:
    """Return whether the second file carries a forecast's times on, so that the simple forecasts are its baselines."""
    if both.task != "regression" or both.structure != "time" or both.time is None:
        return False
    steps = time_steps(both)
    return bool(steps[second].min() > steps[: second[0]].max())


def _joined(problem: Problem, rows: NewRows) -> Problem:
    """Return the problem with the new rows below its own.

    The new rows are labelled by their positions in `rows`, and the first file's by negative numbers.
    """
    y, notes = _outcomes(problem, rows)
    kept, table, n_first = y.index.to_numpy(), problem.table, len(problem.y)
    index = pd.Index(np.append(np.arange(-n_first, 0), kept))

    def stacked(first: Any, second: Any) -> Any:
        return pd.concat([first, second], ignore_index=True).set_axis(index)

    frame = stacked(table.frame.loc[problem.X.index], rows.frame.iloc[kept])
    numbers = np.append(
        table.row_numbers.loc[problem.X.index], kept + 1 if rows.row_numbers is None else rows.row_numbers[kept]
    )
    origin = problem.key.encode() + pd.util.hash_pandas_object(frame.iloc[n_first:]).to_numpy().tobytes()
    return replace(
        problem.take(np.append(np.arange(n_first), np.zeros(len(kept), int))),
        table=Table(
            frame, f"{table.name} and a second file", origin, label_types=table.label_types, file_rows=numbers - 1
        ),
        X=stacked(problem.X, rows.X.iloc[kept]),
        y=stacked(problem.y, y),
        groups=None if problem.groups is None else _groups(problem, frame),
        time=None if problem.time is None else frame[problem.time.name],
        series=None if problem.series is None else frame[problem.series.columns],
        areas=None,
        folds=None,
        split_column=None,
        notes=(*rows.notes, *notes),
        key=hashlib.sha256(origin).hexdigest(),
        evidence=Evidence(),
    )


def _outcomes(problem: Problem, rows: NewRows) -> tuple[pd.Series, list[str]]:
    """Return the new rows' outcomes as `problem.y` has them, by position, and notes on the rows that have none."""
    target = problem.target
    if not rows.has_target and not (target in rows.frame and target in problem.tick_boxes):
        raise InputError(
            f"The new rows have no values of {quoted(target)}, so they cannot be scored. "
            "Add that column, or ask for predictions instead."
        )
    written = rows.frame[target].reset_index(drop=True)
    y = tick_box(written) if target in problem.tick_boxes else written.dropna()
    blank = len(written) - len(y)
    notes = [f"Left out {counted(blank, 'row')} with no {quoted(target)}."] if blank else []
    if problem.task == "classification" and target not in problem.tick_boxes:
        first = problem.table.frame.loc[problem.X.index, target]
        classes = dict(zip(first, problem.y, strict=True))
        unseen = ~y.isin(classes)
        # A third class would undo every two-class metric. Among many, it is one more that the model gets wrong.
        as_mistakes = len(classes) > 2 and first.dtype == problem.y.dtype == y.dtype
        if unseen.any():
            which = f"{counted(int(unseen.sum()), 'row')} of a class that the first file lacks"
            which += f" ({listed(map(quoted, y[unseen].unique()), 3)})"
            notes.append(f"The model cannot get {which} right." if as_mistakes else f"Left out {which}.")
        y = y if as_mistakes else y[~unseen].map(classes).astype(problem.y.dtype)
    if y.empty:
        raise InputError(f"No new row can be scored. {' '.join(notes)} Write {quoted(target)} as the first file does.")
    return y, notes


def _groups(problem: Problem, frame: pd.DataFrame) -> pd.Series:
    """Return the group of each row of both files. A row that names none is a group of its own."""
    assert problem.groups is not None
    entities = entities_in(problem, frame)
    codes = np.full(len(frame), -1) if entities is None else pd.factorize(entities)[0]
    if entities is None:
        codes[: len(problem.y)] = pd.factorize(problem.groups)[0]
    codes[codes < 0] = codes.max() + 1 + np.arange(np.count_nonzero(codes < 0))
    return pd.Series(codes, frame.index, name=problem.groups.name)
