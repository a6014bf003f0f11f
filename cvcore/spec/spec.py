"""A Spec: the choices that, with a table, settle a result."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from cvcore.errors import InputError
from cvcore.models import as_learners
from cvcore.problem import Problem
from cvcore.spec.encoding import decoded, encoded, from_numpy
from cvcore.tables.cases import as_read
from cvcore.techniques import Technique
from cvcore.words import listed, quoted, shortened

VERSION = 1
MOST_CHARACTERS = 5_000_000
_REMEDY = "Give the text that Spec.to_json returned."


class FrozenMapping(Mapping[str, Any]):
    """A frozen, hashable mapping from names to JSON's types."""

    def __init__(self, values: Mapping[str, Any] | None = None) -> None:
        chosen = values or {}
        self._texts = {name: json.dumps(chosen[name], sort_keys=True, default=from_numpy) for name in sorted(chosen)}

    def __getitem__(self, name: str) -> Any:
        return json.loads(self._texts[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)

    def __eq__(self, other: object) -> bool:
        return self._texts == other._texts if isinstance(other, FrozenMapping) else super().__eq__(other)

    def __hash__(self) -> int:
        return hash(tuple(self._texts.items()))

    def __repr__(self) -> str:
        return repr(dict(self))


@dataclass(frozen=True, kw_only=True)
class Spec:
    """Everything that a person chose. With a table it settles the result: see `cvcore.run`.

    Whatever is left out takes its default. `dataclasses.replace` makes a changed copy.

    Parameters
    ----------
    reading : mapping
        Keywords of `read_table`.
    decided : mapping
        The first table's `decided`: its date order, decimal mark and codes for missing, for reading a second file.
    problem : mapping
        Keywords of `define_problem`, the target included.
    predictions : mapping
        Keywords of `from_predictions`, for a table of predictions. Only `reading` and `interval` then apply as well.
    subsample : mapping
        Keywords of `cvcore.studies.subsample.subsample`. Empty for all rows.
    technique : Technique, optional
        By default, the recommended one.
    models : sequence
        As for `evaluate`. By default, the task's usual model.
    seed : int
    metric : str, optional
        The metric to report. By default, the one that suits the problem.
    interval : str, optional
        As for `evaluate`.
    decision : mapping
        Keywords of `decide`.
    pages : mapping
        The dashboard's own choices by name, such as what the report includes. `run` does not read them.

    Examples
    --------
    >>> spec = Spec(problem={"target": "species"}, models=["tree"], seed=3)
    >>> Spec.from_json(spec.to_json()) == spec
    True
    """

    reading: Mapping[str, Any] = field(default_factory=FrozenMapping)
    decided: Mapping[str, Any] = field(default_factory=FrozenMapping)
    problem: Mapping[str, Any] = field(default_factory=FrozenMapping)
    predictions: Mapping[str, Any] = field(default_factory=FrozenMapping)
    subsample: Mapping[str, Any] = field(default_factory=FrozenMapping)
    technique: Technique | None = None
    models: Sequence[Any] = ()
    seed: int = 0
    metric: str | None = None
    interval: str | None = None
    decision: Mapping[str, Any] = field(default_factory=FrozenMapping)
    pages: Mapping[str, Any] = field(default_factory=FrozenMapping)

    def __post_init__(self) -> None:
        for each in fields(self):
            value = getattr(self, each.name)
            if each.default_factory is FrozenMapping and not isinstance(value, FrozenMapping):
                _check(each.name, value, Mapping, "a mapping from names to values")
                # As a keyword, None asks for the default. On a page it can be a choice, such as "no limit".
                kept = {name: v for name, v in value.items() if v is not None or each.name == "pages"}
                object.__setattr__(self, each.name, FrozenMapping(kept))
        _check("technique", self.technique, Technique | None, "one of cvcore.techniques")
        _check("seed", self.seed, int | np.integer, "a whole number")
        _check("metric", self.metric, str | None, "the name of a metric")
        _check("interval", self.interval, str | None, "the name of a kind of interval")
        object.__setattr__(self, "models", tuple(as_learners(self.models)))

    @classmethod
    def of_problem(cls, problem: Problem, **others: Any) -> "Spec":
        """Return the spec that reads and defines `problem`, with any other fields as keywords.

        The target, task and positive class are named even if they were guessed, so that a new file is asked the
        same question.
        """
        table = as_read(problem.table)
        others |= {"reading": table.overrides, "decided": table.decided}
        if problem.imported:
            return cls(predictions=problem.overrides, **others)
        question = {"target": problem.target, "task": problem.task, "positive": problem.positive}
        return cls(problem={**problem.overrides, **question}, subsample=problem.subsample, **others)

    def __repr__(self) -> str:
        return f"Spec({', '.join(f'{name}={value!r}' for name, value in self._chosen().items())})"

    def _chosen(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value}

    def to_json(self) -> str:
        """Return the choices as JSON, with the format's version. Equal specs give the same text.

        Raises InputError for what only code can hold, such as your own estimator or splitter.
        """
        stored = {name: dict(v) if isinstance(v, FrozenMapping) else encoded(v) for name, v in self._chosen().items()}
        if self.models:
            stored["models"] = encoded(list(self.models))
        return json.dumps({"version": VERSION, **stored}, indent=2)

    @classmethod
    def from_json(cls, text: str | bytes) -> "Spec":
        """Return the spec that `to_json` wrote as `text`. No code is loaded.

        Raises InputError for text that is damaged, or is from a newer Foldwise.
        """
        stored = _parsed(text)
        known = {each.name: each for each in fields(cls)}
        if unknown := [name for name in stored if name not in known]:
            raise InputError(f"A spec has no part {quoted(unknown[0])}. Its parts are {listed(known, len(known))}.")
        try:
            mappings = {name for name, each in known.items() if each.default_factory is FrozenMapping}
            return cls(**{name: value if name in mappings else decoded(value) for name, value in stored.items()})
        except InputError:
            raise
        except (TypeError, ValueError, RecursionError) as error:
            raise InputError(f"This spec is damaged: {error}. {_REMEDY}") from None


def _check(name: str, value: object, kind: Any, expected: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"The {name} of a spec cannot be {shortened(repr(value))}. Give {expected}.")


def _parsed(text: str | bytes) -> dict[str, Any]:
    """Return the JSON object in `text`, without its version, once that is known to be readable."""
    if not isinstance(text, str | bytes) or len(text) > MOST_CHARACTERS:
        raise InputError(f"A spec is JSON text of at most {MOST_CHARACTERS:,} characters. {_REMEDY}")
    try:
        stored = json.loads(text.encode() if isinstance(text, str) else text)  # as bytes, it may start with a BOM
    except (ValueError, RecursionError) as error:
        raise InputError(f"This spec is not valid JSON: {error}. {_REMEDY}") from None
    version = stored.pop("version", None) if isinstance(stored, dict) else None
    if type(version) is not int or version < 1:
        raise InputError(f"This JSON is not a spec: it has no format version. {_REMEDY}")
    if version > VERSION:
        raise InputError(
            f"This spec has format version {version}, and this Foldwise reads up to {VERSION}. Upgrade it."
        )
    return stored
