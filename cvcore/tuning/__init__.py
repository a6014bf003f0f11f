"""Searches, nested cross-validation and the held-out test set."""

from cvcore.tuning.holdout import HOLDOUT_SHARE, holdout_in_words
from cvcore.tuning.nested import Nested
from cvcore.tuning.space import described, full_label, typed_values
from cvcore.tuning.tune import Tuning, tune_fits

__all__ = [
    "HOLDOUT_SHARE",
    "Nested",
    "Tuning",
    "described",
    "full_label",
    "holdout_in_words",
    "tune_fits",
    "typed_values",
]
