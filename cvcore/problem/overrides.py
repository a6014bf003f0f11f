"""The keywords of `define_problem` as a value that is edited over time, while the table may change."""

from collections.abc import Mapping
from typing import Any

from cvcore.tables import Table

ABOUT_TARGET = ("task", "positive")
"""Every other keyword names columns."""


def merged_overrides(overrides: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Return `overrides` with `changes` on top. A keyword with an entry per column, such as `use`, keeps its others."""
    merged = {**overrides, **changes}
    for name, change in changes.items():
        if isinstance(change, Mapping) and isinstance(overrides.get(name), Mapping):
            merged[name] = {**overrides[name], **change}
    return merged


def applicable_overrides(overrides: Mapping[str, Any], table: Table) -> dict[str, Any]:
    """Return the overrides that apply to this table.

    The others name a column that it lacks, or ask the target to play another part too.
    """
    target = overrides.get("target")

    def fits(name: object, keyword: str) -> bool:
        is_target = name == target and keyword not in ("target", "use")
        return not isinstance(name, str) or (name in table.frame.columns and not is_target)

    kept = {}
    for keyword, value in overrides.items():
        if keyword in ABOUT_TARGET:
            kept[keyword] = value if fits(target, "target") else None
        elif isinstance(value, dict):
            kept[keyword] = {name: each for name, each in value.items() if fits(name, keyword)} or None
        elif keyword == "features" and isinstance(value, list):
            kept[keyword] = [name for name in value if fits(name, keyword)] or None
        elif all(fits(name, keyword) for name in (value if isinstance(value, list) else [value])):
            kept[keyword] = value
    return {keyword: value for keyword, value in kept.items() if value is not None}
