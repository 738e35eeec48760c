"""The simple rule that a model must beat. Conditions are parsed, never run as code."""

import math
import operator
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bookstore_lab.files.values import TRUTH
from bookstore_lab.errors import InputError, nearest, quoted
from bookstore_lab.words import fold

COMPARISONS = {
    ">=": operator.ge,
    "<=": operator.le,
    "!=": operator.ne,
    "==": operator.eq,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}


@dataclass(frozen=True)
class Condition:
    column: str
    comparison: str
    value: str

    @classmethod
    def parse(cls, text: str) -> "Condition":
        parts = [part.strip() for part in re.split(f"({'|'.join(COMPARISONS)})", text, maxsplit=1)]
        if len(parts) != 3 or not parts[0]:
            raise InputError(
                f"--rule {quoted(text)} is not a condition.",
                "Write COL=VALUE, COL>X or COL<X, in quotes so that the shell leaves it alone.",
            )
        return cls(*parts)

    def __str__(self) -> str:
        return f"{self.column}{self.comparison}{self.value}"

    @property
    def opposite(self) -> str:
        if self.comparison == "=" and fold(self.value) in ("true", "yes"):
            return f"{self.column}=false"
        return f"not {self}"

    def holds(self, values: np.ndarray | pd.Categorical) -> np.ndarray:
        compare = COMPARISONS[self.comparison]
        if isinstance(values, pd.Categorical):
            return compare(values.codes, self._category(values.categories.tolist()))
        if np.isnan(values).all():
            raise InputError(
                f"--rule {quoted(self)}: {quoted(self.column)} is empty in every row.",
                "Fill it in, or give another --rule.",
            )
        return compare(values, self._number()) & ~np.isnan(values)

    def _category(self, names: list[str]) -> int:
        if self.comparison not in ("=", "==", "!="):
            raise InputError(
                f"--rule {quoted(self)} compares sizes, but {quoted(self.column)} holds text.",
                "Use = with one of its values.",
            )
        keys = [fold(name) for name in names]
        if fold(self.value) not in keys:  # a mistyped rule would be all too easy to beat
            raise InputError(
                f"--rule {quoted(self)}: no row has the value {quoted(self.value)}.",
                f"The nearest values are {nearest(self.value, names)}.",
            )
        return keys.index(fold(self.value))

    def _number(self) -> float:
        text = self.value.replace("%", "e-2")
        number = TRUTH.get(fold(text), pd.to_numeric(text, errors="coerce"))
        if not math.isfinite(number):
            raise InputError(
                f"--rule {quoted(self)}: {quoted(self.column)} holds numbers, or yes and no.",
                "Compare it with a number such as 1000.5, or with true or false.",
            )
        return float(number)


def apply_rule(
    conditions: list[Condition], columns: dict[str, np.ndarray | pd.Categorical]
) -> tuple[np.ndarray | None, list[str]]:
    """The rows where any condition holds, and a warning for each that tells no rows apart."""
    holds = [condition.holds(columns[condition.column]) for condition in conditions]
    warnings = [
        f"--rule {quoted(condition)} holds for {'every' if held.all() else 'no'} row, so it is "
        "easy to beat. Check its value: 15% is 0.15, and a thousand is 1000."
        for condition, held in zip(conditions, holds, strict=True)
        if held.all() or not held.any()
    ]
    return (np.logical_or.reduce(holds) if holds else None), warnings
