"""What every technique has: words, settings, a cost and a way to split."""

import warnings
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from cvcore.errors import InputError
from cvcore.problem import Problem
from cvcore.problem.problem import Structure, check_problem
from cvcore.settings import Setting
from cvcore.techniques.splits import Splits
from cvcore.words import counted, listed, quoted

MOST_STORED_ROWS = 100_000_000
"""Row positions that one set of splits may hold; its predictions take several times as much memory."""

MOST_QUANTILES = 10

TECHNIQUES: dict[str, type["Technique"]] = {}

FOLDS = Setting("Folds", 10, "How many parts the rows are cut into (k).", low=2, high=2_000_000)
SHUFFLE = Setting("Shuffle first", True, "Without shuffling, rows are taken in file order.")
REPEATS = Setting("Repeats", 1, "Run it again on a fresh shuffle, to even out luck.", low=1, high=1_000)
STRATIFY = Setting("Keep the target's mix", False, "Give each part the mix of the whole table (stratify).")


def adjustable(setting: Setting, **changes: Any) -> Any:
    """Return a dataclass field that pages offer as a control."""
    setting = replace(setting, **changes)
    return field(default=setting.default, metadata={"setting": setting})


@dataclass(frozen=True)
class Technique(ABC):
    """A way to split a problem's rows into training and test sets. Its fields are its settings."""

    key: ClassVar[str]
    title: ClassVar[str]
    use: ClassVar[str]
    pros: ClassVar[str]
    cons: ClassVar[str]
    respects: ClassVar[Structure | None] = None
    """The dependence between rows that its folds allow for, if any."""

    def __new__(cls, *_: Any, **keywords: Any) -> Self:
        known = [each.name for each in fields(cls)]
        if unknown := [name for name in keywords if name not in known]:
            remedy = f"Use {listed(known, len(known), 'or')}" if known else "Leave it out"
            raise InputError(f"{cls.__name__} has no setting {quoted(unknown[0])}. {remedy}; a seed goes to evaluate.")
        return super().__new__(cls)

    def __init_subclass__(cls) -> None:
        if "key" in vars(cls):
            TECHNIQUES[cls.key] = cls

    def __post_init__(self) -> None:
        for name, setting in self.settings().items():
            setting.check(name, getattr(self, name))
        if getattr(self, "repeats", 1) > 1 and not getattr(self, "shuffle", True):
            raise InputError("Repeats without shuffling would all be the same. Shuffle, or set repeats to 1.")

    @classmethod
    def settings(cls) -> dict[str, Setting]:
        return {each.name: each.metadata["setting"] for each in fields(cls) if each.metadata}

    @classmethod
    def applies_to(cls, problem: Problem) -> bool:
        """Return whether the technique is worth offering for this problem."""
        return True

    @property
    def name(self) -> str:
        """The technique with its settings, in words."""
        return self.title.lower()

    @abstractmethod
    def fits(self, problem: Problem) -> int:
        """Return how many times each model is fitted, without splitting."""

    @abstractmethod
    def _split(self, problem: Problem, seed: int) -> Splits: ...

    def for_sample(self, whole: Problem, sample: Problem) -> Self:
        """Return the technique that cuts `sample`, some rows from across `whole`, as this one cuts `whole`."""
        return self

    def split(self, problem: Problem, seed: int = 0) -> Splits:
        """Cut a problem's rows into folds.

        Parameters
        ----------
        problem : Problem
        seed : int
            The same seed gives the same folds.

        Returns
        -------
        Splits
            A sequence of (train, test) positions, which scikit-learn accepts as `cv`.
        """
        check_problem(problem)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The least populated class in y")  # It is reported as a finding instead.
            splits = self._split(problem, seed)
        return replace(splits, name=splits.name or self.name)


def repeated(name: str, repeats: int) -> str:
    return name if repeats == 1 else f"{name}, repeated {repeats:,} times"


def check_size(stored_rows: int, setting: str) -> None:
    if stored_rows > MOST_STORED_ROWS:
        raise InputError(
            f"These folds would hold {stored_rows:,} rows in all, and the limit is {MOST_STORED_ROWS:,}. "
            f"Lower the number of {setting}."
        )


def check_enough(k: int, available: int, noun: str) -> None:
    if k > available:
        raise InputError(
            f"{k:,} folds need at least {counted(k, noun)}, but there are only {available:,}. "
            f"Use {available:,} folds or fewer."
        )


def strata(problem: Problem, least_rows: int) -> np.ndarray:
    """Return the labels to stratify by: the classes, or quantile bands of at least `least_rows` rows."""
    if problem.task == "classification":
        return problem.outcomes
    n_rows = len(problem.y)
    bands = min(MOST_QUANTILES, max(n_rows // least_rows, 1))
    ranks = pd.Series(problem.outcomes).rank(method="first").to_numpy(dtype=np.int64) - 1
    return ranks * bands // n_rows
