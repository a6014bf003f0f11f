"""One step of the walkthrough, as data, and what every step is written from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from cvcore.analysis.decision import Decision
from cvcore.analysis.subgroups import error_in_units, subgroups
from cvcore.charts.style import Theme
from cvcore.checks import Finding
from cvcore.final import SecondFile
from cvcore.models import Learner
from cvcore.models.columns import columns_of
from cvcore.problem.identifiers import identifiers_of
from cvcore.scoring import Metric, Result, Score
from cvcore.studies.importance import Importance

Chart = Callable[[Theme], go.Figure]


@dataclass(frozen=True, eq=False)
class ReportStep:
    """A question, its answer and a chart. All its text is plain, and must be escaped by whatever shows it."""

    name: str
    question: str
    answer: str
    details: Sequence[str] = ()
    chart: Chart | None = None
    points: Sequence[tuple[str, str]] = ()
    """Each a heading and its text."""
    rows: pd.DataFrame | None = None
    """Rows of the user's table, only if they were asked for."""
    gist: str = ""
    """What the report's opening summary says of it, if anything."""


@dataclass(frozen=True, eq=False)
class Subject:
    """One model of a result, by one metric, with what else is known of it."""

    result: Result
    model: str
    metric: str | Metric
    findings: Sequence[Finding]
    with_rows: bool
    decision: Decision | None = None
    importance: Importance | None = None
    second_file: SecondFile | None = None

    @property
    def learner(self) -> Learner:
        return self.result.run(self.model).learner

    @property
    def score(self) -> Score:
        return self.result.score(self.model, self.metric)

    @property
    def error(self) -> str | None:
        """For a regression, the key of the error in the target's units that the verdict quotes."""
        return error_in_units(self.result, self.metric)

    @property
    def weakest(self) -> pd.DataFrame:
        return subgroups(self.result, metric=self.error, model=self.model, decision=self.decision)

    @property
    def warning(self) -> list[str]:
        """What must be said wherever the score is, if anything."""
        titles = [finding.title for finding in self.findings if finding.severity == "flatters"]
        return [f"The score may be too good. {'. '.join(titles)}."] if titles else []

    @cached_property
    def private_columns(self) -> frozenset[str]:
        """The columns whose values could identify someone. Empty if rows may be shown."""
        problem = self.result.problem
        names = [name for name in identifiers_of(problem) if problem.roles[name].kind != "time"]
        return frozenset(() if self.with_rows else [*names, *columns_of(problem).texts])

    def may_name(self, column: str) -> bool:
        """Return whether the report may quote this column's values."""
        return column not in self.private_columns

    def is_in(self, other: Result) -> bool:
        """Return whether another result has this model, with the same settings."""
        return self.learner in [run.learner for run in other.runs.values()]

    def chart(self, draw: Callable[..., go.Figure], **options: Any) -> Chart:
        """Return `draw` bound to this result and model, so that it needs only a theme."""
        return partial(draw, self.result, model=self.model, **options)
