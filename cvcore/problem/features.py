"""The chosen columns as models take them: numbers and text, with each date opened into its parts."""

from collections.abc import Sequence

import pandas as pd

from cvcore.problem.problem import DatePart

_PARTS = {"year": "year", "month": "month", "day": "day", "dayofweek": "weekday", "hour": "hour"}


def feature_frame(frame: pd.DataFrame, names: Sequence[str]) -> tuple[pd.DataFrame, dict[str, DatePart]]:
    X = frame[list(names)]
    kinds = {name: dtype.kind for name, dtype in X.dtypes.items()}
    if flags := [name for name in names if kinds[name] == "b"]:
        X = X.astype(dict.fromkeys(flags, float))
    made: dict[str, DatePart] = {}
    for source in (name for name in names if kinds[name] == "M"):
        parts = {part: getattr(frame[source].dt, part).astype(float) for part in _PARTS}
        varying = [part for part, values in parts.items() if values.min() < values.max()]
        X = X.drop(columns=source)
        for part in varying or ["year"]:
            name = f"{source} ({_PARTS[part]})"
            while name in frame:
                name += "'"
            X[name], made[name] = parts[part], DatePart(source, part)
    return X, made
