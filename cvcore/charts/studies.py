"""One model under different techniques, numbers of folds, targets, sizes and columns."""

import numpy as np
import plotly.graph_objects as go

from cvcore.analysis.wording import fit_time, gap_in_words
from cvcore.charts.marks import (
    TEST_ROWS,
    TRAINING_ROWS,
    band,
    joined_points,
    named_rows,
    padded_axis,
    points,
    two_lines,
)
from cvcore.charts.style import LIGHT, NUMBERS, Theme, faded, figure, label, labels, metric_axis
from cvcore.scoring import METRICS
from cvcore.studies.curve import LearningCurve
from cvcore.studies.importance import Importance
from cvcore.studies.permutation import PermutationTest
from cvcore.studies.sweep import Sweep
from cvcore.studies.technique_comparison import TRAINING, TechniqueComparison
from cvcore.words import counted

MOST_COLUMNS = 10


def techniques_chart(found: TechniqueComparison, theme: Theme = LIGHT) -> go.Figure:
    """Return each technique's score, with a dot per seed, from `compare_techniques`."""
    table, metric = found.table.set_index("technique"), found.metric
    scores = found.scores.assign(row=table.index.get_indexer(found.scores.technique))
    # Equal scores fan out, so that they can be counted.
    alike = scores.groupby(["row", "score"])
    ties = alike.row.transform("size")
    scores["row"] += (alike.cumcount() - (ties - 1) / 2) * 0.7 / ties.clip(lower=5)
    fair, own = scores.technique.map(table.fair), scores.technique == TRAINING
    kinds = [
        (scores[own], theme.train_mark, "", "diamond"),
        (scores[fair], theme.test, "One seed" if (fair | own).all() else "Suits these rows", "circle"),
        (scores[~fair & ~own], theme.muted, "Ignores groups or time", "circle-open"),
    ]
    traces = [
        points(rows.score, rows.row, colour, name, map(metric.format, rows.score), symbol=symbol, opacity=0.7, size=8)
        for rows, colour, name, symbol in kinds
    ]
    means, stroke = table["mean"][1:], {"symbol": "line-ns-open", "size": 26}
    traces.append(points(means, range(1, len(table)), theme.ink, "Average", map(metric.format, means), **stroke))
    names = [
        two_lines(row.Index, f"{counted(row.fits, 'fit')}, {fit_time(row.seconds)}", theme)
        for row in table.itertuples()
    ]
    return figure(traces, theme, 110 + 52 * len(table), xaxis=metric_axis(metric), yaxis=named_rows(names))


def sweep_chart(found: Sweep, theme: Theme = LIGHT) -> go.Figure:
    """Return the score against the number of folds, from `sweep_k`."""
    table, metric = found.table, found.metric
    traces = [
        band(table.index, table.low, table.high, theme.test, "Lowest to highest seed"),
        joined_points(table.index, table.estimate, theme.test, "Average", hover=map(metric.format, table.estimate)),
    ]
    ticks = {"tickvals": list(table.index), "ticktext": [f"{k:,}" for k in table.k], "title": {"text": "Folds (k)"}}
    has_spread = not (table.low == table.high).all()
    return figure(traces if has_spread else traces[1:], theme, xaxis=ticks, yaxis=metric_axis(metric))


def permutation_chart(found: PermutationTest, theme: Theme = LIGHT) -> go.Figure:
    """Return the real score among those on shuffled targets, from `permutation_test`."""
    metric, chance = found.metric, found.chance_scores
    width = (np.ptp(np.append(chance, found.score)) or 1.0) / 50
    # Bins start from the real score, so that none straddles it.
    bins, counts = np.unique(np.floor(metric.sign * (chance - found.score) / width), return_counts=True)
    ceiling = 1 if metric.higher_is_better and metric.key in METRICS else np.inf
    middles = np.minimum(found.score + metric.sign * (bins + 0.5) * width, ceiling - width / 2)
    bars = {"type": "bar", "x": middles.tolist(), "y": counts.tolist(), "width": 0.9 * width, "hoverinfo": "y"}
    real = f"Real target: {metric.format(found.score)}"
    traces = [
        bars | {"name": "Scrambled targets", "marker": {"color": theme.train_mark}},
        joined_points([found.score] * 2, [0, int(counts.max())], theme.test, real, size=[0, 13]),
    ]
    across = padded_axis(metric, [*middles, found.score], 0.04)
    across["range"][1] = min(across["range"][1], ceiling)
    return figure(traces, theme, xaxis=across, yaxis={"title": {"text": "Runs"}, "tickformat": "d"})


def learning_chart(found: LearningCurve, theme: Theme = LIGHT) -> go.Figure:
    """Return the score against the number of training rows, from `learning_curve`."""
    table, metric, rows = found.table, found.metric, found.table.training_rows
    traces = [
        joined_points(rows, table.score, theme.test, TEST_ROWS, hover=map(metric.format, table.score)),
        band(rows, table.low, table.high, theme.test, "95% interval"),
        joined_points(
            rows, table.training, theme.train_mark, TRAINING_ROWS, "dash", hover=map(metric.format, table.training)
        ),
    ]
    across = {"title": {"text": "Number of training rows"}, "tickformat": ",d", "rangemode": "tozero"}
    return figure(traces, theme, xaxis=across, yaxis=metric_axis(metric))


def importance_chart(found: Importance, theme: Theme = LIGHT) -> go.Figure:
    """Return how much worse the score gets with each column scrambled, from `importance`."""
    table, metric = found.table.head(MOST_COLUMNS), found.metric
    scale, unit = (100, ", in points") if metric.percent else (1, "")
    by_fold = scale * found.folds[table.column].to_numpy()
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": (scale * table.loss).tolist(),
        "y": list(table.index),
        "width": 0.7,
        "name": "Overall",
        "marker": {"color": faded(theme.test, 0.45)},
        "hoverinfo": "text",
        "hovertext": [f"{gap_in_words(loss, metric)} worse" for loss in table.loss],
    }
    dots = points(by_fold.ravel(), np.tile(table.index, len(by_fold)), theme.test, "One fold", size=5, opacity=0.7)
    shown = f"<br>(the top {len(table)} of {len(found.table):,} columns)" if len(table) < len(found.table) else ""
    title = {"text": f"{metric.title}:<br>how much worse{unit}{shown}"}
    axis = {"title": title, "tickformat": NUMBERS, "zeroline": True, "zerolinecolor": theme.muted}
    names = [
        two_lines(name, label(direction, 60), theme)
        for name, direction in zip(labels(table.column, 32), table.direction.where(table.clear, ""), strict=True)
    ]
    height = 140 + 40 * max(len(table), 2)
    return figure([bars, dots], theme, height, xaxis=axis, yaxis=named_rows(names) | {"showgrid": False})
