"""A forecast against what happened, and its error by how far ahead it looked."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from cvcore.analysis.forecast import error_by_step, over_time
from cvcore.charts.marks import joined_points, line
from cvcore.charts.style import LIGHT, NUMBERS, Props, Theme, faded, figure, label
from cvcore.scoring import Result
from cvcore.scoring.verdict import baseline_in_words
from cvcore.words import number

MOST_WITH_BASELINE = 150
"""With more times a third line hides the other two, so it waits for a click on the key."""


def forecast_over_time(
    result: Result,
    theme: Theme = LIGHT,
    model: str | None = None,
    series: str | None = None,
    least_rows: int = 1,
    total: bool = False,
) -> go.Figure:
    """Return actual against predicted over time, for one series, their average or their `total`."""
    table, problem = over_time(result, model, series, least_rows, total), result.problem
    times = table.time.astype(str).tolist() if table.time.dtype.kind == "M" else table.time.tolist()
    folds = [(fold, rows.index) for fold, rows in table[table.fold >= 0].groupby("fold")]
    # A fold of one time has no line to draw.
    draw = joined_points if min(len(rows) for _, rows in folds) == 1 else line

    def forecasts(column: str, colour: str, name: str, dash: str, width: float) -> Props:
        # A break between folds, since each is a forecast of its own.
        x = [time for _, rows in folds for time in (*(times[row] for row in rows), None)]
        y = [value for _, rows in folds for value in (*table[column][rows], None)]
        return draw(x, y, colour, name, dash, width=width) | _hover(name)

    traces = [
        line(times, table.actual.tolist(), theme.train_mark, "Actual", width=1.5) | _hover("Actual"),
        forecasts("predicted", theme.test, "Predicted", "solid", 2),
    ]
    if result.name(model) != result.baseline("mae"):
        rival = forecasts("baseline", theme.baseline, _baseline_name(result), "dot", 1.5)
        traces.insert(1, rival | {"visible": len(table) <= MOST_WITH_BASELINE or "legendonly"})
    what = label(problem.target)
    if problem.series is not None and series is None:
        what += ", total" if total else ", average of all series"
    per_point = table.times.median()
    averaged = f" Each point averages about {per_point:,.0f} {_unit(result)}s." if per_point >= 2 else ""
    across: Props = {"showgrid": False, "title": {"text": f"Each stripe is a fold.{averaged}"}}
    return figure(
        traces,
        theme,
        xaxis=across | ({} if table.time.dtype.kind == "M" else {"tickformat": "~r"}),
        yaxis={"tickformat": NUMBERS, "title": {"text": what}},
        shapes=_stripes(table, [rows for _, rows in folds], theme),
        hovermode="x unified",
    )


def error_by_step_chart(result: Result, theme: Theme = LIGHT, model: str | None = None) -> go.Figure:
    """Return the model's average miss, and the best simple baseline's, by how far ahead they looked."""
    table = error_by_step(result, model)
    traces = [
        joined_points(table.ahead, table[column], colour, name, dash, hover=map(number, table[column]))
        for column, colour, name, dash in (
            ("model", theme.test, "This model", "solid"),
            ("baseline", theme.baseline, _baseline_name(result), "dot"),
        )
    ]
    across: Props = {"title": {"text": f"{_unit(result).capitalize()}s ahead"}, "showgrid": False, "tickformat": ",d"}
    return figure(
        traces,
        theme,
        xaxis=across | ({"dtick": 1} if np.ptp(table.ahead) < 8 else {}),
        yaxis={"tickformat": NUMBERS, "rangemode": "tozero", "title": {"text": "Average miss (MAE)"}},
    )


def _unit(result: Result) -> str:
    cadence = result.problem.cadence
    return cadence.step_name if cadence.complete and cadence.step_name else "step"


def _baseline_name(result: Result) -> str:
    return baseline_in_words(result, "mae").capitalize()


def _hover(name: str) -> Props:
    return {"hoverinfo": "all", "hovertemplate": f"{name}: %{{y:,.4~r}}<extra></extra>"}


def _stripes(table: pd.DataFrame, folds: list[pd.Index], theme: Theme) -> list[Props]:
    """Return a band behind each fold, from halfway to the time before it to halfway to the time after."""
    half = table.time.diff().median() / 2
    stripes = []
    for place, rows in enumerate(folds):
        ends = (table.time[rows[0]] - half, table.time[rows[-1]] + half)
        x0, x1 = (str(end) if isinstance(end, pd.Timestamp) else float(end) for end in ends)
        look = {"fillcolor": faded(theme.test, 0.04 if place % 2 else 0.1), "line": {"width": 0}, "layer": "below"}
        stripes.append({"type": "rect", "yref": "paper", "x0": x0, "x1": x1, "y0": 0, "y1": 1} | look)
    return stripes
