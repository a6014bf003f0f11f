"""The tables of a result that can be saved as CSV files."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cvcore.errors import InputError, public
from cvcore.export.safe_csv import as_csv
from cvcore.problem.identifiers import identifiers_of
from cvcore.scoring import Result
from cvcore.scoring.result import check_result
from cvcore.techniques import Splits

MOST_LINES = 20_000_000


def memberships(splits: Splits) -> pd.DataFrame:
    """Return every fold's test positions, and its training positions unless they are all the other rows."""
    _check_lines(_membership_lines(splits))
    parts = [pd.DataFrame({"fold": splits.fold_of, "role": "test", "row": splits.test_rows})]
    if splits.trains is not None:
        folds = np.repeat(np.arange(len(splits)), splits.train_sizes)
        parts.insert(0, pd.DataFrame({"fold": folds, "role": "train", "row": np.concatenate(list(splits.trains))}))
    return pd.concat(parts).sort_values("fold", kind="stable", ignore_index=True)


def _membership_lines(splits: Splits) -> int:
    return len(splits.test_rows) + (0 if splits.trains is None else int(splits.train_sizes.sum()))


def too_long(lines: int) -> str:
    """Return why a file of so many lines is refused, or an empty string if it is not."""
    size = f"This file would have {lines:,} lines, and the limit is {MOST_LINES:,}."
    return f"{size} Use fewer folds, repeats or models." if lines > MOST_LINES else ""


def _check_lines(lines: int) -> None:
    if refusal := too_long(lines):
        raise InputError(refusal)


def _assignments(result: Result) -> pd.DataFrame:
    frame = memberships(result.splits)
    return frame.assign(row=result.problem.X.index[frame.row.to_numpy()])


@dataclass(frozen=True)
class Sheet:
    title: str
    about: str
    frame: Callable[[Result], pd.DataFrame]
    lines: Callable[[Result], int]


SHEETS = {
    "fold_scores": Sheet(
        "Fold scores",
        "Every metric, for each model and fold.",
        lambda result: result.fold_scores,
        lambda result: len(result.splits) * len(result.models) * len(result.metrics),
    ),
    "predictions": Sheet(
        "Predictions",
        "What each model said of each row that it had not learned from.",
        lambda result: result.predictions,
        lambda result: len(result.splits.test_rows) * len(result.models),
    ),
    "folds": Sheet(
        "Fold assignments",
        "The rows that each fold tests. Training rows are listed unless they are all the others.",
        _assignments,
        lambda result: _membership_lines(result.splits),
    ),
}


@public
def to_csv(result: Result, sheet: str) -> bytes:
    """Write a result's scores, predictions or folds for a spreadsheet.

    Folds count from 1, and rows are the file's own. The table's identifiers, and its group and time columns, come last
    on each line that is about a row.

    Parameters
    ----------
    result : Result
    sheet : {"fold_scores", "predictions", "folds"}

    Returns
    -------
    bytes
        The CSV file.
    """
    check_result(result)
    if sheet not in SHEETS:
        raise InputError(f"There is no sheet {sheet!r}. Choose one of {', '.join(SHEETS)}.")
    _check_lines(SHEETS[sheet].lines(result))
    frame, splits = SHEETS[sheet].frame(result), result.splits
    repeat, fold = divmod(frame.fold, len(splits) // splits.repeats)
    frame = frame.assign(fold=fold + 1)
    if "row" in frame:
        table, identifiers = result.problem.table, identifiers_of(result.problem)
        named = table.frame.loc[frame.row, identifiers].set_axis(frame.index)
        frame["row"] = table.row_numbers.loc[frame.row].to_numpy()
        frame = frame.join(named.rename(columns={name: f"{name} (file)" for name in (*frame, "repeat")}))
    if splits.repeats > 1:
        frame.insert(frame.columns.get_loc("fold"), "repeat", repeat + 1)
    return as_csv(frame)
