"""New rows to predictions. Foldwise and the downloaded predict.py both run this."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from cvcore.errors import InputError, cause_of
from cvcore.tables.recipe.features import feature_frame
from cvcore.tables.recipe.layout import FileLayout
from cvcore.tables.recipe.plain_text import split_text
from cvcore.tables.recipe.recipe import Recipe
from cvcore.tables.remarks import row_list
from cvcore.words import counted, listed, quoted


@dataclass(frozen=True, eq=False)
class NewRows:
    """Rows that were read with a model's recipe."""

    cells: pd.DataFrame
    """As they were given, under the first file's column names."""
    frame: pd.DataFrame
    """The columns that the first file had too, typed."""
    X: pd.DataFrame
    row_numbers: np.ndarray | None
    """The file's own. None for a DataFrame."""
    unreadable: Mapping[str, np.ndarray]
    """For the columns in use that have cells which cannot be read: which rows."""
    blank: Mapping[str, np.ndarray]
    """For the columns in use that had no gap in the first file and have some now: which rows."""
    has_target: bool
    notes: tuple[str, ...]
    """Sentences on unreadable cells, new gaps, labels that the model has not seen, and rows that were left out."""
    doubt: str = ""
    """Why the rows cannot be predicted until a date order is chosen. Empty if they can."""
    sheet: str | None = None
    sheets: Sequence[str] = ()
    """All those of a workbook, or the files of a zip."""

    def check_settled(self) -> None:
        if self.doubt:
            raise InputError(self.doubt)

    def __repr__(self) -> str:
        return f"<NewRows: {counted(len(self.X), 'row')}, {counted(len(self.notes), 'note')}>"


@dataclass(frozen=True)
class ErrorBand:
    """A prediction interval that reaches `below` and `above` times the usual error of such a prediction."""

    below: float
    above: float
    predictions: Sequence[float]
    usual_errors: Sequence[float]
    """The mean absolute error at each of `predictions`."""
    never_negative: bool = False

    def around(self, predicted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the ends of each prediction's interval."""
        usual = np.interp(predicted, self.predictions, self.usual_errors)
        low = predicted - self.below * usual
        return np.maximum(low, np.minimum(predicted, 0)) if self.never_negative else low, predicted + self.above * usual


@dataclass(frozen=True)
class Predictor:
    """Reads a raw file into a fitted pipeline's input, and turns the pipeline's output into a table."""

    recipe: Recipe
    layout: FileLayout
    identifiers: Sequence[str] = ()
    medians: Mapping[str, float | None] = field(default_factory=dict)
    """For the features that had no gaps, so that the pipeline cannot fill any. None for those that are labels."""
    positive: int | None = None
    """Where the positive class is among the pipeline's classes."""
    threshold: float | None = None
    band: ErrorBand | None = None

    def with_date_order(self, order: str | Mapping[str, str] | None) -> "Predictor":
        return replace(self, recipe=self.recipe.with_date_order(order))

    def read_file(self, content: bytes, **options: str) -> NewRows:
        """Return the rows of a file that is like the first one. The options are its sheet, separator and encoding."""
        if self.layout.plain:
            cells = split_text(content, self.layout)
        else:  # a download holds the full reader only where the first file needed it
            from cvcore.tables.recipe.any_format import split_file

            cells = split_file(content, self.layout, **options)
        rows, notes = self.layout.data_rows(cells, self.recipe)
        if len(cells.sheets) > 1 and "sheet" not in options:
            notes.insert(0, f"Read {quoted(cells.sheet)}, of the {len(cells.sheets):,} sheets or tables in the file.")
        return replace(self.read_rows(rows, notes, numbered=True), sheet=cells.sheet, sheets=cells.sheets)

    def read_rows(self, cells: pd.DataFrame, notes: Sequence[str] = (), numbered: bool = False) -> NewRows:
        """Return `cells` read with the recipe. If they are `numbered`, their index holds a file's row numbers."""
        if self.layout.header_row == 0 and isinstance(cells.columns, pd.RangeIndex):
            cells = cells.set_axis(self.layout.names_without_header(cells.shape[1]), axis="columns")
        cells = self.recipe.renamed(cells)
        self.recipe.check_columns(cells)
        if cells.empty:
            raise InputError("There are column names but no rows of data. Give at least one row.")
        numbers = cells.index.to_numpy() if numbered else None
        cells = cells.reset_index(drop=True) if numbered else cells
        frame, unreadable = self.recipe.read(cells)
        target, sources = self.layout.target, self.recipe.sources
        has_target = target in frame and bool(frame[target].notna().any())
        in_use = [*sources, target] if has_target else sources
        unreadable = {name: unreadable[name] for name in in_use if name in unreadable}
        X = feature_frame(frame, self.recipe.features)
        blank = {}
        for feature in self.recipe.features:
            if feature.name in self.medians and X[feature.name].hasnans:
                name = feature.source
                blank[name] = frame[name].isna().to_numpy() & ~unreadable.get(name, np.False_)
        blank = {name: where for name, where in blank.items() if where.any()}
        X = X.fillna({name: median for name, median in self.medians.items() if median is not None and X[name].hasnans})
        new = {name: where for name in sources if (where := self._unseen(frame[name])).any()}
        counted_from_one = np.arange(len(cells)) + 1 if numbers is None else numbers
        said = _in_words(cells, frame, counted_from_one, unreadable, blank, new)
        doubt = self._doubt(cells, frame, unreadable)
        return NewRows(cells, frame, X, numbers, unreadable, blank, has_target, (*notes, *said), doubt)

    def _doubt(self, cells: pd.DataFrame, frame: pd.DataFrame, unreadable: Mapping[str, np.ndarray]) -> str:
        """Return what to say if a column's usual way to write a date, not just a stray cell's, is ambiguous."""
        for name, where in unreadable.items():
            failed = cells[name][where]
            doubtful = failed[self.recipe.rules[name].in_doubt(failed)]
            if len(doubtful) >= max(frame[name].count(), 1):
                return (
                    f"{quoted(name)} has dates such as {quoted(doubtful.iloc[0])}, and neither file shows whether the "
                    "day or the month comes first. Choose the date order (date_order=), or write dates year first."
                )
        return ""

    def _unseen(self, column: pd.Series) -> np.ndarray:
        known = self.recipe.rules[str(column.name)].categories
        return (column.notna() & ~column.isin(known)).to_numpy() if known else np.zeros(len(column), bool)

    def predict(self, pipeline: Any, rows: NewRows) -> pd.DataFrame:
        """Return one line for each row: its identifiers, then what the fitted `pipeline` says of it."""
        rows.check_settled()
        try:
            made = self._answers(pipeline, rows.X)
        except ValueError as error:
            cause = cause_of(error)
            raise InputError(f"The model cannot predict these rows: {cause}. Look for extreme values.") from error
        if filled := {name: where for name, where in rows.unreadable.items() if name != self.layout.target}:
            made["unreadable"] = _names_by_row(filled)
        if rows.blank:
            made["blank"] = _names_by_row(rows.blank)
        numbers = {} if rows.row_numbers is None else {"row": rows.row_numbers}
        identifiers = {
            f"{name} (file)" if name in made or name in numbers else name: _as_written(rows.cells[name]).array
            for name in self.identifiers
            if name in rows.cells
        }
        return pd.DataFrame(identifiers | numbers | made, index=rows.X.index)

    def _answers(self, pipeline: Any, X: pd.DataFrame) -> dict[str, np.ndarray]:
        classes = getattr(pipeline, "classes_", None)
        if classes is None:
            predicted = np.asarray(pipeline.predict(X), float).ravel()
            ends = dict(zip(("low", "high"), self.band.around(predicted), strict=True)) if self.band else {}
            return {"predicted": predicted, **ends}
        probabilities = pipeline.predict_proba(X) if hasattr(pipeline, "predict_proba") else None
        if self.threshold is None or self.positive is None:
            predicted = np.asarray(pipeline.predict(X)).ravel()
        else:
            sign = 1 if self.positive else -1
            scores = sign * pipeline.decision_function(X) if probabilities is None else probabilities[:, self.positive]
            predicted = np.asarray(classes)[np.where(scores >= self.threshold, self.positive, 1 - self.positive)]
        chances = [] if probabilities is None else zip(classes, probabilities.T, strict=True)
        return {"predicted": predicted, **{f"p({label})": column for label, column in chances}}

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1)

    @classmethod
    def from_json(cls, text: str) -> "Predictor":
        data = json.loads(text)
        band = data["band"] and ErrorBand(**data["band"])
        parts = {"recipe": Recipe.from_json(json.dumps(data["recipe"])), "layout": FileLayout(**data["layout"])}
        return cls(**data | parts | {"band": band})


def _in_words(
    cells: pd.DataFrame,
    frame: pd.DataFrame,
    numbers: np.ndarray,
    unreadable: Mapping[str, np.ndarray],
    blank: Mapping[str, np.ndarray],
    new: Mapping[str, np.ndarray],
) -> Iterator[str]:
    """Yield a note for each column with unreadable cells, new gaps or unseen labels."""

    def examples(name: str, where: np.ndarray) -> str:
        return listed(map(quoted, cells[name][where].unique()), 3)

    for name, where in unreadable.items():
        hint = " Write dates year first, such as 2024-01-31, so that day and month are not in doubt."
        yield (
            f"{quoted(name)}: {counted(int(where.sum()), 'cell')} cannot be read as in the first file, and "
            f"counted as missing: {examples(name, where)} ({row_list(numbers[where] - 1)})."
            + (hint if frame[name].dtype.kind == "M" else "")
        )
    for name, where in blank.items():
        yield (
            f"{quoted(name)}: {counted(int(where.sum()), 'cell is', 'cells are')} missing "
            f"({row_list(numbers[where] - 1)}), where the first file had no gaps. "
            + ("A gap counts as a new label." if frame[name].dtype == "str" else "The first file's median is used.")
        )
    for name, where in new.items():
        yield (
            f"{quoted(name)}: {counted(int(where.sum()), 'row has a label', 'rows have labels')} that the model "
            f"has not seen: {examples(name, where)}."
        )


def _names_by_row(columns: Mapping[str, np.ndarray]) -> np.ndarray:
    """Return, for each row, the names of the columns that flag it."""
    names, flags = np.array([*columns]), np.column_stack([*columns.values()])
    patterns, pattern_of = np.unique(flags, axis=0, return_inverse=True)
    return np.array([", ".join(names[pattern]) for pattern in patterns], object)[pattern_of]


def _as_written(column: pd.Series) -> pd.Series:
    """Return identifiers as integers where that changes none of them."""
    plain = column.dtype == "str" and column.str.fullmatch(r"0|[1-9][0-9]{0,17}").all()
    return column.astype("int64") if plain else column
