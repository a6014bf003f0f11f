"""The score within each value of a column."""

import numpy as np
import plotly.graph_objects as go

from cvcore.analysis.decision import Decision
from cvcore.analysis.subgroup_wording import subgroup_counts
from cvcore.analysis.subgroups import overall_score, subgroups
from cvcore.charts.marks import line, named_rows, open_spans, padded_axis, points, text_above, two_lines
from cvcore.charts.style import LIGHT, Theme, faded, figure, labels
from cvcore.scoring import Result

MOST_VALUES = 12


def subgroups_chart(
    result: Result,
    by: str,
    metric: str | None = None,
    theme: Theme = LIGHT,
    model: str | None = None,
    decision: Decision | None = None,
) -> go.Figure:
    """Return a line for each value, with its count and interval. Of many values, those most surely weak are drawn."""
    every = subgroups(result, by, metric, model=model, decision=decision)
    scored, overall = result.score(model, metric).metric, overall_score(result, metric, model, decision)
    at_best = every.high if scored.higher_is_better else -every.low
    table = every.loc[at_best.sort_values(kind="stable").index[:MOST_VALUES]] if len(every) > MOST_VALUES else every
    rows = np.arange(len(table))
    # One small subgroup's interval must not squeeze all the others together.
    reach = np.nan_to_num(np.fmin(table.high - table.estimate, table.estimate - table.low).median(), posinf=0) * 2
    ends = [np.clip(end, table.estimate - reach, table.estimate + reach) for end in (table.low, table.high)]
    limits = np.concatenate([table.low, table.high] if scored.percent else ends)
    axis = padded_axis(scored, [overall, *table.estimate, *limits], 0.08)
    if len(table) < len(every):
        axis["title"] = {"text": f"{scored.title} (the weakest {len(table)} of {len(every)} values)"}
    written = [scored.format(estimate) for estimate in table.estimate]
    hover = [
        f"{score} ({scored.format_interval(*ends)})"
        for score, *ends in zip(written, table.low, table.high, strict=True)
    ]
    # The halo keeps a figure legible where the dashed line runs through it.
    halo = {"shadow": ", ".join([f"0 0 3px {theme.paper}"] * 6)}
    traces = [
        line([overall] * 2, [-0.5, len(table) - 0.5], theme.muted, f"All rows: {scored.format(overall)}", "dash", 1.5),
        open_spans(rows, table.low.to_numpy(), table.high.to_numpy(), axis, faded(theme.test, 0.45), 4)
        | {"name": "95% interval", "showlegend": True},
        points(table.estimate, rows, theme.test, "", hover, textfont=halo, **text_above(written)),
    ]
    counts = [
        count + (", no score" if np.isnan(estimate) else "")
        for count, estimate in zip(subgroup_counts(result, table), table.estimate, strict=True)
    ]
    names = [two_lines(value, count, theme) for value, count in zip(labels(table.value), counts, strict=True)]
    return figure(traces, theme, 110 + 46 * len(table), xaxis=axis, yaxis=named_rows(names) | {"showgrid": False})
