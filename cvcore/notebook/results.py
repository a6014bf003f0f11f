"""Results, and what is read from them: scores, findings, decisions and final models."""

from collections.abc import Iterator, Sequence

import pandas as pd

from cvcore.analysis.decision import Decision
from cvcore.analysis.outcomes import how_judged
from cvcore.checks import SEVERITY_WORDS, Finding, Findings, all_clear, audit
from cvcore.final import ExternalTest, FinalModel
from cvcore.notebook.board import board
from cvcore.notebook.markup import caption, display, headline, paragraph, table, text
from cvcore.scoring import Result, Score, setting_in_words, verdict
from cvcore.scoring.choice import MetricChoice
from cvcore.words import counted, quoted


@display(Result)
def _result(result: Result) -> Iterator[str]:
    yield headline(verdict(result))
    yield caption(setting_in_words(result))
    yield board(result)
    if len(result.contenders) > 1:
        yield scores_table(result, result.models, result.score().metric.key)
    findings = audit(result, measure=False)
    yield from _listed(findings)
    if not result.problem.imported:
        yield caption("cvcore.audit(result) fits more, to measure each finding's effect and to look for others.")


def scores_table(result: Result, models: Sequence[str], metric: MetricChoice) -> str:
    scores = {result.title(model): result.score(model, metric) for model in models}
    title = f"{result.score(metric=metric).metric.title} (95% interval)"
    return table(pd.DataFrame({"Model": list(scores), title: map(str, scores.values())}))


@display(Score)
def _score(score: Score) -> Iterator[str]:
    yield headline(f"{score.metric.title}: {score}")
    tested = f"Tested by {score.splits.name}, and {score.method}." if score.splits.name else ""
    interval = "The range is a 95% interval." if pd.notna(score.estimate) else ""
    yield caption(score.metric.about, tested, interval, score.all_notes)


@display(Finding)
def _finding(finding: Finding) -> Iterator[str]:
    yield _point(finding)


@display(Findings)
def _findings(findings: Findings) -> Iterator[str]:
    yield from _listed(findings)


def _listed(findings: list[Finding]) -> list[str]:
    return [caption(all_clear(findings)), *(_point(each) for each in findings if each.matters)]


def _point(finding: Finding) -> str:
    title = f"<p><b>{SEVERITY_WORDS[finding.severity]}: {text(finding.title)}</b></p>"
    return f'<div class="point {finding.severity}">{title}{paragraph(finding.message)}</div>'


@display(Decision)
def _decision(decision: Decision) -> Iterator[str]:
    yield headline(f"{decision.rule}.")
    yield paragraph(decision.consequences)
    counts = {
        "Test rows": [f"That are {quoted(decision.positive)}", "The others"],
        "Acted on": [f"{decision.caught:,.0f} caught", counted(round(decision.false_alarms), "false alarm")],
        "Left alone": [f"{decision.missed:,.0f} missed", f"{decision.cleared:,.0f} cleared"],
    }
    yield table(pd.DataFrame(counts))
    yield caption(how_judged(decision))


@display(FinalModel)
def _final_model(final: FinalModel) -> Iterator[str]:
    fitted = f"fitted on all {counted(len(final.problem.y), 'row')} to predict {quoted(final.problem.target)}"
    yield headline(f"{final.result.title(final.name)}, {fitted}.")
    yield paragraph(verdict(final.result, final.name))
    yield paragraph(final.decision or final.interval)


@display(ExternalTest)
def _external_test(test: ExternalTest) -> Iterator[str]:
    yield headline(test)
    yield from (paragraph(reason.message) for reason in test.reasons)
    yield caption(*test.notes)
