"""An override for every guess. None leaves the guess to the reader."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from cvcore.errors import InputError
from cvcore.words import listed, quoted

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes", " ": "spaces", "  ": "two or more spaces"}
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "iso8859-1": "Western (Latin-1)",
    "mac-roman": "Western (old Mac)",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1254": "Turkish",
    "cp1253": "Greek",
    "cp1251": "Cyrillic",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp1258": "Vietnamese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp932": "Japanese",
    "euc_jis_2004": "Japanese (EUC)",
    "cp949": "Korean",
    "euc_kr": "Korean (EUC)",
}
"""The usual ones. Any Python codec is accepted."""
DECIMAL_MARKS = {".": "point", ",": "comma"}
DATE_ORDERS = {"day": "day first", "month": "month first", "year": "year first"}
TYPES = ("number", "category", "text", "date")


@dataclass(frozen=True)
class ReadingOptions:
    sheet: str | None = None
    header_row: int | None = None
    separator: str | None = None
    encoding: str | None = None
    totals_row: str | None = None
    # Each of the rest takes one value for all columns, or a mapping from column names to values.
    decimal: Any = None
    date_order: Any = None
    missing: Any = None
    na_is_label: Any = None
    merge_labels: Any = None
    types: Any = None

    def type_of(self, name: str) -> str | None:
        """Return the type that was asked for this column, if any."""
        return self.types.get(name) if isinstance(self.types, dict) else self.types

    def for_column(self, name: str) -> "ReadingOptions":
        """Return the options with each mapping replaced by this column's entry. The type "text" becomes "category"."""
        entries = {key: value.get(name) for key, value in vars(self).items() if isinstance(value, dict)}
        if self.type_of(name) == "text":
            entries["types"] = "category"
        return replace(self, **entries) if entries else self


Validator = tuple[Callable[[Any], bool], str]


def _one_of(values: Sequence[object]) -> Validator:
    return lambda value: value in values, listed(map(repr, values), joiner="or")


def _is_separator(value: object) -> bool:
    return isinstance(value, str) and (
        value in SEPARATORS or (len(value) == 1 and value.isascii() and value not in '"\r\n\0')
    )


def _is_cell_list(value: object) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(cell, str | int | float) for cell in value)


_FILE_VALIDATORS: dict[str, Validator] = {
    "sheet": (lambda value: isinstance(value, str), "the name of a sheet, or of a file in a zip"),
    "header_row": (lambda value: type(value) is int and value >= 0, "a row number from 1, or 0 for no header"),
    "separator": (_is_separator, "one character, such as ';'"),
    "encoding": (lambda value: isinstance(value, str), "a name such as 'cp1252'"),
    "totals_row": _one_of(("drop", "keep")),
}
_COLUMN_VALIDATORS: dict[str, Validator] = {
    "decimal": _one_of(tuple(DECIMAL_MARKS)),
    "date_order": _one_of(tuple(DATE_ORDERS)),
    "missing": (_is_cell_list, "a list of numbers or words"),
    "na_is_label": _one_of((True, False)),
    "merge_labels": _one_of((True, False)),
    "types": _one_of(TYPES),
}


def checked_options(overrides: Mapping[str, Any]) -> ReadingOptions:
    """Return the keywords of `read_table` as ReadingOptions, or raise an InputError for a wrong one."""
    for option, given in overrides.items():
        if option not in _FILE_VALIDATORS | _COLUMN_VALIDATORS:
            known = listed((field.name for field in fields(ReadingOptions)), most=20)
            raise InputError(f"There is no reading option {quoted(option)}. The options are {known}.")
        allows, expected = (_FILE_VALIDATORS | _COLUMN_VALIDATORS)[option]
        for value in given.values() if option in _COLUMN_VALIDATORS and isinstance(given, dict) else [given]:
            if value is not None and not allows(value):
                raise InputError(f"The option {option} cannot be {quoted(repr(value))}. Use {expected}.")
    return ReadingOptions(**overrides)


def check_column_names(options: ReadingOptions, names: Sequence[str]) -> None:
    for option, given in vars(options).items():
        if isinstance(given, dict) and (unknown := sorted(set(given) - set(names), key=str)):
            raise InputError(
                f"The option {option} names {listed(map(quoted, unknown))}, which the table does not have. "
                f"Its columns are {listed(map(quoted, names))}."
            )
