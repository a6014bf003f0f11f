"""What a table's columns hold: the target in full, and every other column in miniature."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from cvcore.charts.style import OTHER_CLASSES, Theme, class_colours, figure, label
from cvcore.problem import Problem
from cvcore.words import counted, shortened

_MOST_CLASSES = 12
_BARS = 16
_SAMPLE_CELLS = 2_000_000


def target_distribution(problem: Problem, theme: Theme) -> go.Figure:
    return (_class_counts if problem.task == "classification" else _histogram)(problem, theme)


def _class_counts(problem: Problem, theme: Theme) -> go.Figure:
    counts = np.bincount(problem.outcomes, minlength=len(problem.classes))
    order = np.argsort(-counts, kind="stable")
    shown, rest = np.split(order, [_MOST_CLASSES if len(order) > _MOST_CLASSES + 1 else len(order)])
    colours = class_colours(problem)
    bars = [(label(problem.classes[each], 22), int(counts[each]), colours[each]) for each in shown]
    if len(rest):
        bars.append((counted(len(rest), "other class", "other classes"), int(counts[rest].sum()), OTHER_CLASSES))
    names, rows, fills = map(list, zip(*bars, strict=True))
    # Bars stand at positions, since shortened labels can coincide.
    places = list(range(len(bars)))
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": rows,
        "y": places,
        "marker": {"color": fills},
        "text": [f"{count:,} ({count / counts.sum():.1%})" for count in rows],
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    return figure(
        [trace],
        theme,
        height=16 + len(bars) * (40 if len(bars) < 6 else 24),
        margin={"l": 8, "r": 110, "t": 8, "b": 8},
        xaxis={"visible": False},
        yaxis={
            "tickvals": places,
            "ticktext": names,
            "autorange": "reversed",
            "showgrid": False,
            "ticklabelstandoff": 6,
        },
    )


def _histogram(problem: Problem, theme: Theme) -> go.Figure:
    counts, edges = _binned(problem.outcomes, 40)
    trace = {
        "type": "bar",
        "x": ((edges[:-1] + edges[1:]) / 2).tolist(),
        "y": counts.tolist(),
        "marker": {"color": theme.test},
        "hovertemplate": "%{y:,} rows around %{x:,.4~r}<extra></extra>",
    }
    return figure(
        [trace],
        theme,
        height=240,
        bargap=0.08,
        margin={"l": 8, "r": 16, "t": 8, "b": 8},
        xaxis={"title": {"text": label(problem.target, 50)}, "showgrid": False},
        yaxis={"title": {"text": "Rows"}, "tickformat": ",d", "ticklabelstandoff": 8},
    )


def _binned(values: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers get bins of a whole width, or some bins would hold more of them than others."""
    low, high = values.min(), values.max()
    if (values == np.rint(values)).all() and high - low < 1e6:
        width = np.ceil((high - low + 1) / most)
        edges = low - 0.5 + width * np.arange(np.ceil((high - low + 1) / width) + 1)
    else:
        edges = np.linspace(low, high, most + 1)
    return np.histogram(values, edges)


def column_overview(frame: pd.DataFrame) -> pd.DataFrame:
    """One row per column: `type`, the `missing` share, its `values` in a few words, and `bars` for their spread.

    In a large table the bars, and the labels that are named, come from a seeded sample of the rows.
    """
    most_rows = min(50_000, max(500, _SAMPLE_CELLS // frame.shape[1]))
    sample = frame.sample(most_rows, random_state=0) if len(frame) > most_rows else frame
    rows = [_overview(column, sample[name]) for name, column in frame.items()]
    return pd.DataFrame(rows, index=frame.columns, columns=["type", "missing", "values", "bars"])


def _overview(column: pd.Series, sample: pd.Series) -> tuple[str, float, str, list[int]]:
    kind = {"i": "number", "f": "number", "M": "date"}.get(column.dtype.kind, "category")
    missing = float(np.mean(pd.isna(column.array)))
    if missing == 1:
        return kind, missing, "", []
    if kind == "category":
        counts = sample.value_counts()
        named = ", ".join(shortened(name, 16) for name in counts.index[:3])
        return kind, missing, named + ", …" * (len(counts) > 3), counts.iloc[:_BARS].tolist()
    low, high = np.fmin.reduce(column.to_numpy()), np.fmax.reduce(column.to_numpy())
    span = " to ".join(str(end)[:10] if kind == "date" else _number(end) for end in (low, high))
    present = sample.to_numpy()[~np.isnan(sample.to_numpy())].astype(float)
    return kind, missing, span, _binned(present, _BARS)[0].tolist() if len(present) else []


def _number(value: float) -> str:
    return f"{value:,.0f}" if 10_000 <= abs(value) < 1e15 else f"{value:.4g}"
