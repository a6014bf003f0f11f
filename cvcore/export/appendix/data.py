"""The data described: the outcome in rows and in groups, and every predictor with what was missing."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from cvcore.analysis.class_rates import tested_by_class
from cvcore.export.appendix.methods import fills_numbers
from cvcore.export.appendix.section import Section
from cvcore.export.walkthrough import Subject
from cvcore.models import Model
from cvcore.models.columns import columns_of, encoded_width
from cvcore.problem import Problem
from cvcore.scoring.sampling_units import SamplingUnits
from cvcore.words import counted, listed, number, quoted, shortened

MOST_VALUES = 4
MOST_NAMES = 30
YEARS = 1800, 2100
"""Whole numbers in this range are written without a comma."""


def outcome_section(subject: Subject) -> Section:
    result, problem = subject.result, subject.result.problem
    in_groups = ""
    if problem.groups is not None:
        in_groups = f", in {counted(problem.groups.nunique(), 'group')} by {quoted(problem.groups.name)}"
    words = [
        f"The table has {counted(len(problem.table.frame), 'row')}. Of those, {len(problem.y):,} were analysed"
        f"{in_groups}, and {SamplingUnits.of(result.splits).n_rows:,} were tested."
    ]
    if problem.time is not None and problem.time.dtype.kind == "M":
        words.append(f"{quoted(problem.time.name)} runs from {_dates(problem.time)}.")
    if problem.task == "regression":
        words.append(f"{quoted(problem.target)} has mean {number(problem.y.mean())} and {_quartiles(problem.y)}.")
        return Section("Rows and outcome", "13a, 14a", [" ".join(words)])
    return Section("Rows and events", "13a, 14a", [" ".join([*words, *_events(problem)]), _by_class(subject)])


def _events(problem: Problem) -> Iterator[str]:
    if problem.positive is None:
        return
    is_event = (problem.y == problem.positive).to_numpy()
    said = f"The event, {quoted(problem.positive)}, occurs in {counted(int(is_event.sum()), 'row')}"
    if problem.groups is not None:
        said += f" and in {counted(problem.groups[is_event].nunique(), 'group')}"
    if not problem.imported and not columns_of(problem).texts:
        width = encoded_width(problem)
        said += f": {is_event.sum() / width:,.1f} rows for each of {counted(width, 'column')}, counting every category"
    yield f"{said}."


def _by_class(subject: Subject) -> pd.DataFrame:
    problem = subject.result.problem
    rows = np.bincount(problem.outcomes, minlength=len(problem.classes))
    table = {
        "Class": [shortened(label) for label in problem.classes],
        "Rows": [f"{count:,} ({count / rows.sum():.1%})" for count in rows],
        "Rows tested": [f"{count:,}" for count in tested_by_class(subject.result)],
    }
    if (groups := problem.groups) is not None:
        table["Groups with such a row"] = [f"{groups[problem.outcomes == i].nunique():,}" for i in range(len(rows))]
    return pd.DataFrame(table)


def predictors_section(subject: Subject) -> Section | None:
    problem = subject.result.problem
    if problem.imported:
        return None
    frame = problem.table.frame.loc[problem.X.index, list(problem.features)]
    gaps = frame.drop(columns=list(problem.tick_boxes), errors="ignore").isna()
    kinds, missing = _kinds(problem), gaps.sum()
    table = pd.DataFrame(
        {
            "Predictor": [shortened(name, 60) for name in frame],
            "Kind": [kinds[name] for name in frame],
            "Values": [_values(column, kinds[name], subject.may_name(name)) for name, column in frame.items()],
        }
    )
    words = "No predictor has a missing value."
    if incomplete := int(gaps.any(axis=1).sum()):
        counts = missing.reindex(frame.columns, fill_value=0).items()
        table["Missing"] = [f"{count:,} ({count / len(frame):.1%})" if count else "0" for _, count in counts]
        table["Filled with"] = [_filling(subject, kinds[name]) if missing.get(name) else "" for name in frame]
        words = (
            f"Values are missing in {counted(int((missing > 0).sum()), 'predictor')} and in {incomplete:,} of the "
            f"{counted(len(frame), 'row')}. No row was dropped for that."
        )
    return Section("Predictors and missing values", "7a, 9, 13b", [words, table, " ".join(_left_out(problem))])


def _kinds(problem: Problem) -> dict[str, str]:
    """Return how each of the table's columns is used."""
    columns, kinds = columns_of(problem), {}
    numbers, texts, frame = set(columns.numbers), set(columns.texts), problem.table.frame
    sources = {feature.name: feature.source for feature in problem.recipe.features}
    for name in reversed(problem.X.columns):
        kinds[sources.get(name, name)] = "number" if name in numbers else "text" if name in texts else "category"
    dates = {name: "date" for name in kinds if frame[name].dtype.kind == "M"}
    return kinds | dates | dict.fromkeys(problem.tick_boxes, "tick box")


def _values(column: pd.Series, kind: str, may_name: bool) -> str:
    known = column.dropna()
    if kind == "tick box":
        return f"marked in {len(known) / len(column):.0%}"
    if known.empty:
        return ""
    if kind == "date":
        return _dates(known)
    if may_name and kind == "number" and known.dtype.kind in "iuf" and known.nunique() > 2:
        return _quartiles(known)
    counts = known.value_counts()
    if not may_name or counts.iloc[0] == 1:
        return counted(len(counts), "different value")
    shares = [f"{_value(value)} {count / len(known):.0%}" for value, count in counts.head(MOST_VALUES).items()]
    return "; ".join(shares) + (f"; {len(counts) - len(shares):,} more" if len(counts) > len(shares) else "")


def _value(value: object) -> str:
    return f"“{value:g}”" if isinstance(value, float) else f"“{shortened(value, 30)}”"


def _quartiles(column: pd.Series) -> str:
    quartiles = np.quantile(column.to_numpy(float), [0.25, 0.5, 0.75])
    whole = "{:.0f}" if YEARS[0] <= quartiles[0] and quartiles[-1] <= YEARS[1] else "{:,.0f}"
    low, median, high = (
        whole.format(each) if each % 1 == 0 and 0 <= each < 1e12 else number(each) for each in quartiles
    )
    return f"median {median} (quartiles {low} to {high})"


def _dates(column: pd.Series) -> str:
    return f"{column.min():%Y-%m-%d} to {column.max():%Y-%m-%d}"


def _filling(subject: Subject, kind: str) -> str:
    """Return what takes the place of a missing value. Someone's own pipeline may do anything with one."""
    if kind == "text":
        return "a word that marks a blank"
    learner = getattr(subject.learner, "fixed", subject.learner)
    if not isinstance(learner, Model):
        return "as the estimator's pipeline does"
    if kind == "category" and (learner.preprocessing or learner.family.members):
        return "a category of its own"
    if not fills_numbers(subject):
        return "nothing: the model takes gaps"
    return "the training rows' median" + (", for members that need it" if learner.family.members else "")


def _left_out(problem: Problem) -> Iterator[str]:
    reasons: dict[str, list[str]] = {}
    for name, role in problem.roles.items():
        if name != problem.target and name not in problem.features:
            reason = "names the groups" if role.kind == "group" else role.reason  # which may quote someone's identifier
            reasons.setdefault(reason, []).append(quoted(name))
    if reasons:
        yield "Not used as predictors:"
        yield "; ".join(f"{listed(names, MOST_NAMES)} ({reason})" for reason, names in reasons.items()) + "."
