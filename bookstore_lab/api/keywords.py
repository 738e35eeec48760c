"""What the public functions share."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from typing import ParamSpec, TypeVar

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
