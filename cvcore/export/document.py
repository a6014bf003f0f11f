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
from cvcore.export.record import record
from cvcore.export.walkthrough import Step, Walkthrough, walkthrough
from cvcore.scoring import Result
from cvcore.settings import Setting
from cvcore.words import listed, quoted

IMAGE_FORMAT = Setting("Image format", "png", choices=("png", "svg"))
_DRAW = """
for (const data of document.querySelectorAll("script[data-chart]")) {
  Plotly.newPlot(data.previousElementSibling, JSON.parse(data.textContent));
}
"""


def to_html(
    result: Result,
    model: str | None = None,
    metric: str | None = None,
    *,
    title: str | None = None,
    note: str | None = None,
    image_format: str = "png",
    **contents: Any,
) -> str:
    """Save it as UTF-8. It holds no row of the table unless `rows=True`; see `walkthrough` for the other keywords."""
    IMAGE_FORMAT.check("image_format", image_format)
    known = getfullargspec(walkthrough).kwonlyargs
    if unknown := [name for name in contents if name not in known]:
        raise InputError(f"A report has no option {quoted(unknown[0])}. Use title, note, {listed(known, 10, 'or')}.")
    return document(walkthrough(result, model, metric, **contents), str(title or ""), str(note or ""), image_format)


def document(story: Walkthrough, title: str, note: str, image_format: str) -> str:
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
{_appendix(story)}
{"".join(f"<script>{script}</script>" for script in scripts)}
</body>
</html>
"""


def _hash(script: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _tags(tag: str, texts: Iterable[object]) -> str:
    return "".join(f"<{tag}>{escape(str(text))}</{tag}>" for text in texts)


def _section(place: int, step: Step, image_format: str) -> str:
    points = "".join(
        f'<div class="point">{_tags("h3", [head])}{_tags("p", [text])}</div>' for head, text in step.points
    )
    rows = ""
    if step.rows is not None:
        rows = f"<section><h3>The rows it got most wrong</h3>{_table(step.rows, 'rows')}</section>"
    return f"""<section>
<h2>{place}. {escape(step.question)}</h2>
<p class="answer">{escape(step.answer)}</p>
{points}{_tags("p", step.details)}{_chart(step, image_format)}
</section>
{rows}"""


def _chart(step: Step, image_format: str) -> str:
    if step.chart is None:
        return ""
    figure = json.loads(plotly.io.to_json(step.chart(LIGHT), validate=False))
    image = {"format": image_format, "filename": step.name, "scale": 2}
    data = json.dumps(figure | {"config": CONFIG | {"toImageButtonOptions": image}}).replace("<", "\\u003c")
    place = f'<div class="chart" role="img" aria-label="Chart: {escape(step.answer)}"></div>'
    return f'{place}<script type="application/json" data-chart>{data}</script>'


def _table(frame: pd.DataFrame, kind: str) -> str:
    body = "".join(f"<tr>{_tags('td', row)}</tr>" for row in frame.itertuples(index=False))
    return f'<div class="table {kind}"><table><tr>{_tags("th", frame.columns)}</tr>{body}</table></div>'


def _appendix(story: Walkthrough) -> str:
    subject = story.subject
    facts = "".join(_tags("dt", [name]) + _tags("dd", [fact]) for name, fact in record(subject).items())
    return f"""<section><h2>Every metric</h2>{_table(metric_table(subject.result, subject.model), "metrics")}
{_tags("p", [metric_methods(subject.result, subject.model)])}</section>
<section><h2>For the record</h2><dl>{facts}</dl></section>"""
