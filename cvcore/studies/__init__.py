"""Experiments that fit again: sweeps, curves, permutations and time estimates."""
