"""The measure that lessons score by, and the phrases that they share."""

from cvcore.problem import Problem
from cvcore.scoring import METRICS, Metric
from cvcore.words import counted, listed, quoted

NOTICEABLE_SHARE = 0.02
NOTICEABLE_RATIO = 0.05


def yardstick(problem: Problem) -> Metric:
    """A metric that can be said in plain words, and that even a single row has."""
    return METRICS["accuracy" if problem.task == "classification" else "mae"]


def doing(metric: Metric, score: float) -> str:
    """'gets 97.0% right', or 'misses by 12.3 on average'."""
    return f"gets {metric.format(score)} right" if metric.percent else f"misses by {metric.format(score)} on average"


def by_lead(metric: Metric, first: float, second: float, doubt: float, *, better: str, alike: str, worse: str) -> str:
    """The words that are true of the first score, set against the second. Luck alone could part them by `doubt`."""
    lead = metric.sign * (first - second)
    noticeable = NOTICEABLE_SHARE if metric.percent else NOTICEABLE_RATIO * max(first, second)
    if abs(lead) <= max(noticeable, doubt):
        return alike
    return better if lead > 0 else worse


def caption(whole: Problem, used: Problem, model: str, *, shuffled: bool = True) -> str:
    """Which rows and columns were used. `shuffled` says that the lesson pays no heed to groups or time."""
    rows, columns = used.X.shape
    parts = [counted(rows, "row") if rows == len(whole.y) else f"{rows:,} of the {len(whole.y):,} rows"]
    if columns < whole.X.shape[1]:
        parts.append(f"{columns} of the {whole.X.shape[1]:,} columns")
    if len(used.classes) < len(whole.classes):
        parts.append(f"{len(used.classes)} of the {len(whole.classes):,} classes")
    related = " Groups and time are ignored here." if shuffled and whole.structure != "independent" else ""
    return f"{model} on {listed(parts)} of {quoted(whole.table.name)}.{related}"
