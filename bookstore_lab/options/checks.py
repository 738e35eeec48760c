"""From Python, an option may arrive with any type. These give it the right one, or refuse it."""

from collections.abc import Iterable
from typing import Any

from bookstore_lab.errors import InputError, quoted


def option(name: str) -> str:
    """The command line's spelling of a keyword."""
    return "--" + name.replace("_", "-")


def keep(record: object, name: str, value: object) -> None:
    """Store a checked value in a frozen record, while the record is being made."""
    object.__setattr__(record, name, value)


def as_names(name: str, value: Any) -> tuple[str, ...]:
    """One name or several, each once."""
    names = list(value) if _is_several(value) else [] if value is None else [value]
    if not all(isinstance(one, str) or type(one) is int for one in names):
        raise _not_text(name)
    return tuple(dict.fromkeys(map(str, names)))


def as_text(name: str, value: Any) -> str | None:
    if _is_several(value):
        raise _not_text(name)
    return None if value is None else str(value)


def as_number(name: str, value: Any, low: float, high: float, remedy: str = "") -> float | None:
    """A number within its limits. Text such as "15%" is read as 0.15."""
    if value is None:
        return None
    try:
        number = float(value.strip().replace("%", "e-2") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        number = float("nan")
    if isinstance(value, bool) or not low <= number <= high:
        raise InputError(
            f"{option(name)} cannot be {quoted(value)}.",
            remedy or f"Give a number from {low:g} to {high:g}.",
        )
    return number


def as_whole_number(name: str, value: Any, low: int, high: int) -> int:
    remedy = f"Give a whole number from {low:,} to {high:,}."
    number = as_number(name, value, low, high, remedy)
    if number is None or not number.is_integer():
        raise InputError(f"{option(name)} cannot be {quoted(value)}.", remedy)
    return value if type(value) is int else int(number)


def as_choice(name: str, value: Any, *choices: str) -> str | None:
    if as_text(name, value) not in (None, *choices):
        raise InputError(
            f"{option(name)} cannot be {quoted(value)}.", f"Use {' or '.join(choices)}."
        )
    return value


def _is_several(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _not_text(name: str) -> InputError:
    return InputError(
        f"{name}= takes text, such as a column's name.",
        "Arrays go with arrays, as in evaluate(labels, scores, customer=ids).",
    )
