"""Experiments that fit again: sweeps, curves, permutations and time estimates."""

from cvcore.studies.cost import LEAST_ROWS, Cost, estimate
from cvcore.studies.curve import MOST_ROWS as MOST_CURVE_ROWS
from cvcore.studies.curve import learning_curve_fits
from cvcore.studies.importance import MOST_ROWS as MOST_IMPORTANCE_ROWS
from cvcore.studies.importance import Importance, importance_fits
from cvcore.studies.permutation import permutation_test_fits
from cvcore.studies.replay import imported_for, problem_for, table_for
from cvcore.studies.scope import MOST_ROWS as MOST_STUDY_ROWS
from cvcore.studies.scope import Scope
from cvcore.studies.subsample import subsample_note
from cvcore.studies.sweep import Sweep, sweep_k_fits
from cvcore.studies.technique_comparison import compare_techniques_fits

__all__ = [
    "LEAST_ROWS",
    "MOST_CURVE_ROWS",
    "MOST_IMPORTANCE_ROWS",
    "MOST_STUDY_ROWS",
    "Cost",
    "Importance",
    "Scope",
    "Sweep",
    "compare_techniques_fits",
    "estimate",
    "importance_fits",
    "imported_for",
    "learning_curve_fits",
    "permutation_test_fits",
    "problem_for",
    "subsample_note",
    "sweep_k_fits",
    "table_for",
]
