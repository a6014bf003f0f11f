"""Folds that hold out whole areas of a map."""

from dataclasses import dataclass, replace

import pandas as pd
from sklearn import model_selection

from cvcore.diagnostics.group_labels import areas_of_whole_groups
from cvcore.errors import InputError
from cvcore.problem import Problem
from cvcore.techniques.splits import Splits
from cvcore.techniques.technique import FOLDS, Technique, adjustable, check_enough


@dataclass(frozen=True)
class Spatial(Technique):
    """Test on areas that the model has not seen.

    An area is a tight cluster of points where there are such, and otherwise one of 32 tiles with equal numbers
    of rows. The areas are shared out so that the folds are about equally large. A group is never split.

    Parameters
    ----------
    k : int
        The number of folds.
    """

    key = "spatial"
    title = "Spatial k-fold"
    use = "When rows have coordinates, and you will predict for areas where you have no data."
    pros = "Whole areas are held out, so knowing the neighbours earns little."
    cons = "Too gloomy if new rows will lie among the ones you have."
    respects = "groups"

    k: int = adjustable(FOLDS, default=5)

    @classmethod
    def applies_to(cls, problem: Problem) -> bool:
        return problem.areas is not None

    @property
    def name(self) -> str:
        return f"spatial {self.k:,}-fold"

    def fits(self, problem: Problem) -> int:
        return self.k

    def _split(self, problem: Problem, seed: int) -> Splits:
        if problem.areas is None:
            raise InputError(
                "Spatial folds need to know where each row is, and no coordinates were found. "
                "Choose a latitude and a longitude column (location=), or another technique."
            )
        whole = problem.areas if problem.groups is None else areas_of_whole_groups(problem.areas, problem.groups)
        areas, names = pd.factorize(problem.groups if problem.grouped_by_area else whole, sort=True)
        check_enough(self.k, len(names), "area")
        tests = [test for _, test in model_selection.GroupKFold(self.k).split(areas, groups=areas)]
        return replace(Splits.from_tests(len(areas), tests), groups=areas)
