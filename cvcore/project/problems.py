"""A problem in a project: its rows, features and roles as they were decided, to be applied to the table again."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from cvcore.diagnostics.columns import Column, column_profiles
from cvcore.diagnostics.evidence import Evidence
from cvcore.problem import Problem, Role
from cvcore.problem.cadence import Cadence
from cvcore.problem.features import ticked
from cvcore.problem.folds import row_parts
from cvcore.problem.recipe import make_recipe
from cvcore.project.archive import Reader, Record, Writer, require
from cvcore.project.evidence import (
    from_fields,
    restore_evidence,
    restore_labels,
    restore_rows,
    store_evidence,
    store_labels,
    store_rows,
)
from cvcore.tables import Table
from cvcore.tables.cases import CaseTable, case_table
from cvcore.tables.recipe.features import Feature, feature_frame
from cvcore.tables.recipe.recipe import Recipe
from cvcore.words import quoted

_AS_THEY_ARE = (
    *("target", "task", "positive", "structure", "notes", "key", "features", "overrides", "subsample"),
    *("split_column", "imported"),
)
_EXAMPLE = "\N{OBJECT REPLACEMENT CHARACTER}"
"""Stands in a role's reason for the entity's example, which is part of a cell."""
_MOST_FEATURES_PER_COLUMN = 20


def store_problem(problem: Problem, writer: Writer) -> Record:
    table, evidence, time = problem.table, problem.evidence, problem.time
    frame, example = table.frame, _example(evidence)
    # Predictions from elsewhere have no recipe: their X is the file's other columns.
    features = problem.recipe.features or [Feature(name, name) for name in problem.X if name in frame]
    return {name: getattr(problem, name) for name in _AS_THEY_ARE} | {
        "cases": {"counts": table.counts, "share": table.share} if isinstance(table, CaseTable) else None,
        "rows": store_rows(problem.y.index, frame, writer),
        "X": [_store_feature(feature, frame) for feature in features],
        "y": {"dtype": str(problem.y.dtype), "classes": problem.classes.tolist()},
        "tick_boxes": problem.tick_boxes,
        "roles": {name: [role.kind, role.reason.replace(example, _EXAMPLE)] for name, role in problem.roles.items()},
        "evidence": store_evidence(evidence, frame, writer),
        "groups": store_labels(problem.groups, evidence, writer),
        "areas": store_labels(problem.areas, Evidence(), writer),
        "time": None if time is None else {"column": time.name, "utc": not time.equals(frame[time.name][time.index])},
        "cadence": asdict(problem.cadence),
        "series": None if problem.series is None else list(problem.series),
        "folds": None if problem.folds is None else problem.folds.name,
    }


def restore_problem(record: Record, table: Table, reader: Reader) -> Problem:
    """Return the problem. No detector is run, so it is the same in a release whose guesses differ."""
    if cases := record["cases"]:
        table = case_table(table, cases["counts"], cases["share"])
    frame, target, tick_boxes = table.frame, record["target"], record["tick_boxes"]
    require(len(record["X"]) <= _MOST_FEATURES_PER_COLUMN * frame.shape[1])
    rows = restore_rows(record["rows"], frame, reader)
    require(rows.index.is_unique)
    labelled = ticked(frame if target in tick_boxes else frame[frame[target].notna()], tick_boxes)
    features = tuple(_restore_feature(feature, frame) for feature in record["X"])
    evidence = restore_evidence(record["evidence"], frame, reader)
    example = _example(evidence)
    recipe = (
        Recipe() if record["imported"] else make_recipe(table, column_profiles(labelled), target, features, tick_boxes)
    )
    problem = from_fields(
        Problem,
        {name: record[name] for name in _AS_THEY_ARE},
        table=table,
        X=feature_frame(rows, features) if features else pd.DataFrame({"constant": 0.0}, rows.index),
        y=_outcomes(labelled[target].loc[rows.index], record["y"]["dtype"]),
        roles={name: Role(kind, why.replace(_EXAMPLE, example)) for name, (kind, why) in record["roles"].items()},
        recipe=recipe,
        evidence=evidence,
        groups=restore_labels(record["groups"], rows.index, evidence, reader),
        areas=restore_labels(record["areas"], rows.index, evidence, reader),
        time=record["time"] and _times(record["time"], table).loc[rows.index],
        cadence=from_fields(Cadence, record["cadence"]),
        series=record["series"] and labelled.loc[rows.index, record["series"]],
        folds=record["folds"] and row_parts(Column(record["folds"], labelled[record["folds"]]), table).loc[rows.index],
    )
    require(problem.classes.tolist() == record["y"]["classes"])
    return problem


def _example(evidence: Evidence) -> str:
    return quoted(evidence.entity.example) if evidence.entity and evidence.entity.example else _EXAMPLE


def _store_feature(feature: Feature, frame: pd.DataFrame) -> Record:
    """Return the feature's record. A season's origin is a cell's value, so its row is stored instead."""
    if "origin" not in feature.settings:
        return asdict(feature)
    row = int(frame[feature.source].eq(feature.settings["origin"]).argmax())
    return asdict(replace(feature, settings={**feature.settings, "origin": row}))


def _restore_feature(record: Record, frame: pd.DataFrame) -> Feature:
    feature = Feature(**record)
    if "origin" not in feature.settings:
        return feature
    origin = float(frame[feature.source].iloc[feature.settings["origin"]])
    return replace(feature, settings={**feature.settings, "origin": origin})


def _outcomes(cells: pd.Series, dtype: str) -> pd.Series:
    return cells == "True" if dtype == "bool" and cells.dtype.kind == "O" else cells.astype(dtype)


def _times(record: Record, table: Table) -> pd.Series:
    times = table.frame[record["column"]]
    offsets = table.utc_offsets.get(record["column"]) if record["utc"] else None
    return times if offsets is None else times - np.asarray(offsets).astype("timedelta64[s]")
