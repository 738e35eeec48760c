"""What a decision must achieve: what mistakes cost, how many rows can be acted on, and so on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bookstore_lab.errors import InputError, quoted
from bookstore_lab.options.checks import as_names, as_number, as_text, keep

AMOUNTS = ("false_alarm_cost", "miss_cost", "value", "action_cost")


@dataclass(frozen=True)
class Costs:
    """Each amount is a number, or the name of a column that holds each row's own."""

    false_alarm_cost: float | str | None = None
    miss_cost: float | str | None = None
    value: float | str | None = None
    action_cost: float | str | None = None
    success_rate: float | None = None
    currency: str | None = None

    def __post_init__(self) -> None:
        for name in AMOUNTS:
            keep(self, name, _number_or_column(name, getattr(self, name)))
        share = "Give a share above 0 and up to 1, such as 0.2 for one in five."
        keep(self, "success_rate", as_number("success_rate", self.success_rate, 1e-9, 1, share))
        keep(self, "currency", as_text("currency", self.currency))

    def __bool__(self) -> bool:
        return self.as_value or (self.false_alarm_cost, self.miss_cost) != (None, None)

    @property
    def as_value(self) -> bool:
        """Whether the costs were given as a value and an action, and not as two mistakes."""
        return (self.value, self.action_cost, self.success_rate) != (None, None, None)

    @property
    def columns(self) -> list[str]:
        amounts = [getattr(self, name) for name in AMOUNTS]
        return list(dict.fromkeys(amount for amount in amounts if isinstance(amount, str)))

    def require_complete(self) -> None:
        if self.as_value and (self.false_alarm_cost, self.miss_cost) != (None, None):
            raise InputError(
                "The costs are given in two ways.",
                "Give --false-alarm-cost and --miss-cost, or else --value and --action-cost "
                "(and --success-rate).",
            )
        if self.as_value and None in (self.value, self.action_cost):
            raise InputError("The costs are not complete.", "Give both --value and --action-cost.")
        if (self.false_alarm_cost is None) != (self.miss_cost is None):
            raise InputError(
                "One cost alone decides nothing.", "Give both --false-alarm-cost and --miss-cost."
            )


@dataclass(frozen=True)
class Capacity:
    """A share of the rows or, with a period, a number of rows for each day or week."""

    amount: float
    period: str | None = None

    @classmethod
    def parse(cls, given: Any) -> "Capacity | None":
        remedy = "Give a share such as 0.01 or 1%, or a count such as 30/day or 200/week."
        if isinstance(given, str) and "/" in given:
            found = re.fullmatch(r"\s*([1-9]\d{0,8})\s*/\s*(day|week)\s*", given.lower())
            if not found:
                raise InputError(f"--capacity cannot be {quoted(given)}.", remedy)
            return cls(int(found[1]), found[2])
        share = as_number("capacity", given, 1e-9, 1, remedy)
        return None if share is None else cls(share)

    def __str__(self) -> str:
        return f"{self.amount:,} a {self.period}" if self.period else f"{100 * self.amount:g}%"


@dataclass(frozen=True)
class Goal:
    costs: Costs = field(default_factory=Costs)
    rule: Sequence[str] = ()
    threshold: float | None = None
    capacity: Capacity | None = None
    step: float | None = None
    min_precision: float | None = None

    def __post_init__(self) -> None:
        keep(self, "rule", as_names("rule", self.rule))
        keep(self, "threshold", as_number("threshold", self.threshold, -1e308, 1e308))
        keep(self, "step", as_number("step", self.step, 1e-9, 1e100, "Give a positive number."))
        share = "Give a share above 0 and below 1, such as 0.98."
        precision = as_number("min_precision", self.min_precision, 1e-9, 1 - 1e-9, share)
        keep(self, "min_precision", precision)
        setters = {
            "--threshold": self.threshold,
            "--capacity": self.capacity,
            "--min-precision": self.min_precision,
        }
        if len(given := [name for name, value in setters.items() if value is not None]) > 1:
            raise InputError(f"{' and '.join(given)} each set the threshold.", "Give only one.")

    @property
    def asks_for_decision(self) -> bool:
        setters = (self.threshold, self.capacity, self.min_precision)
        return bool(self.costs) or setters != (None, None, None)


def _number_or_column(name: str, given: Any) -> float | str | None:
    if isinstance(given, str) and not _looks_like_a_number(given):
        return given
    return as_number(name, given, 1e-100, 1e100, "Give a positive number such as 2.5, or a column.")


def _looks_like_a_number(text: str) -> bool:
    return bool(re.fullmatch(r"(?i)\s*[+-]?([\d.,]+(e[+-]?\d+)?|nan|inf|infinity)\s*", text))
