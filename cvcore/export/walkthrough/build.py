"""A result, explained step by step for people who have never heard of a fold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

import numpy as np

from cvcore.analysis.comparison import ModelComparison, compare_models
from cvcore.analysis.decision import Decision
from cvcore.analysis.forecast import is_forecast
from cvcore.analysis.subgroups import can_search
from cvcore.checks import Finding, audit
from cvcore.errors import InputError, check_made_by
from cvcore.export.walkthrough import closing, in_use, performance, setting
from cvcore.export.walkthrough.forecast import forecast_step
from cvcore.export.walkthrough.mistakes import mistakes_step
from cvcore.export.walkthrough.step import ReportStep, Subject
from cvcore.final import SecondFile, final_model
from cvcore.final.model import RowSource
from cvcore.scoring import Metric, Result
from cvcore.scoring.choice import MetricChoice
from cvcore.scoring.result import check_result
from cvcore.scoring.verdict import verdict
from cvcore.studies.importance.study import MOST_COLUMNS, Importance
from cvcore.studies.importance.study import importance as measure_importance
from cvcore.studies.subsample import subsample_note
from cvcore.tables import Table
from cvcore.tuning.nested import Nested
from cvcore.tuning.nested import nested as read_nested
from cvcore.tuning.tune import Tuning
from cvcore.words import quoted


@dataclass(frozen=True, eq=False)
class Walkthrough:
    subject: Subject
    title: str
    summary: Sequence[str]
    steps: Sequence[ReportStep]


def walkthrough(
    result: Result,
    model: str | None = None,
    metric: MetricChoice = None,
    *,
    rows: bool = False,
    decision: Decision | None = None,
    second_file: SecondFile | RowSource | None = None,
    importance: Importance | bool = True,
    findings: Sequence[Finding] | None = None,
    comparison: ModelComparison | None = None,
    tuning: Tuning | None = None,
    tested: Result | None = None,
    nested: Nested | None = None,
) -> Walkthrough:
    """Return the report's steps, as data. `to_html` documents the parameters."""
    check_result(result)
    extras = [
        ("decide", Decision, decision),
        ("importance", Importance, None if isinstance(importance, bool) else importance),
        ("compare_models", ModelComparison, comparison),
        ("tune", Tuning, tuning),
        ("tuning.test", Result, tested),
        ("nested", Nested, nested),
    ]
    for maker, kind, given in extras:
        if given is not None:
            check_made_by(maker, kind, given)
    model = result.name(decision.model if decision and model is None else model)
    if decision and (decision.model, len(decision.flagged)) != (model, len(result.splits.test_rows)):
        raise InputError(f"That cut-off is for another model or result. Call decide(result, model={model!r}).")
    asked = result.score(model, metric).metric
    key = next(key for key in (asked.choice, *result.metrics) if not np.isnan(result.score(model, key).estimate))
    if second_file is not None and not isinstance(second_file, SecondFile):
        final = final_model(result, model, decision=decision)
        second_file = SecondFile.of(final, second_file, _name_of(second_file), key)
    if importance is True and reports_importance(result, model, key):
        importance = measure_importance(result, model, key)
    findings = audit(result, model, key) if findings is None else findings
    subject = Subject(result, model, key, findings, rows, decision, None, second_file)
    if isinstance(importance, Importance):
        directions = importance.table.direction.where(importance.table.column.map(subject.may_name), "")
        subject = replace(subject, importance=replace(importance, table=importance.table.assign(direction=directions)))
    if result.run(model).predictions.search:
        nested = read_nested(result, model)
    return _assembled(subject, asked, comparison.result if comparison else result, tuning, tested, nested)


def _assembled(
    subject: Subject,
    asked: Metric,
    compared: Result,
    tuning: Tuning | None,
    tested: Result | None,
    nested: Nested | None,
) -> Walkthrough:
    """Return the steps that apply, in order. `asked` is the metric that was wanted, which may have no score."""
    result, model, key = subject.result, subject.model, subject.metric
    score = performance.score_step(subject)
    if key != asked.choice:
        score = replace(score, details=[*score.details, verdict(result, model, asked)])
    possible = [
        setting.task_step(subject),
        setting.test_step(subject),
        score,
        performance.range_step(subject),
        forecast_step(subject) if is_forecast(result) and model in result.contenders else None,
        mistakes_step(subject),
        subject.decision and in_use.cut_off_step(subject, subject.decision),
        in_use.weak_spot_step(subject),
        subject.importance and in_use.columns_step(subject.importance),
        subject.second_file and in_use.second_file_step(subject, subject.second_file),
        closing.comparison_step(subject, compare_models(compared, key)) if len(compared.contenders) > 1 else None,
        tuning and closing.tuning_step(subject, tuning, tested),
        nested and closing.nested_search_step(subject, nested),
        closing.cautions_step(subject),
    ]
    steps = [replace(step, details=_said(step.details)) for step in possible if step]
    summary = [score.answer, *subject.warning, subsample_note(result.problem), *(step.gist for step in steps)]
    return Walkthrough(subject, f"How well can we predict {quoted(result.problem.target)}?", _said(summary), steps)


def reports_importance(result: Result, model: str | None = None, metric: MetricChoice = None) -> bool:
    """Return whether the report should say what the model relies on. One with no skill relies only on noise."""
    problem = result.problem
    if problem.imported or not 1 < len(problem.features) <= MOST_COLUMNS or result.name(model) not in result.contenders:
        return False
    return can_search(result, model) and not np.isnan(result.score(model, metric).estimate)


def _name_of(source: RowSource) -> str:
    if isinstance(source, str | PathLike):
        return Path(source).name
    return source.name if isinstance(source, Table) else "new rows"


def _said(sentences: Sequence[str]) -> list[str]:
    return [sentence for sentence in sentences if sentence]
