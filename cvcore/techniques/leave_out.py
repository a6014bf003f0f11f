"""Techniques that test one or a few rows at a time."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import comb

from cvcore.errors import InputError
from cvcore.problem import Problem
from cvcore.settings import Setting
from cvcore.techniques.splits import Splits
from cvcore.techniques.technique import Technique, adjustable, check_size

MOST_COMBINATIONS = 5_000
"""Past this many ways to leave p rows out, a seeded sample of them is used."""


@dataclass(frozen=True)
class LeaveOneOut(Technique):
    key = "leave_one_out"
    title = "Leave-one-out"
    use = "For small tables, where every training row counts."
    pros = "Trains on all rows but one, and involves no luck."
    cons = "One fit per row, and a single fold's score says little."

    def fits(self, problem: Problem) -> int:
        return len(problem.y)

    def _split(self, problem: Problem, seed: int) -> Splits:
        n_rows = len(problem.y)
        return Splits(n_rows, np.arange(n_rows, dtype=np.int32), np.arange(n_rows + 1))


@dataclass(frozen=True)
class LeavePOut(Technique):
    key = "leave_p_out"
    title = "Leave-p-out"
    use = "For tiny tables, and with p = 2 for a fair ROC AUC on them."
    pros = "Tries every way of leaving p rows out."
    cons = f"The ways multiply fast: past {MOST_COMBINATIONS:,}, a random sample of them is used."

    p: int = adjustable(Setting("Rows left out", 2, "How many rows each fold tests (p).", low=1, high=10_000))

    @property
    def name(self) -> str:
        return f"leave-{self.p}-out"

    def fits(self, problem: Problem) -> int:
        n_rows = len(problem.y)
        return n_rows if self.p == 1 else round(min(comb(n_rows, self.p), MOST_COMBINATIONS))

    def _split(self, problem: Problem, seed: int) -> Splits:
        n_rows = len(problem.y)
        if self.p >= n_rows:
            raise InputError(f"Leaving out {self.p:,} of {n_rows:,} rows leaves none to train on. Lower p.")
        fits, possible = self.fits(problem), math.comb(n_rows, self.p)
        check_size(fits * self.p, "rows left out")
        offsets = np.arange(fits + 1) * self.p
        if possible == fits:
            tests = list(combinations(range(n_rows), self.p))
            return Splits(n_rows, np.array(tests, dtype=np.int32).ravel(), offsets)
        total = f"{possible:,}" if possible < 10**12 else "more than a trillion"
        name = f"{self.name} (a random sample of {fits:,} of {total} splits)"
        return Splits(n_rows, self._sample(n_rows, fits, seed), offsets, name=name)

    def _sample(self, n_rows: int, fits: int, seed: int) -> np.ndarray:
        random = np.random.default_rng(seed)
        distinct: dict[bytes, np.ndarray] = {}
        while len(distinct) < fits:
            test = np.sort(random.choice(n_rows, self.p, replace=False)).astype(np.int32)
            distinct[test.tobytes()] = test
        return np.concatenate(sorted(distinct.values(), key=lambda test: test[:2].tolist()))
