"""The work of other pages that the report includes. It is a choice, so a link or a reload gives the same report."""

from typing import Any

import streamlit as st

from pages.shared.compare import models
from pages.shared.state import choices, session, work
from pages.shared.tune import nested, steps
from pages.shared.widgets.controls import bound

TITLES = {"comparison": "Other models", "tuning": "Tuning with a test set", "nested": "Nested tuning"}
INCLUDED = "report.include"


def included() -> list[str]:
    """Return the keys of `TITLES` that are in the report: by default, those for which something has been chosen."""
    chosen_for = {
        "comparison": bool(choices.get(models.RIVALS)),
        "tuning": choices.get("tune.way") != "nested" and bool(choices.under("tune").keys() - {"inside", "way"}),
        "nested": choices.get("tune.way") == "nested",
    }
    usual = [name for name in TITLES if chosen_for[name]]
    names = choices.get(INCLUDED, usual, lambda names: isinstance(names, list) and all(n in [*TITLES] for n in names))
    return [name for name in _on_offer() if name in names]


def _on_offer() -> list[str]:
    """A tuned model's report has its nested search anyway."""
    can_tune = bool(session.model().family.search)
    return ["comparison", *["tuning"] * can_tune, *["nested"] * (can_tune and not session.is_tuned())]


def draw() -> dict[str, Any]:
    """Draw the choice, and return the keywords of `walkthrough` for it. Until those are ready, the page ends here."""
    names, offered = included(), {TITLES[name]: name for name in _on_offer()}
    shown = [TITLES[name] for name in names]

    def change(titles: list[str]) -> None:
        choices.put(INCLUDED, [name for title, name in offered.items() if title in titles])

    about = "As they are set on the Compare and Tune pages. The script and the CSV files hold the other models too."
    look: dict[str, Any] = {"selection_mode": "multi", "default": shown, "wrap": True, "help": about}
    st.pills("Also include", list(offered), **look, **bound(INCLUDED, shown, change))
    found: dict[str, Any] = {}
    if "comparison" in names:
        found["comparison"] = models.comparison()
    if "tuning" in names:
        found["tuning"], found["tested"] = steps.outcome()
    if "nested" in names:
        found["nested"] = nested.outcome()
    if work.is_waiting():
        raise work.NotReady
    return found
