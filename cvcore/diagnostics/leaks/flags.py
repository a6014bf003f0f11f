"""Columns that are only ever set for one class: causes of a failure, an amount refunded, a reason for leaving."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import bdtrc

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Leak
from cvcore.diagnostics.leaks.chance import kappa, neg_log_p
from cvcore.diagnostics.leaks.cuts import Cuts

Unset = Literal["blank", "no amount", "label", "within limits"]
Marking = tuple[np.ndarray, Unset]


@dataclass(frozen=True, eq=False)
class Flag:
    """Rows on which a column is set, and which nearly all have the same class."""

    column: Column
    rows: np.ndarray
    implies: int
    unset: Unset
    """What the column holds on the other rows."""


def flag_leaks(columns: Sequence[Column], rows: np.ndarray, y: np.ndarray, tries: int) -> list[Leak]:
    """Return the flags that between them give the classes, and any column that is filled in for one class only."""
    flags = [flag for column in columns for flag in _flags_of(column, _markings(column, rows), y, tries)]
    flags.sort(key=lambda flag: (-flag.rows.sum(), flag.column.name))
    leaks: list[Leak] = []
    while flags and (leak := _best_rule(flags, y)):
        leaks.append(leak)
        flags = [flag for flag in flags if flag.column.name not in leak.columns]
    leaks += [Leak((flag.column.name,), 1, "filled") for flag in flags if _is_filled_in_afterwards(flag, y)]
    return list(dict.fromkeys(leaks))


def limit_leaks(columns: Sequence[Column], rows: np.ndarray, y: np.ndarray, tries: int) -> list[Leak]:
    """Return the columns of a rule such as "over 6.5 in this, or over 125 in that". "And" is the other class's "or".

    Classes that merely lie apart can be fenced in too, so each limit must cut sharply where the others do not decide.
    """
    if y.max() != 1:
        return []
    markings = {column: (*_markings(column, rows), *_tails(column, rows, y)) for column in columns}
    flags = [flag for column in columns for flag in _flags_of(column, markings[column], y, tries)]
    for implied in (0, 1):
        rule = _fewest([flag for flag in flags if flag.implies == implied], y == implied)
        count = sum((flag.rows for flag in rule), np.zeros(len(y), int))
        agreement = kappa(((count > 0) == (y == implied)).sum(), y)
        limits = [(flag, count == flag.rows) for flag in rule if flag.unset == "within limits"]
        close = limits and len(rule) > 1 and agreement >= thresholds.NEARLY_ALL
        if close and all(_is_sharp(flag, undecided, rows, y, tries) for flag, undecided in limits):
            names = tuple(dict.fromkeys(flag.column.name for flag in rule))
            return [Leak(names, agreement, "flags" if len(names) > 1 else "value")]
    return []


def _tails(column: Column, rows: np.ndarray, y: np.ndarray) -> Iterator[Marking]:
    """Yield the highest and the lowest rows of a number, as far in as they nearly all have one class."""
    known = column.known(rows)
    for values in (column.numbers[rows], -column.numbers[rows]) if column.kind == "number" and known.any() else ():
        levels, codes = np.unique(values[known], return_inverse=True)
        for implied in (0, 1) if len(levels) > 2 else ():
            gain = np.bincount(codes, np.where(y[known] == implied, 1, -1 / thresholds.EXCEPTIONS)).cumsum()
            if gain.max() > 0:
                yield values <= levels[gain.argmax()], "within limits"


def _fewest(flags: Sequence[Flag], wanted: np.ndarray) -> list[Flag]:
    """Return the few flags that cover most of the `wanted` rows, chosen greedily."""
    rule: list[Flag] = []
    left = wanted.copy()
    while flags and len(rule) < thresholds.FEW_VALUES:
        best = max(flags, key=lambda flag: (left[flag.rows].sum(), flag.unset != "within limits", flag.column.name))
        if left[best.rows].sum() <= thresholds.FEW_VALUES:
            break
        rule.append(best)
        left &= ~best.rows
    return rule


def _is_sharp(flag: Flag, undecided: np.ndarray, rows: np.ndarray, y: np.ndarray, tries: int) -> bool:
    undecided = undecided & flag.column.known(rows)
    if neg_log_p(y[undecided], tries) < 2 * thresholds.NEG_LOG_P_EXCEPTIONS:
        return False
    return Cuts.best(flag.column.numbers[rows][undecided], y[undecided]).is_a_rule


def _is_filled_in_afterwards(flag: Flag, y: np.ndarray) -> bool:
    """Return whether a column that tells only part of a class is a leak all the same. A yes or no may be a symptom."""
    share, exact = flag.rows.sum() / (y == flag.implies).sum(), (y[flag.rows] == flag.implies).all()
    if flag.unset == "blank":
        return bool(share >= (thresholds.FILLED_FOR_A_CLASS if exact else thresholds.MOST_OF_A_CLASS))
    return bool(flag.unset == "no amount" and exact and share >= thresholds.MOST_OF_A_CLASS and y.max() == 1)


def _flags_of(column: Column, markings: Iterable[Marking], y: np.ndarray, tries: int) -> Iterator[Flag]:
    for marked, unset in markings:
        counts = np.bincount(y[marked], minlength=1)
        implied, size = int(counts.argmax()), counts.sum()
        usual = (y == implied).mean()
        pure = size - counts[implied] <= thresholds.EXCEPTIONS * (1 - usual) * size
        if size and pure and bdtrc(counts[implied] - 1, size, usual) * tries < thresholds.FALSE_ALARMS:
            yield Flag(column, marked, implied, unset)


def _markings(column: Column, rows: np.ndarray) -> Iterator[Marking]:
    """Yield the rows that are filled in, and those that differ from a placeholder for "none", such as a refund of 0."""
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
    """Return the flags that best give the classes, trying each class as the one for rows with no flag set."""
    rules = [_rule(flags, y, otherwise) for otherwise in range(y.max() + 1)]
    best = max(rules, key=lambda rule: (rule.agreement, -len(rule.columns)))
    return best if best.agreement >= thresholds.NEARLY_ALL and best.columns else None


def _rule(flags: Sequence[Flag], y: np.ndarray, otherwise: int) -> Leak:
    answers = np.full(len(y), otherwise)
    used: dict[str, None] = {}
    for flag in flags:
        if (y[flag.rows] == flag.implies).sum() > (answers[flag.rows] == y[flag.rows]).sum() + 1:
            answers[flag.rows], used[flag.column.name] = flag.implies, None
    agreement = kappa((answers == y).sum(), y)
    # With a column for each class, the last one adds nothing to the rule, yet still tells its own class.
    spare = [flag for flag in flags if flag.implies == otherwise and (flag.rows == (answers == otherwise)).all()]
    used |= dict.fromkeys(flag.column.name for flag in spare if used)
    return Leak(tuple(used), agreement, "flags" if len(used) > 1 else "value")
