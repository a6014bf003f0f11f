"""A copy of the source that reads new rows, for a download to carry."""

import ast
import importlib.metadata
import importlib.resources
import re
from collections.abc import Iterable, Sequence

PACKAGE = "foldwise_recipe"
"""What the copy of the recipe's code is called, so that it cannot be taken for an installed Foldwise."""


def copied_source(modules: Iterable[str]) -> tuple[dict[str, bytes], set[str]]:
    """Return the source of these modules and of all that they import of Foldwise, and the other packages imported."""
    files: dict[str, bytes] = {}
    packages, waiting = set(), list(modules)
    while waiting:
        parts = waiting.pop().split(".")
        packages.add(parts[0])
        name = _file_of(parts)
        if name is None or files.get(f"{PACKAGE}/{name}"):
            continue
        source = importlib.resources.files("cvcore").joinpath(name).read_text(encoding="utf-8")
        for depth in range(1, len(parts)):  # a stage's own __init__ would bring in the whole stage
            files.setdefault("/".join([PACKAGE, *parts[1:depth], "__init__.py"]), b"")
        files[f"{PACKAGE}/{name}"] = re.sub(r"\bcvcore\b", PACKAGE, source).encode()
        waiting += _imports(source)
    return dict(sorted(files.items())), packages - {"cvcore"}


def _file_of(parts: Sequence[str]) -> str | None:
    """Return where a module is inside the package, or None if it is not one of ours."""
    names = ["/".join(parts[1:]) + ending for ending in (".py", "/__init__.py")] if parts[0] == "cvcore" else []
    return next((name for name in names if importlib.resources.files("cvcore").joinpath(name).is_file()), None)


def _imports(source: str) -> Iterable[str]:
    """Yield the modules that loading this source imports."""
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            inner = [f"{node.module}.{alias.name}" for alias in node.names]
            yield from (name if _file_of(name.split(".")) else str(node.module) for name in inner)
