"""Run the leak detectors in turn, each on the columns that the earlier ones left."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.copies import row_hashes
from cvcore.diagnostics.evidence import Entity, Leak, Timing
from cvcore.diagnostics.leaks.amounts import amount_leaks
from cvcore.diagnostics.leaks.banded_formulas import banded_formula_leak
from cvcore.diagnostics.leaks.classes import class_leaks
from cvcore.diagnostics.leaks.date_gaps import date_gap_leaks
from cvcore.diagnostics.leaks.flags import flag_leaks, limit_leaks
from cvcore.diagnostics.leaks.formulas import formula_leak
from cvcore.diagnostics.leaks.group_means import group_mean_leaks
from cvcore.diagnostics.leaks.windows import growth_leaks, running_mean_leaks, window_leaks
from cvcore.diagnostics.leaks.within_groups import extreme_leaks, within_group_leaks
from cvcore.diagnostics.quick_model import quick_fit, shortlist
from cvcore.diagnostics.survey import Survey

Detector = Callable[[list[Column]], list[Leak]]


def find_leaks(
    survey: Survey, entity: Entity | None, timing: Timing | None, series: Sequence[Column]
) -> tuple[Leak, ...]:
    """Return the columns that give the target away, on evidence strong enough to leave them out.

    `series` are the columns that tell one series from another, if there are several.
    """
    columns = shortlist([column for column in survey.features if not entity or column.name != entity.column], survey)
    # In a slow series, yesterday's value is almost today's, and it is known in time.
    floor = 1 - (1 - timing.persistence) / thresholds.DECISIVE if timing else 0
    detectors = _of_classes if survey.task == "classification" else _of_amounts
    leaks: list[Leak] = []
    for detect in (*detectors(survey, entity, floor), *_of_any_target(survey, entity, timing, series)):
        leaks += [leak for leak in detect(columns) if _not_explained_by_time(leak, floor, timing, survey)]
        columns = _without(columns, leaks)
    return tuple(leaks)


def _not_explained_by_time(leak: Leak, floor: float, timing: Timing | None, survey: Survey) -> bool:
    """Return whether the passing of time cannot explain the leak.

    A date that splits the classes is a last visit, unless other columns split them too, as when a machine broke down.
    """
    if not timing or leak.columns != (timing.column,) or leak.how != "value" or survey.task == "regression":
        return leak.agreement >= min(floor, 1 - thresholds.NO_ERROR)
    others = shortlist(_without(survey.features, [leak]), survey)
    return bool(others) and quick_fit(others, survey).skill < thresholds.RIVAL


def _of_classes(survey: Survey, entity: Entity | None, floor: float) -> Iterator[Detector]:
    rows, tries = survey.sample, len(survey.features)
    y = pd.factorize(survey.target.codes[rows])[0]
    # When each entity has one outcome, any fact about it with enough values tells entities apart.
    most_levels = entity.count // 4 if entity and entity.target_share > thresholds.NEARLY_ALL else len(rows) // 3

    def alone_or_as_flags(columns: list[Column]) -> list[Leak]:
        found = class_leaks(columns, rows, y, most_levels, tries)
        found += flag_leaks(_without(columns, found), rows, y, tries)
        return _unrivalled(found, _without(columns, found), survey)

    few, few_y = rows[: thresholds.LEAK_ROWS], y[: thresholds.LEAK_ROWS]
    yield alone_or_as_flags
    yield lambda columns: date_gap_leaks(columns, rows, y, classes=True)
    if survey.target.kind == "number" and survey.target.distinct > 2:
        yield lambda columns: _each(lambda numbers: formula_leak(numbers, survey, few), columns)
    yield lambda columns: _each(lambda numbers: banded_formula_leak(numbers, few, few_y, tries), columns)
    yield lambda columns: limit_leaks(columns, few, few_y, tries)


def _of_amounts(survey: Survey, entity: Entity | None, floor: float) -> Iterator[Detector]:
    rows = survey.sample[: thresholds.LEAK_ROWS]
    y = survey.target.numbers[rows]

    def telling_zeros(columns: list[Column]) -> list[Leak]:
        """Return the columns that say exactly when the amount is zero, where it often is, as with claims."""
        if not thresholds.NONE_SHARE <= (y == 0).mean() < 1:
            return []
        found = flag_leaks(columns, rows, (y != 0) * 1, len(survey.features))
        return [Leak(leak.columns, leak.agreement, "zeros") for leak in found if leak.agreement >= thresholds.CERTAIN]

    yield lambda columns: amount_leaks(columns, rows, y, trending=floor > thresholds.CERTAIN)
    yield telling_zeros
    yield lambda columns: date_gap_leaks(columns, rows, y, classes=False)
    yield lambda columns: _each(lambda numbers: formula_leak(numbers, survey, rows), columns)


def _of_any_target(
    survey: Survey, entity: Entity | None, timing: Timing | None, series_keys: Sequence[Column]
) -> Iterator[Detector]:
    keys = [key for key in survey.features if not key.continuous]
    keys = sorted(
        keys, key=lambda key: (key.distinct < thresholds.FEWEST_GROUPS, key.kind != "text", -key.distinct, key.name)
    )[: thresholds.MOST_KEYS]
    yield lambda columns: group_mean_leaks(_numbers(columns), keys, survey)
    if survey.target.kind == "number" or survey.target.distinct == 2:
        y = survey.target.numbers
        yield lambda columns: extreme_leaks(_numbers(columns), keys, y)
        for key in keys:
            yield partial(within_group_leaks, key=key, y=y, order=survey.order)
        time = next((c for c in survey.features if (c.name == timing.column if timing else c.kind == "date")), None)
        # What looks like several series may be the quarters of one, so both are tried.
        for labels in (entity.labels if entity else y * 0, *([row_hashes(series_keys)] if series_keys else [])):
            series = pd.factorize(labels)[0]
            order = np.lexsort((time.numbers, series)) if time else np.argsort(series, kind="stable")
            for detect in (window_leaks, running_mean_leaks, *[growth_leaks] * bool(y.min() > 0)):
                yield partial(_among_numbers, detect, y, order, series)


def _among_numbers(
    detect: Callable[..., list[Leak]], y: np.ndarray, order: np.ndarray, series: np.ndarray, columns: list[Column]
) -> list[Leak]:
    return detect(_numbers(columns), y, order, series)


def _unrivalled(leaks: list[Leak], others: list[Column], survey: Survey) -> list[Leak]:
    """Return the leaks, without any inexact or many-column one that the other columns predict nearly as well as.

    A mushroom's odour all but tells whether it is poisonous, and so does the rest of the mushroom.
    """
    unsure = [
        leak
        for leak in leaks
        if leak.how != "filled" and (leak.agreement < thresholds.CERTAIN or len(leak.columns) > thresholds.FEW_VALUES)
    ]
    if not unsure or not others:
        return leaks
    errors = 1 - quick_fit(others, survey).skill
    rivalled = [
        leak for leak in unsure if errors <= thresholds.FAR_AHEAD * max(1 - leak.agreement, 1 - thresholds.CERTAIN)
    ]
    return [leak for leak in leaks if leak not in rivalled]


def _each(find: Callable[[list[Column]], Leak | None], columns: list[Column]) -> list[Leak]:
    """Return one formula after another, since a target can be worked out in several ways."""
    leaks: list[Leak] = []
    while len(leaks) < thresholds.MOST_FORMULAS:
        numbers = _numbers(_without(columns, leaks))
        if len(numbers) < 2 or not (leak := find(numbers)):
            break
        leaks.append(leak)
    return leaks


def _numbers(columns: Sequence[Column]) -> list[Column]:
    return [column for column in columns if column.kind == "number"]


def _without(columns: Sequence[Column], leaks: Sequence[Leak]) -> list[Column]:
    names = {name for leak in leaks for name in leak.columns}
    return [column for column in columns if column.name not in names]
