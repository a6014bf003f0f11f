"""One class is so common that accuracy says little."""

from cvcore.checks.case import Case
from cvcore.checks.finding import Answer, Finding
from cvcore.scoring.choice import DOMINANT_CLASS
from cvcore.words import quoted

_FAIR = "balanced_accuracy"


def check(case: Case) -> Finding | None:
    problem = case.problem
    if problem.task != "classification" or (share := case.class_sizes.max() / len(problem.y)) < DOMINANT_CLASS:
        return None
    commonest = case.class_sizes.argmax()
    by_fold = case.result.run(case.model).by_fold
    others = by_fold.actual != commonest
    evidence = f"Always answering {quoted(problem.classes[commonest])} is already {share:.1%} accurate."
    if others.any():
        caught = (by_fold.predicted[others] == by_fold.actual[others]).mean()
        evidence += f" Of the other rows, this model gets {caught:.0%} right."
    question, remedies, weighted = "", [], case.params.get("class_weight") is not None
    if problem.positive is not None and by_fold.ranking is not None:
        evidence += " Moving the cut-off catches more of them, without inflating their chances as class weights do."
        remedies = [Answer("Choose a cut-off", view="cut-off")]
        if weighted:
            remedies.append(Answer("Drop the class weights", params={"class_weight": None}))
        elif case.model_accepts("class_weight"):
            remedies.append(Answer("Use class weights anyway", metric=_FAIR, params={"class_weight": "balanced"}))
    elif case.model_accepts("class_weight"):
        question = "Which should count equally when the model learns?"
        remedies = [
            Answer(
                "Classes", "with class weights", metric=_FAIR, params={"class_weight": "balanced"}, current=weighted
            ),
            Answer("Rows", "unweighted", params={"class_weight": None}, current=not weighted),
        ]
    else:
        weights = {"class_weight": "balanced"}
        remedies = [Answer("Try a model that weighs the classes", metric=_FAIR, model="logistic", params=weights)]
    if case.metric == "accuracy":
        remedies.append(Answer("Show balanced accuracy", metric=_FAIR))
    return Finding("One class dominates", "caution", evidence, (problem.target,), question, tuple(remedies), _FAIR)
