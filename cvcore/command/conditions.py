"""What a result must meet for a CI job to pass."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from cvcore.checks import CHECKS, Finding
from cvcore.errors import InputError
from cvcore.scoring import METRICS, Result
from cvcore.words import listed, quoted

SEVERITIES = ("flatters", "distorts", "caution")
"""Most serious first. Failing on one also fails on those before it."""


@dataclass(frozen=True)
class Outcome:
    condition: str
    passed: bool
    message: str


@dataclass(frozen=True)
class ScoreLimit:
    """The worst score that passes. Without a metric, it is on the one that is reported."""

    option: str
    text: str
    metric: str | None
    value: float

    @classmethod
    def parse(cls, option: str, text: str) -> "ScoreLimit":
        """Return the limit that "roc_auc=0.8", "accuracy=90%" or "0.8" states."""
        metric, _, figure = (part.strip() for part in text.rpartition("="))
        try:
            value = float(Decimal(figure.removesuffix("%")) / (100 if figure.endswith("%") else 1))
        except (InvalidOperation, OverflowError):
            value = math.nan
        if not math.isfinite(value):
            raise InputError(f"{option} cannot be {quoted(text)}. Give a metric and a number, such as roc_auc=0.8.")
        if metric and metric not in METRICS:
            raise InputError(f"There is no metric {quoted(metric)}. Choose {listed(METRICS, len(METRICS), 'or')}.")
        return cls(option, text, metric or None, value)

    def judge(self, result: Result, reported: str) -> Outcome:
        score = result.score(None, self.metric or reported)
        metric, condition = score.metric, f"{self.option} {self.text}"
        if self.option == "--fail-over" and metric.higher_is_better:
            raise InputError(f"{condition}: a higher {metric.in_sentence} is better. Use --fail-under.")
        if self.value > 1 and metric.higher_is_better:
            raise InputError(f"{condition}: {metric.in_sentence} is never above 1. Write 80% as 0.8 or 80%.")
        if math.isnan(score.estimate):
            return Outcome(condition, False, f"{result.title()} has no {metric.in_sentence} here. {score.note}")
        passed = metric.sign * (score.estimate - self.value) >= 0
        alike = metric.format(score.estimate) == metric.format(self.value)
        own, bar = (str(each) if alike else metric.format(each) for each in (score.estimate, self.value))
        side = "under" if metric.higher_is_better else "over"
        side = f"not {side}" if passed else side
        return Outcome(condition, passed, f"{result.title()} has {metric.in_sentence} {own}, which is {side} {bar}.")


@dataclass(frozen=True)
class FindingBan:
    """Findings that fail the job: those of a severity or a more serious one, or the one with a code."""

    name: str

    def __post_init__(self) -> None:
        if self.name not in (known := [*SEVERITIES, *CHECKS]):
            raise InputError(f"--fail-on cannot be {quoted(self.name)}. Choose {listed(known, len(known), 'or')}.")

    def judge(self, findings: Sequence[Finding]) -> Outcome:
        titles = [f"{each.title} ({each.code})." for each in findings if each.matters and self._covers(each)]
        return Outcome(f"--fail-on {self.name}", not titles, " ".join(titles) or "There is no such finding.")

    def _covers(self, finding: Finding) -> bool:
        if self.name in SEVERITIES:
            return finding.severity in SEVERITIES[: SEVERITIES.index(self.name) + 1]
        return finding.code == self.name and finding.severity != "handled"
