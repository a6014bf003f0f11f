"""The measure that lessons score by, and the phrases that they share."""

from cvcore.problem import Problem
from cvcore.scoring import METRICS, Metric
from cvcore.words import counted, listed, quoted

NOTICEABLE_SHARE = 0.02
NOTICEABLE_RATIO = 0.05


def lesson_metric(problem: Problem) -> Metric:
    """Return accuracy or the mean absolute error: both are easy to say, and defined for a single row."""
    return METRICS["accuracy" if problem.task == "classification" else "mae"]


def doing(metric: Metric, score: float) -> str:
    """Return 'gets 97.0% right', or 'misses by 12.3 on average'."""
    return f"gets {metric.format(score)} right" if metric.percent else f"misses by {metric.format(score)} on average"


def words_for_gap(
    metric: Metric, first: float, second: float, doubt: float, *, better: str, alike: str, worse: str
) -> str:
    """Return `better`, `alike` or `worse`, for the first score against the second. A gap within `doubt` is alike."""
    lead = metric.sign * (first - second)
    noticeable = NOTICEABLE_SHARE if metric.percent else NOTICEABLE_RATIO * max(first, second)
    if abs(lead) <= max(noticeable, doubt):
        return alike
    return better if lead > 0 else worse


def caption(whole: Problem, used: Problem, model: str, *, shuffled: bool = True) -> str:
    """Return which rows and columns were used. `shuffled` says that the lesson ignores groups and time."""
    rows, columns = used.X.shape
    parts = [counted(rows, "row") if rows == len(whole.y) else f"{rows:,} of the {len(whole.y):,} rows"]
    if columns < whole.X.shape[1]:
        parts.append(f"{columns} of the {whole.X.shape[1]:,} columns")
    if len(used.classes) < len(whole.classes):
        parts.append(f"{len(used.classes)} of the {len(whole.classes):,} classes")
    related = " Groups and time are ignored here." if shuffled and whole.structure != "independent" else ""
    return f"{model} on {listed(parts)} of {quoted(whole.table.name)}.{related}"
