"""Quicker ways to exactly what a refit would predict. Each takes the folds that it can vouch for, and no others."""

from cvcore.engine.shortcuts import (
    baseline,
    discriminant,
    ensembles,
    knn_prefilter,
    lasso,
    least_squares,
    lightgbm_trees,
    logistic,
    naive_bayes,
    neighbours,
)
from cvcore.engine.shortcuts.shortcut import Shortcut, take_shortcut

SHORTCUTS = (
    baseline.SHORTCUT,
    least_squares.LEAVE_ONE_OUT,
    least_squares.SHORTCUT,
    least_squares.WIDE,
    discriminant.LEAVE_ONE_OUT,
    discriminant.SHORTCUT,
    discriminant.WIDE,
    naive_bayes.SHORTCUT,
    neighbours.SHORTCUT,
    knn_prefilter.SHORTCUT,
    logistic.SHORTCUT,
    lasso.SHORTCUT,
    ensembles.FOREST,
    ensembles.BOOSTING,
    lightgbm_trees.SHORTCUT,
)
"""Tried in this order. What one declines goes to the next that accepts the model, and in the end to a refit."""

__all__ = ["SHORTCUTS", "Shortcut", "take_shortcut"]
