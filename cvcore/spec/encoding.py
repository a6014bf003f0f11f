"""Techniques, models and their settings, to and from JSON's types."""

import math
from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, NamedTuple

import numpy as np

from cvcore.errors import InputError
from cvcore.models import Learner, Model
from cvcore.steps import STEPS, Step
from cvcore.techniques import TECHNIQUES, Technique
from cvcore.words import listed, quoted, shortened


class Storable(NamedTuple):
    """How a class is written to JSON: `build(value.key, **keywords(value))` must equal the value."""

    kind: type
    build: Callable[..., Any]
    keywords: Callable[[Any], Mapping[str, Any]]


def _catalogued(noun: str, kind: type, catalogue: Mapping[str, type]) -> Storable:
    """Return how to store the dataclasses of a catalogue: by their key and fields."""

    def build(key: str, /, **settings: Any) -> Any:
        if key not in catalogue:
            raise InputError(f"There is no {noun} {quoted(key)}. Choose {listed(catalogue, len(catalogue), 'or')}.")
        return catalogue[key](**settings)

    return Storable(kind, build, lambda value: {each.name: getattr(value, each.name) for each in fields(value)})


def model_keywords(model: Learner) -> dict[str, Any]:
    """Return the keywords that make `model` again from its key."""
    if not isinstance(model, Model):
        return from_numpy(model)
    return model.params | ({"steps": list(model.steps)} if model.steps else {})


STORABLE = {
    "technique": _catalogued("technique", Technique, TECHNIQUES),
    "step": _catalogued("step", Step, STEPS),
    "model": Storable(Model, Model, model_keywords),
}
"""By the name that tags them in JSON. A class of a later stage, such as `Tuned`, adds itself."""
_BUILT_IN: dict[str, Callable[[Any], Any]] = {"tuple": tuple, "dict": dict, "float": float}


def encoded(value: Any) -> Any:
    """Return a technique, model or setting in JSON's types. What JSON lacks becomes an object with a tag."""
    if isinstance(value, list):
        return [encoded(each) for each in value]
    if isinstance(value, tuple):
        return {"tuple": encoded(list(value))}
    if isinstance(value, dict):
        return {"dict": [encoded(list(pair)) for pair in value.items()]}
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    if value is None or isinstance(value, str | int | float):
        return value
    for tag, storable in STORABLE.items():
        if isinstance(value, storable.kind) and hasattr(value, "key"):
            return {tag: value.key, "settings": {name: encoded(v) for name, v in storable.keywords(value).items()}}
    return encoded(from_numpy(value))


def decoded(stored: Any) -> Any:
    """Return the value that `encoded` turned into `stored`."""
    if isinstance(stored, list):
        return [decoded(each) for each in stored]
    if not isinstance(stored, dict):
        return stored
    tag = next((name for name in stored if name != "settings"), None)
    if tag in _BUILT_IN:
        return _BUILT_IN[tag](decoded(stored[tag]))
    if tag not in STORABLE or len(stored.keys() - {"settings"}) > 1:
        raise ValueError(f"{shortened(stored)} is no {listed(STORABLE, joiner='or')}")
    settings = dict(stored.get("settings", {}))
    return STORABLE[tag].build(stored[tag], **{name: decoded(value) for name, value in settings.items()})


def from_numpy(value: Any) -> Any:
    """Return a NumPy value in Python's types. Anything else cannot be stored, and raises InputError."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    name = getattr(value, "title", None) or getattr(value, "__name__", type(value).__name__)
    raise InputError(
        f"{quoted(name)} is held by Python code, so it cannot be written as JSON. "
        "Use the models and techniques of the catalogue, with numbers and text as their settings."
    )
