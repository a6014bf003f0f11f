"""From a table and the user's choices to a Problem. Whatever is not chosen is guessed."""

import hashlib
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, get_args

import pandas as pd

from cvcore.diagnostics.columns import Column, column_profiles
from cvcore.diagnostics.diagnose import diagnose
from cvcore.diagnostics.evidence import Evidence
from cvcore.diagnostics.interpolation import may_have_missed
from cvcore.diagnostics.split_labels import EARLIER_SPLIT
from cvcore.errors import InputError
from cvcore.problem.account import GIVES_THE_FOLDS, notes_on, roles_of
from cvcore.problem.arguments import (
    check_names_a_split,
    chosen_features,
    chosen_uses,
    column_named,
    group_choice_of,
    location_choice_of,
    positions_named,
    time_choice_of,
    with_uses,
)
from cvcore.problem.cadence import find_cadence
from cvcore.problem.counts import counted_cases, counting_notes
from cvcore.problem.dependence import settle_dependence
from cvcore.problem.features import plan_features
from cvcore.problem.folds import chosen_folds, fold_notes
from cvcore.problem.problem import Problem, Role, Task
from cvcore.problem.recipe import make_recipe
from cvcore.problem.selection import default_features, labelled_rows, usable_columns
from cvcore.problem.target import guess_task, outcome_values, positive_class
from cvcore.problem.target_guess import guess_targets
from cvcore.problem.time_features import time_features
from cvcore.tables import Table, as_table
from cvcore.tables.cases import CaseTable
from cvcore.tables.reading import Source
from cvcore.tables.recipe.features import feature_frame
from cvcore.words import quoted


def define_problem(
    table: Table | pd.DataFrame | Source,
    target: str | int | None = None,
    *,
    task: Task | None = None,
    features: Sequence[str | int] | None = None,
    use: Mapping[str, bool] | None = None,
    groups: str | int | Sequence[str | int] | Literal[False] | None = None,
    time: str | int | Literal[False] | None = None,
    location: Sequence[str | int] | Literal[False] | None = None,
    folds: str | int | Literal[False] | None = None,
    counts: str | int | Literal[False] | None = None,
    positive: Hashable | None = None,
) -> Problem:
    """Say what is predicted, from what, and which rows depend on each other.

    None means guess. A column is given by its name or its position.

    Parameters
    ----------
    table : Table, DataFrame or path
    target : column
        What to predict.
    task : "classification" or "regression"
    features : list of columns
        What to predict from.
    use : dict
        Keeps (True) or leaves out (False) single columns, and leaves the rest as guessed or as in `features`.
    groups : column, list of columns or False
        Rows that share its value, or all their values, stay on one side of each split. False treats every row
        as a separate case, copies included.
    time : column or False
        Folds test on later rows than they train on. False mixes the times.
    location : (latitude, longitude) or False
        Folds test on areas that they do not train on. False mixes the areas.
    folds : column or False
        The table's own split, which the recommended technique then uses as it is: fold numbers, or train and test.
        It is never a feature. Such a column is only offered unless it is named here; False stops the offer.
    counts : column or False
        In a frequency table, how many cases each row stands for. False takes each row as one case.
    positive : label
        The class of interest, where there are two.

    Returns
    -------
    Problem
    """
    source, table = table, as_table(table)
    # A position does not count the columns that a DataFrame's index gave.
    as_given = table.frame.iloc[:, -source.shape[1] :] if isinstance(source, pd.DataFrame) else table.frame
    check_names_a_split(as_given, folds)
    target, features, groups, time, location, folds, counts = positions_named(
        as_given, [target, features, groups, time, location, folds, counts]
    )
    if task not in (None, *get_args(Task)):
        raise InputError(f"There is no task {quoted(task)}. Choose “classification” or “regression”.")
    folds_choice = folds if folds is None or folds is False else column_named(table.frame, folds)
    if target is None:
        target = min(guess_targets(table), key=lambda name: name == folds_choice)
    target = column_named(table.frame, target)
    if target == folds_choice:
        raise InputError(f"{quoted(target)} is the target, so it cannot also give the folds. Choose another column.")
    chosen = None if features is None else chosen_features(table.frame, features, target)
    used = chosen_uses(table.frame, use, target)
    wanted = [name for name in (*(chosen or ()), *filter(used.get, used)) if name != folds_choice]
    columns = column_profiles(table.frame)
    table, found_counts = counted_cases(table, columns, target, counts, [*wanted, groups, time, folds_choice])
    if isinstance(table, CaseTable):
        columns = column_profiles(table.frame.drop(columns=table.counts))
    frame, columns, tick_boxes = labelled_rows(table.frame[list(columns)], columns, target)
    unlabelled = len(table.frame) - len(frame)
    group_choice = group_choice_of(columns, frame, groups, target)
    time_choice = time_choice_of(columns, frame, time, target)
    location_choice = location_choice_of(columns, frame, location, target)
    used_task = task or guess_task(columns[target])
    y = outcome_values(columns[target], used_task)
    y = table.as_given(y) if used_task == "classification" else y
    used_positive = positive_class(y, positive) if used_task == "classification" else None

    found_splits = [name for name, column in columns.items() if name != target and column.flaw == EARLIER_SPLIT]
    # A split says nothing about the rows, so it is no evidence of groups or of a leak.
    marks = {folds_choice, *found_splits} - {*(group_choice or ()), time_choice, *(location_choice or ())}
    usable = usable_columns(_without(columns, {folds_choice}), target, table.texts, wanted)
    named = (group_choice or (), time_choice or None, location_choice or ())
    evidence = diagnose(_without(columns, marks), usable, target, used_task, *named)
    if (made := evidence.interpolated) is not None and group_choice is not False:
        more = may_have_missed(frame[[column.name for column in usable]], made, y.nunique())
        frame, y = frame.drop(made), y.drop(made)
        columns = column_profiles(frame)
        usable = [columns[column.name] for column in usable]
        evidence = diagnose(_without(columns, marks), usable, target, used_task, *named, had_blends=more)
        evidence = replace(evidence, interpolated=made)
    if isinstance(table, CaseTable):  # Its rows repeat, but each is a separate case.
        evidence = _only_named(evidence)
    evidence = replace(evidence, counts=found_counts)
    dependence = settle_dependence(evidence, columns, usable, group_choice, time_choice, location_choice)
    parts = chosen_folds(table, folds_choice, frame.index) if folds_choice else None
    never = {folds_choice: False} if folds_choice else {}
    names = with_uses(frame, chosen or default_features(columns, usable, dependence), used | never)
    known = dependence.evidence.entity if group_choice is False else None
    # For predictions about the same stores, store 20 is a name, and not twice store 10.
    codes = [known.column] if known and known.noun and not known.example and known.column in names else []
    codes = [name for name in names if name in (*codes, *dependence.series)]
    time_values = dependence.time_column.series if dependence.time_column else None
    cadence = find_cadence(time_values)
    timed = [*time_features(time_values, cadence)] if time_values is not None and dependence.structure == "time" else []
    if not timed and evidence.timing and evidence.timing.sign != "chosen" and (mixed := evidence.timing.column):
        # Folds that mix the times get the same features, so that the two scores differ in their folds alone.
        timed = [*time_features(frame[mixed], find_cadence(frame[mixed]))]
    rows = table.frame if len(frame) == len(table.frame) else table.frame.loc[frame.index]
    used_boxes = tuple(name for name in tick_boxes if name == target or name in names)
    planned = plan_features(rows, names, codes, used_boxes, table.texts, timed)
    recipe = make_recipe(table, columns, target, planned, used_boxes)
    roles = roles_of(columns, target, names, dependence, table.texts)
    roles |= dict.fromkeys(never, Role("left out", GIVES_THE_FOLDS))
    if isinstance(table, CaseTable):
        roles = {name: roles.get(name, Role("left out", "counts the cases")) for name in table.frame}
    given = {
        "target": target,
        "task": task,
        "features": chosen,
        "use": used or None,
        "groups": group_choice[0] if group_choice and len(group_choice) == 1 else group_choice,
        "time": time_choice,
        "location": location_choice,
        "folds": folds_choice,
        "counts": table.counts if isinstance(table, CaseTable) and counts is not None else counts,
        "positive": None if positive is None else used_positive,
    }
    grouped_by = None if dependence.groups is None else dependence.groups.name
    place = evidence.place and evidence.place.columns
    identity = (
        table.key,
        len(y),
        place,
        target,
        used_task,
        names,
        codes,
        used_positive,
        grouped_by,
        dependence.structure,
        folds_choice,
    )
    notes = notes_on(unlabelled, target, columns, roles, dependence, tick_boxes)
    return Problem(
        table=table,
        target=target,
        task=used_task,
        X=feature_frame(rows, recipe.features),
        y=y,
        positive=used_positive,
        roles=roles,
        groups=dependence.groups,
        time=None if time_values is None else table.in_true_order(time_values),
        structure=dependence.structure,
        notes=(*counting_notes(table), *notes, *fold_notes(parts)),
        key=hashlib.sha256(repr((identity, getattr(time_values, "name", None))).encode()).hexdigest(),
        features=tuple(names),
        recipe=recipe,
        overrides={option: value for option, value in given.items() if value is not None},
        evidence=dependence.evidence,
        cadence=cadence,
        areas=dependence.areas,
        folds=parts,
        split_column=next(iter(found_splits), None),
        series=frame[list(evidence.series)] if time_values is not None and evidence.series else None,
    )


def _without(columns: Mapping[str, Column], names: Collection[object]) -> dict[str, Column]:
    return {name: column for name, column in columns.items() if name not in names}


def _only_named(evidence: Evidence) -> Evidence:
    """Return the evidence without any relation between rows that the user did not name."""
    entity, timing = evidence.named_entity, evidence.named_timing
    return Evidence(entity, timing=timing, leaks=evidence.leaks, named_entity=entity, named_timing=timing)
