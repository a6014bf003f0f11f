"""One class is so common that accuracy says little."""

from cvcore.checks.case import Case
from cvcore.checks.finding import Answer, Finding
from cvcore.words import quoted

_DOMINANT = 0.8


def check(case: Case) -> Finding | None:
    problem = case.problem
    if problem.task != "classification" or (share := case.class_sizes.max() / len(problem.y)) < _DOMINANT:
        return None
    commonest = case.class_sizes.argmax()
    answers = case.result.run(case.model).answers
    others = answers.actual != commonest
    evidence = f"Always answering {quoted(problem.classes[commonest])} is already {share:.1%} accurate."
    if others.any():
        caught = (answers.predicted[others] == answers.actual[others]).mean()
        evidence += f" Of the other rows, this model gets {caught:.0%} right."
    remedies = [Answer("Score every class equally", metric="balanced_accuracy")] * (case.metric == "accuracy")
    if case.model_accepts("class_weight"):
        weighted = getattr(case.learner, "params", {}).get("class_weight") is not None
        remedies += [
            Answer(
                "Weigh classes equally",
                "with classes weighed equally",
                metric="balanced_accuracy",
                params={"class_weight": "balanced"},
                current=weighted,
            ),
            Answer(
                "Weigh rows equally",
                "with rows weighed equally",
                params={"class_weight": None},
                current=not weighted,
            ),
        ]
    return Finding(
        "One class dominates",
        "caution",
        evidence,
        (problem.target,),
        answers=tuple(remedies),
        metric="balanced_accuracy",
    )
