"""The chosen columns as models take them: numbers and text, with tick boxes as 1 and 0 and dates in parts."""

from collections.abc import Sequence

import pandas as pd

from cvcore.problem.problem import DatePart

_PARTS = {"year": "year", "month": "month", "day": "day", "day_of_week": "weekday", "hour": "hour"}


def ticked(frame: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """With these tick boxes as 1 and 0."""
    frame = frame.copy(deep=False)
    for name in names:
        frame[name] = frame[name].notna().astype(int)
    return frame


def feature_frame(
    frame: pd.DataFrame, names: Sequence[str], codes: Sequence[str]
) -> tuple[pd.DataFrame, dict[str, DatePart]]:
    """`codes` become text, even if they are numbers."""
    X = frame[list(names)]
    kinds = {name: dtype.kind for name, dtype in X.dtypes.items()}
    if retyped := {name: "float" for name in names if kinds[name] == "b"} | dict.fromkeys(codes, "str"):
        X = X.astype(retyped)
    dates = [name for name in names if kinds[name] == "M"]
    made: dict[str, DatePart] = {}
    derived = {}
    for source in dates:
        parts = {part: getattr(frame[source].dt, part).astype(float) for part in _PARTS}
        varying = [part for part, values in parts.items() if values.min() < values.max()]
        for part in varying or ["year"]:
            name = f"{source} ({_PARTS[part]})"
            while name in frame:
                name += "'"
            derived[name], made[name] = parts[part], DatePart(source, part)
    return (pd.concat([X.drop(columns=dates), pd.DataFrame(derived)], axis=1) if dates else X), made
