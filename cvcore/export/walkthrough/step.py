"""One step of the walkthrough, as data, and what every step is written from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from cvcore.charts.style import Theme
from cvcore.checks import Finding
from cvcore.models import Learner
from cvcore.scoring import Metric, Result, Score

Chart = Callable[[Theme], go.Figure]


@dataclass(frozen=True, eq=False)
class Step:
    """All its text is plain, and must be escaped by whatever shows it."""

    name: str
    question: str
    answer: str
    details: Sequence[str] = ()
    chart: Chart | None = None
    points: Sequence[tuple[str, str]] = ()
    """Each a heading and its text."""
    rows: pd.DataFrame | None = None
    """Rows of the user's table, only if they were asked for."""


@dataclass(frozen=True, eq=False)
class Subject:
    """One model of a result, by one metric."""

    result: Result
    model: str
    metric: str | Metric
    findings: Sequence[Finding]
    with_rows: bool

    @property
    def learner(self) -> Learner:
        return self.result.run(self.model).learner

    @property
    def score(self) -> Score:
        return self.result.score(self.model, self.metric)

    @property
    def warning(self) -> list[str]:
        """What must be said wherever the score is, if anything."""
        titles = [finding.title for finding in self.findings if finding.severity == "flatters"]
        return [f"The score may be too good. {'. '.join(titles)}."] if titles else []

    def is_in(self, other: Result) -> bool:
        return self.learner in [run.learner for run in other.runs.values()]

    def chart(self, draw: Callable[..., go.Figure], **options: Any) -> Chart:
        return partial(draw, self.result, model=self.model, **options)


def of_100(share: float) -> str:
    """'about 95'. Rounding never makes all out of most, or none out of a few."""
    if share in (0, 1):
        return "all 100" if share else "none"
    count = round(100 * share)
    return "more than 99" if count == 100 else f"about {count}" if count else "fewer than 1"
