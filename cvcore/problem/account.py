"""What became of each column and row, in words."""

from collections.abc import Container, Iterator, Mapping, Sequence

from cvcore.diagnostics.columns import FREE_TEXT, Column
from cvcore.problem.dependence import Dependence
from cvcore.problem.problem import Role
from cvcore.words import counted, listed, quoted

LEAK = "would give the target away"
NAMES_THE_GROUP = "names the group again"
NOT_CHOSEN = "not chosen"
NAMES = "names, not sentences"
GIVES_THE_FOLDS = "gives the folds"
PREDICTIONS = "part of the predictions"


def roles_of(
    columns: Mapping[str, Column], target: str, features: list[str], dependence: Dependence, texts: Container[str] = ()
) -> dict[str, Role]:
    """Return each column's role, with the reason for leaving out those that are."""
    roles = dict.fromkeys(columns, Role("feature"))
    reasons = dict.fromkeys(dependence.naming, NAMES_THE_GROUP) | dict.fromkeys(dependence.evidence.leaking, LEAK)
    for name in columns.keys() - {target, *features}:
        flaw = columns[name].flaw
        if flaw == FREE_TEXT:  # which is a feature, unless its words only name the row
            flaw = None if name in texts else NAMES
        roles[name] = Role("left out", reasons.get(name) or flaw or NOT_CHOSEN)
    if dependence.time_column and dependence.structure == "time":
        roles[dependence.time_column.name] = Role("time", "puts the rows in order")
    if entity := dependence.entity:
        shared = f"a part such as {quoted(entity.example)}" if entity.example else "a value"
        shared = listed(map(quoted, entity.columns)) if entity.outer else shared
        roles |= dict.fromkeys(entity.columns, Role("group", f"rows that share {shared} belong together"))
    return roles | {target: Role("target")}


def notes_on(
    dropped: int,
    target: str,
    columns: Mapping[str, Column],
    roles: Mapping[str, Role],
    dependence: Dependence,
    tick_boxes: Sequence[str],
) -> Iterator[str]:
    """Yield a sentence for each kind of row or column that was left out or changed."""
    if target in tick_boxes:
        yield f"{quoted(target)} is a tick box: a mark counts as 1, and a blank as 0."
    if dropped:
        yield f"{counted(dropped, 'row')} with no {quoted(target)} {'is' if dropped == 1 else 'are'} left out."
    left_out: dict[str, list[str]] = {}
    for name, role in roles.items():
        if role.kind == "left out" and role.reason not in (NOT_CHOSEN, GIVES_THE_FOLDS):
            left_out.setdefault(role.reason, []).append(quoted(name))
    for reason, names in left_out.items():
        yield f"{listed(names)} {'is' if len(names) == 1 else 'are'} left out ({reason})."
    if (made := dependence.evidence.interpolated) is not None and made[0] not in columns[target].series.index:
        yield f"{counted(len(made), 'row')} made by interpolating between other rows are left out."
    if (entity := dependence.entity) and entity.unlabelled:
        yield f"No {quoted(entity.column)} in {counted(entity.unlabelled, 'row')}: each counts as a separate case."
    if (time := dependence.time_column) and dependence.structure == "time" and time.missing:
        yield f"No {quoted(time.name)} in {counted(time.missing, 'row')}: not used by time-ordered folds."
