"""How a check tells a student what is wrong."""

import textwrap
from collections.abc import Callable
from typing import Any

import numpy as np


class NotYet(AssertionError):
    """The answer is not right yet. The message says why."""

    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of a traceback through the check's own code."""
        return [textwrap.fill(f"Not yet. {self}", 90)]


def call(answer: Callable[..., Any], *arguments: Any) -> Any:
    """Run a student's function. Two common errors get a hint; others keep their traceback."""
    try:
        return answer(*arguments)
    except KeyError as error:
        hint = "For a key that may not be in a dict yet, use .get(key, []). Or check its spelling."
        raise NotYet(f"Your code looks up {error}, which is not there. {hint}") from error
    except ValueError as error:
        if "truth value" not in str(error):
            raise
        raise NotYet("With arrays, write & for `and`, | for `or` and ~ for `not`.") from error


def as_numbers(answer: Any, count: int, expected: str) -> np.ndarray:
    """A student's list, array or Series of `count` numbers. `expected` describes them."""
    if answer is None:
        raise NotYet(f"Your function returns nothing. It must return {expected}.")
    try:
        numbers = np.asarray(answer, dtype=float)
    except (TypeError, ValueError):
        raise NotYet(
            f"Return {expected}. Yours is a {type(answer).__name__} of other things."
        ) from None
    if numbers.shape != (count,):
        given = numbers.size if numbers.ndim < 2 else "a table"
        hint = " Is `return` inside your loop?" if given == 1 else ""
        raise NotYet(f"Return {expected}. The check expects {count}, but you return {given}.{hint}")
    if np.isnan(numbers).any():
        raise NotYet("Your answer holds a missing value (NaN). Should it be 0?")
    return numbers


def hint_for(answer: np.ndarray, mistakes: dict[str, Any]) -> str:
    """The hint of the first common mistake that gives this very answer, if one does."""
    return next((hint for hint, wrong in mistakes.items() if np.allclose(answer, wrong)), "")
