"""The model does far better on rows that it has seen."""

from dataclasses import replace

import numpy as np

from cvcore.checks.case import Case, cached_across_metrics
from cvcore.checks.finding import MORE_ROWS, Answer, Finding
from cvcore.errors import InputError
from cvcore.evaluation.training import on_training_rows
from cvcore.models import MODELS, Model, default_model
from cvcore.models.columns import columns_of

_GAP = {"classification": 0.1, "regression": 0.2}
"""In accuracy or R²."""
_ALLOWANCE = 0.2
"""For a forest, or any model of text: they fit their training rows by design, and are none the worse for it."""


def check(case: Case) -> Finding | None:
    unseen, learner = case.score(case.result.metrics[0]), case.learner
    family = getattr(learner, "family", None)
    by_design = bool(family and family.memorises) or bool(columns_of(case.problem).texts)
    gap = _GAP[case.problem.task] + _ALLOWANCE * by_design
    if not case.may_fit or case.model not in case.result.contenders or not unseen.estimate <= 1 - gap:
        return None
    seen = _training_score(case)
    if not seen - unseen.estimate >= gap or seen < unseen.interval[1]:
        return None
    if case.problem.structure != "independent" and (by_design or seen < 0.99):
        return None  # The gap may be the change of group or period, which has its own finding.
    metric = unseen.metric
    evidence = (
        f"{metric.title} is {metric.format(seen)} on rows it has trained on, and "
        f"{metric.format(unseen.estimate)} on the others. Only the second figure counts."
    )
    title = "The model memorises" if seen > 0.9 else "The model learns noise"
    return Finding(title, "caution", evidence, answers=_remedies(case))


def _remedies(case: Case) -> tuple[Answer, ...]:
    """Return answers that try simpler settings of the same model, or else of the default model."""
    own = isinstance(case.learner, Model) and bool(case.learner.family.simpler)
    key = case.learner.key if own else default_model(case.problem.task)
    simpler = dict(MODELS[key].simpler)
    if own and simpler.items() <= case.params.items():
        return (MORE_ROWS,)
    return (
        Answer("Try a simpler model", "with a simpler model", model=None if own else key, params=simpler),
        Answer("Keep it", "as it is", current=True),
    )


@cached_across_metrics
def _training_score(case: Case) -> float:
    """Return the score on its own training rows of the last fold, whose training set is the largest."""
    splits = case.result.splits
    try:
        last = replace(case.result, splits=splits.select([len(splits) - 1]))
        return on_training_rows(last, case.model).score(metric=case.result.metrics[0]).estimate
    except InputError:
        return np.nan
