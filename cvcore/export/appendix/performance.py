"""Performance in a reviewer's terms: discrimination, calibration, subgroups and the external test."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from cvcore.analysis.calibration_line import LEAST_PROBABILITY, Estimate, calibration_line
from cvcore.analysis.class_rates import class_rates
from cvcore.analysis.subgroups import can_search, subgroups
from cvcore.analysis.wording import gap_in_words
from cvcore.charts.decision import net_benefit_chart
from cvcore.charts.diagnostics import calibration_curve, roc_curve
from cvcore.export.appendix.section import Section
from cvcore.export.walkthrough import Subject
from cvcore.export.walkthrough.in_use import reasons_in_words, weak_subgroups
from cvcore.scoring import METRICS, Result
from cvcore.words import counted, number, quoted, shortened

RATES = ("Sensitivity", "Specificity", "Positive predictive value", "Negative predictive value")
LEADING_COLUMNS = 3
"""Subgroups are given for this many of the columns that the model relies on most, beside any weak ones."""
MOST_LINES = 30

RateInputs = dict[str, tuple[Result, int, np.ndarray | None]]
"""By the name of a table's line: a result, a class and the flagged predictions, as `class_rates` takes them."""


def discrimination_section(subject: Subject) -> Section | None:
    result, decision = subject.result, subject.decision
    if result.problem.task == "regression":
        return None
    if (positive := result.run(subject.model).by_fold.positive) is None:
        words = "Each class is set against all the others, with the model answering the likeliest."
        rows: RateInputs = {
            shortened(label): (result, place, None) for place, label in enumerate(result.problem.classes)
        }
    else:
        words = f"The event is {quoted(result.problem.positive)}."
        rows = {"The likelier class": (result, positive, None)}
        if decision:
            words += f" The rule at the cut-off: {decision.rule}."
            rows["At the cut-off"] = result, positive, decision.flagged
    parts: list = [f"{words} Brackets hold 95% intervals.", _rates(subject, rows)]
    if np.isfinite((area := result.score(subject.model, "roc_auc")).estimate):
        said = f"The area under the ROC curve (c-statistic) is {area}, {area.method}."
        said += " The chart pools all test rows." if area.averaged else ""
        parts += [said, subject.chart(roc_curve)]
    if decision and decision.on_probability:
        parts += [
            "The decision curve gives the net benefit at each cut-off.",
            partial(net_benefit_chart, result, decision),
        ]
    return Section("Sensitivity, specificity and ROC", "10d, 16", parts)


def _rates(subject: Subject, rows: RateInputs) -> pd.DataFrame:
    lines = [
        [name, *map(str, class_rates(result, subject.model, place, flagged))]
        for name, (result, place, flagged) in rows.items()
    ]
    return pd.DataFrame(lines, columns=["Answer", *RATES])


def calibration_section(subject: Subject) -> Section:
    result, made = subject.result, subject.result.run(subject.model).by_fold
    if made.n_classes and made.probabilities is None:
        return Section(
            "Calibration", "10d, 16", ["This model gives no probabilities, so there is nothing to calibrate."]
        )
    method = "The outcome is regressed on the prediction by least squares. The intercept is the mean error"
    if made.n_classes:
        method = "The outcome is regressed on the predicted log-odds. The intercept is that with the slope held at 1"
    words = (
        f"{method}: above 0, the predictions are too low overall. A slope below 1 means that they are too extreme, "
        "and above 1 too timid. Brackets hold 95% corrected sandwich intervals."
    )
    if made.probabilities is not None and (made.probabilities < LEAST_PROBABILITY).any():
        words += f" Probabilities are kept at least {LEAST_PROBABILITY:g} from 0 and 1, and the figures depend on that."
    charts = [subject.chart(calibration_curve)] if made.n_classes else []
    return Section("Calibration", "10d, 16", [words, _calibration(subject, result), *charts])


def _calibration(subject: Subject, result: Result) -> pd.DataFrame:
    made, problem, lines = result.run(subject.model).by_fold, result.problem, []
    for place in made.scored_classes if made.n_classes else [None]:
        if made.probabilities is None:
            name, means = problem.target, [number(made.predicted.mean()), number(made.actual.mean())]
        else:
            shares = made.probabilities[:, place].mean(), (made.actual == place).mean()
            name, means = str(problem.classes[place]), [f"{share:.1%}" for share in shares]
        lines.append([shortened(name), *means, *map(_written, calibration_line(result, subject.model, place) or ())])
    return pd.DataFrame(lines, columns=["Outcome", "Mean predicted", "Observed", "Intercept", "Slope"])


def _written(estimate: Estimate) -> str:
    if np.isnan(estimate.value):
        return "undefined"
    scale = np.nanmax(np.abs(estimate))
    value, low, high = (number(each if abs(each) > scale / 1000 else 0) for each in estimate)
    return value if np.isnan(estimate.low) else f"{value} ({low} to {high})"


def subgroups_section(subject: Subject) -> Section | None:
    result, decision = subject.result, subject.decision
    if subject.model not in result.contenders:
        return None
    weak = subject.weakest
    metrics = dict(zip(weak.column, weak.metric, strict=True))
    if subject.importance:
        own = subject.score.metric.key if subject.score.metric.key in METRICS else None
        usual = "recall" if decision else subject.error or own
        metrics |= {name: usual for name in subject.importance.table.column[:LEADING_COLUMNS] if name not in metrics}
    lines = [
        line for column, metric in metrics.items() if subject.may_name(column) for line in _by(subject, column, metric)
    ]
    words = (
        "The table's columns were searched for subgroups that fail more often than the rest, with Bonferroni's "
        "correction for the search."
    )
    if not can_search(result, subject.model):
        words = ""
    parts: list = [" ".join([words, *weak_subgroups(subject)]).strip()]
    if lines:
        parts += ["All these figures are at the cut-off."] if decision else []
        table = pd.DataFrame(lines, columns=["Column", "Value", "Rows", "Metric", "Score", "95% interval"])
        parts += [table.assign(Column=table.Column.mask(table.Column.duplicated(), ""))]
    return Section("Subgroups", "16", parts)


def _by(subject: Subject, column: str, key: str | None) -> Iterator[list[str]]:
    found = subgroups(subject.result, column, key, model=subject.model, decision=subject.decision)
    metric = subject.result.score(subject.model, key).metric
    for row in found.itertuples():
        rows = f"{row.rows:,}" + (f" ({counted(row.scored_rows, 'event')})" if row.scored_rows != row.rows else "")
        interval = "" if np.isnan(row.estimate) else metric.format_interval(row.low, row.high)
        yield [shortened(column), shortened(row.value), rows, metric.title, metric.format(row.estimate), interval]


def model_section(subject: Subject) -> Section | None:
    if (found := subject.importance) is None:
        return None
    table = found.table.head(MOST_LINES)
    losses = {
        "Predictor": table.column.map(shortened),
        f"{found.metric.title}: how much worse": [gap_in_words(loss, found.metric) for loss in table.loss],
        "Folds agree": np.where(table.clear, "yes", "no"),
        "Direction": table.direction.where(table.clear, ""),
    }
    words = f"Permutation importance, measured on the test rows{_cut(found.table)}."
    parts: list = [" ".join([words, *found.notes]), pd.DataFrame(losses)]
    if found.coefficients is not None:
        terms = found.coefficients[(found.coefficients.value == "") | found.coefficients.column.map(subject.may_name)]
        terms = terms.sort_values("coefficient", key=abs, ascending=False, kind="stable")
        words = f"Coefficients, averaged over the folds{_cut(terms)}. {found.coefficient_unit}"
        parts += [words, _coefficients(terms.head(MOST_LINES))]
    parts.append("The fitted model, with a script that applies it to new rows, is a separate download.")
    return Section("The model", "15a, 15b", parts)


def _cut(table: pd.DataFrame) -> str:
    return f" (the largest {MOST_LINES} of {len(table):,})" if len(table) > MOST_LINES else ""


def _coefficients(terms: pd.DataFrame) -> pd.DataFrame:
    table = {"Predictor": terms.column.map(shortened), "Value": terms.value.map(shortened)}
    if terms["class"].nunique() > 1:
        table["Class"] = terms["class"].map(shortened)
    return pd.DataFrame(table | {"Coefficient": terms.coefficient.map(number)})


def external_test_section(subject: Subject) -> Section:
    title, items = "External test", "10c, 12, 13c, 16"
    if (second := subject.second_file) is None or (test := second.test) is None:
        reason = "The second file has no outcomes to score" if second else "No second file was given"
        return Section(title, items, [f"{reason}, so there is none."])
    results = {"Internal validation": subject.result, "Second file": test.result}
    scores = {
        name: [str(each.score(subject.model, key)) for key in subject.result.metrics] for name, each in results.items()
    }
    table = pd.DataFrame({"Metric": [METRICS[key].title for key in subject.result.metrics]} | scores)
    words = [str(test), *test.notes, second.outcomes]
    if test.too_few:
        return Section(title, items, [" ".join(words).strip()])
    parts: list = [" ".join(words).strip(), table]
    made = test.result.run(subject.model).by_fold
    if made.positive is not None:
        events = int((made.actual == made.positive).sum())
        rows: RateInputs = {"The likelier class": (test.result, made.positive, None)}
        if subject.decision and made.ranking is not None:
            flagged = made.ranking[:, made.positive] >= subject.decision.threshold
            rows["At the cut-off"] = test.result, made.positive, flagged
        parts += [f"The event occurs in {counted(events, 'row')} of the second file.", _rates(subject, rows)]
    if not made.n_classes or made.probabilities is not None:
        parts += ["Its calibration there:", _calibration(subject, test.result)]
    return Section(title, items, [*parts, *reasons_in_words(test)])
