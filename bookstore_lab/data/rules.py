"""The simple rule that a model must beat. Conditions are parsed, never run as code."""

import math
import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from bookstore_lab.errors import InputError, nearest, quoted
from bookstore_lab.files.numbers import read_typed_number
from bookstore_lab.files.table import Table
from bookstore_lab.files.values import TRUTH
from bookstore_lab.words import fold, match_names

COMPARISONS = {
    ">=": operator.ge,
    "<=": operator.le,
    "!=": operator.ne,
    "==": operator.eq,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
_COMPARISON = re.compile(f"({'|'.join(COMPARISONS)})")


@dataclass(frozen=True)
class Condition:
    column: str
    comparison: str
    value: str  # as it was typed
    number: float = math.nan  # the value, once it has been read for a column of numbers

    @classmethod
    def parse(cls, text: str) -> "Condition":
        parts = [part.strip() for part in _COMPARISON.split(text, maxsplit=1)]
        if len(parts) != 3 or not parts[0]:
            raise InputError(
                f"--rule {quoted(text)} is not a condition.",
                "Write COL=VALUE, COL>X or COL<X, in quotes so that the shell leaves it alone.",
            )
        return cls(parts[0], parts[1], parts[2])

    def __str__(self) -> str:
        return f"{self.column}{self.comparison}{self.value}"

    @property
    def opposite(self) -> str:
        if self.comparison == "=" and fold(self.value) in ("true", "yes"):
            return f"{self.column}=false"
        return f"not {self}"

    def holds(self, rows: pd.DataFrame) -> np.ndarray:
        values, compare = rows[self.column], COMPARISONS[self.comparison]
        if values.dtype == "category":
            (code,) = match_names([self.value], values.cat.categories.tolist())
            return compare(values.cat.codes.to_numpy(), code)
        return (compare(values, self.number) & values.notna()).to_numpy()


@dataclass(frozen=True)
class Rule:
    """A row is flagged when all the conditions of any one clause hold."""

    clauses: tuple[tuple[Condition, ...], ...] = ()

    @classmethod
    def parse(cls, texts: Sequence[str]) -> "Rule":
        clauses = [clause for text in texts for clause in _split_at("or", text)]
        return cls(tuple(tuple(map(Condition.parse, _split_at("and", c))) for c in clauses))

    def __bool__(self) -> bool:
        return bool(self.clauses)

    def __str__(self) -> str:
        return " or ".join(" and ".join(map(str, clause)) for clause in self.clauses)

    @property
    def conditions(self) -> list[Condition]:
        return [condition for clause in self.clauses for condition in clause]

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(condition.column for condition in self.conditions))

    def flags(self, rows: pd.DataFrame) -> np.ndarray:
        held = [np.all([c.holds(rows) for c in clause], axis=0) for clause in self.clauses]
        return np.any(held, axis=0)

    def checked(self, rows: pd.DataFrame, table: Table, dates: Sequence[str] = ()) -> "Rule":
        """The rule with its numbers read. A mistyped one is refused, as it is easy to beat."""
        clauses = [tuple(_checked(c, rows, table, dates) for c in one) for one in self.clauses]
        rule = Rule(tuple(clauses))
        for condition in rule.conditions:
            if (held := condition.holds(rows)).all() or not held.any():
                table.warnings.append(
                    f"--rule {quoted(condition)} holds for {'every' if held.all() else 'no'} row. "
                    "Check its value: 15% is 0.15, and a thousand is 1000."
                )
        return rule


def _split_at(word: str, text: str) -> list[str]:
    """Split only where a new condition follows, so that "meal=Bed and Breakfast" stays whole."""
    first, *rest = re.split(rf"(?i)(\s+{word}\s+)", text)
    parts = [first]
    for joint, piece in zip(rest[::2], rest[1::2], strict=True):
        up_to_next_joint = re.split(r"(?i)\s+(?:and|or)\s+", piece)[0]
        if _COMPARISON.search(parts[-1]) and _COMPARISON.search(up_to_next_joint):
            parts.append(piece)
        else:
            parts[-1] += joint + piece
    return parts


def _checked(
    condition: Condition, rows: pd.DataFrame, table: Table, dates: Sequence[str]
) -> Condition:
    name, value, values = condition.column, condition.value, rows[condition.column]
    rule = f"--rule {quoted(condition)}"
    if values.dtype == "category":
        names = values.cat.categories.tolist()
        if match_names([value], names)[0] >= 0 and condition.comparison in ("=", "==", "!="):
            return condition
        if condition.comparison not in ("=", "==", "!="):
            raise InputError(
                f"{rule} compares sizes, but {quoted(name)} holds text.",
                "Use = with one of its values.",
            )
        raise InputError(
            f"{rule}: no row has the value {quoted(value)}.",
            f"The nearest values are {nearest(value, names)}.",
        )
    if values.isna().all():
        raise InputError(f"{rule}: {quoted(name)} is empty in every row.", "Give another --rule.")
    if name in dates:
        day = pd.to_datetime(value, format="ISO8601", utc=True, errors="coerce")
        number = math.nan if pd.isna(day) else day.timestamp() / 86_400
    elif fold(value) in TRUTH:
        number = TRUTH[fold(value)]
    elif name in table:
        number = read_typed_number(value, table[name])
    else:  # a history feature, which is counted and not read
        number = float(pd.to_numeric(value, errors="coerce"))
    if not math.isfinite(number):
        holds = "dates" if name in dates else "numbers, or yes and no"
        raise InputError(
            f"{rule}: {quoted(name)} holds {holds}.",
            "Compare it with a number such as 1000.5, true or false, or a date such as 2025-03-04.",
        )
    return replace(condition, number=number)
