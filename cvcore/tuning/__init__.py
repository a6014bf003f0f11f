"""Searches, nested cross-validation and the held-out test set."""
