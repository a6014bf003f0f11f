"""The score that each answer to a finding would give, measured at a bounded cost."""

from dataclasses import replace

import numpy as np

from cvcore.checks.case import Case, for_any_metric
from cvcore.checks.finding import Answer, Finding
from cvcore.errors import InputError
from cvcore.evaluation.evaluate import evaluate
from cvcore.models import Model
from cvcore.problem import define_problem
from cvcore.runtime.jobs import parts
from cvcore.scoring import METRICS, Result, lead_metric
from cvcore.studies.subsample import subsample
from cvcore.techniques import Given, Technique

MOST_ROWS = 20_000
"""Alternatives are fitted on a sample of about this size."""


def measured(case: Case, finding: Finding) -> Finding:
    """The finding with a score for each answer that has a setting, and a sentence comparing them."""
    metric = finding.metric or case.metric
    answers = tuple(
        _with_score(case, answer, metric) if answer.setting else answer for answer in parts(finding.answers)
    )
    return replace(finding, answers=answers, metric=metric, effect=_effect(case, answers, metric))


def _effect(case: Case, answers: tuple[Answer, ...], key: str) -> str:
    metric = METRICS[key]
    scores = [f"{metric.format(each.score)} {each.setting}" for each in answers if each.score is not None]
    if len(scores) < 2:
        return ""
    sampled = "" if (rows := _sample(case)) is None else f" (measured on {len(rows):,} of the rows)"
    return f"{metric.title} is {', '.join(reversed(scores))}{sampled}."


def _with_score(case: Case, answer: Answer, metric: str) -> Answer:
    if answer.current and len(case.problem.y) <= MOST_ROWS:
        return replace(answer, score=case.score(metric).estimate)
    if not case.may_fit:
        return answer
    try:
        followed = _follow(case, Answer("") if answer.current else answer)
    except InputError:
        return answer  # It stays on offer, and choosing it shows the cause.
    if lead_metric(followed) != lead_metric(case.result):  # the click must show the figure that it promised
        answer = replace(answer, metric=answer.metric or metric)
    return replace(answer, score=followed.score(None, metric).estimate)


@for_any_metric
def _sample(case: Case) -> np.ndarray | None:
    """The rows for extra fits, if not all. Related rows are drawn together, or the effect would fade."""
    problem, evidence = case.problem, case.problem.evidence
    if len(problem.y) <= MOST_ROWS:
        return None
    if related := evidence.entity or evidence.copies:
        problem = replace(problem, structure="groups", groups=related.labels.loc[problem.X.index])
    return problem.X.index.get_indexer(subsample(problem, MOST_ROWS, case.result.seed).X.index)


@for_any_metric
def _follow(case: Case, answer: Answer) -> Result:
    problem, learner = case.problem, Model(answer.model) if answer.model else case.learner
    if answer.overrides:
        problem = define_problem(problem.table, **{**problem.overrides, **answer.overrides})
        if len(problem.y) != len(case.problem.y):
            problem = problem.take(problem.X.index.get_indexer(case.problem.X.index))
    if answer.params and isinstance(learner, Model):
        learner = learner.with_params(**answer.params)
    wanted = answer.technique or case.result.technique
    technique = wanted if isinstance(wanted, Technique) else None
    if (rows := _sample(case)) is not None:
        problem = problem.take(rows)
        technique = None if isinstance(technique, Given) else technique
    return evaluate(problem, learner, technique, case.result.seed)
