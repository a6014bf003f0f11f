"""Whether the target holds classes or amounts, and which class matters."""

from collections.abc import Hashable

import pandas as pd

from cvcore.diagnostics import vocabulary
from cvcore.diagnostics.columns import FREE_TEXT, IDENTIFIER, Column, words_of
from cvcore.errors import InputError
from cvcore.problem.problem import Task
from cvcore.words import counted, listed, quoted

FEWEST_ROWS = 4
MOST_CLASSES = 200


def guess_task(target: Column) -> Task:
    """Return whether the target holds classes or amounts, by its values and its name."""
    if target.continuous:
        return "regression"
    if target.kind == "text" or target.distinct <= 2:
        return "classification"
    if target.distinct > target.present / 2 or (target.distinct > 4 and vocabulary.AMOUNTS & set(target.words)):
        return "regression"
    if vocabulary.CLASSES & set(target.words):
        return "classification" if target.distinct <= MOST_CLASSES else "regression"
    # Codes for classes are small numbers. A short table of amounts has few values too, but larger ones.
    like_codes = target.distinct <= 4 or (target.distinct <= 10 and target.numbers.max() <= 12)
    return "classification" if like_codes else "regression"


def too_many_classes(target: Column) -> bool:
    return target.distinct > min(MOST_CLASSES, max(3, target.present / 2))


def outcome_values(target: Column, task: Task) -> pd.Series:
    """Return the target as scikit-learn wants it, or raise an InputError if it cannot be predicted."""
    _refuse_unpredictable(target, task)
    if task == "regression":
        return target.series.astype(float) if target.series.dtype.kind == "b" else target.series
    if target.series.dtype.kind != "f":
        return target.series
    whole = not (target.numbers % 1).any() and abs(target.numbers).max() < 2**63
    return target.series.astype("int64" if whole else "str")


def _refuse_unpredictable(target: Column, task: Task) -> None:
    name, rows = quoted(target.name), len(target.series)
    if rows < FEWEST_ROWS:
        raise InputError(
            f"{name} has a value in {counted(rows, 'row')}, and testing on unseen rows takes at least "
            f"{FEWEST_ROWS}. Add rows, or choose another target."
        )
    if target.kind == "date":
        raise InputError(f"{name} holds dates. Choose a target that holds classes or numbers.")
    if not target.continuous and target.distinct == 1:
        raise InputError(
            f"{name} is {quoted(target.series.iloc[0])} in every row that has a value, so there is only one "
            "class and nothing to predict. Choose another target, or add rows with other outcomes."
        )
    if target.flaw in (IDENTIFIER, FREE_TEXT) and (target.kind == "text" or target.named_as_id):
        raise InputError(
            f"{name} looks like {'an identifier' if target.flaw == IDENTIFIER else FREE_TEXT}: it has "
            f"{target.distinct:,} different values in {rows:,} rows. Choose another target."
        )
    if task == "regression" and target.kind == "text":
        raise InputError(
            f"{name} holds text, such as {quoted(target.series.iloc[0])}, and regression needs numbers. "
            "Predict it as classes, or choose another target."
        )
    if task == "classification" and too_many_classes(target):
        remedy = "Merge its rare values" if target.kind == "text" else "Predict it as a number (regression)"
        raise InputError(
            f"{name} has {target.distinct:,} different values in {rows:,} rows, too many to be classes. "
            f"{remedy}, or choose another target."
        )


def positive_class(y: pd.Series, chosen: Hashable | None) -> Hashable | None:
    """Return the chosen class, else the one that means "yes", else the rarer. None unless there are two."""
    counts = y.value_counts().sort_index(ascending=False)
    labels = counts.index.tolist()
    if len(labels) != 2:
        return None
    if chosen is None:
        return max(labels, key=lambda label: (affirms(label), -counts[label]))
    for label in labels:
        if label == chosen or str(label) == str(chosen):
            return label
    raise InputError(
        f"{quoted(chosen)} is not a class of {quoted(y.name)}. "
        f"Choose {listed(map(quoted, labels[::-1]), joiner='or')} as the positive class."
    )


def affirms(label: Hashable) -> int:
    """Return 1 for a label that means yes, -1 for one that means no, and else 0."""
    if isinstance(label, int | float):
        return -1 if label <= 0 else 0
    words = words_of(label)
    return -1 if vocabulary.NO.intersection(words[:1]) else int(bool(vocabulary.YES.intersection(words[-1:])))
