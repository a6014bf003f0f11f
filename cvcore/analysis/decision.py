"""A line between two classes and what follows from it, as a value and in words."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from cvcore.display import Displayed
from cvcore.words import counted, number, quoted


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
