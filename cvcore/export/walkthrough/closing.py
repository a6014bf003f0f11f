"""The closing steps: other models, other settings, and what to watch for."""

from collections.abc import Iterator
from functools import partial

from cvcore.analysis.comparison import ModelComparison
from cvcore.charts.comparison import ranking_chart
from cvcore.charts.tuning import nested_chart, search_chart
from cvcore.checks import Finding, all_clear
from cvcore.export.walkthrough.step import ReportStep, Subject
from cvcore.models import Tunable
from cvcore.scoring import Metric, Result
from cvcore.tuning.holdout import holdout_in_words
from cvcore.tuning.nested import Nested
from cvcore.tuning.tune import Tuning
from cvcore.words import counted

MOST_CHOICES = 6


def comparison_step(subject: Subject, found: ModelComparison) -> ReportStep:
    details = [
        "Every model was tested on the same folds. One beats another only if its lead is more than luck would explain.",
        found.correction,
    ]
    if not subject.is_in(found.result):
        details.append("The model of the earlier steps, with its present settings, was not among them.")
    chart = partial(ranking_chart, found, times=False)
    return ReportStep("Other models", "Would another model do better?", found.conclusion, details, chart)


def tuning_step(subject: Subject, tuning: Tuning, tested: Result | None) -> ReportStep:
    tried = counted(int(tuning.table.score.count()), "setting")
    answer = f"{tuning.best.title}: of {tried} tried, {tuning.described(tuning.best)} came first."
    outcome = "The rows set aside have not been scored. The search's own figure tends to flatter its winner."
    if tested is not None and isinstance(retrained := tested.run().learner, Tunable):
        outcome = f"It was retrained with {tuning.described(retrained)}. {tuning.tested_in_words(tested)}"
    details = [
        holdout_in_words(tuning.problem, tuning.holdout),
        f"{tuning.conclusion} A standard error is a difference that luck alone often makes.",
        outcome,
        *_apart(subject, subject.learner == tuning.best, tuning.metric),
    ]
    return ReportStep("Tuning", "Would other settings do better?", answer, details, partial(search_chart, tuning))


def nested_search_step(subject: Subject, found: Nested) -> ReportStep:
    search = found.search
    answer = f"{search.base.title}: each fold chose among {counted(len(search.tried), 'setting')}."
    details = [
        "Each fold searched its own training rows, and only then met its test rows.",
        found.conclusion,
        *_apart(subject, subject.is_in(found.result), search.metric),
    ]
    chart = partial(nested_chart, found, most=MOST_CHOICES)
    return ReportStep("Nested tuning", "How can settings be chosen fairly?", answer, details, chart)


def _apart(subject: Subject, same_model: bool, metric: Metric) -> Iterator[str]:
    """Yield why a search's figures differ from those of the earlier steps."""
    if metric.key != subject.metric:
        yield f"This search was scored by {metric.in_sentence}."
    if not same_model:
        yield "The scores in the earlier steps do not come from this search."


def cautions_step(subject: Subject) -> ReportStep:
    findings = [finding for finding in subject.findings if finding.matters]
    findings.sort(key=lambda finding: finding.severity == "handled")
    open_points = [finding for finding in findings if finding.severity != "handled"]
    if subject.warning:
        answer = "The score may be too good to hold in real use."
    elif open_points:
        answer = (
            f"There {'is' if len(open_points) == 1 else 'are'} {counted(len(open_points), 'thing')} to keep in mind"
        )
        handled = len(findings) - len(open_points)
        answer += f", and {handled} that the test already allows for." if handled else "."
    elif findings:
        answer = "The test already allows for what the checks found."
    else:
        answer = "The checks found nothing to make the score misleading."
    details = [
        all_clear(list(subject.findings)),
        "The score is for rows like those in this table. If the people, the place or the way of measuring changes, "
        "test again.",
    ]
    points = [
        (finding.title + (" (allowed for)" if finding.severity == "handled" else ""), _message(subject, finding))
        for finding in findings
    ]
    return ReportStep("Watch for", "What should we watch for?", answer, details, points=points)


def _message(subject: Subject, finding: Finding) -> str:
    return finding.message if subject.with_rows else finding.message.replace(finding.example, "")
