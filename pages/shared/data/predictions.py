"""The sidebar for a file of predictions: which column is which, and the ways in and out."""

from typing import Any

import streamlit as st

from cvcore import Result
from cvcore.imported import may_hold_predictions
from cvcore.samples import SAMPLES
from cvcore.scoring import INTERVALS
from pages.shared.state import choices, imported, source, visit
from pages.shared.widgets import text
from pages.shared.widgets.controls import bound, folded, pick, select, undo

ANSWERS = {
    "probability": ("Probabilities", "A column for each model, or for each class."),
    "predicted": ("Predicted values", "Numbers or classes, a column for each model."),
}
OTHERS = {
    "fold": ("Fold column", "Which fold tested the row. Without one, all rows are one test set."),
    "repeat": ("Repeat column", "Which round of a repeated cross-validation the line is from."),
    "model": ("Model column", "Which model the line is from, where models lie below each other."),
    "row": ("Row column", "Which lines are about the same case."),
    "groups": ("Group column", "Rows with the same value here belong to one person, device or site."),
    "time": ("Time column", "Folds that are one period after another are scored as forecasts."),
}


def offer(likely: bool) -> None:
    """Draw the button in one of its two places: in plain sight if predictions are `likely`, else folded away."""
    if visit.current().source not in SAMPLES and likely == may_hold_predictions(source.table()):
        about = "For a file of another tool's predictions, beside the true values."
        st.button("Score it as predictions", icon=":material/input:", help=about, on_click=imported.use, args=[True])


def draw() -> None:
    found = imported.result_or_error()
    used = dict(found.problem.overrides) if isinstance(found, Result) else choices.get(imported.COLUMNS, {})
    columns = {name: name for name in source.table().frame.columns}
    with st.container(gap="xsmall"):
        text.caption("Read as predictions that were made elsewhere, so nothing is fitted.")
        undo("No, it is an ordinary table", imported.use, False)
    select(
        "True values", "actual", columns, used.get("actual"), lambda name: imported.choose(actual=name, positive=None)
    )
    for name in ANSWERS:
        if name == "predicted" or used.get("task") != "regression":
            _answers(name, used, columns)
    _column("fold", used, columns)
    if isinstance(found, Result) and len(found.contenders) > 1:
        pick("Model", imported.MODEL, {name: found.title(name) for name in found.contenders})

    def options() -> None:
        if isinstance(found, Result) and (positive := found.problem.positive) is not None:
            labels = {label: str(label) for label in found.problem.classes.tolist()}
            about = "The class that precision and recall are about, and a probability too unless its name says."
            select("Positive class", "positive", labels, positive, lambda v: imported.choose(positive=v), help=about)
        for name in list(OTHERS)[1:]:
            _column(name, used, columns)
        pick("95% interval", "interval", INTERVALS, help="How the range around each score is worked out.")

    folded("More columns and settings", "prediction options", options, type="compact")
    if choices.get(imported.COLUMNS):
        undo("Back to the guessed columns", imported.use, True)


def _answers(name: str, used: dict[str, Any], columns: dict[str, str]) -> None:
    """Draw the list of one kind of prediction. Naming either kind stops the guess at both, so both are stored."""
    label, about = ANSWERS[name]
    shown = [each for each in columns if each in _as_list(used.get(name))]

    def change(names: list[str]) -> None:
        imported.choose(**{each: used.get(each) for each in ANSWERS} | {name: names or None})

    st.multiselect(label, list(columns), shown, help=about, placeholder="(none)", **bound(name, shown, change))


def _column(name: str, used: dict[str, Any], columns: dict[str, str]) -> None:
    names = [each for each in columns if each in _as_list(used.get(name))]
    value = tuple(names) if len(names) > 1 else next(iter(names), False)
    options: dict[Any, str] = {False: "(none)", **columns}
    options.setdefault(value, " and ".join(names))
    label, about = OTHERS[name]
    select(label, f"{name} column", options, value, lambda chosen: imported.choose(**{name: chosen}), help=about)


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
