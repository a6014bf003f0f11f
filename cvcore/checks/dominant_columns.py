"""A few columns carry nearly all of a very good score, as a leak's would."""

from cvcore.checks.case import Case, cached_across_metrics
from cvcore.checks.effects import score_after
from cvcore.checks.finding import Finding
from cvcore.checks.target_leak import known_in_time
from cvcore.diagnostics import thresholds
from cvcore.diagnostics.columns import Column
from cvcore.diagnostics.dominant import dominant_columns
from cvcore.errors import InputError
from cvcore.words import listed, quoted


def check(case: Case) -> Finding | None:
    problem = case.problem
    skill = "mcc" if problem.task == "classification" else "r2"
    # Once the answer is "no" the score is lower, and the question must stay so that it can be taken back.
    declined = tuple(name for name, used in problem.overrides.get("use", {}).items() if not used)
    if not case.may_fit or not (declined or case.score(skill).estimate >= thresholds.VERY_GOOD):
        return None
    columns = _dominant(case, declined)
    if not columns or set(problem.features) <= set(columns):
        return None
    question, answers = known_in_time(columns, problem.features)
    try:
        without, with_them = (score_after(case, answer, skill) for answer in answers)
    except InputError:
        return None
    if not (with_them >= thresholds.VERY_GOOD and without < thresholds.SKILL_WITHOUT * with_them):
        return None
    names, several = listed(map(quoted, columns)), len(columns) > 1
    title = f"{names} {'carry' if several else 'carries'} nearly all of the score"
    if answers[0].current:
        return Finding(
            title, "handled", f"The model does without {'them' if several else 'it'}.", columns, question, answers
        )
    evidence = (
        f"That is fine for a good measurement. But if {'they are' if several else 'it is'} recorded after "
        f"{quoted(problem.target)}, or worked out from it, the score will not hold."
    )
    return Finding(title, "caution", evidence, columns, question, answers)


@cached_across_metrics
def _dominant(case: Case, declined: tuple[str, ...]) -> tuple[str, ...]:
    """Return the columns that carry the score. Leaks have their own finding, and time and group are always known."""
    problem, entity = case.problem, case.problem.evidence.entity
    if not problem.evidence.leaking.isdisjoint(problem.features):
        return ()
    frame = problem.table.frame.loc[problem.X.index].reset_index(drop=True)
    names = {*problem.features, *declined} - problem.evidence.leaking - set(entity.columns if entity else ())
    columns = [
        Column(name, frame[name])
        for name, role in problem.roles.items()
        if name in names and role.kind in ("feature", "left out")
    ]
    features = [column for column in columns if not column.flaw]
    target = Column(problem.target, problem.y.reset_index(drop=True))
    return dominant_columns(features, target, problem.task) if len(features) > 1 else ()
