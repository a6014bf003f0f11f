"""From the command line's choices to a Spec."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from cvcore.errors import InputError
from cvcore.imported import holds_predictions
from cvcore.models import Model
from cvcore.problem import ABOUT_TARGET, merged_overrides
from cvcore.project import is_project, open_project
from cvcore.spec import STORABLE, Spec
from cvcore.studies.replay import imported_for, problem_for, table_for
from cvcore.tables import Table
from cvcore.tables.formats.source import fetch
from cvcore.techniques import GroupKFold, LeaveOneGroupOut, recommend
from cvcore.words import quoted

SHAPING_THE_FOLDS = {"groups", "time", "location", "folds"}
"""The keywords of `define_problem` that the recommended technique follows."""
FOR_PREDICTIONS = {"target": "actual", "folds": "fold"} | {
    name: name for name in ("task", "positive", "groups", "time")
}
"""The keywords of `define_problem` that `from_predictions` has too, with its names for them."""


@dataclass(frozen=True, kw_only=True)
class CommandOptions:
    """The choices as they were typed, by the names of their options."""

    spec: str | None = None
    sheet: str | None = None
    read: Sequence[str] | None = None
    target: str | None = None
    task: str | None = None
    positive: str | None = None
    exclude: Sequence[str] | None = None
    include: Sequence[str] | None = None
    groups: Sequence[str] | None = None
    no_groups: bool = False
    time: str | None = None
    no_time: bool = False
    location: Sequence[str] | None = None
    model: Sequence[str] | None = None
    technique: str | None = None
    folds: str | None = None
    seed: int | None = None
    metric: str | None = None
    predictions: bool | None = None

    @property
    def n_folds(self) -> int | None:
        """None where `folds` names a column."""
        value = _value(self.folds or "")
        return value if type(value) is int else None


def read_and_choose(file: str, options: CommandOptions) -> tuple[Table, Spec]:
    """Return the file's table, and the saved spec, if any, with the other options on top."""
    spec = _spec(options)
    table = table_for(spec, file)
    fits = bool(spec.models or spec.technique or options.n_folds or spec.problem.keys() - FOR_PREDICTIONS.keys())
    holds = bool(spec.predictions) or (not (fits or options.spec) and holds_predictions(table))
    if holds if options.predictions is None else options.predictions:
        if fits:
            raise InputError(
                "A file of predictions has its models, columns and folds already. Leave those choices out."
            )
        return table, _for_predictions(spec, table)
    spec = replace(spec, predictions={})
    if options.n_folds is None:
        return table, spec
    technique = spec.technique or recommend(problem_for(spec, table))
    if spec.technique is None and isinstance(technique, LeaveOneGroupOut):
        technique = GroupKFold()
    if "k" not in technique.settings():
        raise InputError(
            f"The technique {quoted(technique.key)} takes no number of folds. Leave out --folds, or choose one that "
            f"does, such as --technique {'group_k_fold' if technique.respects == 'groups' else 'k_fold'}."
        )
    changes: dict[str, Any] = {"k": options.n_folds}
    return table, replace(spec, technique=replace(technique, **changes))


def spec_to_open(file: str | None, options: CommandOptions) -> Spec:
    """Return the choices for the dashboard, once the file and they are known to fit each other."""
    if file is None:
        if options != CommandOptions():
            raise InputError("These choices need a file. Name it too: foldwise data.csv --target COLUMN.")
        return Spec()
    if is_project(file, fetch(file)):
        if options != CommandOptions():
            raise InputError("A project holds its own choices. Leave out the other options.")
        open_project(file)
        return Spec()
    table, spec = read_and_choose(file, options)
    if options.predictions is not None:
        spec = replace(spec, pages={**spec.pages, "validate.predictions": options.predictions})
    if spec.problem:
        problem_for(spec, table)
    return spec


def _for_predictions(spec: Spec, table: Table) -> Spec:
    """Return the spec with its problem restated for `from_predictions`, and what it leaves open guessed."""
    told = {**spec.predictions, **{FOR_PREDICTIONS[name]: value for name, value in spec.problem.items()}}
    return replace(spec, problem={}, predictions=imported_for(replace(spec, predictions=told), table).spec.predictions)


def _spec(options: CommandOptions) -> Spec:
    saved = Spec() if options.spec is None else Spec.from_json(fetch(options.spec))
    told = _problem_keywords(options)
    changed = {name for name, value in told.items() if saved.problem.get(name) != value}
    kept = {name: v for name, v in saved.problem.items() if name not in ABOUT_TARGET or "target" not in changed}
    technique = None if changed & SHAPING_THE_FOLDS else saved.technique  # It would pass over the new choice.
    if options.technique is not None:
        key, settings = _key_and_settings(options.technique)
        technique = STORABLE["technique"].build(key, **settings)
    named = [_key_and_settings(each) for text in options.model or () for each in text.split(",")]
    sheet = {} if options.sheet is None else {"sheet": options.sheet}
    return replace(
        saved,
        reading={**saved.reading, **_settings(options.read or ()), **sheet},
        problem=merged_overrides(kept, told),
        technique=technique,
        models=[Model(key, **settings) for key, settings in named] or saved.models,
        seed=saved.seed if options.seed is None else options.seed,
        metric=saved.metric if options.metric is None else options.metric,
    )


def _problem_keywords(options: CommandOptions) -> dict[str, Any]:
    """Return the keywords of `define_problem` that the options give."""
    for name in ("groups", "time"):
        if getattr(options, name) and getattr(options, f"no_{name}"):
            raise InputError(f"--{name} and --no-{name} contradict each other. Give one of them.")
    groups = options.groups[0] if options.groups and len(options.groups) == 1 else options.groups
    keywords = {
        "target": options.target,
        "task": options.task,
        "positive": options.positive,
        "use": dict.fromkeys(options.include or (), True) | dict.fromkeys(options.exclude or (), False) or None,
        "groups": False if options.no_groups else groups,
        "time": False if options.no_time else options.time,
        "location": options.location,
        "folds": options.folds if options.n_folds is None else None,
    }
    return {name: value for name, value in keywords.items() if value is not None}


def _key_and_settings(text: str) -> tuple[str, dict[str, Any]]:
    """Return ("tree", {"max_depth": 3}) for "tree:max_depth=3"."""
    key, *settings = text.strip().split(":")
    return key, _settings(settings)


def _settings(texts: Sequence[str]) -> dict[str, Any]:
    if wrong := [text for text in texts if "=" not in text]:
        raise InputError(f"{quoted(wrong[0])} is not a setting. Write it as name=value.")
    return {name: _value(value) for name, _, value in (text.partition("=") for text in texts)}


def _value(text: str) -> Any:
    """Return the JSON value in `text`, in which Python's True, False and None count too; or else the text."""
    try:
        return json.loads({"True": "true", "False": "false", "None": "null"}.get(text, text))
    except (ValueError, RecursionError):
        return text
