"""A column, or a simple formula of columns, gives the target away."""

from collections.abc import Sequence

from cvcore.checks.case import Case
from cvcore.checks.finding import Answer, Finding
from cvcore.diagnostics.evidence import Leak
from cvcore.words import listed, quoted

_MOST_DESCRIBED = 2
_SENTENCES = {
    "value": "{names} alone tells {target} {exactly}.",
    "blank": "Whether {names} is blank tells {target} {exactly}.",
    "filled": "{names} is filled in for one class of {target} only.",
    "flags": "Between them, {names} tell {target} {exactly}.",
    "zeros": "Whether {target} is zero follows from {names}.",
    "bands": "{names} is {target} cut into bands.",
    "sum": "A sum of {names} tells {target} {exactly}.",
    "product": "A formula of {names} tells {target} {exactly}.",
    "made": "{names} is worked out from {sources}.",
    "gap": "The time between {dates} tells {target} {exactly}.",
    "group mean": "{names} is worked out from {target} within groups of rows, and so holds each row's own.",
    "window": "{names} is worked out from {target} in the same row or later ones.",
}


def check(case: Case) -> Finding | None:
    problem, leaks = case.problem, case.problem.evidence.leaks
    if not leaks:
        return None
    columns = tuple(name for leak in leaks for name in leak.columns)
    them = "them" if len(columns) > 1 else "it"
    title = f"{listed(map(quoted, columns), 3)} {'give' if len(columns) > 1 else 'gives'} the target away"
    evidence = " ".join(_describe(leak, problem.target) for leak in leaks[:_MOST_DESCRIBED])
    if set(problem.features) <= set(columns):
        evidence += f" No other feature is in use, so the model keeps {them}."
        return Finding(title, "flatters", evidence, columns, answers=(Answer("Choose other columns", view="table"),))
    in_use = not set(problem.features).isdisjoint(columns)
    evidence += (
        " If that is only known afterwards, the score will not hold." if in_use else f" The model does without {them}."
    )
    return Finding(
        title, "flatters" if in_use else "handled", evidence, columns, *known_in_time(columns, problem.features)
    )


def known_in_time(columns: Sequence[str], features: Sequence[str]) -> tuple[str, tuple[Answer, Answer]]:
    """Return the question whether the columns are known when predicting, with its two answers."""
    several, in_use = len(columns) > 1, set(features).intersection(columns)
    them = "them" if several else "it"
    without = Answer(
        f"No, leave {them} out", f"without {them}", {"use": dict.fromkeys(columns, False)}, current=not in_use
    )
    known = Answer(
        f"Yes, use {them}", f"with {them}", {"use": dict.fromkeys(columns, True)}, current=in_use == set(columns)
    )
    return f"{'Are' if several else 'Is'} {listed(map(quoted, columns), 3)} known when you predict?", (without, known)


def _describe(leak: Leak, target: str) -> str:
    return _SENTENCES[leak.how].format(
        names=listed(map(quoted, leak.columns), 8),
        target=quoted(target),
        sources=listed(map(quoted, (target, *leak.beside)), 8),
        dates=listed(map(quoted, (*leak.columns, *leak.beside[-1:]))),  # A date in three columns is named by its day.
        exactly="exactly" if leak.agreement > 0.9999 else "almost exactly",
    )
