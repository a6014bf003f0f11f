"""The few columns that carry nearly all of what can be predicted."""

from collections.abc import Sequence

import numpy as np

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column, Task
from cvcore.diagnostics.quick_model import quick_fit, shortlist
from cvcore.diagnostics.survey import Survey


def dominant_columns(features: Sequence[Column], target: Column, task: Task) -> tuple[str, ...]:
    """Return the few columns that predict nearly as well as all, and that the rest cannot replace.

    Whether they are a leak or just good predictors, the values cannot tell.
    """
    survey = Survey(features, target, task, np.random.default_rng(0).permutation(len(target.series)))
    rest = shortlist(features, survey)
    whole = fit = quick_fit(rest, survey)
    few: list[Column] = []
    while len(rest) > 1 and len(few) < thresholds.MOST_DOMINANT:
        few.append(fit.strongest)
        rest.remove(fit.strongest)
        fit = quick_fit(rest, survey)
        enough = quick_fit(few, survey).skill >= thresholds.NEARLY_ALL * whole.skill > thresholds.SKILL_WITHOUT
        if enough and fit.skill < thresholds.SKILL_WITHOUT * whole.skill:
            return tuple(column.name for column in features if column in few)
    return ()
