"""What a cut-off leads to: beside the other ways to act, and along every other cut-off."""

import numpy as np
import pandas as pd

from cvcore.analysis.cut_offs import points_to_draw
from cvcore.analysis.deciding import all_cut_offs, has_probabilities, likelier_class
from cvcore.analysis.decision import Decision
from cvcore.scoring import Result


def outcome_table(result: Result, decision: Decision) -> pd.DataFrame:
    """Return, written out per `decision.cases`, what follows from the cut-off and from the other ways to act."""
    own, positives = likelier_class(result, decision.model), decision.caught + decision.missed
    ways = {
        "At this cut-off": (decision.caught, decision.false_alarms),
        "On the likelier class": (own.caught, own.false_alarms),
        "On everyone": (positives, decision.cost_of_everyone),
        "On no one": (0, 0),
    }
    if not decision.aim:
        del ways["At this cut-off"]
    rows, scaled = [], decision.scaled
    for caught, alarms in ways.values():
        row = {
            "Acted on": scaled(caught) + scaled(alarms),
            "Caught": scaled(caught),
            "Missed": scaled(positives) - scaled(caught),
            "False alarms": scaled(alarms),
        }
        cost = scaled(decision.miss_cost * (positives - caught) + alarms)
        rows.append(row | ({"Cost": cost} if "miss_cost" in decision.aim else {}))
    table = pd.DataFrame(rows).map("{:,}".format)
    table.insert(0, f"Acting, per {decision.cases:,} cases", list(ways))
    return table


def how_judged(decision: Decision) -> str:
    """Return a sentence on where the cut-off came from, and why its figures do not flatter."""
    if not decision.aim:
        return "This is the model's own answer, counted on test rows. Give an aim to move the line."
    if decision.learned:
        return "The cut-off is learned from the data, so each fold was counted at one that was chosen without it."
    return (
        f"The cut-off is 1 / (1 + {decision.miss_cost:g}), where a miss and a false alarm are expected to cost the "
        "same. No other was clearly cheaper. The counts are from test rows."
    )


def cut_off_curve(result: Result, model: str | None = None) -> pd.DataFrame:
    """Return `threshold`, `caught` and `false_alarms` as the cut-off falls, the last two as shares of all rows."""
    cut_offs = all_cut_offs(result, result.name(model))
    hits, alarms = cut_offs.true_positives, cut_offs.false_positives
    kept, rows = points_to_draw(hits, alarms), hits[-1] + alarms[-1]
    columns = {"threshold": cut_offs.thresholds, "caught": hits / rows, "false_alarms": alarms / rows}
    return pd.DataFrame({name: values[kept] for name, values in columns.items()})


def net_benefit(result: Result, model: str | None = None, up_to: float = 1) -> pd.DataFrame:
    """Return the decision curve of Vickers and Elkin: `threshold`, and the net benefit of `model` and `everyone`.

    Acting on no one has a net benefit of 0. The thresholds stay below `up_to`. The frame is empty for a model
    without probabilities.
    """
    cut_offs = all_cut_offs(result, result.name(model))
    thresholds = up_to * np.arange(1, 200 if has_probabilities(result, model) else 1) / 200

    def benefit(at: np.ndarray | int) -> np.ndarray:
        odds = thresholds / (1 - thresholds)
        return (cut_offs.true_positives[at] - odds * cut_offs.false_positives[at]) / cut_offs.flagged[-1]

    by_model = benefit(cut_offs.position(thresholds))
    return pd.DataFrame({"threshold": thresholds, "model": by_model, "everyone": benefit(-1)})
