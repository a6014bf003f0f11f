"""How the estimators in `forecasters` are set up for a problem."""

from typing import Any

import pandas as pd

from cvcore.errors import InputError
from cvcore.problem import Problem
from cvcore.problem.time_features import elapsed_feature
from cvcore.tables.recipe.features import Feature
from cvcore.techniques import Splits


def trend_column(problem: Problem) -> str | None:
    """Return the column of `problem.X` that is the time as an evenly growing number, if a forecast has one."""
    if problem.time is None or problem.structure != "time":
        return None
    wanted = elapsed_feature(str(problem.time.name), problem.cadence)
    made = (each for each in problem.recipe.features if (each.source, each.kind) == (wanted.source, wanted.kind))
    return next((each.name for each in made if each.name in problem.X), None)


def key_features(problem: Problem) -> list[Feature]:
    """Return the features that place a row: its time, then the columns that name its series."""
    assert problem.time is not None
    series = [] if problem.series is None else list(problem.series)
    return [elapsed_feature(str(problem.time.name), problem.cadence), *(Feature(name, name) for name in series)]


def last_value_presets(problem: Problem) -> dict[str, Any]:
    """Return the parameters that tell `LastValue` where each row's time and series are."""
    if problem.time is None:
        return {}
    time, *series = key_features(problem)
    names = [each.name for each in series]
    if (column := trend_column(problem)) and set(names) <= set(problem.X):
        return {"time": column} | ({"series": names} if names else {})
    # Leaving the time out of the features must not lower the bar.
    rows = pd.concat([problem.cadence.numbers(problem.time).rename(time.name), problem.series], axis=1)
    return {"time": time.name, "series": names, "rows": rows}


def seasonal_presets(problem: Problem) -> dict[str, Any]:
    """Return the parameters with which `LastValue` repeats the last season."""
    if problem.cadence.season is None:
        raise InputError(
            "There is no season to repeat: that needs evenly spaced times that cover more than a day, a week or a "
            "year. Choose such a time column, or use “last_value”."
        )
    return last_value_presets(problem) | {"season": problem.cadence.season[1], "step": problem.cadence.step}


def forecast_baselines(problem: Problem, splits: Splits) -> list[str]:
    """Return the keys of the simple forecasts that a model has to beat on these folds, beside the average."""
    if problem.task != "regression" or not splits.forward:
        return []
    return ["last_value", "seasonal"] if problem.cadence.season else ["last_value"]
