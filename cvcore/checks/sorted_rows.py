"""Folds are cut in file order, and the file's order follows the target."""

import numpy as np
from scipy.special import chdtri

from cvcore.checks.case import Case, cached_across_metrics
from cvcore.checks.finding import Answer, Finding
from cvcore.words import number, quoted

_LEAST_SHARE = 0.1
"""Of the target's variation, lying between folds."""


@cached_across_metrics
def check(case: Case) -> Finding | None:
    problem, splits = case.problem, case.result.splits
    in_file_order = np.count_nonzero(np.diff(splits.test_rows) != 1) < len(splits)
    on_purpose = splits.groups is not None or problem.evidence.timing or (splits.forward and problem.time is not None)
    if not in_file_order or on_purpose or problem.imported or splits.test_sizes.min() < 2:
        return None
    classes = problem.task == "classification"
    commonest = np.argsort(-case.class_sizes)[:20] if classes else [None]
    for each in commonest:
        values = (problem.outcomes == each) * 1.0 if classes else problem.outcomes
        means = np.bincount(splits.fold_of, values[splits.test_rows]) / splits.test_sizes
        between = splits.test_sizes @ (means - values.mean()) ** 2 / max(values.var(), 1e-300)
        if between > max(_LEAST_SHARE * len(splits.test_rows), chdtri(len(splits), 0.001 / len(commonest))):
            break
    else:
        return None
    fold = int(np.abs(means - values.mean()).argmax())
    if classes:
        contrast = f"is {means[fold]:.0%} {quoted(problem.classes[each])}, against {values.mean():.0%} overall"
    else:
        contrast = f"averages {number(means[fold])}, against {number(values.mean())} overall"
    return Finding(
        "The file's order follows the target",
        "distorts",
        f"Folds are cut in file order, and {splits.label(fold).lower()} {contrast}.",
        (problem.target,),
        answers=(
            Answer("Shuffle the rows", "shuffled", technique="recommended"),
            Answer("Keep file order", "in file order", current=True),
        ),
    )
