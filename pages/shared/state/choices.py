"""Reading and editing the visitor's Spec, one named choice at a time.

A name, such as "target" or "compare.view", is also the choice's name in a link. Its value is made of JSON's types.
"""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from cvcore import Spec, define_problem
from cvcore.samples import SAMPLES
from cvcore.words import quoted
from pages.shared.state import cache, notices, visit

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

PROBLEM = tuple(inspect.signature(define_problem).parameters)[1:]
"""Kept in `Spec.problem`."""
FIELDS = ("reading", "predictions", "seed", "metric", "interval", "decision")
"""Kept in the field of the same name."""
SUBSAMPLE = "subsample"
"""A number of rows."""
# Any other name is one of these, alone or followed by a dot and anything. It is kept in `Spec.pages`.
FOR_ONE_TABLE = ("technique", "step", "fold", "validate", "compare", "tune", "predict", "report")
FOR_ALL_TABLES = ("model", "seed", "interval", "board", "lesson", "image_format")


def is_known(name: str) -> bool:
    return name in (*PROBLEM, *FIELDS, SUBSAMPLE) or name.partition(".")[0] in (*FOR_ONE_TABLE, *FOR_ALL_TABLES)


def by_name(spec: Spec) -> dict[str, Any]:
    """Return what a spec holds, by the names of the choices."""
    held = {name: getattr(spec, name) for name in FIELDS} | {SUBSAMPLE: spec.subsample.get("rows")}
    given = {name: dict(value) if isinstance(value, Mapping) else value for name, value in held.items() if value}
    return {**spec.problem, **given, **spec.pages}


def from_names(chosen: Mapping[str, Any]) -> Spec:
    """Return the spec that holds these choices. Raises InputError for a value of the wrong type."""
    rest = {name: value for name, value in chosen.items() if name not in (*FIELDS, SUBSAMPLE)}
    return Spec(
        problem={name: value for name, value in rest.items() if name in PROBLEM},
        pages={name: value for name, value in rest.items() if name not in PROBLEM},
        subsample={"rows": chosen.get(SUBSAMPLE)},
        **{name: chosen[name] for name in FIELDS if chosen.get(name) is not None},
    )


def spec() -> Spec:
    """Return the choices as they were made. `session.spec` fills in what they leave open, such as the technique."""
    held = visit.current()
    return held.specs.get(held.source) or held.specs.setdefault(held.source, Spec())


def snapshot() -> tuple[object, ...]:
    """Return a value that differs whenever the data or a choice does."""
    held = visit.current()
    return held.source, held.upload and (held.upload.source, held.upload.name), held.specs.get(held.source) or spec()


def derived(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Cache a function of the choices that a run calls many times, until one of the choices changes."""

    @wraps(function)
    def memoised(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Value:
        name = f"{function.__name__} {arguments} {keywords}"
        return cache.latest(name, snapshot(), lambda: function(*arguments, **keywords))

    return memoised


@derived
def named() -> dict[str, Any]:
    return by_name(spec())


def get(name: str, default: Any = None, allowed: Callable[[Any], bool] = lambda value: True) -> Any:
    """Return the choice, or `default`. One that is not `allowed` is dropped, and reported if it came from a link."""
    if name in (chosen := named()) and not allowed(chosen[name]):
        if not is_awaiting_file():  # or it may well fit the file that is to come
            reject(name)
        return default
    return chosen.get(name, default)


def put(name: str, value: Any) -> None:
    assert is_known(name), f"{name!r} would be lost from a link: add its first word to FOR_ONE_TABLE"
    _hold(named() | {name: value}, [name])


def put_or_clear(values: Mapping[str, Any]) -> None:
    """None goes back to the default."""
    for name, value in values.items():
        if value is None:
            clear(name)
        else:
            put(name, value)


def clear(*names: str) -> None:
    """Go back to the defaults."""
    _hold({name: value for name, value in named().items() if name not in names}, names)


def under(prefix: str, known: Collection[str] | None = None) -> dict[str, Any]:
    """Return the choices named `prefix.something`, by that last part. A link's names outside `known` are reported."""
    found = {name.removeprefix(f"{prefix}."): v for name, v in named().items() if name.startswith(f"{prefix}.")}
    for name in () if known is None else sorted(found.keys() - set(known)):
        if f"{prefix}.{name}" in visit.current().from_link:
            reject(f"{prefix}.{name}")
            del found[name]
    return found


def clear_under(prefix: str) -> None:
    clear(*(f"{prefix}.{name}" for name in under(prefix)))


def reject(name: str) -> None:
    """Drop a choice that does not fit, and say so if it came from a link."""
    if name in visit.current().from_link:
        say_ignored(name, named()[name])
    clear(name)


def say_ignored(name: str, value: object) -> None:
    notices.add(f"The link asks for {quoted(f'{name}={value}')}, which is not available. The default is used instead.")


def is_awaiting_file() -> bool:
    """Return whether the choices are for a file that is not here, as when a link was given to someone else."""
    held = visit.current()
    return held.source not in SAMPLES and not (held.upload and held.upload.source == held.source)


def use_source(source: str) -> None:
    """Turn to another table and its own choices. The model, the seed and the way of looking carry over."""
    held = visit.current()
    carried = {name: value for name, value in named().items() if name.partition(".")[0] in FOR_ALL_TABLES}
    held.source, held.from_link = source, set()
    own = {name: value for name, value in named().items() if name.partition(".")[0] not in FOR_ALL_TABLES}
    _hold(own | carried, ())


def use_spec(chosen: Spec) -> None:
    """Replace all the choices for the table in use. For a spec with a technique or models, see `session.use_spec`."""
    held = visit.current()
    held.specs[held.source] = replace(chosen, technique=None, models=())


def _hold(chosen: Mapping[str, Any], edited: Collection[str]) -> None:
    use_spec(from_names(chosen))
    visit.current().from_link.difference_update(edited)
