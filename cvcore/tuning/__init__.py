"""Searches, nested cross-validation and the held-out test set."""

from cvcore.tuning.space import described, label_of, typed_values

__all__ = ["described", "label_of", "typed_values"]
