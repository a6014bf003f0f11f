"""Columns that are only ever set for one class: causes of a failure, an amount refunded, a reason for leaving."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import bdtrc

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Leak
from cvcore.diagnostics.leaks.chance import kappa

Unset = Literal["blank", "no amount", "label"]


@dataclass(frozen=True, eq=False)
class Flag:
    """Rows on which a column is set, and which nearly all have the same class."""

    column: str
    rows: np.ndarray
    implies: int
    unset: Unset
    """What the column holds on the other rows."""


def flag_leaks(columns: Sequence[Column], rows: np.ndarray, y: np.ndarray, tries: int) -> list[Leak]:
    """Return the flags that between them give the classes, and any column that is filled in for one class only."""
    flags = [flag for column in columns for flag in _flags_of(column, rows, y, tries)]
    flags.sort(key=lambda flag: (-flag.rows.sum(), flag.column))
    leaks: list[Leak] = []
    while flags and (leak := _best_rule(flags, y)):
        leaks.append(leak)
        flags = [flag for flag in flags if flag.column not in leak.columns]
    leaks += [Leak((flag.column,), 1, "filled") for flag in flags if _is_filled_in_afterwards(flag, y)]
    return list(dict.fromkeys(leaks))


def _is_filled_in_afterwards(flag: Flag, y: np.ndarray) -> bool:
    """Return whether a column that tells only part of a class is a leak all the same. A yes or no may be a symptom."""
    share, exact = flag.rows.sum() / (y == flag.implies).sum(), (y[flag.rows] == flag.implies).all()
    if flag.unset == "blank":
        return bool(share >= (thresholds.FILLED_FOR_A_CLASS if exact else thresholds.MOST_OF_A_CLASS))
    return bool(flag.unset == "no amount" and exact and share >= thresholds.MOST_OF_A_CLASS and y.max() == 1)


def _flags_of(column: Column, rows: np.ndarray, y: np.ndarray, tries: int) -> Iterator[Flag]:
    for marked, unset in _markings(column, rows):
        counts = np.bincount(y[marked], minlength=1)
        implied, size = int(counts.argmax()), counts.sum()
        usual = (y == implied).mean()
        pure = size - counts[implied] <= thresholds.EXCEPTIONS * (1 - usual) * size
        if size and pure and bdtrc(counts[implied] - 1, size, usual) * tries < thresholds.FALSE_ALARMS:
            yield Flag(column.name, marked, implied, unset)


def _markings(column: Column, rows: np.ndarray) -> Iterator[tuple[np.ndarray, Unset]]:
    """Yield the rows that are filled in, and those that differ from a stand-in for "none", such as a refund of 0."""
    known = column.known(rows)
    if not known.all():
        yield known, "blank"
    cells = (column.codes if column.kind == "text" else column.numbers)[rows]
    values, sizes = np.unique(cells[known], return_counts=True)
    if len(values) == 2:
        yield from ((cells == value, "label") for value in values)
    elif len(values) and sizes.max() >= thresholds.NONE_SHARE * len(rows):
        is_amount = column.kind != "text" and len(values) > thresholds.MOST_BANDS
        yield known & (cells != values[sizes.argmax()]), "no amount" if is_amount else "label"


def _best_rule(flags: Sequence[Flag], y: np.ndarray) -> Leak | None:
    """Try each class as the one that rows have when no flag is set."""
    rules = [_rule(flags, y, otherwise) for otherwise in range(y.max() + 1)]
    best = max(rules, key=lambda rule: (rule.agreement, -len(rule.columns)))
    return best if best.agreement >= thresholds.NEARLY and best.columns else None


def _rule(flags: Sequence[Flag], y: np.ndarray, otherwise: int) -> Leak:
    answers = np.full(len(y), otherwise)
    used: dict[str, None] = {}
    for flag in flags:
        if (y[flag.rows] == flag.implies).sum() > (answers[flag.rows] == y[flag.rows]).sum() + 1:
            answers[flag.rows], used[flag.column] = flag.implies, None
    agreement = kappa((answers == y).sum(), y)
    # With a column for each class, the last one adds nothing to the rule, yet still tells its own class.
    spare = [flag for flag in flags if flag.implies == otherwise and (flag.rows == (answers == otherwise)).all()]
    used |= dict.fromkeys(flag.column for flag in spare if used)
    return Leak(tuple(used), agreement, "flags" if len(used) > 1 else "value")
