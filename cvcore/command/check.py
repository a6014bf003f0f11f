"""`foldwise check`: from a file to a verdict, a report and an exit status."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from cvcore.analysis.deciding import decide
from cvcore.checks import audit
from cvcore.command import output
from cvcore.command.conditions import FindingBan, ScoreLimit
from cvcore.command.options import CommandOptions, read_and_choose
from cvcore.errors import InputError
from cvcore.export import to_html
from cvcore.runtime.progress import progress_bar
from cvcore.studies.replay import run
from cvcore.words import quoted


def check(
    file: str,
    *,
    as_json: bool,
    report: str | None,
    save_spec: str | None,
    fail_under: Sequence[str],
    fail_over: Sequence[str],
    fail_on: Sequence[str],
    **choices: Any,
) -> int:
    """Evaluate a file, write what was asked for, and print the outcome. The keywords are the command's options.

    Returns 0, or 1 if a condition fails. Bad input raises InputError before anything is printed.
    """
    options = CommandOptions(**choices)
    limits = [ScoreLimit.parse("--fail-under", text) for text in fail_under]
    limits += [ScoreLimit.parse("--fail-over", text) for text in fail_over]
    bans = [FindingBan(name) for name in fail_on]
    _check_destination("--save-spec", save_spec, [file])
    _check_destination("--report", report, [file, options.spec, save_spec])

    table, spec = read_and_choose(file, options)
    terminal = sys.stderr if sys.stderr.isatty() else None
    with progress_bar("Validating", terminal):
        result = run(spec, table)
    metric = result.score(None, spec.metric).metric.key
    outcomes = [limit.judge(result, metric) for limit in limits]
    with progress_bar("Checking", terminal):
        findings = audit(result, metric=metric)
    outcomes += [ban.judge(findings) for ban in bans]
    settled = replace(result.spec, metric=spec.metric, decision=spec.decision, pages=spec.pages)
    guessed = "target" not in spec.problem and not spec.predictions
    checked = output.Checked(result, settled, metric, findings, outcomes, guessed)

    if report is not None:
        with progress_bar("Writing the report", terminal):
            decision = decide(result, **spec.decision) if spec.decision else None
            _write(report, to_html(result, metric=metric, findings=findings, decision=decision))
    if save_spec is not None:
        _write(save_spec, settled.to_json() + "\n")
    text, encoding = (output.as_json if as_json else output.as_text)(checked), sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))
    return 0 if checked.passed else 1


def _check_destination(option: str, path: str | None, in_use: Sequence[str | None]) -> None:
    """Refuse now what would fail after the fitting, or would write over another of the command's files."""
    if path is None:
        return
    place = _real(path)
    if place in [_real(each) for each in in_use if each]:
        raise InputError(f"{option} would write over {quoted(path)}, which is in use. Give another name.")
    if os.path.isdir(place) or not os.path.isdir(place.parent):
        raise InputError(f"{option} cannot write {quoted(path)}. Give the name of a file, in a folder that exists.")


def _write(path: str, text: str) -> None:
    try:
        _real(path).write_text(text, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {quoted(path)}: {error.strerror}. Choose another place.") from error


def _real(path: str) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))
