"""95% intervals: Wilson's for a score between two limits, and one on the log scale for a score with one limit."""

import math
from dataclasses import dataclass

from scipy.special import stdtrit

from cvcore.scoring.answers import Answers
from cvcore.scoring.formulas import Formula

LEVEL = 0.95
WIDEST_RATIO = 1000.0
"""With one or two units nothing bounds a loss, so its interval stops at this multiple."""
ROUNDING = 1e-12
"""A loss below this share of the cost of guessing is a perfect score."""


def quantile(freedom: float) -> float:
    return float(stdtrit(max(freedom, 1), (1 + LEVEL) / 2))


@dataclass(frozen=True)
class Uncertainty:
    variance: float
    """Of the estimate, were the fitted models fixed."""
    n_rows: int
    n_units: int
    overlap: float

    @property
    def reach(self) -> float:
        """How many standard errors the interval goes each way."""
        return quantile(self.n_units - 1) * math.sqrt(self.overlap)


def wilson_interval(centre: float, known: Uncertainty, formula: Formula, answers: Answers) -> tuple[float, float]:
    """The score is read as a share of as many trials as would give it its variance."""
    bottom, top = formula.limits(answers)
    share, variance = min(max((centre - bottom) / (top - bottom), 0), 1), known.variance / (top - bottom) ** 2
    rows = known.n_rows * formula.counted_share(answers)
    # One imagined row decides the number of trials where the score is perfect and shows no variance.
    trials = (share * (1 - share) + 1 / rows) / (variance + 1 / rows / min(rows, known.n_units))
    pull = known.reach**2 / trials
    middle, half = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = max((middle - half) / (1 + pull), 0), min((middle + half) / (1 + pull), 1)
    return bottom + low * (top - bottom), bottom + high * (top - bottom)


def log_interval(centre: float, known: Uncertainty, formula: Formula, answers: Answers) -> tuple[float, float]:
    """The distance from the perfect score is multiplied and divided by one factor."""
    bottom, top = formula.limits(answers)
    distance = centre - bottom if math.isfinite(bottom) else top - centre
    perfect = distance <= formula.cost_of_guessing(answers, ROUNDING)
    near = far = 0.0
    if not perfect:
        # The second term is the luck of fitting even one number, such as the baseline's average.
        error = math.sqrt(known.variance / distance**2 + 1 / known.n_rows**2)
        factor = math.exp(min(known.reach * error, math.log(WIDEST_RATIO)))
        near, far = distance / factor, distance * factor
    if perfect or answers.n_classes:
        # Mistakes as rare as this may not have come up yet.
        far = max(far, formula.cost_of_guessing(answers, known.reach**2 / (known.n_units + known.reach**2)))
    return (bottom + near, bottom + far) if math.isfinite(bottom) else (top - far, top - near)
