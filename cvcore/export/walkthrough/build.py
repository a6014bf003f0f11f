"""A result, explained step by step for people who have never heard of a fold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from cvcore.analysis.comparison import ModelComparison, compare_models
from cvcore.analysis.forecast import is_forecast
from cvcore.checks import Finding, audit
from cvcore.errors import check_made_by
from cvcore.export.walkthrough import closing, performance, setting
from cvcore.export.walkthrough.forecast import the_forecast
from cvcore.export.walkthrough.step import Step, Subject
from cvcore.scoring import Result
from cvcore.scoring.choice import MetricChoice
from cvcore.scoring.result import check_result
from cvcore.scoring.verdict import verdict
from cvcore.studies.subsample import subsample_note
from cvcore.tuning.nested import Nested
from cvcore.tuning.nested import nested as read_nested
from cvcore.tuning.tune import Tuning
from cvcore.words import quoted


@dataclass(frozen=True, eq=False)
class Walkthrough:
    subject: Subject
    title: str
    summary: Sequence[str]
    steps: Sequence[Step]


def walkthrough(
    result: Result,
    model: str | None = None,
    metric: MetricChoice = None,
    *,
    rows: bool = False,
    findings: Sequence[Finding] | None = None,
    comparison: ModelComparison | None = None,
    tuning: Tuning | None = None,
    tested: Result | None = None,
    nested: Nested | None = None,
) -> Walkthrough:
    """`rows` lets rows of the table in. `tested` is what `tuning.test()` gave. `findings` saves auditing again.

    A result with several models brings its own comparison, and a `Tuned` model its own nested search.
    """
    check_result(result)
    extras = [
        ("compare_models", ModelComparison, comparison),
        ("tune", Tuning, tuning),
        ("tuning.test", Result, tested),
        ("nested", Nested, nested),
    ]
    for maker, kind, given in extras:
        if given is not None:
            check_made_by(maker, kind, given)
    model = result.name(model)
    asked = result.score(model, metric)
    key = next(key for key in (asked.metric.choice, *result.metrics) if not np.isnan(result.score(model, key).estimate))
    subject = Subject(result, model, key, audit(result, model, key) if findings is None else findings, rows)
    steps = [
        setting.the_task(subject),
        setting.the_test(subject),
        performance.the_score(subject),
        performance.the_range(subject),
        performance.the_mistakes(subject),
    ]
    if key != asked.metric.choice:
        steps[2] = replace(steps[2], details=[*steps[2].details, verdict(result, model, asked.metric)])
    if is_forecast(result) and model in result.contenders:
        steps.insert(4, the_forecast(subject))
    compared = comparison.result if comparison else result
    if len(compared.contenders) > 1:
        steps.append(closing.the_comparison(subject, compare_models(compared, key)))
    if tuning:
        steps.append(closing.the_tuning(subject, tuning, tested))
    if result.run(model).predictions.search:
        nested = read_nested(result, model)
    if nested:
        steps.append(closing.the_nested_search(subject, nested))
    steps.append(closing.the_cautions(subject))
    return Walkthrough(
        subject,
        f"How well can we predict {quoted(result.problem.target)}?",
        _said([verdict(result, model, key), *subject.warning, subsample_note(result.problem)]),
        [replace(step, details=_said(step.details)) for step in steps],
    )


def _said(sentences: Sequence[str]) -> list[str]:
    return [sentence for sentence in sentences if sentence]
