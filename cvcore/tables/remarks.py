"""What the reader tells the user: plain notes, and questions that an override answers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cvcore.words import listed, quoted


@dataclass(frozen=True)
class Remark:
    text: str
    columns: tuple[str, ...] = ()
    option: str = ""
    """The keyword of `read_table` that settles it."""
    choices: tuple[tuple[str, object], ...] = ()
    """Each answer in words, with the option's value for it. A plain note has none."""
    chosen: object = None

    @property
    def message(self) -> str:
        return f"{listed(map(quoted, self.columns), 3)}: {self.text}" if self.columns else self.text

    def is_answered(self, overrides: Mapping[str, Any]) -> bool:
        told = overrides.get(self.option)
        return all(told.get(name) is not None for name in self.columns) if isinstance(told, dict) else told is not None

    def answered(self, overrides: Mapping[str, Any], answer: str) -> dict[str, Any]:
        """`overrides`, with this question settled by one of its choices."""
        value = dict(self.choices)[answer]
        if self.columns:
            earlier = overrides.get(self.option)
            value = (earlier if isinstance(earlier, dict) else {}) | dict.fromkeys(self.columns, value)
        return {**overrides, self.option: value}


def gathered(remarks: Iterable[Remark]) -> list[Remark]:
    """One remark for all the columns of which the same is said."""
    columns: dict[Remark, list[str]] = {}
    for remark in remarks:
        columns.setdefault(replace(remark, columns=()), []).extend(remark.columns)
    return [replace(remark, columns=tuple(names)) for remark, names in columns.items()]


def row_list(positions: np.ndarray) -> str:
    """'row 4' or 'rows 4, 9 and 12', numbered from 1 as in a spreadsheet."""
    if len(positions) > 3 and positions[-1] - positions[0] == len(positions) - 1:
        return f"rows {positions[0] + 1} to {positions[-1] + 1}"
    return f"row{'s' * (len(positions) > 1)} {listed(positions + 1)}"
