"""Train on the past, test on what came next: rolling-origin evaluation."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from cvcore.errors import InputError
from cvcore.problem import Problem
from cvcore.settings import Setting
from cvcore.techniques.splits import Splits
from cvcore.techniques.technique import FOLDS, Technique, adjustable, check_size
from cvcore.words import counted, listed, quoted

FEWEST_FOLDS = 5
"""The recommended horizon is the longest round one that leaves room for this many folds."""
HORIZON = Setting(
    "Horizon",
    None,
    "How far ahead each fold predicts, in distinct times: 14 is two weeks of daily rows.",
    low=1,
    high=2_000_000,
    unset="Automatic",
)


def time_steps(problem: Problem) -> np.ndarray:
    """Return each row's place among the distinct times, or -1 if it has none. Without a time column, file order."""
    return np.arange(len(problem.y)) if problem.time is None else pd.factorize(problem.time, sort=True)[0]


def history_needed(steps: np.ndarray, classes: np.ndarray | None) -> tuple[int, int]:
    """Return how many distinct times it takes to have seen every class, and half of the rows.

    A class that first occurs in the last fifth of the rows is not waited for, unless it is only the second.
    """
    dated = steps >= 0
    half, late = np.quantile(steps[dated], [0.5, 0.8], method="lower")
    if classes is None:
        return 1, int(half) + 1
    firsts = np.sort(pd.Series(steps[dated]).groupby(np.asarray(classes)[dated]).min())
    return int(max([*firsts[:2], *firsts[firsts <= late]])) + 1, int(half) + 1


def round_horizon(room: int, k: int, round_horizons: tuple[int, ...]) -> int:
    """Return the longest round horizon of which `k` fit into `room` distinct times."""
    return max([1, *(horizon for horizon in round_horizons if horizon * k <= room)])


@dataclass(frozen=True)
class TimeOrdered(Technique):
    """Folds that each test the next `horizon` distinct times, the last of them ending with the table.

    Parameters
    ----------
    k
        How many periods are tested. Those that come before every class has occurred are left out, with a note.
    horizon
        How many distinct times each fold tests. By default, the longest round span (a week, a quarter) that leaves
        the first fold half of the rows to learn from. With no time column, the rows are cut into k + 1 equal parts.
    sliding
        Whether every fold trains on as long a period as the first, instead of on all the past.
    gap
        How many distinct times are skipped between training and testing.
    """

    key = "time_ordered"
    title = "Time-ordered"
    use = "When you will predict the future from the past."
    pros = "Every test row is later than all the rows that the model learned from."
    cons = "The earlier rows are never tested, so the score rests on the latest period."
    respects = "time"

    k: int = adjustable(FOLDS, default=5, low=1, help="How many periods are tested, one after another.")
    horizon: int | None = field(default=None, kw_only=True, metadata={"setting": HORIZON})
    sliding: bool = adjustable(
        Setting("Sliding window", False, "Drop the oldest rows as new ones arrive, instead of keeping them all.")
    )
    gap: int = adjustable(
        Setting("Gap", 0, "How many distinct times to skip between training and testing.", high=2_000_000)
    )

    @classmethod
    def recommended(cls, problem: Problem, most_folds: int) -> "TimeOrdered":
        """Return folds of a round horizon, as many as fit after half of the rows and the first of every class."""
        steps = time_steps(problem)
        room = int(steps.max()) + 1 - max(history_needed(steps, _classes(problem)))
        horizon = round_horizon(room, FEWEST_FOLDS, problem.cadence.round_horizons)
        return cls(max(1, min(most_folds, room // horizon)), horizon=horizon)

    @property
    def name(self) -> str:
        return self._name(self.k, counted(self.horizon, "step") if self.horizon else "")

    def _name(self, k: int, duration: str) -> str:
        details = ["sliding window"] * self.sliding + [f"gap of {self.gap:,}"] * bool(self.gap)
        name = counted(k, "time-ordered fold") + (f" of {duration}" if duration else "")
        return name + (f" ({', '.join(details)})" if details else "")

    def fits(self, problem: Problem) -> int:
        return len(self.origins(problem, time_steps(problem)))

    def for_sample(self, whole: Problem, sample: Problem) -> "TimeOrdered":
        """Return it with the horizon and the gap cut in proportion to the distinct times that are left."""
        share = (time_steps(sample).max() + 1) / (time_steps(whole).max() + 1)
        return replace(self, horizon=self.horizon and max(1, int(self.horizon * share)), gap=int(self.gap * share))

    def origins(self, problem: Problem, steps: np.ndarray) -> range:
        """Return the first of the `time_steps` that each fold tests. The range's step is the horizon."""
        n_times = int(steps.max()) + 1
        if n_times <= self.k:
            raise InputError(
                f"It takes {self.k + 1:,} distinct times to make {counted(self.k, 'time-ordered fold')}, but the rows "
                f"have only {n_times:,}. Use fewer folds, or another time column."
            )
        every_class, half = history_needed(steps, _classes(problem))
        if self.horizon:
            horizon = self.horizon
        elif problem.time is None:
            horizon = n_times // (self.k + 1)
        else:
            horizon = round_horizon(n_times - max(every_class + self.gap, half), self.k, problem.cadence.round_horizons)
        first = n_times - self.k * horizon
        if first < 1:
            raise InputError(
                f"It takes {self.k * horizon + 1:,} distinct times to make {counted(self.k, 'fold')} with a horizon of "
                f"{horizon:,}, but the rows have only {n_times:,}. Use fewer folds, or a shorter horizon."
            )
        if first <= self.gap:
            raise InputError(
                f"A gap of {self.gap:,} leaves the first fold nothing to train on. "
                f"Use a gap below {first:,}, or fewer folds."
            )
        origins = range(first, n_times, horizon)
        if not (usable := origins[int(np.searchsorted(origins, every_class + self.gap)) :]):
            raise InputError(_too_late(problem, steps, every_class, n_times - every_class - self.gap))
        return usable

    def _split(self, problem: Problem, seed: int) -> Splits:
        steps = time_steps(problem)
        origins = self.origins(problem, steps)
        # Splitting the distinct times, not the rows, keeps one timestamp off both sides.
        order = np.argsort(steps, kind="stable").astype(np.int32)
        starts = np.searchsorted(steps[order], np.arange(steps.max() + 2))
        tests = [order[starts[origin] : starts[origin + origins.step]] for origin in origins]
        trains = [order[starts[(origin - origins[0]) * self.sliding] : starts[origin - self.gap]] for origin in origins]
        check_size(sum(map(len, trains)), "folds")
        duration = counted(origins.step, "row") if problem.time is None else problem.cadence.duration(origins.step)
        return replace(
            Splits.from_tests(len(steps), tests, trains),
            name=self._name(len(origins), duration),
            forward=True,
            horizon=origins.step,
            notes=_notes(problem, int(starts[0]), self.k - len(origins), trains[0]),
        )


def _classes(problem: Problem) -> np.ndarray | None:
    return problem.outcomes if problem.task == "classification" else None


def _too_late(problem: Problem, steps: np.ndarray, every_class: int, room: int) -> str:
    """Return the message for a class that first occurs after every fold's training rows."""
    earlier, then = (problem.outcomes[(steps >= 0) & (steps < end)] for end in (every_class - 1, every_class))
    label = quoted(problem.classes[np.setdiff1d(then, earlier)[0]])
    remedy = f"Use a horizon of {room:,} or less" if room > 0 else "Add later rows, or use a smaller gap"
    return f"{label} first occurs too late for any of these folds to learn it before it is tested. {remedy}."


def _notes(problem: Problem, undated: int, dropped: int, first_train: np.ndarray) -> tuple[str, ...]:
    notes = []
    if problem.time is None:
        notes.append("There is no time column, so file order stands for time.")
    elif undated:
        notes.append(f"Unused: {counted(undated, 'row')} with no {quoted(problem.time.name)}.")
    if dropped:
        notes.append(f"Left out: {counted(dropped, 'earlier fold')}, from before every class had occurred.")
    if len(problem.classes) and len(unseen := np.delete(problem.classes, problem.outcomes[first_train])):
        notes.append(f"The first fold has no {listed(map(quoted, unseen), joiner='or')} to learn from.")
    return tuple(notes)
