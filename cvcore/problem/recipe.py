"""A problem's recipe, from what reading decided and the features that defining chose."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cvcore.diagnostics.columns import Column
from cvcore.tables import Table
from cvcore.tables.recipe.features import Feature
from cvcore.tables.recipe.recipe import Recipe
from cvcore.tables.types.labels import MOST_LABELS
from cvcore.tables.types.missing_codes import is_far_outside
from cvcore.tables.types.rules import KIND_OF_DTYPE, Rule


def make_recipe(
    table: Table, columns: Mapping[str, Column], target: str, features: tuple[Feature, ...], tick_boxes: Sequence[str]
) -> Recipe:
    """Return the recipe. `columns` hold the rows that have a target."""
    used = {target, *(feature.source for feature in features)}
    numbered = {feature.source for feature in features if feature.kind == "as_category"}
    codes = table.chosen_missing_codes
    rules = {}
    for name, dtype in table.frame.dtypes.items():
        kind = KIND_OF_DTYPE.get(dtype.kind, "label")
        rule = table.rules.get(name) or Rule(kind, declared=kind == "label")
        rule = replace(rule, whole=True) if dtype.kind == "i" else rule
        if (
            name in used
            and (rule.kind == "label" or (kind == "number" and name in numbered))
            and name not in table.texts
        ):
            rule = replace(rule, categories=_categories(table.frame[name], columns[name], name in tick_boxes))
        if name in used and rule.kind == "number" and codes and not table.is_told("missing", name):
            rule = _with_codes(rule, codes, columns[name].numbers)
        rules[name] = rule
    return Recipe(features, {name: str(table.frame[name].dropna().iloc[0]) for name in tick_boxes}, rules)


def _categories(cells: pd.Series, column: Column, tick_box: bool) -> tuple[Any, ...]:
    """Return the labels of a column, unless it is free text, whose cells have no place in a recipe."""
    if tick_box:
        return tuple(cells.dropna().unique().tolist())
    return tuple(column.levels.tolist()) if column.distinct <= min(MOST_LABELS, max(50, column.present / 2)) else ()


def _with_codes(rule: Rule, codes: Sequence[float], values: np.ndarray) -> Rule:
    """Return `rule` with the file's codes for missing, which new rows may hold in a column that had no gap so far."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    further = [code for code in codes if code < min(low, 0) and is_far_outside(code, low, high)]
    return replace(rule, missing=tuple(dict.fromkeys([*rule.missing, *further])))
