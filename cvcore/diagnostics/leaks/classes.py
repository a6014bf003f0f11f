"""One column that tells the class: by its labels, by its blanks, or by a cut through its numbers."""

from collections.abc import Iterator, Sequence

import numpy as np

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.evidence import Leak
from cvcore.diagnostics.leaks.chance import kappa, neg_log_p
from cvcore.diagnostics.leaks.cuts import Cuts
from cvcore.diagnostics.matrices import level_means, standardised


def class_leaks(columns: Sequence[Column], rows: np.ndarray, y: np.ndarray, most_levels: int, tries: int) -> list[Leak]:
    """Return the columns that alone tell `y`, the class of each of `rows`, exactly or with a few exceptions."""
    leaks: list[Leak] = []
    splits: dict[Column, Cuts] = {}
    for column in columns:
        known = column.known(rows)
        found = list(_by_labels(column, rows, y, known, most_levels, tries))
        if found:
            leaks.append(max(found, key=lambda leak: leak.agreement))
        elif column.kind != "text" and _can_tell(y[known], known, tries, thresholds.NEG_LOG_P_CUT):
            splits[column] = Cuts.best(column.numbers[rows][known], y[known])
    close = {column: cuts for column, cuts in splits.items() if cuts.agreement >= thresholds.RIVAL}
    for column, cuts in close.items():
        if cuts.agreement >= thresholds.CERTAIN:
            rivals = [other for other in close if other is not column and _is_close_behind(close[other], cuts)]
            leaks += [] if _differs_in_kind(column, rivals, rows, y) else [Leak((column.name,), cuts.agreement)]
        elif (
            cuts.agreement >= thresholds.NEARLY_ALL and cuts.has_exceptions and _allows_exceptions(cuts.classes, tries)
        ):
            leaks.append(Leak((column.name,), cuts.agreement))
    return leaks


def _by_labels(
    column: Column, rows: np.ndarray, y: np.ndarray, known: np.ndarray, most_levels: int, tries: int
) -> Iterator[Leak]:
    """Yield each way of reading the column as labels that agrees with the classes."""
    names, classes = (column.name,), y.max() + 1
    if not known.all() and (agreement := _agreement(known * 1, y, tries)):
        yield Leak(names, agreement, "blank")
    if column.continuous or column.distinct > max(classes, min(most_levels, thresholds.MOST_LABELS)):
        return
    for part in [np.ones_like(known), known][: 1 if known.all() else 2]:
        agreement = _agreement(column.codes[rows][part] + 1, y[part], tries) if _can_tell(y[part], part, tries) else 0
        # Many numbers are a scale, and a good one makes few errors.
        is_a_scale = column.kind != "text" and column.distinct > 2 * classes
        if agreement >= (thresholds.CERTAIN if is_a_scale else thresholds.NEARLY_ALL):
            yield Leak(names, agreement)


def _agreement(labels: np.ndarray, y: np.ndarray, tries: int) -> float:
    """Return kappa when each row gets the commonest class of the other rows with its label; 0 if it is too low."""
    classes = y.max() + 1
    counts = np.bincount(labels * classes + y, minlength=(labels.max() + 1) * classes).reshape(-1, classes)
    ordered = np.sort(np.pad(counts, ((0, 0), (1, 0))))
    agreement = kappa(ordered[ordered[:, -1] - 1 > ordered[:, -2], -1].sum(), y)
    needed = thresholds.NEARLY_ALL if _allows_exceptions(y, tries) else thresholds.CERTAIN
    return agreement if agreement >= needed and neg_log_p(y, tries) > thresholds.NEG_LOG_P_LABELS else 0


def _can_tell(y: np.ndarray, known: np.ndarray, tries: int, needed: float = 0) -> bool:
    return known.mean() >= thresholds.FILLED_SHARE and neg_log_p(y, tries) > needed


def _allows_exceptions(y: np.ndarray, tries: int) -> bool:
    return neg_log_p(y, tries) > thresholds.NEG_LOG_P_EXCEPTIONS


def _is_close_behind(other: Cuts, best: Cuts) -> bool:
    return len(other.errors) <= len(best.errors) + thresholds.RIVAL_ERRORS


def _differs_in_kind(column: Column, rivals: Sequence[Column], rows: np.ndarray, y: np.ndarray) -> bool:
    """Return whether a separate measurement splits the classes about as well, as among species of iris.

    A label with a little noise is no measurement, and a copy of the column is not a separate one.
    """
    values = standardised(np.array([each.numbers[rows] for each in (column, *rivals)]).T)
    within = values - level_means(y, values)[1][y]
    measured = within.var(axis=0) > thresholds.LABEL_NOISE
    within = standardised(within)
    separate = np.abs(within.T @ within[:, 0]) / len(y) < thresholds.NEARLY_ALL
    return bool(measured[0] and (measured & separate).any())
