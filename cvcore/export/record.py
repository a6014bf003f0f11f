"""What it takes to make a result again."""

import json
import platform
from collections.abc import Mapping
from dataclasses import replace
from importlib.metadata import version

from cvcore.errors import InputError
from cvcore.export.walkthrough import Subject
from cvcore.techniques import Given
from cvcore.words import counted, listed, quoted

LIBRARIES = ("scikit-learn", "pandas", "numpy", "scipy", "plotly")
MOST_NAMES = 100


def record(subject: Subject, with_spec: bool) -> dict[str, str]:
    """Return the facts, by their headings."""
    result, problem, table = subject.result, subject.result.problem, subject.result.problem.table
    technique, score = result.technique, subject.score
    positive = "" if problem.positive is None else f"; the positive class is {quoted(problem.positive)}"
    settings = "fitted elsewhere" if problem.imported else "default settings"
    grid, libraries = getattr(subject.learner, "grid", {}), [f"{each} {version(each)}" for each in LIBRARIES]
    facts = {
        "Data": f"{table.name}: {counted(len(table.frame), 'row')}, of which {len(problem.y):,} were used",
        "SHA-256 of the file" if table.reading else "Digest of the table": table.digest,
        "Read with": _keywords(table.overrides),
        "Target": f"{quoted(problem.target)} ({problem.task}){positive}",
        "Features": listed(map(quoted, problem.features), MOST_NAMES),
        "Predictions read with": _keywords(problem.overrides) if problem.imported else "",
        "Groups": "" if problem.groups is None or result.splits.groups is None else quoted(problem.groups.name),
        "Time": "" if problem.time is None or not result.splits.forward else quoted(problem.time.name),
        "Model": f"{result.title(subject.model)}: {subject.learner.details or settings}",
        "Settings tried": "; ".join(f"{name}: {list(values)}" for name, values in grid.items()),
        "Technique": result.splits.name + ("" if isinstance(technique, Given) else f": {technique!r}"),
        "Metric": f"{score.metric.title}, {score.method}",
        "Seed": "" if problem.imported else str(result.seed),
        "Spec": _spec(subject) if with_spec else "",
        "Versions": ", ".join([f"Python {platform.python_version()}", *libraries]),
    }
    return {name: fact for name, fact in facts.items() if fact}


def _keywords(values: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items())


def _spec(subject: Subject) -> str:
    """Return the choices as one line of JSON, or nothing if some of them are held by code."""
    metric, aim = subject.metric if isinstance(subject.metric, str) else None, subject.decision and subject.decision.aim
    try:
        text = replace(subject.result.spec, metric=metric, decision=aim or {}).to_json()
    except InputError:
        return ""
    return json.dumps(json.loads(text), ensure_ascii=False)
