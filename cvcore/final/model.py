"""The one model to keep, and what it says of new rows."""

import warnings
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from cvcore.analysis.decision import Decision
from cvcore.cache import cached
from cvcore.display import Displayed
from cvcore.errors import InputError, check_made_by
from cvcore.final.download import download_files, pickled, zipped
from cvcore.final.external import ExternalTest, as_cases, one_fold_result
from cvcore.final.first_file import FILE_OPTIONS, for_download, layout_of
from cvcore.final.intervals import PredictionInterval
from cvcore.final.reasons import reasons_for_gap
from cvcore.models import Learner
from cvcore.problem import Problem
from cvcore.problem.identifiers import identifiers_of
from cvcore.scoring import Result
from cvcore.tables import Table
from cvcore.tables.formats.source import Source, fetch
from cvcore.tables.frames import with_index_columns
from cvcore.tables.options import checked_options
from cvcore.tables.recipe.predictor import NewRows, Predictor
from cvcore.words import counted, listed, quoted

RowSource: TypeAlias = Source | Table | pd.DataFrame | NewRows

OPTIONS = (*FILE_OPTIONS, "date_order")


@dataclass(frozen=True, eq=False, repr=False)
class FinalModel(Displayed):
    """A model fitted on the whole table, with the recipe that reads new rows for it. `final_model` makes it.

    Its methods `predict` new rows, `test` it on a second file, and give the `files` that run without Foldwise.

    Attributes
    ----------
    pipeline : scikit-learn estimator
        Fitted. It takes the columns of `problem.X`.
    result : Result
        The cross-validation that says what to expect of it.
    decision : Decision or None
    interval : PredictionInterval or None
    """

    result: Result
    name: str
    """Its name among `result.models`."""
    problem: Problem
    """The rows that it learned from: the whole table, even if `result` used a subsample."""
    learner: Learner
    """For a tuned model, the one with the settings that the search on all rows chose."""
    pipeline: BaseEstimator
    decision: Decision | None = None
    interval: PredictionInterval | None = None
    """None for classes, and where too few rows were tested to set one."""

    def __repr__(self) -> str:
        return f"<FinalModel: {self.name} for {self.problem.target}, fitted on {counted(len(self.problem.y), 'row')}>"

    def with_decision(self, decision: Decision | None) -> "FinalModel":
        """Return the same fitted model with another cut-off, from `cvcore.decide`, or with none."""
        if decision is not None:
            check_made_by("decide", Decision, decision)
            if (decision.model, decision.positive) != (self.name, self.problem.positive):
                raise InputError(
                    f"That cut-off is for {quoted(decision.model)} and the class {quoted(decision.positive)}. "
                    f"Choose one with cvcore.decide(result, model={self.name!r})."
                )
        return replace(self, decision=decision)

    @property
    def predictor(self) -> Predictor:
        """All that reads new rows and words the pipeline's answers, as data."""
        threshold = None if self.decision is None else float(self.decision.threshold)
        band = self.interval.band if self.interval else None
        return replace(_predictor(self.problem), threshold=threshold, band=band)

    def read(self, source: RowSource, **options: Any) -> NewRows:
        """Read new rows with the first file's recipe.

        Parameters
        ----------
        source : path, binary file, Table or DataFrame
            Its columns may be reordered, extra or capitalised otherwise. A missing one raises an InputError.
        **options
            `sheet`, `separator`, `encoding` or `date_order`, as for `read_table`.

        Returns
        -------
        NewRows
            With `has_target`, and `notes` that name and count what could not be read. `predict` and `test` take it.
        """
        if isinstance(source, NewRows):
            if options:
                raise InputError(f"These rows have been read already. Give {listed(options)} with the file instead.")
            return source
        if not isinstance(source, str | PathLike | Table | pd.DataFrame) and not hasattr(source, "read"):
            raise InputError(f"New rows cannot be a {type(source).__name__}. Give a DataFrame, a Table or a path.")
        if unknown := sorted(options.keys() - OPTIONS):
            raise InputError(f"The first file settles {listed(unknown)}. Give only {listed(OPTIONS, joiner='or')}.")
        checked_options(options)
        given = [source.overrides, options] if isinstance(source, Table) else [options]
        options = {name: each[name] for each in given for name in OPTIONS if each.get(name) is not None}
        predictor = self.predictor.with_date_order(options.pop("date_order", None))
        if isinstance(source, pd.DataFrame) or (isinstance(source, Table) and source.reading is None):
            frame = source if isinstance(source, pd.DataFrame) else source.frame
            return predictor.read_rows(with_index_columns(frame, predictor.recipe.rules))
        return predictor.read_file(source.origin if isinstance(source, Table) else fetch(source), **options)

    def predict(self, source: RowSource, **options: Any) -> pd.DataFrame:
        """Predict new rows, with a warning that names and counts any cells that could not be read.

        Parameters
        ----------
        source : path, binary file, Table, DataFrame or what `read` returns
        **options
            As for `read`.

        Returns
        -------
        DataFrame
            One line for each row: its identifiers, its `row` in the file, `predicted`, and then `p(label)` for each
            class or the prediction interval from `low` to `high`. If cells had to be filled in, `unreadable` and
            `blank` name their columns.
        """
        rows = self.read(source, **options)
        predictions = self.predictor.predict(self.pipeline, rows)
        if rows is not source and rows.notes:
            warnings.warn(" ".join(rows.notes), stacklevel=2)
        return predictions

    def test(self, source: RowSource, **options: Any) -> Result:
        """Score the model on a second file that has the target.

        Parameters
        ----------
        source : path, binary file, Table, DataFrame or what `read` returns
        **options
            As for `read`.

        Returns
        -------
        Result
            With one fold, which trains on the first file and tests the second. As in cross-validation, the likeliest
            class is predicted. `problem.notes` names what could not be read.
        """
        return self._tested(as_cases(self.problem, self.read(source, **options)))

    def _tested(self, rows: NewRows) -> Result:
        return one_fold_result(self.problem, rows, self.name, self.learner, self.pipeline, self.result.seed)

    def external_test(self, source: RowSource, metric: Any = None, **options: Any) -> ExternalTest:
        """Set the score on a second file beside the cross-validated one, and look for the reasons for any gap.

        Parameters
        ----------
        source : path, binary file, Table, DataFrame or what `read` returns
        metric : str, optional
            One of `result.metrics`; by default the one that the result leads with.
        **options
            As for `read`.

        Returns
        -------
        ExternalTest
            With `external`, `cross_validated`, `reasons`, and what `test` returns as `result`.
        """
        rows = as_cases(self.problem, self.read(source, **options))
        tested, before = self._tested(rows), self.result.score(self.name, metric)
        score, actual = tested.score(self.name, before.metric), tested.problem.y.iloc[len(self.problem.y) :]
        test = ExternalTest(tested, score, before, reasons_for_gap(self.problem, tested, score), tested.problem.notes)
        if self.interval:
            low, high = self.interval.band.around(tested.run().predictions.predicted)
            return replace(test, covered=float(actual.between(low, high).mean()))
        if self.decision:
            flagged = (self.predict(rows).predicted.iloc[actual.index] == self.problem.positive).to_numpy()
            counts = np.bincount(2 * (actual == self.problem.positive) + flagged, minlength=4).tolist()
            outcomes = dict(zip(("cleared", "false_alarms", "missed", "caught"), counts, strict=True))
            return replace(test, outcomes=outcomes)
        return test

    def files(self) -> dict[str, bytes]:
        """Return the download, by file name. In one folder, `python predict.py new.csv out.csv` needs no Foldwise."""
        about = [
            f"{self.learner.title}, predicting {quoted(self.problem.target)}.",
            f"Fitted on {counted(len(self.problem.y), 'row')} of {quoted(self.problem.table.name)}.",
            *([f"{self.decision.rule}."] if self.decision else []),
            *([str(self.interval)] if self.interval else []),
        ]
        layout = for_download(self.predictor.layout, self.problem.table)
        return download_files(self.pipeline, replace(self.predictor, layout=layout), about)

    def to_zip(self) -> bytes:
        """Return `files` as one zip file."""
        return zipped(self.files())

    def to_bytes(self) -> bytes:
        """Return a pickle of `pipeline` alone, which loads without Foldwise."""
        return pickled(self.pipeline)[0]


@cached
def _predictor(problem: Problem) -> Predictor:
    X = problem.X
    complete = X.columns[X.notna().all()]
    medians = dict.fromkeys(complete) | X[complete].median(numeric_only=True).to_dict()
    positive = None if problem.positive is None else problem.classes.tolist().index(problem.positive)
    return Predictor(problem.recipe, layout_of(problem), identifiers_of(problem), medians, positive)
