"""What `foldwise check` prints: sentences for a person, or JSON for a program."""

import json
import math
import shutil
import sys
import textwrap
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from cvcore.checks import SEVERITY_WORDS, Finding, all_clear
from cvcore.command.conditions import Outcome
from cvcore.scoring import Result, setting_in_words, verdict
from cvcore.spec import Spec
from cvcore.words import quoted

WIDEST = 100


@dataclass(frozen=True)
class Checked:
    result: Result
    spec: Spec
    metric: str
    findings: Sequence[Finding]
    outcomes: Sequence[Outcome]
    target_is_guessed: bool

    @property
    def passed(self) -> bool:
        return all(each.passed for each in self.outcomes)

    @property
    def notes(self) -> list[str]:
        """What was assumed about the file."""
        problem = self.result.problem
        guess = f"The target {quoted(problem.target)} is a guess. Choose another with --target."
        return [guess, *problem.table.notes] if self.target_is_guessed else list(problem.table.notes)


def as_text(checked: Checked) -> str:
    result, findings = checked.result, list(checked.findings)
    blocks = [
        [_wrapped(verdict(result, model, checked.metric)) for model in result.contenders or [result.name()]],
        [_wrapped(setting_in_words(result, checked.metric)), *map(_wrapped, checked.notes)],
        [_wrapped(all_clear(findings))],
        *(
            [_wrapped(f"{SEVERITY_WORDS[each.severity]}: {each.title} ({each.code})"), _wrapped(each.message, "  ")]
            for each in findings
            if each.matters
        ),
        [
            printable(f"{'Passed' if each.passed else 'FAILED'} {each.condition}: {each.message}")
            for each in checked.outcomes
        ],
    ]
    return "\n\n".join(filter(None, map("\n".join, blocks)))


def as_json(checked: Checked) -> str:
    """Return strict JSON, in which an undefined score and an interval's missing limit are null."""
    result = checked.result
    described = ("code", "severity", "title", "message", "columns", "question", "matters")
    contents = {
        "verdict": verdict(result, None, checked.metric),
        "model": result.name(),
        "metric": checked.metric,
        "passed": checked.passed,
        "conditions": [asdict(each) for each in checked.outcomes],
        "summary": [{name: _finite(v) for name, v in row.items()} for row in result.summary.to_dict("records")],
        "findings": [{name: getattr(each, name) for name in described} for each in checked.findings],
        "notes": [setting_in_words(result, checked.metric), *checked.notes],
        "spec": json.loads(checked.spec.to_json()),
    }
    return json.dumps(contents, indent=2, allow_nan=False)


def printable(text: object) -> str:
    """Return text with no line breaks, and none of the control characters that a terminal would act on."""
    return "".join(filter(str.isprintable, " ".join(str(text).split())))


def _wrapped(text: str, indent: str = "") -> str:
    """Return a paragraph wrapped for a terminal. In a pipe or a log it stays one line, so that it can be searched."""
    width = min(shutil.get_terminal_size().columns, WIDEST) if sys.stdout.isatty() else sys.maxsize
    return textwrap.fill(printable(text), width, initial_indent=indent, subsequent_indent=indent)


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value
