"""Where to draw the line between two classes, and what follows on rows that did not choose it."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from numbers import Real

import numpy as np
import pandas as pd

from cvcore.analysis.cut_offs import CutOffs
from cvcore.cache import cached
from cvcore.display import Displayed
from cvcore.errors import InputError, public
from cvcore.scoring import Result
from cvcore.scoring.result import check_result
from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.techniques import Splits
from cvcore.words import counted, number, quoted

MOST_BLOCKS = 10
"""Many folds are merged into this many blocks, each scored at a cut-off that the others chose."""
MOST_MISS_COST = 1e6


@dataclass(frozen=True, eq=False, repr=False)
class Decision(Displayed):
    """A cut-off, and its outcomes summed over the test rows. `decide` makes it.

    Attributes
    ----------
    threshold : float
        New rows are acted on at or above this score.
    caught, missed, false_alarms, cleared : float
        Whole numbers, unless rows were tested more than once: they are then scaled so that each row counts once.
    cost : float
        `miss_cost` for each miss, and 1 for each false alarm.
    rule, consequences : str
        The same in words.
    """

    model: str
    positive: Hashable
    aim: dict[str, float]
    """The one keyword that `decide` was given. Empty for the model's own predicted classes."""
    threshold: float
    """New rows are flagged at or above this score. Infinite where acting on everyone or on no one is best."""
    on_probability: bool
    """Whether the score is the positive class's probability. If not, it is the model's decision function."""
    learned: bool
    """Whether the cut-off came from the data, so that each fold was scored at one chosen without it."""
    caught: float
    missed: float
    false_alarms: float
    cleared: float
    flagged: np.ndarray = field(repr=False)
    """Per stored prediction, whether the row would be acted on."""

    @property
    def miss_cost(self) -> float:
        return self.aim.get("miss_cost", 1)

    @property
    def rows(self) -> int:
        return round(self.caught + self.missed + self.false_alarms + self.cleared)

    @property
    def cost(self) -> float:
        """`miss_cost` for each miss, and 1 for each false alarm."""
        return self.miss_cost * self.missed + self.false_alarms

    @property
    def cost_of_everyone(self) -> float:
        return self.false_alarms + self.cleared

    @property
    def cost_of_no_one(self) -> float:
        return self.miss_cost * (self.caught + self.missed)

    @property
    def cases(self) -> int:
        """The round number of cases that counts are told in: 1,000, or more if that holds under ten positives."""
        return max(10 ** math.ceil(math.log10(10 * self.rows / (self.caught + self.missed))), 1000)

    def scaled(self, count: float) -> int:
        """Return a count or a cost, for that many `cases`."""
        return round(self.cases * count / self.rows)

    @property
    def rule(self) -> str:
        """The cut-off as an instruction."""
        if not self.aim:
            return f"Act when {quoted(self.positive)} is the likelier class"
        if math.isinf(self.threshold):
            return "Act on no one" if self.threshold > 0 else "Act on everyone"
        if self.on_probability:
            return f"Act when the chance of {quoted(self.positive)} is {_percentage(self.threshold)}% or more"
        return f"Act when the model's score for {quoted(self.positive)} is {number(self.threshold)} or more"

    @property
    def consequences(self) -> str:
        """What follows from the rule, in a sentence or two."""
        caught, positives, alarms = map(self.scaled, (self.caught, self.caught + self.missed, self.false_alarms))
        words = (
            f"In every {self.cases:,} cases you act on {caught + alarms:,}, catch {caught:,} of the {positives:,} "
            f"that are {quoted(self.positive)}, and raise {counted(alarms, 'false alarm')}."
        )
        if "miss_cost" not in self.aim:
            return words
        cost, everyone, no_one = map(self.scaled, (self.cost, self.cost_of_everyone, self.cost_of_no_one))
        return (
            f"{words} With a miss at {self.miss_cost:,g} and a false alarm at 1, that costs {cost:,}, against "
            f"{everyone:,} for acting on everyone and {no_one:,} for no one."
        )

    def __str__(self) -> str:
        return f"{self.rule}. {self.consequences}"

    def __repr__(self) -> str:
        return f"<Decision: {self}>"


def _percentage(chance: float) -> str:
    """Return three figures, and more close to 100, where an overconfident model's cut-off can lie."""
    nines = int(-math.log10(1 - chance)) if chance < 1 else 0
    return np.format_float_positional(100 * chance, precision=2 + max(nines, 1), fractional=False, trim="-")


@public
def decide(
    result: Result,
    *,
    miss_cost: float | None = None,
    top_share: float | None = None,
    min_recall: float | None = None,
    model: str | None = None,
) -> Decision:
    """Choose the cut-off for acting on the positive class, from stored predictions.

    A cut-off that is learned from data is scored on rows that did not choose it, so `cost` can differ a little from
    the cost of `threshold` on the stored predictions.

    Parameters
    ----------
    result : Result
        Of a problem with two classes.
    miss_cost : float, optional
        How many false alarms are as bad as one miss. It is 1 if no aim is given.
    top_share : float, optional
        The share of cases that can be acted on, such as 0.1.
    min_recall : float, optional
        The share of the positive class to catch, such as 0.9.
    model : str, optional
        One of `result.models`; by default the first.

    Returns
    -------
    Decision
        With `threshold`, `cost`, and the counts `caught`, `missed`, `false_alarms` and `cleared`.
    """
    check_result(result)
    aims = {"miss_cost": miss_cost, "top_share": top_share, "min_recall": min_recall}
    given = {name: value for name, value in aims.items() if value is not None} or {"miss_cost": 1}
    if len(given) > 1:
        raise InputError("A cut-off can follow one aim. Give only one of miss_cost, top_share and min_recall.")
    ((aim, value),) = given.items()
    most, example = (MOST_MISS_COST, 5) if aim == "miss_cost" else (1, 0.5)
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < value <= most:
        raise InputError(f"{aim} is {quoted(value)}. Give a number above 0 and up to {most:,.0f}, such as {example}.")
    return _decide(result, result.name(model), aim, float(value))


@cached
def can_decide(result: Result) -> bool:
    """Return whether `decide` can cut the first model: two classes, both among the test rows, and scores to rank."""
    try:
        _ranked(result, result.name())
    except InputError:
        return False
    return True


@cached
def likelier_class(result: Result, model: str) -> Decision:
    """Return the model's own predicted classes as a decision, to set beside one with an aim."""
    made, on_probability = result.run(model).by_fold, has_probabilities(result, model)
    flagged = made.predicted == made.positive
    counts = _counts(result, made.actual == made.positive, flagged)
    threshold = 0.5 if on_probability else 0.0
    return Decision(model, result.problem.positive, {}, threshold, on_probability, False, *counts, flagged)


def _tests_per_row(result: Result) -> float:
    return len(result.splits.test_rows) / SamplingUnits.of(result.splits).n_rows


def _counts(result: Result, is_positive: np.ndarray, acted: np.ndarray) -> tuple[float, float, float, float]:
    counts, tests = np.bincount(2 * is_positive + acted, minlength=4), _tests_per_row(result)
    cleared, false_alarms, missed, caught = (counts if tests == 1 else counts / tests).tolist()
    return caught, missed, false_alarms, cleared


@cached
def _decide(result: Result, model: str, aim: str, value: float) -> Decision:
    order, scores, is_positive = _ranked(result, model)
    on_probability, tests = has_probabilities(result, model), _tests_per_row(result)
    rules: dict[str, Callable[[CutOffs], float]] = {
        "miss_cost": lambda cut_offs: cut_offs.cheapest(value, on_probability, tests),
        "top_share": lambda cut_offs: cut_offs.for_share(value),
        "min_recall": lambda cut_offs: cut_offs.for_recall(value, tests),
    }
    threshold, blocks = rules[aim](all_cut_offs(result, model)), _blocks(result.splits)[order]
    by_block = np.full(MOST_BLOCKS, threshold)
    for block in np.flatnonzero(np.bincount(blocks)):
        # Forward in time only earlier rows choose, where any of them is positive.
        earlier = blocks < block
        choosers = earlier if result.splits.forward and is_positive[earlier].any() else blocks != block
        by_block[block] = rules[aim](CutOffs.of(scores[choosers], is_positive[choosers]))
    acted = scores >= by_block[blocks]
    flagged = np.empty_like(acted)
    flagged[order] = acted
    learned = aim != "miss_cost" or bool((by_block != 1 / (1 + value)).any())
    counts = _counts(result, is_positive, acted)
    return Decision(model, result.problem.positive, {aim: value}, threshold, on_probability, learned, *counts, flagged)


def has_probabilities(result: Result, model: str | None) -> bool:
    return result.run(model).predictions.probabilities is not None


@cached
def _ranked(result: Result, model: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the stored predictions' order from the highest score down, their scores, and which are positive."""
    problem, made = result.problem, result.run(model).by_fold
    if made.positive is None:
        raise InputError(f"A cut-off is for a target with two classes, and {quoted(problem.target)} is not one.")
    if made.ranking is None:
        raise InputError(f"{result.title(model)} gives no probabilities to cut. Choose a model that does.")
    scores = made.ranking[:, made.positive]
    order = np.argsort(-scores, kind="stable")
    is_positive = made.actual[order] == made.positive
    if is_positive.all() or not is_positive.any():
        raise InputError("The test rows are all of one class, so no cut-off can be judged. Test more of the rows.")
    return order, scores[order], is_positive


@cached
def all_cut_offs(result: Result, model: str) -> CutOffs:
    return CutOffs.of(*_ranked(result, model)[1:])


@cached
def _blocks(splits: Splits) -> np.ndarray:
    """Return each stored prediction's block. A row, or a group, is in one block however often it is tested."""
    tested, n_folds = splits.test_rows, len(splits)
    if n_folds > 1 and np.bincount(tested).max() == 1:
        return (splits.fold_of.astype(np.int64) * min(n_folds, MOST_BLOCKS) // n_folds).astype(np.int8)
    units = splits.groups[tested] if splits.groups is not None and np.ptp(splits.groups[tested]) else tested
    return (pd.factorize(units, sort=True)[0] % MOST_BLOCKS).astype(np.int8)
