"""What it takes to make a result again."""

import platform
from importlib.metadata import version

from cvcore.export.walkthrough import Subject
from cvcore.techniques import Given
from cvcore.words import counted, listed, quoted

LIBRARIES = ("scikit-learn", "pandas", "numpy", "scipy", "plotly")
MOST_NAMES = 100


def record(subject: Subject) -> dict[str, str]:
    result, problem, table = subject.result, subject.result.problem, subject.result.problem.table
    technique, score = result.technique, subject.score
    positive = "" if problem.positive is None else f"; the positive class is {quoted(problem.positive)}"
    settings = "fitted elsewhere" if problem.imported else "default settings"
    facts = {
        "Data": f"{table.name}: {counted(len(table.frame), 'row')}, of which {len(problem.y):,} were used",
        "SHA-256 of the file" if table.reading else "Digest of the table": table.digest,
        "Read with": ", ".join(f"{name}={value!r}" for name, value in table.overrides.items()),
        "Target": f"{quoted(problem.target)} ({problem.task}){positive}",
        "Features": listed(map(quoted, problem.features), MOST_NAMES),
        "Predictions read with": problem.imported * ", ".join(f"{name}={v!r}" for name, v in problem.overrides.items()),
        "Groups": "" if problem.groups is None or result.splits.groups is None else quoted(problem.groups.name),
        "Time": "" if problem.time is None or not result.splits.forward else quoted(problem.time.name),
        "Model": f"{result.title(subject.model)}: {subject.learner.details or settings}",
        "Settings tried": "; ".join(
            f"{name}: {list(each)}" for name, each in getattr(subject.learner, "grid", {}).items()
        ),
        "Technique": result.splits.name + ("" if isinstance(technique, Given) else f": {technique!r}"),
        "Metric": f"{score.metric.title}, {score.method}",
        "Seed": "" if problem.imported else str(result.seed),
        "Versions": ", ".join(
            [f"Python {platform.python_version()}", *(f"{each} {version(each)}" for each in LIBRARIES)]
        ),
    }
    return {name: fact for name, fact in facts.items() if fact}
