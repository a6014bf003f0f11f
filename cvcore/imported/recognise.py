"""Whether a table is a file of predictions, or an ordinary one that happens to have such a column."""

from cvcore.cache import cached
from cvcore.diagnostics.columns import column_profiles, words_of
from cvcore.diagnostics.split_labels import named_as_folds
from cvcore.errors import InputError
from cvcore.imported import names
from cvcore.imported.layout import PredictionLayout, class_shares, find_layout
from cvcore.tables import Table

_FEW_OTHERS = 2
"""With more columns than this to learn from, a table is ordinary unless its names leave no doubt."""


@cached
def _layout(table: Table) -> PredictionLayout | None:
    telling = names.PREDICTION | names.PROBABILITY | names.VAGUE
    words = list(map(words_of, table.frame))
    like_orange = any(map(named_as_folds, words)) and any(name.endswith(")") for name in table.frame)
    if all(map(telling.isdisjoint, words)) and not like_orange:
        return None
    try:
        return find_layout(table.frame, {})
    except InputError:
        return None


def may_hold_predictions(table: Table) -> bool:
    """Return whether some column is named as a prediction, and has values that could predict another column's."""
    layout = _layout(table)
    return layout is not None and any(names.PREDICTION.intersection(words_of(name)) for name in layout.predictions)


def holds_predictions(table: Table) -> bool:
    """Return whether the table is a file of predictions beyond much doubt, so that `from_predictions` needs no hint."""
    if (layout := _layout(table)) is None:
        return False
    columns = column_profiles(table.frame)
    actual = columns[layout.actual]
    others = [
        column
        for name, column in columns.items()
        if name not in layout.columns and not (column.flaw or column.named_as_id or column.kind == "date")
    ]
    labels = list(actual.levels) if layout.probability else []
    prefixes = [names.class_named(name, labels)[1] for name in layout.predictions]
    # "pred" or ".pred_yes" can only be about the outcome, but "prob_rain" can be a feature.
    plain = [prefix for prefix in prefixes if names.model_named(prefix) in ("", actual.name)]
    predicts = any(names.PREDICTION.intersection(words_of(prefix)) for prefix in prefixes)
    is_sure = any((names.PREDICTION | names.PROBABILITY).intersection(words_of(prefix)) for prefix in plain)
    is_truth, is_resampled = names.plain_name(actual) in names.TRUTHS, bool(layout.fold or layout.model)
    # A predicted class beside its probability is no pair of features.
    if layout.predicted and layout.probability:
        for_each_class = class_shares((columns[name] for name in layout.probability), labels)
        if is_sure or (for_each_class and is_resampled):
            return True
    if len(others) > _FEW_OTHERS:
        return (is_sure and (is_truth or is_resampled)) or (bool(plain) and is_truth and is_resampled)
    is_named = is_truth or names.plain_name(actual) in names.TARGETS
    if others:
        return (is_sure and (is_named or is_resampled)) or (
            is_resampled and is_named and (is_truth or predicts or bool(plain))
        )
    return is_sure or predicts or is_truth or (is_resampled and is_named)
