"""The walkthrough as one HTML file that needs no network."""

import base64
import hashlib
import json
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from inspect import getfullargspec
from typing import Any

import pandas as pd
import plotly.io
from plotly.offline import get_plotlyjs

from cvcore.analysis.metric_table import metric_methods, metric_table
from cvcore.charts.style import CONFIG, LIGHT
from cvcore.errors import InputError
from cvcore.export.appendix import appendix_sections
from cvcore.export.record import record
from cvcore.export.walkthrough import ReportStep, Walkthrough, walkthrough
from cvcore.export.walkthrough.step import Chart
from cvcore.runtime.progress import with_progress
from cvcore.scoring import Result
from cvcore.scoring.choice import MetricChoice
from cvcore.settings import Setting
from cvcore.words import listed, quoted

IMAGE_FORMAT = Setting("Image format", "png", choices=("png", "svg"))
_DRAW = """
for (const data of document.querySelectorAll("script[data-chart]")) {
  Plotly.newPlot(data.previousElementSibling, JSON.parse(data.textContent));
}
"""


@with_progress("Writing the report")
def to_html(
    result: Result,
    model: str | None = None,
    metric: MetricChoice = None,
    *,
    title: str | None = None,
    note: str | None = None,
    appendix: bool = False,
    image_format: str = "png",
    **contents: Any,
) -> str:
    """Explain a result step by step, in one HTML file that needs no network.

    Parameters
    ----------
    result : Result
    model : str, optional
        One of `result.models`; by default the decision's, or else the first.
    metric : str or function, optional
        By default, `lead_metric(result)`.
    title, note : str, optional
        The heading, and a note under it.
    appendix : bool
        Add what a reviewer asks for: methods, predictors, events, sensitivity, calibration and subgroups.
    image_format : {"png", "svg"}
        What the charts' camera saves.
    rows : bool, default False
        Let rows of the table in, and the names of its groups.
    decision : Decision, optional
        A cut-off, from `decide`.
    second_file : path, Table or DataFrame, optional
        New rows to predict and, if they have the target, to test on.
    importance : Importance or bool, default True
        What the model relies on. True measures it, which fits every fold again. False leaves it out.
    findings : list of Finding, optional
        From `audit`. By default the audit runs, and may fit more models.
    comparison, tuning, tested, nested : optional
        From `compare_models`, `tune`, `tuning.test` and `nested`. A result with several models brings its own
        comparison, and a `Tuned` model its own nested search.

    Returns
    -------
    str
        To be saved as UTF-8.
    """
    IMAGE_FORMAT.check("image_format", image_format)
    known = ["title", "note", *getfullargspec(walkthrough).kwonlyargs, "appendix", "image_format"]
    if unknown := [name for name in contents if name not in known]:
        raise InputError(f"A report has no option {quoted(unknown[0])}. Use {listed(known, len(known), 'or')}.")
    story = walkthrough(result, model, metric, **contents)
    return document(story, str(title or ""), str(note or ""), image_format, appendix)


def document(story: Walkthrough, title: str, note: str, image_format: str, with_appendix: bool = False) -> str:
    """Return a walkthrough as HTML. Nothing is fitted."""
    title, scripts = title.strip() or story.title, [get_plotlyjs(), _DRAW]
    # Only these two scripts may run, and nothing may be fetched. Charts are saved by way of blob and data addresses.
    policy = f"default-src 'none'; script-src {' '.join(map(_hash, scripts))}; style-src 'unsafe-inline'; "
    policy += "img-src data: blob:; base-uri 'none'; form-action 'none'"
    sections = [_section(place, step, image_format) for place, step in enumerate(story.steps, 1)]
    return f"""<!DOCTYPE html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{escape(title)}</title>
<style>{files("cvcore.export").joinpath("document.css").read_text("utf-8")}</style>
</head>
<body>
<header>
<h1>{escape(title)}</h1>
{f'<p class="note">{escape(note.strip())}</p>' if note.strip() else ""}
<div class="summary">{_tags("p", story.summary)}</div>
</header>
{"".join(sections)}
{_appendix(story, image_format) if with_appendix else ""}
{_closing(story, with_appendix)}
{"".join(f"<script>{script}</script>" for script in scripts)}
</body>
</html>
"""


def _hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _tags(tag: str, texts: Iterable[object]) -> str:
    return "".join(f"<{tag}>{escape(str(text))}</{tag}>" for text in texts)


def _section(place: int, step: ReportStep, image_format: str) -> str:
    points = "".join(
        f'<div class="point">{_tags("h3", [head])}{_tags("p", [text])}</div>' for head, text in step.points
    )
    rows = ""
    if step.rows is not None:
        rows = f"<section><h3>The rows it got most wrong</h3>{_table(step.rows, 'rows')}</section>"
    return f"""<section>
<h2>{place}. {escape(step.question)}</h2>
<p class="answer">{escape(step.answer)}</p>
{points}{_tags("p", step.details)}{_chart(step.chart, step.name, step.answer, image_format) if step.chart else ""}
</section>
{rows}"""


def _chart(chart: Chart, name: str, about: str, image_format: str) -> str:
    figure = json.loads(plotly.io.to_json(chart(LIGHT), validate=False))
    image = {"format": image_format, "filename": name, "scale": 2}
    data = json.dumps(figure | {"config": CONFIG | {"toImageButtonOptions": image}}).replace("<", "\\u003c")
    place = f'<div class="chart" role="img" aria-label="Chart: {escape(about)}"></div>'
    return f'{place}<script type="application/json" data-chart>{data}</script>'


def _table(frame: pd.DataFrame, kind: str) -> str:
    body = "".join(f"<tr>{_tags('td', row)}</tr>" for row in frame.itertuples(index=False))
    return f'<div class="table {kind}"><table><tr>{_tags("th", frame.columns)}</tr>{body}</table></div>'


def _metrics(frame: pd.DataFrame) -> str:
    """Return the table of metrics, with each meaning on its own line so that wide numbers cannot squeeze it."""
    figures = frame.drop(columns="Meaning")
    body = "".join(
        f'<tr>{_tags("td", row)}</tr><tr><td colspan="{len(row)}">{escape(meaning)}</td></tr>'
        for row, meaning in zip(figures.itertuples(index=False), frame.Meaning, strict=True)
    )
    return f'<div class="table metrics"><table><tr>{_tags("th", figures.columns)}</tr>{body}</table></div>'


def _appendix(story: Walkthrough, image_format: str) -> str:
    html = ["<h1>Appendix for reviewers</h1>"]
    for section in appendix_sections(story.subject):
        html.append(f"<section><h2>{escape(section.title)} <small>{escape(section.caption)}</small></h2>")
        for part in section.parts:
            if isinstance(part, str):
                html.append(_tags("p", [part]))
            elif isinstance(part, pd.DataFrame):
                html.append(_table(part, "figures"))
            else:
                html.append(_chart(part, section.title, section.title, image_format))
        html.append("</section>")
    return f'<div class="appendix">{"".join(html)}</div>'


def _closing(story: Walkthrough, with_spec: bool) -> str:
    subject = story.subject
    facts = "".join(_tags("dt", [name]) + _tags("dd", [fact]) for name, fact in record(subject, with_spec).items())
    return f"""<section><h2>Every metric</h2>{_metrics(metric_table(subject.result, subject.model))}
{_tags("p", [metric_methods(subject.result, subject.model)])}</section>
<section><h2>For the record</h2><dl>{facts}</dl></section>"""
