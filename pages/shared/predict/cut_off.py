"""Where to draw the line between two classes, in the user's terms."""

from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from cvcore import Decision, Result, decide
from cvcore.analysis import MOST_MISS_COST, can_decide, how_judged, likelier_class, outcome_table
from cvcore.charts import cost_chart, gains_chart, net_benefit_chart
from cvcore.words import quoted
from pages.shared.state import cache, choices
from pages.shared.widgets import figures, text
from pages.shared.widgets.controls import bound, select


class Aim(NamedTuple):
    """One keyword of `decide`, as a question. What is typed is `unit` times its value."""

    title: str
    question: str
    default: float
    most: float = 1
    unit: int = 100


AIMS = {
    "miss_cost": Aim("What a miss costs", "Missing a {} costs as much as this many false alarms", 5, MOST_MISS_COST, 1),
    "top_share": Aim("How many I can act on", "I can act on this percentage of cases", 0.1),
    "min_recall": Aim("How many I must catch", "Catch at least this percentage of {}", 0.9),
}
LEAST_TYPED = 0.001


def chosen(result: Result) -> Decision | None:
    """Return the decision that the visitor has asked for, if any. Every page follows it."""
    aim = choices.get("decision", None, _is_aim)
    return decide(result, **aim) if aim and can_decide(result) else None


def _is_aim(aim: dict[str, Any]) -> bool:
    (name, value), *others = aim.items()
    if others or name not in AIMS or type(value) not in (int, float):
        return False
    return LEAST_TYPED / AIMS[name].unit <= value <= AIMS[name].most


def draw(result: Result) -> None:
    decision = chosen(result) or likelier_class(result, result.name())
    with st.container(gap="xsmall"):
        text.headline(f"{decision.rule}.")
        text.say(decision.consequences)
    controls, outcomes = st.columns([2, 3], gap="large")
    with controls:
        _controls(decision)
    with outcomes:
        text.table(cache.latest("outcomes", decision, lambda: outcome_table(result, decision)))
        rounding = " Costs use the counts before rounding." if "miss_cost" in decision.aim else ""
        text.caption(how_judged(decision) + rounding)
    _charts(result, decision)


def _controls(decision: Decision) -> None:
    name = next(iter(decision.aim or AIMS))
    aim, titles = AIMS[name], {key: each.title for key, each in AIMS.items()}
    select("Draw the line by", "aim", titles, name, lambda key: choices.put("decision", {key: AIMS[key].default}))
    typed = round(decision.aim[name] * aim.unit, 9) if decision.aim else None
    st.number_input(
        text.literal(aim.question.format(quoted(decision.positive))),
        LEAST_TYPED,
        float(aim.most * aim.unit),
        typed,
        step=1.0,
        format="%g",
        placeholder=f"Such as {aim.default:g}",
        **bound(name, typed, lambda typed: choices.put("decision", typed and {name: round(typed / aim.unit, 12)})),
    )
    if decision.aim:
        st.button("Clear the cut-off", icon=":material/close:", on_click=choices.clear, args=["decision"])


def _charts(result: Result, decision: Decision) -> None:
    charts, theme = [("Gains", gains_chart, "Act on more to catch more.")], figures.theme()
    if "miss_cost" in decision.aim:
        charts.insert(0, ("Cost", cost_chart, "The dot is this cut-off. Lower is better."))
    if decision.on_probability:
        charts.append(("Net benefit", net_benefit_chart, "Catches minus weighted false alarms."))
    for column, (title, chart, about) in zip(st.columns(len(charts), gap="medium"), charts, strict=True):
        figure = cache.latest(f"{title} chart", (decision, theme), partial(chart, result, decision, theme))
        with column, st.container(gap="xsmall"):
            st.subheader(title, anchor=False)
            text.caption(about)
            figures.show(figure, title, f"{title}, at every cut-off. {about}")
