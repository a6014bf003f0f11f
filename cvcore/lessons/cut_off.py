"""A model gives a chance. Where to act on it depends on what a miss and a false alarm cost."""

from functools import partial

import numpy as np

from cvcore.analysis.deciding import decide, likelier_class
from cvcore.analysis.decision import Decision
from cvcore.analysis.outcomes import cut_off_curve
from cvcore.charts.classes import SYMBOLS, class_colours, class_labels, class_order
from cvcore.charts.marks import line, named_rows, points
from cvcore.charts.projector import Slide, panel
from cvcore.charts.style import NUMBERS, Props, Theme, faded, label
from cvcore.evaluation.evaluate import evaluate
from cvcore.lessons.lesson import Lesson, Scene
from cvcore.lessons.material import POOL, bundled, small_sample
from cvcore.lessons.wording import caption
from cvcore.models import Model
from cvcore.problem import Problem
from cvcore.scoring import Result
from cvcore.settings import Setting
from cvcore.techniques import StratifiedKFold
from cvcore.words import counted, quoted

MODEL = Model("logistic")
FOLDS = 5
CLEAR_SAVING = 0.05
"""As a share of the cost at the usual line."""


def _objection(problem: Problem) -> str:
    if problem.positive is None:
        return "This lesson needs a target with two classes."
    too_rare = np.bincount(problem.outcomes).min() * min(POOL / len(problem.y), 1) < FOLDS
    return f"This lesson needs {FOLDS} rows of each class, and as many in every {POOL:,}." if too_rare else ""


def _experiment(whole: Problem, seed: int, miss_cost: int) -> list[Scene]:
    problem = small_sample(whole, POOL, seed)
    result = evaluate(problem, MODEL, StratifiedKFold(FOLDS), seed)
    usual, chosen = likelier_class(result, result.name()), decide(result, miss_cost=miss_cost)
    costs = {"usual": miss_cost * usual.missed + usual.false_alarms, "chosen": chosen.cost}
    takeaway = (
        f"At 50% the model misses {usual.missed} of the {usual.caught + usual.missed} {quoted(problem.positive)} "
        f"rows and raises {counted(usual.false_alarms, 'false alarm')}, which costs {costs['usual']:,}. "
        f"{_verdict(chosen, costs['usual'])}"
    )
    about = f"{caption(whole, problem, MODEL.title)} Each dot is a test row; a false alarm costs 1."
    about += " Each fold is counted at a line chosen without it." if chosen.learned else ""
    return [Scene(partial(_slide, result, chosen, costs["usual"], seed), takeaway, about, costs)]


def _place(decision: Decision) -> float:
    """Return the cut-off as a chance: acting on everyone is 0, and on no one 1."""
    return float(np.clip(decision.threshold, 0, 1))


def _verdict(chosen: Decision, usual_cost: float) -> str:
    if chosen.threshold == 0.5:
        return "When both mistakes cost the same, that is the place for the line."
    if chosen.cost < (1 - CLEAR_SAVING) * usual_cost:
        lesson = "The model is the same: only the line moved." if chosen.cleared else "That is acting on every row."
    else:
        lesson = "Here, moving the line saves little." if chosen.cost < usual_cost else "Here, that saves nothing."
    place, cost = f"{'about ' if chosen.learned else ''}{_place(chosen):.0%}", f"{chosen.cost:,.0f}"
    return f"At {place} it misses {chosen.missed} and raises {chosen.false_alarms}, which costs {cost}. {lesson}"


def _rows_by_chance(result: Result, seed: int) -> list[Props]:
    """Return a strip of dots for each class, with the positive one on top."""
    problem, by_fold = result.problem, result.run().by_fold
    order, colours = class_order(problem), class_colours(problem)
    assert by_fold.probabilities is not None
    chances = by_fold.probabilities[:, order[0]].round(4)
    jitter = np.random.default_rng(seed).uniform(-0.36, 0.36, len(chances)).round(3)
    strips = [(by_fold.actual == each, colours[each], SYMBOLS[1 - row]) for row, each in enumerate(order)]
    return [
        points(chances[own], row + jitter[own], colour, symbol=symbol, size=9 if own.sum() < 200 else 6, opacity=0.75)
        for row, (own, colour, symbol) in enumerate(strips)
    ]


def _slide(result: Result, chosen: Decision, usual_cost: float, seed: int, theme: Theme) -> Slide:
    problem, curve, place = result.problem, cut_off_curve(result), _place(chosen)
    costs = chosen.rows * (chosen.miss_cost * (curve.caught.iloc[-1] - curve.caught) + curve.false_alarms)
    top = 1.1 * min(costs.max(), 2.5 * max(usual_cost, chosen.cost, 1))
    traces = [
        *_rows_by_chance(result, seed),
        line([0.5, 0.5], [-0.5, 1.5], theme.muted, "The usual line, 50%", "dash"),
        line([place, place], [-0.5, 1.5], theme.test, f"Act from {place:.0%}", width=4),
        line(curve.threshold.clip(upper=1).to_numpy(), costs.to_numpy(), theme.ink, width=2.5) | panel(2),
        points([0.5], [usual_cost], theme.muted, symbol="circle-open", size=16) | panel(2),
        points([place], [chosen.cost], theme.test, size=14) | panel(2),
    ]
    chance = {"range": [-0.02, 1.02], "tickformat": ".0%", "tickvals": [0, 0.5, 1], "showgrid": False}
    acted_on = {"type": "rect", "x0": place, "x1": 1.02, "y0": -0.5, "y1": 1.5, "layer": "below", "line": {"width": 0}}
    names = class_labels(problem, 14)
    return Slide(
        traces,
        {
            "xaxis": chance | {"title": f"Chance it gave to {label(problem.positive, 20)}"},
            "yaxis": named_rows([names[each] for each in class_order(problem)]) | {"showgrid": False},
            "xaxis2": chance | {"title": "Where the line is drawn"},
            "yaxis2": {"title": "Cost of the mistakes", "range": [-0.04 * top, top], "tickformat": NUMBERS},
            "shapes": [acted_on | {"fillcolor": faded(theme.test, 0.08)}],
        },
        paired=True,
    )


LESSON = Lesson(
    "Cut-off",
    "Where do you draw the line?",
    {
        "miss_cost": Setting(
            "Cost of a miss", 20, "How many false alarms are as bad as one miss.", (1, 2, 5, 10, 20, 50)
        )
    },
    lambda choices: bundled("imbalanced"),
    _experiment,
    objection=_objection,
)
