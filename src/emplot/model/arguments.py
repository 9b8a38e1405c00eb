"""Checking the arguments of the public API against their annotations, before any work is done with them."""

import inspect
import reprlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import wraps
from numbers import Integral
from os import PathLike, fspath
from types import NoneType, UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin

from emplot.model.errors import InputError

P = ParamSpec("P")
T = TypeVar("T")

_TYPE_DESCRIPTIONS = {
    str: "a string",
    int: "a whole number",
    bool: "True or False",
    NoneType: "None",
    PathLike: "a path",
}


class ArgumentError(InputError, TypeError, ValueError):
    """An argument has the wrong type or value."""


def checked(function: Callable[P, T]) -> Callable[P, T]:
    """Decorator: pass each argument through `check_argument`, with the parameter's annotation as its hint."""
    signature = inspect.signature(function)

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        bound = signature.bind(*args, **kwargs)
        for name, value in bound.arguments.items():
            if (hint := signature.parameters[name].annotation) is not inspect.Parameter.empty:
                bound.arguments[name] = check_argument(name, value, hint)
        return function(*bound.args, **bound.kwargs)

    return call


def check_argument(name: str, value: object, hint: Any) -> Any:
    """Check a value against a type hint, and return it in plain types: an int for NumPy's, a tuple for any iterable.

    Raises an `ArgumentError` unless it is what `hint` says. A string is no iterable, and True is no number.
    """
    options = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
    if isinstance(value, str | PathLike) and PathLike in (get_origin(option) or option for option in options):
        if not fspath(value) or "\0" in str(fspath(value)):
            raise ArgumentError(f"`{name}` is {reprlib.repr(value)}, which is no path. Name a file or a folder.")
        return value
    for option in options:
        with suppress(_Mismatch):
            return _convert(name, value, option)
    if isinstance(value, str) and (choices := [x for o in options if get_origin(o) is Literal for x in get_args(o)]):
        raise ArgumentError(f"`{name}` cannot be {reprlib.repr(value)}. Choose one of {', '.join(choices)}.")
    raise ArgumentError(f"`{name}` must be {' or '.join(map(_describe_hint, options))}, not {reprlib.repr(value)}.")


class _Mismatch(Exception):
    pass


def _convert(name: str, value: Any, hint: Any) -> Any:
    origin = get_origin(hint) or hint
    if getattr(value, "shape", None) == ():  # One of NumPy's scalars, as a cell of a DataFrame is.
        value = value.item()
    if origin is Literal:
        fits = isinstance(value, str) and value in get_args(hint)
    elif origin is int:
        fits = isinstance(value, Integral) and not isinstance(value, bool)
    elif get_args(hint) and issubclass(origin, Iterable):
        if not isinstance(value, Iterable) or isinstance(value, str | bytes):
            raise _Mismatch
        return tuple(_check_items(name, value, get_args(hint)[0]))
    else:
        fits = isinstance(value, origin)
    if not fits:
        raise _Mismatch
    if origin is str and value.encode(errors="replace").decode() != value:
        raise ArgumentError(f"`{name}` holds half a character (a lone surrogate). Decode it anew from its source.")
    return value


def _check_items(name: str, values: Iterable[object], hint: Any) -> Iterator[Any]:
    return (check_argument(f"{name}[{index}]", value, hint) for index, value in enumerate(values))


def _describe_hint(hint: Any) -> str:
    origin = get_origin(hint) or hint
    if origin is Literal:
        return f"one of {', '.join(get_args(hint))}"
    if origin in _TYPE_DESCRIPTIONS:
        return _TYPE_DESCRIPTIONS[origin]
    return "a list or a set" if issubclass(origin, Iterable) else f"a {origin.__name__}"
