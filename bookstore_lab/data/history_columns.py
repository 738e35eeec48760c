"""Giving a file its history features: whether to count them, and over which orders."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bookstore_lab.data.history import add_history, count_known_before
from bookstore_lab.data.outcomes import OutcomeTimes, require_outcome_times
from bookstore_lab.errors import InputError, quoted
from bookstore_lab.files.table import Table
from bookstore_lab.files.values import read_feature
from bookstore_lab.options import HISTORY_FEATURES, Columns


@dataclass(frozen=True)
class Timeline:
    """What a saved model needs in order to tell whether a later history is complete."""

    first_time: str
    longest_gap_days: int | None = None  # between two days with orders

    @classmethod
    def of(cls, times: np.ndarray) -> "Timeline":
        return cls(str(times.min()), int(np.diff(days_with_orders(times)).max(initial=0)))


def days_with_orders(times: np.ndarray) -> np.ndarray:
    """As whole days since 1970, rising."""
    return np.sort(pd.unique(times.astype("datetime64[D]").view(np.int64)))


def history_to_count(table: Table, columns: Columns, names: Sequence[str]) -> list[str]:
    """Which of these columns we count. The file's own are read only if they cannot be counted."""
    wanted = [name for name in names if name in HISTORY_FEATURES]
    can_count = bool(columns.customer and columns.time)
    if columns.history_features == "read":
        table.require(wanted)
        return []
    if can_count:
        return wanted
    if absent := [n for n in wanted if n not in table or columns.history_features == "count"]:
        raise InputError(
            f"{absent[0]} is counted from a customer's earlier orders.",
            "Name both columns with --customer and --time.",
        )
    return []


def history_of(
    customers: np.ndarray, times: np.ndarray, known_at: np.ndarray | None
) -> dict[str, np.ndarray]:
    """The lesson's functions, for customers and times that have already been read."""
    orders = add_history(pd.DataFrame({"who": customers, "at": times}), customer="who", time="at")
    if known_at is not None:
        counts = count_known_before(orders["who"], orders["at"], pd.Series(known_at))
        orders["PreviousCancellations"] = counts
    return {name: orders[name].to_numpy(float) for name in HISTORY_FEATURES if name in orders}


def count_history(
    table: Table,
    columns: Columns,
    names: Sequence[str],
    customers: np.ndarray,
    times: np.ndarray | None,
    known: OutcomeTimes | None,
) -> dict[str, np.ndarray]:
    if not names or times is None:
        return {}
    known_at = None
    if "PreviousCancellations" in names:
        require_outcome_times(table, columns)
        known_at = known.known_at if known else None
    counted = history_of(customers, times, known_at)
    for name in names:
        if name in table and columns.history_features is None:
            _refuse_if_different(table, name, counted[name])
    return {name: counted[name] for name in names}


def _refuse_if_different(table: Table, name: str, counted: np.ndarray) -> None:
    if different := np.count_nonzero(np.asarray(read_feature(table[name])) != counted):
        raise InputError(
            f"{table.source} has its own column {quoted(name)}, which differs from our count of "
            f"earlier orders in {different:,} of {len(table):,} rows.",
            "Say which you mean: --history-features read for the file's column, or "
            "--history-features count for ours.",
        )
