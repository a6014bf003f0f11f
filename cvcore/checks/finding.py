"""A finding, and the answers to it, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from cvcore.display import Displayed
from cvcore.techniques import Technique

Severity = Literal["flatters", "distorts", "handled", "caution"]
"""In rank order: the score may be too good; it may be off either way; it already allows for this; read it
with this in mind."""
SEVERITY_WORDS = {"flatters": "May flatter", "distorts": "May mislead", "handled": "Handled", "caution": "Keep in mind"}

RemedyView = Literal["table", "models", "rows", "cut-off"]
"""The table and its columns; the comparison of models; the learning curve; where to draw the line."""


@dataclass(frozen=True)
class Answer:
    """A reply to a finding's question, or a remedy. Whatever it does not mention stays as it is."""

    label: str
    setting: str = ""
    """Ends a sentence that starts with its score: "on speakers it has not heard"."""
    overrides: Mapping[str, Any] = field(default_factory=dict)
    """For `define_problem`, on top of the problem's own. None goes back to guessing."""
    technique: Technique | Literal["recommended"] | None = None
    metric: str | None = None
    model: str | None = None
    """The key of another model to use."""
    params: Mapping[str, Any] = field(default_factory=dict)
    """For the model, on top of its own."""
    view: RemedyView | None = None
    """Where to look, if the remedy is not a setting."""
    current: bool = False
    """Whether the audited result already follows it."""
    score: float | None = None
    """On the finding's metric, once measured."""


MORE_ROWS = Answer("See if more rows would help", view="rows")
COMPARE_MODELS = Answer("Compare models", view="models")


@dataclass(frozen=True, repr=False)
class Finding(Displayed):
    """A reason to doubt a score, with its evidence. `audit` makes it.

    Attributes
    ----------
    code : str
        A stable name, such as "target-leak".
    severity : {"flatters", "distorts", "handled", "caution"}
    title, message : str
    columns : tuple of str
        The columns that it is about.
    answers : tuple of Answer
        What can be done about it.
    """

    title: str
    severity: Severity
    evidence: str
    columns: tuple[str, ...] = ()
    question: str = ""
    answers: tuple[Answer, ...] = ()
    """To a question, the cautious answer comes first."""
    metric: str | None = None
    """What the answers are scored on."""
    effect: str = ""
    sampled: bool = False
    """Whether the answers were scored on a sample of the rows, so that choosing one gives a slightly other figure."""
    code: str = ""
    example: str = ""
    """The words of `evidence` that quote someone's identifier, for a report to leave out."""

    def __str__(self) -> str:
        return f"{SEVERITY_WORDS[self.severity]}: {self.title}. {self.message}"

    def __repr__(self) -> str:
        return f"<Finding {self.code}: {self}>"

    @property
    def matters(self) -> bool:
        """False when every answer gave the same score, which leaves nothing to ask."""
        return bool(self.answers) or not self.effect

    @property
    def message(self) -> str:
        return f"{self.evidence} {self.effect}".strip()


class Findings(list[Finding], Displayed):
    """A list of findings, which a notebook shows as sentences."""
