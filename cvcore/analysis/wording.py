"""Figures that several studies quote, in words."""

import math

import numpy as np

from cvcore.scoring import Metric
from cvcore.words import counted


def gap_in_words(gap: float, metric: Metric, unit: str = " points") -> str:
    """A difference between two scores."""
    if np.isnan(gap):
        return "undefined"
    return f"{round(100 * gap, 1) + 0.0:.1f}{unit}".replace("-", "−") if metric.percent else metric.format(gap)


def p_in_words(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"


def duration(seconds: float) -> str:
    """As precisely as an estimate deserves: '8 seconds', '45 seconds', '3 minutes'."""
    for unit, size, below in (("second", 1, 90), ("minute", 60, 90), ("hour", 3600, 48), ("day", 86_400, math.inf)):
        if (count := max(round(seconds / size), 1)) < below:
            return counted(count if count < 15 else 5 * round(count / 5), unit)
    raise AssertionError("every number is below infinity")


def fit_time(seconds: float) -> str:
    return "under 0.01 s" if seconds < 0.01 else f"{seconds:.2g} s" if seconds < 10 else f"{seconds:,.0f} s"
