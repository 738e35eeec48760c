"""What the public functions share."""

import inspect
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from bookstore_lab.errors import InputError, nearest

Names = str | Sequence[str]
Amount = float | str | None  # a number, or the name of a column
Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


class UnknownKeyword(InputError, TypeError):
    """Bad input like any other, and also the TypeError that Python would raise."""


def with_helpful_errors(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """A keyword that the function does not take is answered with the nearest that it does."""
    known = inspect.signature(function).parameters

    @wraps(function)
    def checked(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        for name in kwargs.keys() - known.keys():
            problem = f"{function.__name__}() has no option {name!r}."
            raise UnknownKeyword(problem, f"The nearest are {nearest(name, known)}.")
        return function(*args, **kwargs)

    return checked


def read_from(source: object, result: Any) -> Any:
    """The result remembers its file, so that saving can never overwrite it."""
    is_path = isinstance(source, str | os.PathLike)
    return replace(result, source=Path(str(source)).absolute()) if is_path else result
