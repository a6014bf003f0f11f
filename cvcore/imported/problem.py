"""The problem that a file of predictions is about, and the folds that it was tested on."""

import hashlib
from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cvcore.diagnostics.columns import IDENTIFIER, Column, column_profiles
from cvcore.diagnostics.entities import chosen_entity, find_entity
from cvcore.diagnostics.evidence import Entity, Evidence, Timing
from cvcore.diagnostics.name_hints import entity_noun
from cvcore.diagnostics.series import find_series
from cvcore.diagnostics.survey import Survey
from cvcore.imported.layout import PredictionLayout
from cvcore.imported.lines import PredictionLines
from cvcore.problem import Problem, Role, Task
from cvcore.problem.account import GIVES_THE_FOLDS, PREDICTIONS, roles_of
from cvcore.problem.arguments import group_choice_of, time_choice_of
from cvcore.problem.cadence import find_cadence
from cvcore.problem.dependence import settle_dependence
from cvcore.problem.target import outcome_values, positive_class
from cvcore.tables import Table
from cvcore.techniques import Splits
from cvcore.techniques.predefined import with_what_they_respect
from cvcore.techniques.time_ordered import time_steps
from cvcore.words import counted, quoted

_BEYOND_CHANCE = 10
"""If this many rows share a value with an earlier row, and always its fold too, the folds were cut by that column."""


def imported_problem(
    table: Table,
    layout: PredictionLayout,
    lines: PredictionLines,
    task: Task,
    positive: Hashable | None,
    groups: Any,
    time: Any,
) -> Problem:
    """Return the problem, with a row for each case. The last three are as in `from_predictions`."""
    frame = lines.frame.iloc[lines.firsts]
    columns = column_profiles(frame)
    y = outcome_values(columns[layout.actual], task)
    y = table.as_given(y) if task == "classification" else y
    others = [column for name, column in columns.items() if name not in layout.columns]
    usable = [column for column in others if not column.flaw]
    group_choice = group_choice_of(columns, frame, groups, layout.actual)
    time_choice = time_choice_of(columns, frame, time, layout.actual)
    if time is None and "last_value" in lines.by_model:  # Foldwise's own forecasts
        ordered = (c for c in others if c.kind != "text" or c.holds_periods)
        time_choice = next((c.name for c in ordered if _are_periods(lines.splits, c.numbers)), None)

    measured = usable or [columns[layout.predictions[0]]]
    survey = Survey(measured, columns[layout.actual], task, np.random.default_rng(0).permutation(len(y)))
    named = chosen_entity([columns[name] for name in group_choice], survey) if group_choice else None
    entity = named or _entity([c for c in others if c.name != time_choice], survey, lines.splits)
    timing = Timing(time_choice, "chosen", 0) if time_choice else None
    series = find_series(others, columns[time_choice], entity) if time_choice else ()
    evidence = Evidence(entity, timing=timing, named_entity=named, named_timing=timing, series=series)
    dependence = settle_dependence(evidence, columns, usable, group_choice, time_choice, None)

    # A regression's interval allows for how many columns were fitted, and the file's others are the only sign of it.
    beside = [c.name for c in usable if c.kind != "date" and c.name not in dependence.naming]
    used_positive = positive_class(y, positive) if task == "classification" else None
    overrides = {name: value for name, value in vars(layout).items() if value} | {
        "task": task,
        "positive": None if positive is None else used_positive,
        "groups": group_choice[0] if group_choice and len(group_choice) == 1 else group_choice,
        "time": time_choice,
    }
    times = dependence.time_column.series if dependence.time_column else None
    return Problem(
        table=table,
        target=layout.actual,
        task=task,
        X=frame[beside] if beside else pd.DataFrame({"constant": 0.0}, frame.index),
        y=y,
        positive=used_positive,
        roles=_roles(roles_of(columns, layout.actual, [], dependence), layout, usable),
        groups=dependence.groups,
        time=None if times is None else table.in_true_order(times),
        structure=dependence.structure,
        notes=lines.notes,
        key=hashlib.sha256(repr((table.key, overrides)).encode()).hexdigest(),
        overrides={name: value for name, value in overrides.items() if value is not None},
        evidence=evidence,
        cadence=find_cadence(times),
        series=frame[list(series)] if series else None,
    )


def _roles(roles: dict[str, Role], layout: PredictionLayout, usable: list[Column]) -> dict[str, Role]:
    """Return `roles`, with the reason that suits a file of predictions for each column that is left out."""
    own: dict[str | None, str] = {column.name: "describes the row" for column in usable}
    own |= {layout.fold: GIVES_THE_FOLDS, layout.repeat: GIVES_THE_FOLDS, layout.row: IDENTIFIER}
    own |= dict.fromkeys([*layout.model, *layout.predictions], PREDICTIONS)
    return roles | {name: Role("left out", why) for name, why in own.items() if name and roles[name].kind == "left out"}


def _entity(columns: list[Column], survey: Survey, splits: Splits) -> Entity | None:
    """Return what the folds were plainly cut by, or else whatever several rows describe."""
    for column in columns if len(splits) > 1 else ():
        if column.continuous or column.kind == "date" or column.present - column.distinct < _BEYOND_CHANCE:
            continue
        if (column.distinct > len(splits) or entity_noun(column)) and _lies_within_folds(column.codes, splits):
            return chosen_entity([column], survey)
    return find_entity(columns, survey)


def _lies_within_folds(codes: np.ndarray, splits: Splits) -> bool:
    """Return whether each fold that tests a row with some value tests every row with it."""
    cells = pd.DataFrame({"fold": splits.fold_of, "code": codes[splits.test_rows]}).query("code >= 0").value_counts()
    return bool((cells == np.bincount(codes[codes >= 0])[cells.index.get_level_values("code")]).all())


def _are_periods(splits: Splits, times: np.ndarray) -> bool:
    """Return whether each fold tests only times after all that the fold before it tests."""
    tested, starts = times[splits.test_rows], splits.offsets[:-1]
    return bool((np.maximum.reduceat(tested, starts)[:-1] < np.minimum.reduceat(tested, starts)[1:]).all())


def imported_splits(problem: Problem, layout: PredictionLayout, splits: Splits) -> Splits:
    """Return the file's folds, named. Those that are one period after another are taken to train on earlier rows."""
    name = f"the {counted(len(splits), 'fold')} in {quoted(layout.fold)}" if len(splits) > 1 else "one set of test rows"
    splits = replace(splits, name=name)
    if problem.structure == "time" and _are_periods(splits, steps := time_steps(problem)):
        starts = np.minimum.reduceat(steps[splits.test_rows], splits.offsets[:-1])
        earlier = [np.flatnonzero((steps >= 0) & (steps < start)) for start in starts]
        if len(splits) > 1 or len(earlier[0]) == splits.train_sizes[0]:
            note = "Each fold is taken to have trained on earlier rows only."
            splits = replace(splits, trains=earlier, notes=(note,))
    return with_what_they_respect(splits, problem)
