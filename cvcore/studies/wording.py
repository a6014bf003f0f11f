"""Figures that several studies quote, in words."""

import numpy as np

from cvcore.scoring import Metric
from cvcore.words import number


def gap_in_words(gap: float, metric: Metric, unit: str = " points") -> str:
    """A difference between two scores."""
    if np.isnan(gap):
        return "undefined"
    return f"{round(100 * gap, 1) + 0.0:.1f}{unit}".replace("-", "−") if metric.percent else number(gap)


def p_in_words(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"


def fit_time(seconds: float) -> str:
    return "under 0.01 s" if seconds < 0.01 else f"{seconds:.2g} s" if seconds < 10 else f"{seconds:,.0f} s"
