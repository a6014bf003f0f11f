"""Reading a second file as the first was read.

03/04/2021, 1,234 and -200 can each be read in two ways, and a second file may hold too little to tell which.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from cvcore.errors import InputError
from cvcore.tables.options import ReadingOptions, checked_options
from cvcore.tables.table import Table
from cvcore.tables.types.missing_codes import is_far_outside

_KINDS = {"date_order": "date", "decimal": "number"}


def read_alike(table: Table, decided: Mapping[str, Any], reread: Callable[[dict[str, Any]], Table]) -> Table:
    """Return `table`, read again wherever its guesses differ from what was decided for an earlier file.

    A file that plainly has another date order or decimal mark keeps its own, and its overrides always stand.

    Parameters
    ----------
    table : Table
    decided : mapping
        The earlier table's `decided`.
    reread : function
        From overrides to the same file, read with them.
    """
    for key, values in decided.items():
        checked_options({"missing" if key == "real" else key: values})
    for option, kind in _KINDS.items():
        earlier = ReadingOptions(**{option: decided.get(option)})
        wanted = {
            name: value
            for name, rule in table.rules.items()
            if rule.kind == kind and getattr(rule, option) and not table.is_told(option, name)
            if (value := getattr(earlier.for_column(name), option)) not in (None, getattr(rule, option))
        }
        if wanted and (other := _with(table, option, wanted, reread)) and _reads_as_much(other, table, list(wanted)):
            changed = {name: value for name, value in wanted.items() if not other.frame[name].equals(table.frame[name])}
            table = other if changed == wanted else _with(table, option, changed, reread) or table
    return _with(table, "missing", _missing_codes(table, decided), reread) or table


def _with(table: Table, option: str, values: dict[str, Any], reread: Callable[[dict[str, Any]], Table]) -> Table | None:
    """Return the table with further overrides, or None if there are none or it cannot be read with them."""
    told: Any = table.overrides.get(option, {})
    try:
        return reread({**table.overrides, option: told | values}) if values else None
    except InputError:
        return None


def _reads_as_much(other: Table, table: Table, names: list[str]) -> bool:
    """Return whether no cell is lost, as 04/25/2021 would be with the day first."""
    return all(
        name in other.rules
        and other.rules[name].kind == table.rules[name].kind
        and other.frame[name].count() >= table.frame[name].count()
        for name in names
    )


def _missing_codes(table: Table, decided: Mapping[str, Any]) -> dict[str, list[float]]:
    """Return the codes for each column where they differ from the guess.

    One column's code, such as -200, also counts in another that had no gap so far, if it is no likely value there.
    """
    earlier, real = (ReadingOptions(missing=decided.get(name)) for name in ("missing", "real"))
    anywhere = {code for name in table.frame for code in _codes(earlier, name) if code < 0}
    found = {}
    for name, column in table.frame.items() if earlier.missing or real.missing else ():
        if column.dtype.kind not in "if" or table.is_told("missing", name):
            continue
        values, guessed = column.dropna().to_numpy(float), set(table.missing_codes(name))
        rest = values[~np.isin(values, list(anywhere))]
        strays = {code for code in anywhere if len(rest) and is_far_outside(code, rest.min(), rest.max())}
        present = {code for code in _codes(earlier, name) | strays if (values == code).any()}
        if (codes := (guessed | present) - _codes(real, name)) != guessed:
            found[name] = sorted(codes)
    return found


def _codes(options: ReadingOptions, name: str) -> set[float]:
    return {code for code in options.for_column(name).missing or () if not isinstance(code, str)}
