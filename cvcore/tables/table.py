"""A typed table, with a record of how it was read."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cvcore.display import Displayed
from cvcore.tables.options import ReadingOptions
from cvcore.tables.prose import is_prose
from cvcore.tables.remarks import Remark
from cvcore.tables.types.rules import Rule
from cvcore.words import counted


@dataclass(frozen=True)
class Reading:
    """How a file was read, guessed or as told. What does not apply to its format is None."""

    format: str
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    header_row: int | None = None
    """Counted from 1, as in a spreadsheet; 0 when there is no header."""
    separator: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    top_rows: tuple[tuple[str, ...], ...] = field(default=(), repr=False)
    """The top left corner of the file, as it was written."""


@dataclass(frozen=True, eq=False, repr=False)
class Table(Displayed):
    """A typed table, with a record of how it was read. `read_table` makes it.

    Attributes
    ----------
    frame : DataFrame
    name : str
    notes : tuple of str
        What was assumed or changed.
    open_questions : tuple
        Where the file could be read in another way too.
    row_numbers : Series
        Each row's line in the file.
    """

    frame: pd.DataFrame
    """Unique column names and index. Columns hold numbers, booleans, dates or text (dtype `str`)."""
    name: str
    origin: bytes = field(repr=False)
    """The file's bytes, or a fingerprint of a DataFrame's contents."""
    notes: tuple[str, ...] = ()
    """All that was assumed or changed, the messages of `questions` included."""
    questions: tuple[Remark, ...] = ()
    """Where the file can be read in more than one way: the choices, and the one in force."""
    reading: Reading | None = None
    """None for a DataFrame."""
    overrides: Mapping[str, object] = field(default_factory=dict)
    """The keywords that `read_table` was given."""
    label_types: Mapping[str, type] = field(default_factory=dict)
    """For a DataFrame's categories of whole numbers or truth values, which `frame` holds as text: int or bool."""
    rules: Mapping[str, Rule] = field(default_factory=dict, repr=False)
    """How the cells of each column were read. A DataFrame has none for columns that were typed already."""
    utc_offsets: Mapping[str, np.ndarray] = field(default_factory=dict, repr=False)
    """`frame` holds local times. For columns with more than one offset from UTC: each row's, in seconds."""
    places: tuple[int, ...] = field(default=(), repr=False)
    """Where each column is in the file, counted from 0."""
    file_rows: np.ndarray | None = field(default=None, repr=False)
    """Where each row is in the file, counted from 0. None for a DataFrame."""

    def __repr__(self) -> str:
        n_rows, n_columns = self.frame.shape
        return f"<Table: {self.name}, with {counted(n_rows, 'row')} and {counted(n_columns, 'column')}>"

    @cached_property
    def row_numbers(self) -> pd.Series:
        """The number that a person knows each row by, indexed like `frame`.

        It is the row's line in the file or its row in the sheet. Where the format has neither, rows count from 1.
        """
        positions = np.arange(len(self.frame)) if self.file_rows is None else self.file_rows
        return pd.Series(positions + 1, self.frame.index, name="row")

    @cached_property
    def texts(self) -> frozenset[str]:
        """The columns of free text: those given the type "text", and those given none that read as sentences."""
        asked = ReadingOptions(types=self.overrides.get("types")).type_of
        strings = [name for name, dtype in self.frame.dtypes.items() if dtype.kind == "O"]
        return frozenset(
            name for name in strings if (asked(name) == "text" if asked(name) else is_prose(self.frame[name]))
        )

    @cached_property
    def decided(self) -> dict[str, Any]:
        """The guesses that a second file should be read with, as {option: {column: value}}.

        They are `date_order`, `decimal`, the codes read as `missing`, and those that look like codes but are `real`.
        """
        doubts = [(each.option, name, each) for each in self.questions for name in each.columns]
        marks = {name: rule.decimal for name, rule in self.rules.items() if rule.kind == "number"}
        # A decimal point goes without saying, except between semicolons or where the reader had to ask.
        asked = {name for option, name, _ in doubts if option == "decimal"}
        semicolons = self.reading and self.reading.separator == ";"
        missing = {name: codes for name in self.rules if (codes := self.missing_codes(name))}
        answers: list[Any] = [codes for option, _, each in doubts if option == "missing" for _, codes in each.choices]
        suspects = {code for codes in answers for code in codes}
        numbers = self.frame.select_dtypes("number") if suspects else {}
        real = {name: [code for code in sorted(suspects) if code in numbers[name].to_numpy()] for name in numbers}
        found: dict[str, dict[str, Any]] = {
            "date_order": {name: rule.date_order for name, rule in self.rules.items() if rule.date_order},
            "decimal": {name: mark for name, mark in marks.items() if mark != "." or semicolons or name in asked},
            "missing": missing,
            "real": {name: codes for name, codes in real.items() if codes},
        }
        guessed = {
            key: {name: v for name, v in values.items() if not self.is_told("missing" if key == "real" else key, name)}
            for key, values in found.items()
        }
        return {key: values for key, values in guessed.items() if values}

    def missing_codes(self, name: str) -> list[float]:
        """Return the numbers that were read as missing in a column."""
        cells = self.rules[name].missing if name in self.rules else ()
        return sorted(cell for cell in cells if not isinstance(cell, str))

    @property
    def chosen_missing_codes(self) -> list[float]:
        """The numbers that `questions` read as missing, in any column."""
        return sorted({code for question in self.questions if question.option == "missing" for code in question.chosen})

    def is_told(self, option: str, name: str) -> bool:
        """Return whether an override settles this option for this column."""
        told = self.overrides.get(option)
        return (told.get(name) if isinstance(told, dict) else told) is not None

    @cached_property
    def digest(self) -> str:
        """SHA-256 of `origin`."""
        return hashlib.sha256(self.origin).hexdigest()

    @cached_property
    def key(self) -> str:
        """Differs whenever `frame` does: the digest together with the reading options."""
        return hashlib.sha256((self.digest + json.dumps(self.overrides, sort_keys=True)).encode()).hexdigest()

    @property
    def has_header(self) -> bool:
        """False when the file names no columns, and they are called "Column 1", "Column 2" and so on."""
        return self.reading is None or self.reading.header_row != 0

    @property
    def open_questions(self) -> tuple[Remark, ...]:
        """Those of `questions` that no override has answered."""
        return tuple(question for question in self.questions if not question.is_answered(self.overrides))

    def as_given(self, labels: pd.Series) -> pd.Series:
        """Return a column's labels, none of them missing, in the type that the original DataFrame had."""
        kind = self.label_types.get(str(labels.name))
        if kind is None:
            return labels
        return labels == "True" if kind is bool else labels.astype("int64")

    def in_true_order(self, times: pd.Series) -> pd.Series:
        """Return some of a column's times in UTC, if their local times would put them in another order."""
        if times.name not in self.utc_offsets:
            return times
        offsets = self.utc_offsets[str(times.name)][self.frame.index.get_indexer(times.index)]
        utc = times - offsets.astype("timedelta64[s]")
        return times if utc.rank().equals(times.rank()) else utc
