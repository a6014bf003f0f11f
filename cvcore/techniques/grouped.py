"""Techniques that keep related rows on one side of every split."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn import model_selection

from cvcore.errors import InputError
from cvcore.problem import Problem
from cvcore.techniques.folds import fold_strata
from cvcore.techniques.splits import Splits
from cvcore.techniques.technique import (
    FOLDS,
    REPEATS,
    SHUFFLE,
    STRATIFY,
    Technique,
    adjustable,
    check_enough,
    check_size,
    repeated,
)
from cvcore.words import quoted

MOST_GROUPS_TO_BALANCE = 400
"""scikit-learn weighs every group against every fold, which is slow. Past this many, groups are dealt out."""


def group_codes(problem: Problem) -> np.ndarray:
    """Return each row's group, or failing that its area, as a number in the order that scikit-learn gives groups."""
    groups = problem.areas if problem.groups is None else problem.groups
    if groups is None:
        raise InputError(
            "This technique keeps groups of rows together, but no column says which rows belong together. "
            "Choose a group column, or another technique."
        )
    codes, labels = pd.factorize(groups, sort=True)
    if len(labels) < 2:
        raise InputError(
            f"All rows have the same {quoted(groups.name)}, so no group is left to test on. "
            "Choose another group column, or another technique."
        )
    return codes


def dealt_groups(labels: np.ndarray, groups: np.ndarray, k: int, random: np.random.RandomState | None) -> list:
    """Return each fold's test rows. Groups are sorted by mean target and size, then assigned to folds in turn."""
    labels, groups = (np.unique(values, return_inverse=True)[1] for values in (labels, groups))
    sizes = np.bincount(groups)
    ties = random.permutation(len(sizes)) if random else np.arange(len(sizes))
    line = np.lexsort((ties, sizes, np.bincount(groups, labels) / sizes))
    folds = np.argsort(line)[groups] % k
    return [np.flatnonzero(folds == fold) for fold in range(k)]


@dataclass(frozen=True)
class GroupKFold(Technique):
    key = "group_k_fold"
    title = "Group k-fold"
    use = "When several rows come from one person, device or site, and you will predict for new ones."
    pros = "No group is on both sides, so recognising the group earns nothing."
    cons = "With few groups, folds differ in size and the score is less certain."
    respects = "groups"

    k: int = adjustable(FOLDS, default=5)
    stratify: bool = adjustable(STRATIFY)
    shuffle: bool = adjustable(SHUFFLE, default=False, help="Without shuffling, folds are made equally large.")
    repeats: int = adjustable(REPEATS)

    def __post_init__(self) -> None:
        if self.repeats != 1:
            object.__setattr__(self, "shuffle", True)
        super().__post_init__()

    @property
    def name(self) -> str:
        return repeated(f"{'stratified ' * self.stratify}group {self.k:,}-fold", self.repeats)

    def fits(self, problem: Problem) -> int:
        return self.k * self.repeats

    def _split(self, problem: Problem, seed: int) -> Splits:
        groups = group_codes(problem)
        check_enough(self.k, groups.max() + 1, "group")
        check_size(self.repeats * len(groups), "repeats")
        labels = fold_strata(problem, self.k) if self.stratify else groups
        random = np.random.RandomState(seed) if self.shuffle else None

        def cut(kind: type) -> list[np.ndarray]:
            if kind is model_selection.StratifiedGroupKFold and groups.max() >= MOST_GROUPS_TO_BALANCE:
                return dealt_groups(labels, groups, self.k, random)
            splitter = kind(self.k, shuffle=self.shuffle, random_state=random)
            return [test for _, test in splitter.split(labels, labels, groups)]

        tests: list[np.ndarray] = []
        seen: set[frozenset[bytes]] = set()
        notes: tuple[str, ...] = ()
        for _ in range(self.repeats):
            parts = cut(model_selection.StratifiedGroupKFold if self.stratify else model_selection.GroupKFold)
            pattern = frozenset(part.tobytes() for part in parts)
            # Stratifying groups can leave a fold empty, and tends to find the same folds in every repeat.
            if self.stratify and (pattern in seen or not all(map(len, parts))):
                parts = cut(model_selection.GroupKFold)
                notes = ("Where keeping the target's mix gave empty or repeated folds, it was given up.",)
            seen.add(pattern)
            tests += parts
        return replace(Splits.from_tests(len(groups), tests), repeats=self.repeats, groups=groups, notes=notes)


@dataclass(frozen=True)
class LeaveOneGroupOut(Technique):
    key = "leave_one_group_out"
    title = "Leave-one-group-out"
    use = "With a handful of people, devices or sites, to see how each fares as the newcomer."
    pros = "One score per group, and no luck involved."
    cons = "One fit per group, and a small group's score says little."
    respects = "groups"

    def fits(self, problem: Problem) -> int:
        return int(group_codes(problem).max()) + 1

    def _split(self, problem: Problem, seed: int) -> Splits:
        groups = group_codes(problem)
        offsets = np.concatenate([[0], np.cumsum(np.bincount(groups))])
        return Splits(len(groups), np.argsort(groups, kind="stable").astype(np.int32), offsets, groups=groups)
