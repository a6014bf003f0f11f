"""The steps on using the model: where to draw the line, whom it fails, what it relies on, and a second file."""

from collections.abc import Iterator
from functools import partial

from cvcore.analysis.deciding import likelier_class
from cvcore.analysis.decision import Decision
from cvcore.analysis.outcomes import how_judged
from cvcore.analysis.subgroup_wording import weakest_in_words
from cvcore.charts.decision import cost_chart, gains_chart
from cvcore.charts.external import external_chart
from cvcore.charts.studies import importance_chart
from cvcore.charts.subgroups import subgroups_chart
from cvcore.export.walkthrough.step import ReportStep, Subject
from cvcore.final import ExternalTest, SecondFile
from cvcore.studies.importance import Importance
from cvcore.words import counted, lower_first, quoted

RELIES_ON = "Relies on"
MOST_REASONS = 3


def cut_off_step(subject: Subject, decision: Decision) -> ReportStep:
    result, costed = subject.result, "miss_cost" in decision.aim
    details = [decision.consequences]
    if decision.aim:
        own, scaled = likelier_class(result, subject.model), decision.scaled
        cost = f", and costs {scaled(decision.miss_cost * own.missed + own.false_alarms):,}" if costed else ""
        alarms = counted(scaled(own.false_alarms), "false alarm")
        details.append(
            f"Acting on the likelier class, as earlier steps do, catches {scaled(own.caught):,} with {alarms}{cost}."
        )
    if decision.rows < decision.cases:
        details.append(f"These figures are scaled up from the {counted(decision.rows, 'row')} tested.")
    chart = partial(cost_chart if costed else gains_chart, result, decision)
    answer, details = f"{decision.rule}.", [*details, how_judged(decision)]
    return ReportStep("Cut-off", "Where do we draw the line?", answer, details, chart, gist=str(decision))


def weak_subgroups(subject: Subject) -> list[str]:
    """Return a sentence for each weak subgroup, or one that says that there is none."""
    sentences = weakest_in_words(subject.result, subject.model, subject.decision, subject.error)
    for place, column in enumerate(subject.weakest.column):
        if not subject.may_name(column):
            sentences[place] = f"It does clearly worse for one {quoted(column)}, which is not named here."
    return sentences


def weak_spot_step(subject: Subject) -> ReportStep | None:
    found = subject.weakest
    if found.empty:
        return None
    sentences = weak_subgroups(subject)
    if subject.decision:
        sentences[0] = f"At that cut-off, {lower_first(sentences[0])}"
    chart = None
    for row in found[found.column.map(subject.may_name)].head(1).itertuples():
        chart = partial(
            subgroups_chart, subject.result, row.column, row.metric, model=subject.model, decision=subject.decision
        )
    details = [
        *sentences[1:],
        "We searched the table's columns for such gaps, and tell only those that luck would not explain.",
    ]
    return ReportStep("Weak spot", "Which rows does it serve worst?", sentences[0], details, chart, gist=sentences[0])


def columns_step(found: Importance) -> ReportStep:
    details = [
        f"We scrambled each column in the test rows, and saw how much worse its {found.metric.in_sentence} got.",
        *found.notes,
        "This describes the model. It does not show that changing a column would change the outcome.",
    ]
    return ReportStep(RELIES_ON, "What does it rely on?", found.conclusion, details, partial(importance_chart, found))


def second_file_step(subject: Subject, second: SecondFile) -> ReportStep:
    method = "The model was refitted on the whole of the first table."
    if subject.decision:
        method += " Rows are flagged at the cut-off."
    if (test := second.test) is None:
        details = [method, *second.notes, "These predictions have not been checked against what happened."]
        return ReportStep("Second file", "What does it say of new rows?", second.summary, details, gist=second.summary)
    if subject.decision and test.external.metric.needs == "predicted":
        method += " The two scores are for the likelier class."
    details = [second.summary, second.outcomes, *second.notes, *reasons_in_words(test, MOST_REASONS), method]
    overlaps = [reason.message for reason in test.reasons if reason.code in ("copied-rows", "shared-entities")]
    gist, chart = " ".join([str(test), *overlaps[:1]]), None if test.too_few else partial(external_chart, test)
    return ReportStep("Second file", "Does it hold on a second file?", str(test), details, chart, gist=gist)


def reasons_in_words(test: ExternalTest, most: int | None = None) -> Iterator[str]:
    """Yield how the second file differs from the first, or overlaps it."""
    yield from (reason.message for reason in test.reasons[:most])
    if not test.reasons:
        yield "We found no shifted columns, new categories, shared entities or copied rows."
    elif rest := len(test.reasons) - len(test.reasons[:most]):
        yield f"The files differ in {counted(rest, 'more way')}."
