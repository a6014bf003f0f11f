"""Values and estimators as Python source. Users' text enters a script only through here, as string literals."""

import ast
import inspect
import math
import symtable
import sys
import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import takewhile
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

from cvcore.errors import InputError
from cvcore.words import quoted

WIDTH = 120
INDENT = " " * 4
_LONG_LIST = 6


@dataclass(frozen=True)
class Code:
    """Source that is written as it stands."""

    text: str


@dataclass(frozen=True)
class Brackets:
    """A call or a collection: on one line if it fits, else opened out."""

    opening: str
    items: tuple[tuple[str, "Code | Brackets"], ...]
    """Each with what comes before it, such as a keyword."""
    closing: str

    @property
    def text(self) -> str:
        return self.opening + ", ".join(before + item.text for before, item in self.items) + self.closing


Node = Code | Brackets


def formatted(before: str, node: Node, indent: str = "") -> str:
    """Return `before` and then the node's source, wrapped to `WIDTH`."""
    line = indent + before + node.text
    if len(line) < WIDTH or isinstance(node, Code):
        return line
    if len(node.items) == 1:
        prefix, only = node.items[0]
        return formatted(before + node.opening + prefix, only, indent) + node.closing
    inner = indent + INDENT
    rows = [formatted(prefix, item, inner) + "," for prefix, item in node.items]
    if all(isinstance(item, Code) and not prefix for prefix, item in node.items):
        rows = _filled(rows)
    return "\n".join([indent + before + node.opening, *rows, indent + node.closing])


def _filled(rows: list[str]) -> list[str]:
    lines = rows[:1]
    for row in rows[1:]:
        if len(joined := f"{lines[-1]} {row.lstrip()}") <= WIDTH:
            lines[-1] = joined
        else:
            lines.append(row)
    return lines


def literal(text: str) -> str:
    """Return a string literal, in double quotes where it can be."""
    source = repr(str(text))
    return source if '"' in source else f'"{source[1:-1]}"'


class ScriptWriter:
    """Writes the parts of one script, and keeps track of the imports and files that they need."""

    def __init__(self) -> None:
        self.imports: dict[str, set[str]] = defaultdict(set)
        self.files: dict[str, Callable[[], pd.DataFrame]] = {}
        self.defined: list[type] = []
        """The classes whose source the script holds."""
        self.variables: dict[str, str] = {}
        """From the source of a value to the name that the script has given it."""
        self.functions: dict[FunctionType, tuple[str, str]] = {}
        """The user's own functions that the script holds: the name and source of what makes each."""

    def imported(self, thing: Any) -> str:
        """Return the name of a class or function, and record an import of it from its public module."""
        name = getattr(thing, "__name__", "")
        if any(thing is kind for kind in self.defined):
            return name
        parts = (getattr(thing, "__module__", None) or "").split(".")
        module = ".".join(takewhile(lambda part: not part.startswith("_"), parts))
        if parts[0] == "cvcore" or getattr(sys.modules.get(module), name, None) is not thing:
            if parts[0] != "cvcore" and (text := _source_of(thing)):
                return f"{self._copied(thing, text)}()"
            raise InputError(
                f"A script cannot import {quoted(name or type(thing).__name__)}, which this model or metric uses. "
                "Use what installed packages offer, a scorer's name in place of make_scorer, and functions that are "
                "written with def in a file or a notebook."
            )
        if getattr(sys.modules[parts[0]], name, None) is thing:
            module = parts[0]
        # imbalanced-learn has a Pipeline too.
        if any(name in names for other, names in self.imports.items() if other != module):
            self.imports[module].add(f"{name} as {parts[0]}_{name}")
            return f"{parts[0]}_{name}"
        self.imports[module].add(name)
        return name

    def _copied(self, function: FunctionType, text: str) -> str:
        """Return the name of a function that makes this one. The names that it uses stay inside, where none clash."""
        if function not in self.functions:
            maker = f"own_{function.__name__}"
            while any(maker == taken for taken, _ in self.functions.values()):
                maker += "_"
            self.functions[function] = maker, ""
            text = self._standing_alone(function, text)
            known = {**function.__globals__, **inspect.getclosurevars(function).nonlocals}
            used = sorted(_outer_names(symtable.symtable(text, "", "exec")) & known.keys() - {function.__name__})
            modules = [name for name in used if isinstance(known[name], ModuleType)]
            values = {name: self._exactly(known[name]) for name in used if name not in modules}
            lines = [f"import {known[name].__name__} as {name}" for name in modules]
            lines += [formatted(f"{name} = ", node) for name, node in values.items() if node.text != name]
            body = "\n\n".join(filter(None, ["\n".join(lines), text, f"return {function.__name__}"]))
            self.functions[function] = maker, f"def {maker}():\n{textwrap.indent(body, INDENT)}"
        return self.functions[function][0]

    def _standing_alone(self, function: FunctionType, text: str) -> str:
        """Return the source without annotations, and with values for defaults: the names in both may be gone."""
        tree = ast.parse(text).body[0]
        assert isinstance(tree, ast.FunctionDef)
        tree.returns, tree.decorator_list, named = None, [], function.__kwdefaults__ or {}
        for argument in (each for each in ast.walk(tree) if isinstance(each, ast.arg)):
            argument.annotation = None
        tree.args.defaults = [ast.Name(self._exactly(value).text) for value in function.__defaults__ or ()]
        tree.args.kw_defaults = [
            ast.Name(self._exactly(named[each.arg]).text) if each.arg in named else None
            for each in tree.args.kwonlyargs
        ]
        return ast.unparse(tree)

    def _exactly(self, value: Any) -> Node:
        return self.call("np.array", value) if isinstance(value, np.ndarray) else self.node(value)

    def call(self, function: Any, /, *values: Any, **keywords: Any) -> Brackets:
        name = function if isinstance(function, str) else self.imported(function)
        items = [("", self.node(value)) for value in values]
        items += [(f"{key}=", self.node(value)) for key, value in keywords.items()]
        return Brackets(f"{name}(", tuple(items), ")")

    def assign(self, name: str, value: Any) -> str:
        return formatted(f"{name} = ", self.node(value))

    def define(self, name: str, value: Any) -> Iterator[str]:
        """Yield an assignment, and use `name` for the value from now on. Nothing if either is already in use."""
        text = self.node(value).text
        if not {name, text} & set(self.variables.values()):
            yield self.assign(name, value)
            self.variables[text] = name

    def node(self, value: Any) -> Node:
        node = value if isinstance(value, Node) else self._node(value)
        name = self.variables.get(node.text) if self.variables else None
        return Code(name) if name else node

    def _node(self, value: Any) -> Node:
        if isinstance(value, np.generic | np.ndarray):
            value = value.tolist()
        if isinstance(value, str):
            return Code(literal(value))
        if isinstance(value, float) and not math.isfinite(value):
            return Code(f'float("{value}")')
        if value is None or isinstance(value, int | float | range):
            return Code(repr(value))
        if isinstance(value, Mapping):
            return Brackets("{", tuple((f"{self.node(k).text}: ", self.node(v)) for k, v in value.items()), "}")
        if isinstance(value, list):
            return _counting(value) or Brackets("[", self._items(value), "]")
        if isinstance(value, tuple):
            return Brackets("(", self._items(value), ")") if len(value) != 1 else self.call("tuple", list(value))
        if isinstance(value, partial):
            return self.call(partial, value.func, *value.args, **value.keywords)
        if hasattr(value, "get_params") and not isinstance(value, type):
            return self._built(value, value.get_params(deep=False))
        if hasattr(value, "get_n_splits") and type(value).__module__.startswith("sklearn."):
            return self._built(value, vars(value) | getattr(value, "cvargs", {}))
        return Code(self.imported(value))

    def _items(self, values: Iterable[Any]) -> tuple[tuple[str, Node], ...]:
        return tuple(("", self.node(value)) for value in values)

    def _built(self, thing: Any, attributes: Mapping[str, Any]) -> Brackets:
        """Return a constructor call with the arguments that differ from their defaults."""
        values, keywords = [], {}
        parameters = inspect.signature(type(thing)).parameters
        defaults = {name: each.default for name, each in parameters.items()}
        if hasattr(thing, "get_params") and any(each.kind is each.VAR_KEYWORD for each in parameters.values()):
            # The boosting packages take parameters that their signatures do not name.
            defaults |= dict.fromkeys(attributes) | type(thing)().get_params(deep=False)
        for name in (name for name in defaults if name in attributes):
            value, default = attributes[name], defaults[name]
            if default is inspect.Parameter.empty and parameters[name].kind is inspect.Parameter.POSITIONAL_OR_KEYWORD:
                values.append(value)
            elif type(value) is not type(default) or repr(value) != repr(default):
                keywords[name] = value
        return self.call(type(thing), *values, **keywords)

    def import_lines(self) -> list[str]:
        lines = []
        for module, names in sorted(self.imports.items()):
            line = f"from {module} import {', '.join(sorted(names))}"
            opened = Brackets("(", tuple(("", Code(name)) for name in sorted(names)), ")")
            lines.append(line if len(line) < WIDTH else formatted(f"from {module} import ", opened))
        return lines


def _source_of(thing: Any) -> str | None:
    """Return the source of a function that was written with def, or None if there is none to copy."""
    if not isinstance(thing, FunctionType) or not thing.__name__.isidentifier() or hasattr(thing, "__wrapped__"):
        return None
    try:
        return textwrap.dedent(inspect.getsource(thing))
    except OSError:
        return None


def _outer_names(scope: symtable.SymbolTable) -> set[str]:
    """Return the names that some source reads and does not define."""
    own = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global() and symbol.is_referenced()}
    return own.union(*map(_outer_names, scope.get_children()))


def _counting(values: list[Any]) -> Code | None:
    """Return a one-line expression for a long list that only counts up, or None for any other list."""
    count = len(values)
    if count < _LONG_LIST or not all(type(value) in (int, str) for value in values):
        return None
    if values == list(range(count)):
        return Code(f"list(range({count}))")
    if values == [f"Column {number}" for number in range(1, count + 1)]:
        return Code(f'[f"Column {{number}}" for number in range(1, {count + 1})]')
    return None
