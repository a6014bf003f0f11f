"""The work of other pages that the report includes. It is a choice, so a link or a reload gives the same report."""

from typing import Any

import streamlit as st

from cvcore import Result
from cvcore.export import reports_importance
from pages.shared.compare import models
from pages.shared.predict import cut_off, second_file
from pages.shared.state import choices, session, work
from pages.shared.tune import nested, steps
from pages.shared.validate import columns
from pages.shared.widgets.controls import bound

TITLES = {
    "importance": "What it relies on",
    "comparison": "Other models",
    "tuning": "Tuning with a test set",
    "nested": "Nested tuning",
    "appendix": "Appendix for reviewers",
}
INCLUDED = "report.include"
ABOUT = (
    "Other models and tuning are as set on Compare and Tune. The appendix has the methods, every predictor, "
    "sensitivity, calibration and subgroups. A cut-off or a second file from Predict is always included."
)


def included(result: Result) -> list[str]:
    """Return the keys of `TITLES` that are in the report: by default, those for which something has been chosen."""
    chosen_for = {
        "importance": True,
        "comparison": bool(choices.get(models.RIVALS)),
        "tuning": choices.get("tune.way") != "nested" and bool(choices.under("tune").keys() - {"inside", "way"}),
        "nested": choices.get("tune.way") == "nested",
    }
    usual = [name for name in TITLES if chosen_for.get(name)]
    names = choices.get(INCLUDED, usual, lambda names: isinstance(names, list) and all(n in [*TITLES] for n in names))
    return [name for name in _on_offer(result) if name in names]


def _on_offer(result: Result) -> list[str]:
    can_fit = not result.problem.imported
    can_tune = can_fit and bool(session.model().family.search)
    offered = {
        "importance": reports_importance(result, metric=session.metric()),
        "comparison": can_fit,
        "tuning": can_tune,
        "nested": can_tune and not session.is_tuned(),  # a tuned model's report has its nested search anyway
    }
    return [name for name in TITLES if offered.get(name, True)]


def draw(result: Result) -> dict[str, Any]:
    """Draw the choice, and return the keywords of `walkthrough` for it.

    Until those are ready the page ends here, except that it goes on while the columns are being weighed.
    """
    names, offered = included(result), {TITLES[name]: name for name in _on_offer(result)}
    shown = [TITLES[name] for name in names]

    def change(titles: list[str]) -> None:
        choices.put(INCLUDED, [name for title, name in offered.items() if title in titles])

    look: dict[str, Any] = {"selection_mode": "multi", "default": shown, "wrap": True, "help": ABOUT}
    st.pills("Also include", list(offered), **look, **bound(INCLUDED, shown, change))
    found: dict[str, Any] = {"decision": cut_off.chosen(result), "second_file": second_file.outcome(result)}
    if "comparison" in names:
        found["comparison"] = models.comparison()
    if "tuning" in names:
        found["tuning"], found["tested"] = steps.outcome()
    if "nested" in names:
        found["nested"] = nested.outcome()
    if work.is_waiting():
        raise work.NotReady
    return found | {"importance": ("importance" in names and columns.outcome(result)) or False}
