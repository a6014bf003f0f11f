"""Everything a visitor has chosen, by name. It outlives page changes, and is mirrored in the address bar."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from cvcore.samples import SAMPLES
from cvcore.words import quoted
from pages.shared.state import link
from pages.shared.widgets.text import notice

# A name is one of these, alone or followed by a dot and anything.
FOR_ALL_TABLES = ("model", "seed", "board", "lesson", "image_format")
FOR_ONE_TABLE = (
    *("reading", "target", "task", "positive", "features", "groups", "time"),
    *("technique", "metric", "fold", "subsample", "compare", "tune", "report"),
)
SOURCE = "data"
FILE = "file-"


@dataclass
class Store:
    source: str = next(iter(SAMPLES))
    """A sample's key, or `FILE` and the start of a file's digest."""
    awaited: str | None = None
    """The file that the link was made for, until it is uploaded or something else is chosen."""
    shared: dict[str, Any] = field(default_factory=dict)
    by_source: dict[str, dict[str, Any]] = field(default_factory=dict)
    by_target: dict[tuple[str, str], dict[str, Any]] = field(default_factory=dict)
    """By source and target: what was chosen for a target that is no longer in use."""
    from_link: set[str] = field(default_factory=set)

    def home(self, name: str, source: str | None = None) -> dict[str, Any]:
        if name.partition(".")[0] in FOR_ALL_TABLES:
            return self.shared
        return self.by_source.setdefault(source or self.source, {})

    def of(self, source: str) -> dict[str, Any]:
        return self.by_source.get(source, {}) | self.shared


def store() -> Store:
    try:
        return st.session_state["choices"]
    except KeyError:
        return st.session_state.setdefault("choices", _read_link())


def get(name: str, default: Any = None, allowed: Callable[[Any], bool] = lambda value: True) -> Any:
    """The choice, if there is one. One that does not fit is dropped, and reported if it came from a link."""
    home = store().home(name)
    if name in home and not allowed(home[name]):
        if not store().awaited:  # or it may well fit the file that is to come
            reject(name)
        return default
    return home.get(name, default)


def put(name: str, value: Any) -> None:
    """`value` is made of JSON's types."""
    clear(name)
    store().home(name)[name] = value


def put_or_clear(values: dict[str, Any]) -> None:
    """None goes back to the default."""
    for name, value in values.items():
        clear(name) if value is None else put(name, value)


def clear(*names: str) -> None:
    """Back to the default."""
    store().awaited = None
    for name in names:
        store().home(name).pop(name, None)
        store().from_link.discard(name)


def under(prefix: str, known: Collection[str] | None = None) -> dict[str, Any]:
    """The choices named `prefix.something`, by that last part. A link's names outside `known` are reported."""
    found = {
        name.removeprefix(f"{prefix}."): v for name, v in store().home(prefix).items() if name.startswith(f"{prefix}.")
    }
    for name in () if known is None else found.keys() - set(known):
        if f"{prefix}.{name}" in store().from_link:
            reject(f"{prefix}.{name}")
            del found[name]
    return found


def clear_under(prefix: str) -> None:
    clear(*(f"{prefix}.{name}" for name in under(prefix)))


def reject(name: str) -> None:
    value = store().home(name).pop(name)
    if name in store().from_link:
        store().from_link.discard(name)
        _say_ignored(name, value)
    write_link()


def snapshot() -> tuple[str, dict[str, Any]]:
    """Differs whenever a choice does."""
    held = store()
    return held.source, held.of(held.source)


def use_source(source: str) -> None:
    store().source, store().awaited = source, None


def write_link() -> None:
    source = store().awaited or store().source
    texts = {name: link.encode(value) for name, value in store().of(source).items()}
    params = {SOURCE: source} | {name: text for name, text in texts.items() if text is not None}
    if params != st.query_params.to_dict():
        st.query_params.from_dict(params)


def _read_link() -> Store:
    made, params = Store(), st.query_params.to_dict()
    source = params.pop(SOURCE, made.source)
    if source in SAMPLES:
        made.source = source
    elif source.startswith(FILE):
        made.awaited = source
    else:
        _say_ignored(SOURCE, source)
    for name, text in params.items():
        if name.partition(".")[0] in (*FOR_ALL_TABLES, *FOR_ONE_TABLE):
            made.home(name, source)[name] = link.decode(text)
            made.from_link.add(name)
        else:
            _say_ignored(name, text)
    return made


def _say_ignored(name: str, value: object) -> None:
    notice(f"The link asks for {quoted(f'{name}={value}')}, which is not available. The default is used instead.")
