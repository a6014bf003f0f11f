"""The one error that users see, and the slips that any public function can meet."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class InputError(ValueError):
    """Something a user can put right. The message is plain text, with the cause and the remedy."""


def cause_of(error: Exception) -> str:
    """Return the first line of another library's error, without its full stop, to quote in a message."""
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__


def check_made_by(maker: str, kind: type, value: object) -> None:
    """For a public function that is handed the wrong kind of thing."""
    if not isinstance(value, kind):
        raise InputError(f"What {maker} returns is needed here, not a {type(value).__name__}. Call {maker} first.")


def public(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """Arguments that do not fit the function, such as scikit-learn's `cv=`, are answered with those that do."""

    @wraps(function)
    def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Value:
        try:
            signature.bind(*arguments, **keywords)
        except TypeError as error:
            raise InputError(f"{name}: {error}. Call it as {name}({', '.join(names)}).") from None
        return function(*arguments, **keywords)

    signature, name = inspect.signature(function), function.__qualname__.removesuffix(".__init__")
    names = [_as_called(each) for each in signature.parameters.values() if each.name != "self"]
    return checked


def _as_called(parameter: inspect.Parameter) -> str:
    if parameter.kind == parameter.VAR_KEYWORD:
        return "parameter=value"
    return parameter.name if parameter.default is parameter.empty else f"{parameter.name}=..."
