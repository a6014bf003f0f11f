"""Train on the past, test on what came next."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn import model_selection

from cvcore.errors import InputError
from cvcore.problem import Problem
from cvcore.settings import Setting
from cvcore.techniques.splits import Splits
from cvcore.techniques.technique import FOLDS, Technique, adjustable
from cvcore.words import counted, quoted


def time_steps(problem: Problem) -> np.ndarray:
    """Each row's place among the distinct times, -1 if it has none. Without a time column, file order."""
    return np.arange(len(problem.y)) if problem.time is None else pd.factorize(problem.time, sort=True)[0]


@dataclass(frozen=True)
class TimeOrdered(Technique):
    key = "time_ordered"
    title = "Time-ordered"
    use = "When you will predict the future from the past."
    pros = "Every test row is later than all the rows that the model learned from."
    cons = "The earliest rows are never tested, and early folds have little to learn from."
    respects = "time"

    k: int = adjustable(FOLDS, default=5, low=1, help="How many periods are tested, one after another.")
    sliding: bool = adjustable(
        Setting("Sliding window", False, "Drop the oldest rows as new ones arrive, instead of keeping them all.")
    )
    gap: int = adjustable(
        Setting("Gap", 0, "How many distinct times to skip between training and testing.", high=2_000_000)
    )

    @property
    def name(self) -> str:
        details = ["sliding window"] * self.sliding + [f"gap of {self.gap:,}"] * bool(self.gap)
        return counted(self.k, "time-ordered fold") + (f" ({', '.join(details)})" if details else "")

    def fits(self, problem: Problem) -> int:
        return self.k

    def _split(self, problem: Problem, seed: int) -> Splits:
        steps = time_steps(problem)
        order = np.argsort(steps, kind="stable").astype(np.int32)
        starts = np.searchsorted(steps[order], np.arange(steps.max() + 2))

        def rows(period: np.ndarray) -> np.ndarray:
            return order[starts[period[0]] : starts[period[-1] + 1]]

        # Splitting the distinct times, not the rows, keeps one timestamp off both sides.
        past, coming = zip(*self._periods(len(starts) - 1), strict=True)
        splits = Splits.from_tests(len(steps), list(map(rows, coming)), list(map(rows, past)))
        return replace(splits, forward=True, notes=_notes(problem, int(starts[0])))

    def _periods(self, n_times: int) -> list[tuple[np.ndarray, np.ndarray]]:
        test_size = n_times // (self.k + 1)
        if test_size == 0:
            raise InputError(
                f"{counted(self.k, 'time-ordered fold')} need {self.k + 1:,} distinct times, but there are only "
                f"{n_times:,}. Use fewer folds, or another time column."
            )
        first_window = n_times - self.k * test_size - self.gap
        if first_window < 1:
            raise InputError(
                f"A gap of {self.gap:,} leaves the first fold nothing to train on. "
                f"Use a gap below {first_window + self.gap:,}, or fewer folds."
            )
        if self.k == 1:  # scikit-learn's splitter starts at two folds
            return [(np.arange(first_window), np.arange(n_times - test_size, n_times))]
        window = first_window if self.sliding else None
        splitter = model_selection.TimeSeriesSplit(self.k, max_train_size=window, gap=self.gap)
        return list(splitter.split(np.arange(n_times)))


def _notes(problem: Problem, undated: int) -> tuple[str, ...]:
    if problem.time is None:
        return ("There is no time column, so file order stands for time.",)
    if undated:
        return (f"Unused: {counted(undated, 'row')} with no {quoted(problem.time.name)}.",)
    return ()
