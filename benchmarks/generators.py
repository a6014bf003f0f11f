"""Synthetic tables for calibrating intervals. Each draw gives the sample's rows, followed by new ones."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.signal import lfilter
from scipy.special import expit

from cvcore import techniques
from cvcore.problem import Task

NEW_ROWS = 10_000
Target = Callable[[Generator, np.ndarray], np.ndarray]
"""From each row's signal, which has a variance of about 1, to its target."""


@dataclass(frozen=True)
class Scenario:
    name: str
    draw: Callable[[Generator, int], pd.DataFrame]
    rows: int
    model: str = "ridge"
    technique: techniques.Technique | None = None

    @property
    def task(self) -> Task:
        return "classification" if self.model == "logistic" else "regression"


def normal(random: Generator, signal: np.ndarray) -> np.ndarray:
    return random.normal(signal)


def student(random: Generator, signal: np.ndarray) -> np.ndarray:
    return signal + random.standard_t(3, len(signal))


def log_normal(random: Generator, signal: np.ndarray) -> np.ndarray:
    return random.lognormal(0.5 * signal)


def claims(random: Generator, signal: np.ndarray) -> np.ndarray:
    return (random.random(len(signal)) < expit(0.5 * signal - 2.3)) * random.lognormal(7 + 0.2 * signal, 1.2)


def counts(random: Generator, signal: np.ndarray) -> np.ndarray:
    return random.poisson(random.gamma(2, np.exp(0.4 * signal))).astype(float)


def contaminated(random: Generator, signal: np.ndarray) -> np.ndarray:
    """One row in twenty has five times the noise."""
    return random.normal(signal, np.where(random.random(len(signal)) < 0.05, 5, 1))


def waiting_times(random: Generator, signal: np.ndarray) -> np.ndarray:
    return random.exponential(np.exp(0.5 * signal))


def rare_slips(random: Generator, signal: np.ndarray) -> np.ndarray:
    """One row in 250 has the wrong sign."""
    return random.laplace(np.where(random.random(len(signal)) < 0.004, -signal, signal), 0.15)


def fortunes(random: Generator, signal: np.ndarray) -> np.ndarray:
    return np.exp(0.3 * signal) * (1 + random.pareto(3, len(signal)))


def lifetimes(random: Generator, signal: np.ndarray) -> np.ndarray:
    return np.exp(0.4 * signal) * random.weibull(0.8, len(signal))


def rainfall(random: Generator, signal: np.ndarray) -> np.ndarray:
    """A Poisson number of showers, each of a gamma size."""
    return random.gamma(2.0 * random.poisson(np.exp(0.6 * signal - 1)))


def fanning_out(random: Generator, signal: np.ndarray) -> np.ndarray:
    return random.normal(signal, np.exp(0.5 * signal))


def shares(random: Generator, signal: np.ndarray) -> np.ndarray:
    return random.beta(6 * expit(signal), 6 * expit(-signal))


def curved(random: Generator, signal: np.ndarray) -> np.ndarray:
    return random.normal(signal + 0.5 * signal**2, 0.5)


def labels(random: Generator, signal: np.ndarray, strength: float = 1.5, shift: float = 0.0) -> np.ndarray:
    return (random.random(len(signal)) < expit(strength * signal + shift)).astype(int)


def _table(X: np.ndarray, y: np.ndarray, **others: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(X).add_prefix("x").assign(**others, y=y)


def _signal(X: np.ndarray) -> np.ndarray:
    weights = np.cos(np.arange(X.shape[1]))
    return X @ weights / np.linalg.norm(weights)


def independent(random: Generator, rows: int, target: Target = normal, columns: int = 6) -> pd.DataFrame:
    X = random.normal(size=(rows + (NEW_ROWS if columns < 20 else NEW_ROWS // 5), columns))
    return _table(X, target(random, _signal(X)))


def long_tailed_columns(random: Generator, rows: int) -> pd.DataFrame:
    """A straight line through them runs far off on a new row."""
    X = random.normal(size=(rows + NEW_ROWS, 8))
    return _table(np.exp(1.5 * X), normal(random, _signal(X)))


def saturating(random: Generator, rows: int) -> pd.DataFrame:
    """The target levels off where the columns' tails begin."""
    X = random.standard_t(2.5, size=(rows + NEW_ROWS, 4))
    return _table(X, random.normal(_signal(np.tanh(X)), 0.5))


def grouped(
    random: Generator, rows: int, groups: int, target: Target = normal, in_columns: float = 0.7, in_target: float = 1.0
) -> pd.DataFrame:
    """Each group shifts the columns and the target by amounts of its own. Each new row is from a new group."""
    group = np.concatenate([np.arange(rows) % groups, groups + np.arange(NEW_ROWS)])
    X, shifts = random.normal(size=(len(group), 3)), random.normal(size=(len(group), 4))[group]
    return _table(X + in_columns * shifts[:, :3], target(random, _signal(X) + in_target * shifts[:, 3]), group=group)


def over_time(
    random: Generator,
    rows: int,
    memory: float = 0.5,
    course: Callable[[np.ndarray], np.ndarray] = np.zeros_like,
    series: int = 1,
    target: Target | None = None,
) -> pd.DataFrame:
    """Errors are AR(1) in each series, and share a shock at each time. `course` maps the time, 0 to 1, to a level."""
    steps = 2 * rows // series
    shocks = (random.normal(size=(steps + 200, series)) + random.normal(size=(steps + 200, 1))) * (1 - memory**2) ** 0.5
    errors = lfilter([0.5**0.5], [1, -memory], shocks, axis=0)[200:] + random.normal(size=series)
    time, X = np.arange(steps).repeat(series), random.normal(size=(steps * series, 3))
    level = _signal(X) + course(time * series / rows) + errors.ravel()
    return _table(X, 20 + level if target is None else target(random, level), time=time)


SCENARIOS = [
    Scenario("Normal errors, 40 rows", independent, 40),
    Scenario("Normal errors, 500 rows", independent, 500),
    Scenario("Normal errors, hold-out", independent, 200, technique=techniques.HoldOut()),
    Scenario("Normal errors, tree", independent, 150, "tree"),
    Scenario("Overdispersed counts", partial(independent, target=counts), 200),
    Scenario("Waiting times", partial(independent, target=waiting_times), 250),
    Scenario("Contaminated errors", partial(independent, target=contaminated), 150),
    Scenario("Student's t(3) errors", partial(independent, target=student), 400),
    Scenario("Log-normal target, 60 rows", partial(independent, target=log_normal), 60),
    Scenario("Log-normal target, 300 rows", partial(independent, target=log_normal), 300),
    Scenario("Claims, 90% zeros", partial(independent, target=claims), 1000),
    Scenario("Rare wild misses", partial(independent, target=rare_slips), 400),
    Scenario("Long-tailed columns", long_tailed_columns, 60),
    Scenario("100 rows by 80 columns", partial(independent, columns=80), 100),
    Scenario("Bootstrap, 200 by 60", partial(independent, columns=60), 200, technique=techniques.Bootstrap(10)),
    Scenario("Five groups", partial(grouped, groups=5), 250),
    Scenario("Eight groups, small shifts", partial(grouped, groups=8, in_target=0.5), 800),
    Scenario("25 groups", partial(grouped, groups=25), 250),
    Scenario("Classes, 60 rows", partial(independent, target=labels), 60, "logistic"),
    Scenario("Classes, nearly separable", partial(independent, target=partial(labels, strength=8)), 200, "logistic"),
    Scenario("Classes, 5% positive", partial(independent, target=partial(labels, shift=-3.8)), 600, "logistic"),
    Scenario("Classes, 100 by 80", partial(independent, target=labels, columns=80), 100, "logistic"),
    Scenario("Classes, five groups", partial(grouped, groups=5, target=labels), 250, "logistic"),
    Scenario(
        "Classes, ten patients' levels",
        partial(grouped, groups=10, target=partial(labels, strength=5), in_columns=2.5, in_target=0),
        600,
        "logistic",
    ),
    Scenario("Forward, stationary", partial(over_time, memory=0.3), 400),
    Scenario("Forward, strongly autocorrelated", partial(over_time, memory=0.95), 400),
    Scenario("Forward, linear trend", partial(over_time, course=lambda time: 12 * time), 400),
    Scenario("Forward, accelerating trend", partial(over_time, course=lambda time: 12 * time**2), 400),
    Scenario("Forward, seasonal", partial(over_time, course=lambda time: 2 * np.sin(20 * time)), 400),
    Scenario("Forward, panel", partial(over_time, memory=0.7, series=12), 720),
    Scenario("Forward, classes", partial(over_time, memory=0.9, target=labels), 1000, "logistic"),
]

HELD_BACK = [
    Scenario("Pareto target", partial(independent, target=fortunes), 200),
    Scenario("Weibull lifetimes", partial(independent, target=lifetimes), 120),
    Scenario("Rainfall", partial(independent, target=rainfall), 500),
    Scenario("Errors that fan out", partial(independent, target=fanning_out), 150),
    Scenario("Shares, neighbours", partial(independent, target=shares), 80, "knn"),
    Scenario("A line through a curve", partial(independent, target=curved), 100),
    Scenario("A target that levels off", saturating, 150),
    Scenario("Counts in 12 groups", partial(grouped, groups=12, target=counts), 360),
    Scenario("60 rows by 30 columns", partial(independent, columns=30), 60),
    Scenario("Classes, 20 groups", partial(grouped, groups=20, target=partial(labels, shift=-1)), 300, "logistic"),
]
"""Written once the method was fixed, and never used to change it."""
