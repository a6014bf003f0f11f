"""What the reader tells the user: plain notes, and questions that an override answers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cvcore.words import counted, listed, quoted


@dataclass(frozen=True)
class Remark:
    """A note about reading a file, or a question if it has `choices`."""

    text: str
    columns: tuple[str, ...] = ()
    option: str = ""
    """The keyword of `read_table` that settles it."""
    choices: tuple[tuple[str, object], ...] = ()
    """Each answer in words, with the option's value for it. A plain note has none."""
    chosen: Any = None
    cells: int = 0
    """If given, the sentence ends with this count, which is summed over its columns."""

    @property
    def message(self) -> str:
        text = f"{self.text} in {counted(self.cells, 'cell')}." if self.cells else self.text
        return f"{listed(map(quoted, self.columns), 3)}: {text}" if self.columns else text

    def is_answered(self, overrides: Mapping[str, Any]) -> bool:
        told = overrides.get(self.option)
        return all(told.get(name) is not None for name in self.columns) if isinstance(told, dict) else told is not None

    def answered(self, overrides: Mapping[str, Any], answer: str) -> dict[str, Any]:
        """Return `overrides` with this question settled by one of its choices."""
        value = dict(self.choices)[answer]
        if self.columns:
            earlier = overrides.get(self.option)
            value = (earlier if isinstance(earlier, dict) else {}) | dict.fromkeys(self.columns, value)
        return {**overrides, self.option: value}


def gathered(remarks: Iterable[Remark]) -> list[Remark]:
    """Return the remarks, with those that say the same of several columns merged into one."""
    alike: dict[Remark, list[Remark]] = {}
    for remark in remarks:
        alike.setdefault(replace(remark, columns=(), cells=0), []).append(remark)
    return [
        replace(said, columns=tuple(name for r in group for name in r.columns), cells=sum(r.cells for r in group))
        for said, group in alike.items()
    ]


def row_list(positions: np.ndarray) -> str:
    """Return 'row 4' or 'rows 4, 9 and 12', numbered from 1 as in a spreadsheet."""
    if len(positions) > 3 and positions[-1] - positions[0] == len(positions) - 1:
        return f"rows {positions[0] + 1} to {positions[-1] + 1}"
    return f"{'rows' if len(positions) > 1 else 'row'} {listed(positions + 1)}"
