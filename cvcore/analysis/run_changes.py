"""What was chosen differently for two results, in words."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from cvcore.models import Learner, Model
from cvcore.scoring import INTERVALS, Result
from cvcore.tables import DATE_ORDERS, DECIMAL_MARKS, ENCODINGS, SEPARATORS
from cvcore.tables.cases import as_read
from cvcore.words import counted, listed, quoted

Change = tuple[str, str, str]
"""What was chosen, and how it stands in each of the two."""

_READING: dict[str, tuple[str, Mapping[Any, str]]] = {
    "sheet": ("Sheet", {}),
    "header_row": ("Header row", {0: "none"}),
    "separator": ("Separator", SEPARATORS),
    "encoding": ("Encoding", ENCODINGS),
    "totals_row": ("Totals row", {"drop": "left out", "keep": "kept"}),
    "decimal": ("Decimal mark", DECIMAL_MARKS),
    "date_order": ("Date order", DATE_ORDERS),
    "missing": ("Missing values", {}),
    "na_is_label": ("“NA”", {True: "a label", False: "missing"}),
    "merge_labels": ("Spellings", {True: "merged", False: "kept apart"}),
    "types": ("Type", {}),
}
_PROBLEM = {
    "target": "Target",
    "task": "Task",
    "positive": "Positive class",
    "groups": "Group column",
    "time": "Time column",
    "location": "Coordinates",
    "folds": "Split column",
    "counts": "Column of counts",
}
_GUESSED = "automatic"


def changes(first: Result, second: Result, models: tuple[str, str]) -> list[Change]:
    """Return each choice that differs between two results, from the table down to the interval."""
    found = [
        *_of_table(first, second),
        *_of_problem(first, second),
        *_of_model(first.run(models[0]).learner, second.run(models[1]).learner),
        *_of_folds(first, second),
        ("Seed", str(first.seed), str(second.seed)),
        ("95% interval", INTERVALS[first.interval], INTERVALS[second.interval]),
    ]
    return [change for change in found if change[1] != change[2]]


def _of_table(first: Result, second: Result) -> Iterator[Change]:
    one, other = as_read(first.problem.table), as_read(second.problem.table)
    other_source = one.digest != other.digest and (one.reading or one.overrides == other.overrides)
    if other_source and not one.frame.equals(other.frame):
        yield "Table", quoted(one.name), quoted(other.name) if other.name != one.name else "another of the same name"
    for option, (label, words) in _READING.items():
        told: list[Any] = [one.overrides.get(option), other.overrides.get(option)]
        names = dict.fromkeys(name for each in told if isinstance(each, dict) for name in each)
        for name in names or [None]:
            a, b = (_written(each.get(name) if isinstance(each, dict) else each, words) for each in told)
            yield label if name is None else f"{label} of {quoted(name)}", a, b


def _of_problem(first: Result, second: Result) -> Iterator[Change]:
    one, other = ({**spec.problem, **spec.predictions} for spec in (first.spec, second.spec))
    for keyword in dict.fromkeys([*_PROBLEM, *one, *other]):
        if keyword not in ("features", "use") and (keyword != "positive" or keyword in one.keys() & other.keys()):
            label = _PROBLEM.get(keyword, keyword.capitalize())
            yield label, _written(one.get(keyword), {False: "none"}), _written(other.get(keyword), {False: "none"})
    targets = [first.problem.target, second.problem.target]
    used = [pd.Index(result.problem.features).difference(targets, sort=False) for result in (first, second)]
    if len(dropped := used[0].difference(used[1], sort=False)):
        yield _columns(dropped), "used", "left out"
    if len(added := used[1].difference(used[0], sort=False)):
        yield _columns(added), "left out", "used"
    yield "Rows", _rows(first), _rows(second)


def _columns(names: pd.Index) -> str:
    return f"{'Columns' if len(names) > 1 else 'Column'} {listed(map(quoted, names))}"


def _rows(result: Result) -> str:
    rows = counted(len(result.problem.y), "row")
    if chosen := result.problem.subsample:
        return f"a subsample of {rows}" + (f" (seed {chosen['seed']})" if "seed" in chosen else "")
    return rows


def _of_model(one: Learner, other: Learner) -> Iterator[Change]:
    if isinstance(one, Model) and isinstance(other, Model) and one.key == other.key:
        yield "Model", one.title, other.title
        for name in sorted({*one.params, *other.params}):
            setting = one.family.settings.get(name)
            write = setting.written if setting else str
            a, b = (write(each.params[name]) if name in each.params else "default" for each in (one, other))
            yield setting.label if setting else name, a, b
    elif one != other:
        yield "Model", _described(one), _described(other)


def _described(learner: Learner) -> str:
    lists = [f"{name} from {listed(values, 8, 'or')}" for name, values in getattr(learner, "grid", {}).items()]
    how = [f"{name}: {value}" for name in ("metric", "inner") if (value := getattr(learner, name, None))]
    details = ", ".join(filter(None, [*lists, getattr(learner, "fixed", learner).details, *how]))
    return f"{learner.title} ({details})" if details else learner.title


def _of_folds(first: Result, second: Result) -> Iterator[Change]:
    yield "Folds", first.splits.name, second.splits.name
    one, other = first.technique, second.technique
    if type(one) is type(other) and first.splits.name == second.splits.name:
        for name, setting in one.settings().items():
            yield setting.label, _written(getattr(one, name), {}), _written(getattr(other, name), {})


def _written(value: Any, words: Mapping[Any, str]) -> str:
    if isinstance(value, list | tuple):
        return listed(value) or "none"
    if value is None:
        return _GUESSED
    named = {(type(key), key): text for key, text in words.items()}  # to a dict, 0 is False
    return named.get((type(value), value)) or ({True: "yes", False: "no"}[value] if type(value) is bool else str(value))
