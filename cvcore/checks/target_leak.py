"""A column, or a simple formula of columns, gives the target away."""

from cvcore.checks.case import Case
from cvcore.checks.finding import Answer, Finding, Severity
from cvcore.diagnostics.evidence import Leak
from cvcore.words import listed, quoted

_MOST_DESCRIBED = 2


def check(case: Case) -> Finding | None:
    problem, leaks = case.problem, case.problem.evidence.leaks
    if not leaks:
        return None
    columns = tuple(name for leak in leaks for name in leak.columns)
    names, several = listed(map(quoted, columns), 3), len(columns) > 1
    them = "them" if several else "it"
    verb = "may give" if all(leak.doubtful for leak in leaks) else "give" if several else "gives"
    title = f"{names} {verb} the target away"
    evidence = " ".join(_describe(leak, problem.target) for leak in leaks[:_MOST_DESCRIBED])
    in_use = [set(leak.columns) <= set(problem.features) for leak in leaks]
    doubtful = all(leak.doubtful for leak, used in zip(leaks, in_use, strict=True) if used)
    severity: Severity = "handled" if not any(in_use) else "caution" if doubtful else "flatters"
    others = [name for name in problem.features if name not in columns]
    if not others:
        evidence += f" No other feature is in use, so the model keeps {them}."
        return Finding(title, severity, evidence, columns, answers=(Answer("Choose other columns", view="table"),))
    if any(in_use):
        evidence += " If that is only known afterwards, the score will not hold."
    elif len(others) == len(problem.features):
        evidence += f" The model does without {them}."
    without = Answer(
        f"No, leave {them} out",
        f"without {them}" if len(others) == len(problem.features) or any(in_use) else "as chosen",
        {"features": others},
        current=not any(in_use),
    )
    wanted = {*others, *columns}
    known = Answer(
        f"Yes, use {them}",
        f"with {them}" if all(in_use) or not any(in_use) else "as chosen",
        {"features": [name for name in problem.roles if name in wanted]},
        current=any(in_use),
    )
    question = f"{'Are' if several else 'Is'} {names} known when you predict?"
    return Finding(title, severity, evidence, columns, question, (without, known))


def _describe(leak: Leak, target: str) -> str:
    names = listed(map(quoted, leak.columns + leak.beside), 8)
    if leak.how == "bands":
        return f"{names} is {quoted(target)} cut into bands."
    source = {
        "value": f"{names} alone",
        "blank": f"Whether {names} is blank",
        "sum": f"A sum of {names}",
        "product": f"A formula of {names}",
    }[leak.how]
    return f"{source} tells {quoted(target)} {'exactly' if leak.agreement > 0.9999 else 'almost exactly'}."
