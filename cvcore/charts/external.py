"""A second file's score beside the cross-validated one."""

import plotly.graph_objects as go

from cvcore.charts.marks import named_rows, open_spans, padded_axis, points, text_above
from cvcore.charts.style import LIGHT, Theme, faded, figure
from cvcore.final import ExternalTest


def external_chart(test: ExternalTest, theme: Theme = LIGHT) -> go.Figure:
    """Return both scores, with their 95% intervals."""
    scores, metric = (test.cross_validated, test.external), test.external.metric
    estimates, (low, high) = [each.estimate for each in scores], zip(*(each.interval for each in scores), strict=True)
    axis = padded_axis(metric, [*estimates, *low, *high], 0.15)
    traces = [
        open_spans([0, 1], low, high, axis, faded(theme.test, 0.45), 4),
        points(estimates, [0, 1], theme.test, "", map(str, scores), **text_above(map(metric.format, estimates))),
    ]
    names = named_rows(["Cross-validation", "Second file"]) | {"showgrid": False}
    return figure(traces, theme, 190, xaxis=axis, yaxis=names)
