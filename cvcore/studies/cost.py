"""How long an evaluation will take on this machine, from timing a few folds of ever larger subsamples."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from cvcore.engine import predict
from cvcore.engine.splitting import detached, split
from cvcore.errors import InputError
from cvcore.evaluation.evaluate import as_technique
from cvcore.models import Learner, as_learners
from cvcore.problem import Problem
from cvcore.problem.problem import check_problem
from cvcore.runtime.tasks import CORES, run_tasks, timed
from cvcore.studies.subsample import subsample
from cvcore.techniques import Splits, Technique

GROWTH = 4
LEAST_ROWS = 250
PILOT_SECONDS = 1.0
MOST_PILOT_SECONDS = 5.0
PILOT_SHARE = 0.05
"""One pilot may take this share of the whole, within the two limits above."""
CLEAR_SECONDS = 0.1
"""A difference in time that stands out from the noise."""
SHARED_WORK = 0.25
"""Where a further fold adds less than this, a shortcut is at work, and folds are best timed all together."""
STEEPEST_GROWTH = 2.1
"""As a power of the rows. Support vector machines come nearest."""
QUICK_SECONDS = 8.0
"""What an offered subsample aims at."""


@dataclass(frozen=True)
class Pilot:
    """One learner's time on one core."""

    rows: Sequence[int]
    timings: Sequence[float]
    """Seconds at each number of rows, for one fold or for all."""
    further_fold: float
    """What each further fold adds, as a share of the timing; nothing if all were timed."""
    spread: float
    """The share of the time that several cores can divide."""

    def timing(self, rows: int) -> float:
        if rows <= self.rows[-1]:
            return float(np.interp(rows, self.rows, self.timings))
        if len(self.rows) == 1:
            return self.timings[0] * rows / self.rows[0]
        # A fixed cost plus a power of the rows, through the last two timings.
        (small, large), (short, long), power = self.rows[-2:], self.timings[-2:], self._power()
        return long + max(long - short, 0) * (rows**power - large**power) / (large**power - small**power)

    def _power(self) -> float:
        step = math.log(self.rows[-1] / self.rows[-2])
        power = math.log(self.timings[-1] / self.timings[-2]) / step
        rises = np.diff(self.timings[-3:])
        if len(rises) == 2 and rises.min() > 0:
            # Rises are free of the fixed cost, which hides some of the growth, but they are noisier.
            power = float(np.clip(math.log(rises[1] / rises[0]) / step, power, power + 0.25))
        return min(max(power, 1), STEEPEST_GROWTH)

    def seconds(self, rows: int, folds: int) -> float:
        one_core = self.timing(rows) * (1 + self.further_fold * (folds - 1))
        return one_core * (1 - self.spread + self.spread * math.ceil(folds / CORES) / folds)


@dataclass(frozen=True)
class Cost:
    """The time that an evaluation takes, on all the rows or on fewer."""

    rows: int
    folds: int
    folds_follow_rows: bool
    """Whether fewer rows mean fewer folds, as in leave-one-out."""
    pilots: Sequence[Pilot]

    @property
    def seconds(self) -> float:
        return self.seconds_for(self.rows)

    def __float__(self) -> float:
        return self.seconds

    def seconds_for(self, rows: int) -> float:
        folds = max(self.folds * rows // self.rows, 1) if self.folds_follow_rows else self.folds
        return sum(pilot.seconds(rows, folds) for pilot in self.pilots)

    @property
    def quick_rows(self) -> int | None:
        """A round number of rows that is quick to evaluate, or None if no subsample would save most of the wait."""
        sizes = [lead * 10**power for power in range(3, 8) for lead in (1, 2, 5)]
        sizes = [rows for rows in sizes if rows <= self.rows / 2 and self.seconds_for(rows) <= self.seconds / 3]
        return max(
            (rows for rows in sizes if self.seconds_for(rows) <= QUICK_SECONDS), default=min(sizes, default=None)
        )


def estimate(problem: Problem, models: Any, technique: Any = None, seed: int = 0) -> Cost:
    """Estimate how long `evaluate` would take on this machine. That takes a few seconds if the work is slow.

    Parameters
    ----------
    problem, models, technique, seed
        As for `evaluate`.

    Returns
    -------
    Cost
        With `seconds`, and `quick_rows`: a size for `subsample`, or None if no subsample would save much.
    """
    check_problem(problem)
    learners, technique = as_learners(models), as_technique(technique, problem)
    rows, folds = len(problem.y), technique.fits(problem)
    subsamples = _Subsamples(problem, technique, seed)
    pilots = [_pilot(subsamples, learner, folds, len(learners) ** -0.5) for learner in learners]
    smallest, splits = next(iter(subsamples))
    return Cost(rows, folds, len(splits) < folds / 2 and len(smallest.y) < rows, pilots)


class _Subsamples:
    """Ever larger subsamples with their splits, each made when it is first wanted. The last is the whole table."""

    def __init__(self, problem: Problem, technique: Technique, seed: int) -> None:
        self.problem, self.technique, self.seed = problem, technique, seed
        steps = int(math.log(max(len(problem.y) / LEAST_ROWS, 1), GROWTH))
        self._sizes = [len(problem.y) // GROWTH**step for step in range(steps, -1, -1)]
        self._made: dict[int, tuple[Problem, Splits]] = {}

    def __iter__(self) -> Iterator[tuple[Problem, Splits]]:
        for rows in self._sizes:
            if rows not in self._made:
                part = subsample(self.problem, rows, self.seed)
                try:
                    splits = split(self.technique.for_sample(self.problem, part), part, self.seed)
                except InputError:  # too few rows for these folds
                    if part is self.problem:
                        raise
                    continue
                self._made[rows] = detached(part), splits
            yield self._made[rows]


def _pilot(subsamples: _Subsamples, learner: Learner, folds: int, patience: float) -> Pilot:
    pilot, used = _time_growing(subsamples, learner, folds, patience)
    cheap = max((i for i, seconds in enumerate(pilot.timings) if seconds < 2 * CLEAR_SECONDS), default=None)
    if cheap is None:
        return pilot
    further = _further_fold(*used[cheap], learner, subsamples.seed, pilot.timings[cheap])
    if further > SHARED_WORK:
        return replace(pilot, further_fold=further)
    return _time_growing(subsamples, learner, folds, patience, whole=True)[0]


def _time_growing(
    subsamples: _Subsamples, learner: Learner, folds: int, patience: float, whole: bool = False
) -> tuple[Pilot, list[tuple[Problem, Splits]]]:
    """Time one fold, or the whole technique, on each subsample until the next would take too long."""
    rows = len(subsamples.problem.y)
    used: list[tuple[Problem, Splits]] = []
    timings: list[float] = []
    for part, splits in subsamples:
        if used and len(part.y) < min(2 * len(used[-1][0].y), rows):
            continue  # rare classes or few groups kept the last one from being any smaller
        try:
            seconds, spread = _time(part, splits, learner, subsamples.seed, len(splits) if whole else 1)
        except InputError:  # too few rows for this model
            if len(part.y) == rows:
                raise
            continue
        used.append((part, splits))
        timings.append(seconds)
        pilot = Pilot([len(each.y) for each, _ in used], timings, 0 if whole else 1, spread)
        allowed = np.clip(PILOT_SHARE * pilot.seconds(rows, folds), PILOT_SECONDS, MOST_PILOT_SECONDS) * patience
        if len(used) > 1 and pilot.timing(min(GROWTH * len(part.y), rows)) > allowed:
            break
    return pilot, used


def _further_fold(part: Problem, splits: Splits, learner: Learner, seed: int, first: float) -> float:
    count, seconds = 1, first
    while count < len(splits) and seconds - first < CLEAR_SECONDS:
        count = min(count * GROWTH, len(splits))
        seconds, _ = _time(part, splits, learner, seed, count)
    return float(np.clip((seconds - first) / max(count - 1, 1) / first, 0, 1))


def _time(part: Problem, splits: Splits, learner: Learner, seed: int, count: int) -> tuple[float, float]:
    """Seconds on one core for `count` typical folds, and the share that cores could divide."""
    folds = ((np.arange(count) + 0.5) * len(splits) / count).astype(int)
    some = splits if count == len(splits) else splits.select(folds)
    return run_tasks(_timed_predict, (part, some, learner), [seed])[0]


def _timed_predict(shared: tuple[Problem, Splits, Learner], seed: int) -> tuple[float, float]:
    part, splits, learner = shared
    return timed(lambda: predict(part, splits, [learner], seed))
