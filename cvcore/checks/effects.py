"""The score that each answer to a finding would give, measured at a bounded cost."""

from dataclasses import replace
from math import isclose

import numpy as np

from cvcore.checks.case import Case, cached_across_metrics
from cvcore.checks.finding import Answer, Finding
from cvcore.errors import InputError
from cvcore.evaluation.evaluate import evaluate
from cvcore.models import Model
from cvcore.problem import Problem, define_problem, merged_overrides
from cvcore.runtime.jobs import parts
from cvcore.scoring import Metric, Result, lead_metric
from cvcore.studies.subsample import subsample
from cvcore.techniques import Given, Technique
from cvcore.words import listed, quoted

MOST_ROWS = 20_000
"""In a table of more than twice as many rows, the answers are fitted on a sample of about this size."""
_SAME_SCORE = 0.003
"""Scores that differ by this share of their size differ in the last digit shown."""


def with_effects(case: Case, finding: Finding) -> Finding:
    """Return the finding with a score for each answer that has a setting, and a sentence that compares them."""
    metric = case.score(finding.metric).metric
    answers = tuple(_scored(case, answer, metric) if answer.setting else answer for answer in parts(finding.answers))
    finding = replace(finding, answers=answers, metric=metric.key)
    scores = [answer.score for answer in answers if answer.score is not None]
    if len(scores) < 2:
        return finding
    rows = _sample(case)
    same = len(set(map(metric.format, scores))) == 1 or isclose(min(scores), max(scores), rel_tol=_SAME_SCORE)
    # Where even the cautious answer flatters, equal scores show only that neither answer is a cure.
    incurable = finding.severity == "flatters" and answers[0].current
    if finding.question and same and not incurable and _is_as_guessed(case, answers):
        unscored = tuple(answer for answer in answers if answer.score is None)
        effect = "It makes no difference to the score."
        return replace(
            finding, severity=finding.severity if unscored else "handled", question="", answers=unscored, effect=effect
        )
    figures = ", ".join(
        f"{metric.format(each.score)} {each.setting}" for each in answers[::-1] if each.score is not None
    )
    sampled = "" if rows is None else f" (measured on {len(rows):,} of the rows)"
    return replace(finding, effect=f"{metric.title} is {figures}{sampled}.", sampled=rows is not None)


def score_after(case: Case, answer: Answer, metric: str | Metric) -> float:
    """Return the score that choosing the answer gives: on every row, or on the one sample that all answers share."""
    if answer.current and _sample(case) is None:
        return case.score(metric).estimate
    return _result_after(case, answer).score(None, metric).estimate


def _is_as_guessed(case: Case, answers: tuple[Answer, ...]) -> bool:
    """Return whether the current answer is Foldwise's guess. One that the user gave must stay open to change."""
    touched = {keyword for answer in answers for keyword in answer.overrides}
    weighted = any(answer.params.keys() & case.params.keys() for answer in answers)
    return not weighted and touched.isdisjoint(case.problem.overrides) and any(answer.current for answer in answers)


def _scored(case: Case, answer: Answer, metric: Metric) -> Answer:
    if answer.current and _sample(case) is None:
        return replace(answer, score=score_after(case, answer, metric))
    if not case.may_fit:
        return answer
    try:
        result = _result_after(case, answer)
    except InputError:
        return answer  # It stays on offer, and choosing it shows the cause.
    if lead_metric(result) != lead_metric(case.result):  # The click must show the figure that it promised.
        answer = replace(answer, metric=answer.metric or metric.key)
    setting = answer.setting + _side_effects(case.problem, result.problem, answer)
    return replace(answer, setting=setting, score=result.score(None, metric).estimate)


def _side_effects(before: Problem, after: Problem, answer: Answer) -> str:
    """Return words for any change of features that the answer is not about, so that no figure hides one."""
    named = answer.overrides.keys() == {"use"}
    added = [name for name in after.features if name not in before.features]
    dropped = [name for name in before.features if name not in after.features]
    changes = [
        f"{word} {listed(map(quoted, names), 3)}" for word, names in (("using", added), ("not using", dropped)) if names
    ]
    return f" ({', '.join(changes)})" if changes and not named else ""


@cached_across_metrics
def _sample(case: Case) -> np.ndarray | None:
    """Return the labels of the rows for extra fits, if not all. Related rows are drawn together."""
    problem, evidence = case.problem, case.problem.evidence
    if len(problem.y) <= 2 * MOST_ROWS:
        return None
    if related := evidence.entity or evidence.copies:
        problem = replace(problem, structure="groups", groups=related.labels.loc[problem.X.index])
    return subsample(problem, MOST_ROWS, case.result.seed).X.index.to_numpy()


def _result_after(case: Case, answer: Answer) -> Result:
    """Return the result of choosing the answer. Every current answer shares one cached result."""
    return _evaluated(case, Answer("") if answer.current else answer)


@cached_across_metrics
def _evaluated(case: Case, answer: Answer) -> Result:
    problem, learner = case.problem, Model(answer.model) if answer.model else case.learner
    if answer.overrides:
        problem = define_problem(problem.table, **merged_overrides(problem.overrides, answer.overrides))
        problem = subsample(problem, **case.problem.subsample) if case.problem.subsample else problem
    if answer.params and isinstance(learner, Model):
        learner = learner.with_params(**answer.params)
    wanted = answer.technique or case.result.technique
    technique = wanted if isinstance(wanted, Technique) else None
    if (rows := _sample(case)) is not None:
        whole, problem = problem, problem.take(np.flatnonzero(problem.X.index.isin(rows)))
        technique = None if technique is None or isinstance(technique, Given) else technique.for_sample(whole, problem)
    return evaluate(problem, learner, technique, case.result.seed)
