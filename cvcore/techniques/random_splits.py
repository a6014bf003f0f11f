"""Techniques that draw test rows afresh each time."""

import math
from dataclasses import dataclass

import numpy as np
from sklearn import model_selection

from cvcore.errors import InputError
from cvcore.problem import Problem
from cvcore.settings import Setting
from cvcore.techniques.splits import Pair, Splits
from cvcore.techniques.technique import (
    REPEATS,
    SHUFFLE,
    STRATIFY,
    Technique,
    adjustable,
    check_size,
    repeated,
    strata,
)
from cvcore.words import counted, quoted

TEST_SHARE = Setting("Test share", 0.25, "The share of rows kept back for testing.", low=0.01, high=0.99)
DRAWS = Setting("Draws", 50, "How many times the rows are drawn.", low=1, high=10_000)


@dataclass(frozen=True)
class HoldOut(Technique):
    key = "hold_out"
    title = "Hold-out"
    use = "For very large tables, where one test set is plenty."
    pros = "One fit, and easy to explain."
    cons = "On a small table the score depends on the luck of the split."

    test_share: float = adjustable(TEST_SHARE)
    shuffle: bool = adjustable(SHUFFLE)
    stratify: bool = adjustable(STRATIFY)
    repeats: int = adjustable(REPEATS)

    @property
    def name(self) -> str:
        kind = "stratified " if self.stratify else "" if self.shuffle else "unshuffled "
        return repeated(f"{kind}{self.test_share:.0%} hold-out", self.repeats)

    def fits(self, problem: Problem) -> int:
        return self.repeats

    def _split(self, problem: Problem, seed: int) -> Splits:
        if self.shuffle:
            return _shuffled(problem, self.repeats, self.test_share, self.stratify, seed)
        if self.stratify:
            raise InputError("A hold-out can keep the target's mix only if it shuffles. Turn shuffling on.")
        n_rows = len(problem.y)
        return Splits.from_tests(n_rows, [np.arange(n_rows - _test_size(n_rows, self.test_share), n_rows)])


@dataclass(frozen=True)
class MonteCarlo(Technique):
    key = "monte_carlo"
    title = "Monte Carlo"
    use = "To set the size of the test set and the number of fits separately."
    pros = "Many random hold-outs even out the luck of any one."
    cons = "Some rows are tested many times, and some never."

    splits: int = adjustable(DRAWS, default=20)
    test_share: float = adjustable(TEST_SHARE)
    stratify: bool = adjustable(STRATIFY)

    @property
    def name(self) -> str:
        return counted(self.splits, f"{'stratified' if self.stratify else 'random'} {self.test_share:.0%} hold-out")

    def fits(self, problem: Problem) -> int:
        return self.splits

    def _split(self, problem: Problem, seed: int) -> Splits:
        return _shuffled(problem, self.splits, self.test_share, self.stratify, seed)


@dataclass(frozen=True)
class Bootstrap(Technique):
    key = "bootstrap"
    title = "Bootstrap"
    use = "To see how much a model varies with the rows it happens to get."
    pros = "Steady on small tables, and tests on the rows that a draw missed (out of bag)."
    cons = "Each fit sees only about 63% of the distinct rows, so scores run low."

    resamples: int = adjustable(DRAWS)

    @property
    def name(self) -> str:
        return f"out-of-bag bootstrap with {counted(self.resamples, 'draw')}"

    def fits(self, problem: Problem) -> int:
        return self.resamples

    def _split(self, problem: Problem, seed: int) -> Splits:
        n_rows = len(problem.y)
        check_size(self.resamples * n_rows, "draws")
        random = np.random.RandomState(seed)
        pairs: list[Pair] = []
        while len(pairs) < self.resamples:
            drawn = random.randint(n_rows, size=n_rows).astype(np.int32)
            missed = np.flatnonzero(np.bincount(drawn, minlength=n_rows) == 0)
            if len(missed):
                pairs.append((drawn, missed))
        return Splits.from_tests(n_rows, [missed for _, missed in pairs], [drawn for drawn, _ in pairs])


def _test_size(n_rows: int, share: float) -> int:
    size = math.ceil(share * n_rows)
    if size >= n_rows:
        raise InputError(f"Testing {share:.0%} of {n_rows:,} rows leaves none to train on. Lower the test share.")
    return size


def _shuffled(problem: Problem, draws: int, share: float, stratify: bool, seed: int) -> Splits:
    n_rows = len(problem.y)
    check_size(draws * n_rows, "draws")
    test_size = _test_size(n_rows, share)
    labels = problem.outcomes
    kind = model_selection.ShuffleSplit
    if stratify:
        smaller_side = min(test_size, n_rows - test_size)
        labels = strata(problem, least_rows=max(2, math.ceil(n_rows / smaller_side)))
        _check_stratifiable(problem, np.bincount(labels), smaller_side)
        kind = model_selection.StratifiedShuffleSplit
    return Splits.from_pairs(n_rows, kind(draws, test_size=share, random_state=seed).split(labels, labels))


def _check_stratifiable(problem: Problem, counts: np.ndarray, smaller_side: int) -> None:
    remedy = "Turn off “Keep the target's mix”, or use stratified k-fold."
    if counts.min() < 2:
        label = quoted(problem.classes[counts.argmin()])
        raise InputError(f"{label} has only one row, so it cannot be on both sides of a split. {remedy}")
    if len(counts) > smaller_side:
        raise InputError(f"{counted(smaller_side, 'row')} cannot hold all {len(counts)} classes. {remedy}")
