"""The methods, as a paper would state them. Every sentence follows from the table and the result's Spec."""

from collections.abc import Iterator
from typing import Any

from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, TargetEncoder

from cvcore.analysis.metric_table import metric_methods
from cvcore.analysis.outcomes import how_judged
from cvcore.cache import cached
from cvcore.export.appendix.section import Section
from cvcore.export.walkthrough import Subject
from cvcore.export.walkthrough.setting import rounds, safeguards
from cvcore.models import Model
from cvcore.models.learner import parts_of
from cvcore.scoring import INTERVALS
from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.scoring.verdict import baseline_in_words
from cvcore.tables.cases import CaseTable
from cvcore.words import counted, listed, lower_first, quoted, upper_first

AIMS = {
    "miss_cost": "minimise the cost, with a miss counted as {:,g} times a false alarm",
    "top_share": "flag the likeliest {:.4g}% of cases",
    "min_recall": "reach a sensitivity of {:.4g}%",
}


def methods_section(subject: Subject) -> Section:
    paragraphs = [[*_data(subject), *_model(subject)], [*_validation(subject), *_measures(subject)]]
    return Section("Methods", "6a, 9, 10a to 10d", [" ".join(filter(None, each)) for each in paragraphs])


def _data(subject: Subject) -> Iterator[str]:
    problem = subject.result.problem
    kind = "a number" if problem.task == "regression" else f"one of {len(problem.classes)} classes"
    event = "" if problem.positive is None else f", with {quoted(problem.positive)} as the event"
    yield f"We analysed {counted(len(problem.y), 'row')} of {quoted(problem.table.name)}."
    yield f"The outcome was {quoted(problem.target)}, {kind}{event}."
    if isinstance(problem.table, CaseTable):
        yield f"Each line of the file stands for as many rows as {quoted(problem.table.counts)} says."
    yield from problem.notes


def _model(subject: Subject) -> Iterator[str]:
    result, learner = subject.result, subject.learner
    if result.problem.imported:
        yield "The predictions were made with another tool, so how the model was built is not known here."
        return
    search = result.run(subject.model).predictions.search
    base = search.base if search else learner
    defaults = "otherwise default settings" if search else "default settings"
    settings = f"settings: {base.details}" if base.details else defaults
    predictors = counted(len(result.problem.features), "predictor")
    yield f"The model ({result.title(subject.model)}; {settings}) had {predictors}."
    if isinstance(base, Model) and base.family.members:
        titles = [member.title for member in base.members(result.problem).values()]
        yield f"It is a weighted average of {len(titles)} models, from among {listed(dict.fromkeys(titles))}."
    elif isinstance(base, Model):
        yield from _preparation(subject, base)
    if search:
        grid = "; ".join(f"{name}: {listed(values, len(values), 'or')}" for name, values in search.grid.items())
        yield (
            f"Within each training set, a grid search ({grid}) chose the settings with the best "
            f"{search.metric.in_sentence} by {search.folds.technique.name} (nested cross-validation)."
        )
    yield "The model and all its preparation were fitted afresh on each set of training rows."


def _preparation(subject: Subject, model: Model) -> Iterator[str]:
    if (preprocessing := model.preprocessing) is None:
        return
    columns = preprocessing.columns(subject.result.problem)
    encoding = "one-hot encoded" if parts_of_kind(subject, OneHotEncoder) else "given to the model as categories"
    many = "replaced by their cross-fitted mean outcome" if parts_of_kind(subject, TargetEncoder) else "one-hot encoded"
    clauses = {
        "missing numbers were filled with the median (single imputation)": fills_numbers(subject),
        "numbers were standardised": columns.numbers and preprocessing.scale,
        f"categories were {encoding}": columns.categories,
        f"categories with many values were {many}": columns.many_valued,
        "text was turned into TF-IDF weights": columns.texts,
    }
    if said := listed(clause for clause, applies in clauses.items() if applies):
        yield f"{upper_first(said)}."
    yield from (f"A step {lower_first(step.about)}" for step in model.steps)


def parts_of_kind(subject: Subject, kind: type) -> list[Any]:
    """Return the parts of the model's pipeline that are instances of `kind`."""
    return [part for part in _parts(subject) if isinstance(part, kind)]


@cached
def _parts(subject: Subject) -> list[Any]:
    return parts_of(subject.result.pipeline(subject.model))


def fills_numbers(subject: Subject) -> bool:
    """Return whether missing numbers are filled with the median."""
    return any(imputer.strategy == "median" for imputer in parts_of_kind(subject, SimpleImputer))


def _validation(subject: Subject) -> Iterator[str]:
    result = subject.result
    if result.problem.imported:
        yield f"They come from {result.splits.name}, and are taken to be for rows that the model had not seen."
    else:
        yield f"Validation was by {result.splits.name}, with seed {result.seed}."
        yield from (*rounds(result), *safeguards(result))
    yield from result.splits.notes


def _measures(subject: Subject) -> Iterator[str]:
    result, units = subject.result, SamplingUnits.of(subject.result.splits)
    yield f"The main measure was {subject.score.metric.in_sentence}."
    yield f"The baseline was {baseline_in_words(result, subject.metric)}."
    yield metric_methods(result, subject.model)
    unit = "period" if units.forward else "group"
    clusters = f", with rows clustered in {counted(units.n_units, unit)}" if units.related else ""
    yield f"The 95% intervals are by the {lower_first(INTERVALS[result.interval])} method{clusters}."
    if decision := subject.decision:
        for aim, value in decision.aim.items():
            yield f"The cut-off was set to {AIMS[aim].format(value if aim == 'miss_cost' else 100 * value)}."
        yield how_judged(decision)
    if subject.second_file and subject.second_file.test:
        yield "For external validation, the model was refitted on all rows and applied unchanged to a second file."
