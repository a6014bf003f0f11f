"""A cut-off among all the others: by its cost, by what it catches, and by its net benefit."""

import numpy as np
import plotly.graph_objects as go

from cvcore.analysis.decision import Decision
from cvcore.analysis.outcomes import cut_off_curve, net_benefit
from cvcore.charts.marks import line, points
from cvcore.charts.style import LIGHT, NUMBERS, Props, Theme, figure, label
from cvcore.scoring import Result

HEIGHT = 320
ROOM = 8
"""The axis of chances runs to this many times the cut-off or the class's share, so that a rare class is no sliver."""


def cost_chart(result: Result, decision: Decision, theme: Theme = LIGHT) -> go.Figure:
    """Return the cost at every cut-off, beside that of acting on everyone and on no one where they are in view."""
    curve = cut_off_curve(result, decision.model)
    costs = decision.cases * (decision.miss_cost * (curve.caught.iloc[-1] - curve.caught) + curve.false_alarms)
    no_one, everyone = costs.iloc[0], costs.iloc[-1]
    finite = curve.threshold[1:]
    low, high = (0, 1) if decision.on_probability else (finite.min(), finite.max())
    across = np.clip(np.append(curve.threshold, low), low, high)
    top = 1.1 * min(costs.max(), 3 * min(no_one, everyone))  # the dearer way may be a thousand times dearer
    traces = [
        line(across, np.append(costs, everyone), theme.test, "Model", width=2.5),
        *(way for way in _without_a_model([low, high], [everyone] * 2, no_one, theme) if way["y"][0] <= top),
        _chosen(np.clip(decision.threshold, low, high), decision.scaled(decision.cost), theme),
    ]
    up = {"title": {"text": f"Cost per {decision.cases:,} cases"}, "range": [0, top], "tickformat": NUMBERS}
    return figure(traces, theme, HEIGHT, xaxis=_cut_off_axis(decision), yaxis=up)


def gains_chart(result: Result, decision: Decision, theme: Theme = LIGHT) -> go.Figure:
    """Return the share that is caught by acting on the likeliest cases first."""
    curve = cut_off_curve(result, decision.model)
    acted_on = (decision.caught + decision.false_alarms) / decision.rows
    traces = [
        line(curve.caught + curve.false_alarms, curve.caught / curve.caught.iloc[-1], theme.test, "Model", width=2.5),
        line([0, 1], [0, 1], theme.baseline, "At random", "dash", 1.5),
        _chosen(acted_on, decision.caught / (decision.caught + decision.missed), theme),
    ]
    share: Props = {"range": [-0.02, 1.02], "tickformat": ".0%"}
    across, up = "Cases acted on, likeliest first", f"Share of “{label(decision.positive, 20)}” caught"
    return figure(
        traces, theme, HEIGHT, xaxis=share | {"title": {"text": across}}, yaxis=share | {"title": {"text": up}}
    )


def net_benefit_chart(result: Result, decision: Decision, theme: Theme = LIGHT) -> go.Figure:
    """Return the decision curve: catches less false alarms, weighed by the cut-off's odds. It needs probabilities."""
    curve, cases = net_benefit(result, decision.model, _highest_chance(decision)), decision.cases
    most = decision.cases * (decision.caught + decision.missed) / decision.rows
    traces = [
        line(curve.threshold, cases * curve.model, theme.test, "Model", width=2.5),
        *_without_a_model(curve.threshold.tolist(), (cases * curve.everyone).tolist(), 0, theme),
    ]
    if 0 < decision.threshold < 1:
        at_cut_off = cases * np.interp(decision.threshold, curve.threshold, curve.model)
        traces.append(_chosen(decision.threshold, at_cut_off, theme))
    up = {"title": {"text": f"Net catches per {cases:,} cases"}, "range": [-0.15 * most, 1.08 * most]}
    return figure(traces, theme, HEIGHT, xaxis=_cut_off_axis(decision), yaxis=up | {"tickformat": NUMBERS})


def _without_a_model(across: list[float], everyone: list[float], no_one: float, theme: Theme) -> list[Props]:
    return [
        line(across, everyone, theme.baseline, "Everyone", "dash", 1.5, cliponaxis=True),
        line([across[0], across[-1]], [no_one] * 2, theme.muted, "No one", "dot", 1.5),
    ]


def _chosen(x: float, y: float, theme: Theme) -> Props:
    marker = {"color": theme.ink, "size": 12, "line": {"color": theme.paper, "width": 2}}
    return points([float(x)], [float(y)], theme.ink, "", ["This cut-off"], marker=marker)


def _highest_chance(decision: Decision) -> float:
    return min(ROOM * max(decision.threshold, (decision.caught + decision.missed) / decision.rows), 1)


def _cut_off_axis(decision: Decision) -> Props:
    if decision.on_probability:
        title, top = f"Cut-off: chance of “{label(decision.positive, 20)}”", _highest_chance(decision)
        return {"title": {"text": title}, "range": [-0.02 * top, 1.02 * top], "tickformat": ".2~%"}
    return {"title": {"text": "Cut-off: the model's score"}, "tickformat": NUMBERS}
