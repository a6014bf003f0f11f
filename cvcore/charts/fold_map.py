"""Where each fold's test rows lie, drawn from the table's own coordinates with no map tiles."""

import math

import numpy as np
import plotly.graph_objects as go

from cvcore.charts.marks import TEST_ROWS, TRAINING_ROWS
from cvcore.charts.projector import panel
from cvcore.charts.style import LIGHT, Props, Theme, figure, label
from cvcore.errors import InputError
from cvcore.scoring import Result

MOST_FOLDS, FOLDS_ACROSS = 10, 5
MOST_POINTS = 1500


def fold_map(result: Result, theme: Theme = LIGHT) -> go.Figure:
    """Draw a small map for each of the first ten folds, with its test rows over its training rows.

    Parameters
    ----------
    result : Result
        Of a problem with coordinates.
    theme : Theme

    Returns
    -------
    plotly.graph_objects.Figure
    """
    problem, splits = result.problem, result.splits
    if not (place := problem.evidence.place):
        raise InputError("There are no coordinates to draw. Give define_problem location=(latitude, longitude).")
    north, east = problem.table.frame.loc[problem.X.index, list(place.columns)].to_numpy(float).T
    shown = np.random.default_rng(0).permutation(len(north))[:MOST_POINTS]
    # A degree of longitude shrinks towards the poles.
    stretch = 1 / max(math.cos(math.radians(np.nanmedian(north))), 0.2) if np.nanmax(np.abs(north)) <= 90 else 1
    hover = f"{label(place.columns[0])} %{{y}}<br>{label(place.columns[1])} %{{x}}<extra></extra>"
    count = min(len(splits), MOST_FOLDS)
    traces: list[Props] = []
    layout = maps_layout([splits.label(fold) for fold in range(count)])
    for fold in range(count):
        x, y = panel(fold + 1).values()
        sides = zip(splits[fold], (TRAINING_ROWS, TEST_ROWS), (theme.train, theme.test), strict=True)
        for rows, name, colour in sides:
            rows = np.intersect1d(rows, shown)
            points = {"type": "scatter", "mode": "markers", "x": east[rows], "y": north[rows], "xaxis": x, "yaxis": y}
            legend = {"name": name, "legendgroup": name, "showlegend": not fold}
            traces.append(points | legend | {"marker": {"color": colour, "size": 5}, "hovertemplate": hover})
        layout[f"yaxis{y[1:]}"] |= {"scaleanchor": x, "scaleratio": stretch}
    lines, across = math.ceil(count / FOLDS_ACROSS), min(count, FOLDS_ACROSS)
    layout["grid"] = {"rows": lines, "columns": across, "pattern": "independent", "xgap": 0.06, "ygap": 0.18}
    return figure(traces, theme, 70 + 210 * lines, **layout)


def maps_layout(headings: list[str]) -> Props:
    """Return the layout of a framed map for each heading, with one key below them."""
    layout: Props = {"annotations": [], "legend": {"y": -0.02, "yanchor": "top", "itemsizing": "constant"}}
    for number, heading in enumerate(headings, 1):
        x, y = panel(number).values()
        for axis in (f"xaxis{x[1:]}", f"yaxis{y[1:]}"):
            layout[axis] = {"showticklabels": False, "showgrid": False, "showline": True, "mirror": True}
        above = {"xref": f"{x} domain", "yref": f"{y} domain", "x": 0, "y": 1, "xanchor": "left", "yanchor": "bottom"}
        layout["annotations"].append(above | {"text": heading, "showarrow": False})
    return layout
