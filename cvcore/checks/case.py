"""What a check is given: one model's result, and a way to measure the alternatives at a bounded cost."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from cvcore.checks.finding import Answer, Finding
from cvcore.engine.jobs import parts
from cvcore.errors import InputError
from cvcore.evaluation import evaluate
from cvcore.models import Learner, Model
from cvcore.problem import Problem, define_problem
from cvcore.problem.evidence import Copies, Entity
from cvcore.scoring import METRICS, Result, Score
from cvcore.studies.subsample import subsample
from cvcore.techniques import Given, Technique

MOST_ROWS = 20_000
"""Alternatives are fitted on a sample of about this size."""
_ROWS_INSPECTED = 5_000_000

Fact = TypeVar("Fact")


def for_any_metric(work: Callable[..., Fact]) -> Callable[..., Fact]:
    """Keeps what was worked out with the result, so that a change of metric neither refits nor reads every row."""

    @wraps(work)
    def recall(case: "Case", *arguments: Any) -> Fact:
        key = (work.__module__, work.__name__, case.model, repr(arguments))
        if key not in case.result.views:
            case.result.views[key] = work(case, *arguments)
        return case.result.views[key]

    return recall


@dataclass(frozen=True, eq=False)
class Case:
    result: Result
    model: str
    metric: str
    may_fit: bool

    @property
    def problem(self) -> Problem:
        return self.result.problem

    @property
    def learner(self) -> Learner:
        return self.result.run(self.model).learner

    def score(self, metric: str | None = None) -> Score:
        return self.result.score(self.model, metric or self.metric)

    @property
    @for_any_metric
    def class_sizes(self) -> np.ndarray:
        return np.bincount(self.problem.outcomes)

    def folds(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Every fold, or an even spread of them where there are too many to look through."""
        splits = self.result.splits
        step = max(1, len(splits) // max(10, min(1000, _ROWS_INSPECTED // splits.n_rows)))
        return (splits[fold] for fold in range(0, len(splits), step))

    @for_any_metric
    def keeps_together(self, related: Entity | Copies) -> bool:
        codes = pd.factorize(related.labels.loc[self.problem.X.index])[0]
        return not any(np.isin(codes[test], codes[train], kind="table").any() for train, test in self.folds())

    @for_any_metric
    def tests_later(self, column: str) -> bool:
        times = self.problem.table.frame[column].loc[self.problem.X.index]
        steps = pd.factorize(times, sort=True)[0]
        return all(
            steps[train].max() <= steps[test].min(where=steps[test] >= 0, initial=len(steps))
            for train, test in self.folds()
        )

    @property
    def these_folds(self) -> str:
        """The result's own technique, as the end of a sentence about its score."""
        splits = self.result.splits
        if getattr(self.result.technique, "shuffle", False) and splits.groups is None:
            return "with random folds"
        return f"with {splits.name}"

    def model_accepts(self, parameter: str) -> bool:
        learner = self.learner
        return isinstance(learner, Model) and parameter in learner.family.settings_for(self.problem)

    @property
    @for_any_metric
    def sample(self) -> np.ndarray | None:
        """The rows for extra fits, if not all. Related rows are drawn together, or the effect would fade."""
        problem, evidence = self.problem, self.problem.evidence
        if len(problem.y) <= MOST_ROWS:
            return None
        if related := evidence.entity or evidence.copies:
            problem = replace(problem, structure="groups", groups=related.labels.loc[problem.X.index])
        return problem.X.index.get_indexer(subsample(problem, MOST_ROWS, self.result.seed).X.index)

    def measured(self, finding: Finding) -> Finding:
        """The finding with a score for each answer that has a setting, and a sentence comparing them."""
        metric = finding.metric or self.metric
        answers = tuple(
            replace(answer, score=self._score_of(answer, metric)) if answer.setting else answer
            for answer in parts(finding.answers)
        )
        return replace(finding, answers=answers, metric=metric, effect=self._effect(answers, metric))

    def _effect(self, answers: tuple[Answer, ...], key: str) -> str:
        metric = METRICS[key]
        parts = [f"{metric.format(each.score)} {each.setting}" for each in answers if each.score is not None]
        if len(parts) < 2:
            return ""
        sampled = "" if self.sample is None else f" (measured on {len(self.sample):,} of the rows)"
        return f"{metric.title} is {', '.join(reversed(parts))}{sampled}."

    def _score_of(self, answer: Answer, metric: str) -> float | None:
        if answer.current and self.sample is None:
            return self.score(metric).estimate
        if not self.may_fit:
            return None
        try:
            return self._follow(Answer("") if answer.current else answer).score(None, metric).estimate
        except InputError:
            return None  # The answer stays on offer, and choosing it shows the cause.

    @for_any_metric
    def _follow(self, answer: Answer) -> Result:
        problem, learner = self.problem, self.learner
        if answer.overrides:
            problem = define_problem(problem.table, **{**problem.overrides, **answer.overrides})
            if len(problem.y) != len(self.problem.y):
                problem = problem.take(problem.X.index.get_indexer(self.problem.X.index))
        if answer.params and isinstance(learner, Model):
            learner = Model(learner.key, **{**learner.params, **answer.params})
        wanted = answer.technique or self.result.technique
        technique = wanted if isinstance(wanted, Technique) else None
        if self.sample is not None:
            problem = problem.take(self.sample)
            technique = None if isinstance(technique, Given) else technique
        return evaluate(problem, learner, technique, self.result.seed)
