"""Which features the chosen columns become. The recipe keeps the answer, and makes them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import pandas as pd

from cvcore.tables.recipe.features import Feature, date_part, tick_box

_PARTS = {"year": "year", "month": "month", "day": "day", "day_of_week": "weekday", "hour": "hour"}


def ticked(frame: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """Return `frame` with these tick boxes as 1 and 0."""
    frame = frame.copy(deep=False)
    for name in names:
        frame[name] = tick_box(frame[name])
    return frame


def plan_features(
    frame: pd.DataFrame,
    names: Sequence[str],
    codes: Collection[str],
    tick_boxes: Collection[str],
    texts: Collection[str],
    timed: Sequence[Feature] = (),
) -> tuple[Feature, ...]:
    """Return the features made from the columns `names`, those from dates last.

    `codes` are numbers that are names. `timed` are the features of a forecast's time column, if it is among `names`.
    """
    timed = [
        each if not each.kind else replace(each, name=_free_name(frame, each.name))
        for each in timed
        if each.source in names
    ]
    names = [name for name in names if not timed or name != timed[0].source]
    dtypes = {name: dtype.kind for name, dtype in frame.dtypes.items()}
    kinds = {name: "as_number" for name in names if dtypes[name] == "b"}
    kinds |= dict.fromkeys(texts, "as_text")
    kinds |= dict.fromkeys(codes, "as_category") | dict.fromkeys(tick_boxes, "tick_box")
    dates = [name for name in names if dtypes[name] == "M" and name not in kinds]
    plain = [Feature(name, name, kinds.get(name)) for name in names if name not in dates]
    return (*plain, *(feature for source in dates for feature in _calendar_parts(frame, source)), *timed)


def _calendar_parts(frame: pd.DataFrame, source: str) -> Iterator[Feature]:
    """Yield the parts of a date that vary."""
    parts = {part: date_part(frame[source], part) for part in _PARTS}
    for part in [part for part, values in parts.items() if values.min() < values.max()] or ["year"]:
        yield Feature(_free_name(frame, f"{source} ({_PARTS[part]})"), source, "date_part", {"part": part})


def _free_name(frame: pd.DataFrame, name: str) -> str:
    while name in frame:
        name += "'"
    return name
