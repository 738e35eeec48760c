"""How a check tells a student what is wrong."""

import textwrap
from typing import Any

import numpy as np


class NotYet(AssertionError):
    """The answer is not right yet. The message says why."""

    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of a traceback through the check's own code."""
        return [textwrap.fill(f"Not yet. {self}", 90)]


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
        raise NotYet(f"Return {expected}. The check expects {count}, but you return {given}.")
    if np.isnan(numbers).any():
        raise NotYet("Your answer holds a missing value (NaN). Should it be 0?")
    return numbers


def hint_for(answer: np.ndarray, mistakes: dict[str, Any]) -> str:
    """The hint of the first common mistake that gives this very answer, if one does."""
    return next((hint for hint, wrong in mistakes.items() if np.allclose(answer, wrong)), "")
