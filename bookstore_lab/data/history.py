"""What was known about a customer when an order was placed. Nothing later can reach it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bookstore_lab.files.table import Table
from bookstore_lab.files.times import read_times
from bookstore_lab.errors import InputError
from bookstore_lab.settings import Settings

DAY = np.timedelta64(86_400_000_000, "us")
NEVER = np.datetime64("NaT", "us")


class Events(NamedTuple):
    customers: np.ndarray
    times: np.ndarray


def count_earlier(events: Events, asked: Events) -> np.ndarray:
    """For each of `asked`, that customer's events strictly before its time."""
    times = asked.times if events is asked else np.concatenate([asked.times, events.times])
    instants, rank = np.unique(times.view(np.int64), return_inverse=True)

    def timeline(of: Events, ranks: np.ndarray) -> np.ndarray:
        """One number that sorts by customer, then by time."""
        return of.customers.astype(np.int64) * len(instants) + ranks

    questions = timeline(asked, rank[: len(asked.times)])
    order = np.argsort(questions)  # searching in order is several times quicker
    questions = questions[order]
    known = questions if events is asked else np.sort(timeline(events, rank[len(order) :]))
    customer_start = questions - questions % len(instants)
    counts = np.empty(len(order))
    counts[order] = np.searchsorted(known, questions) - np.searchsorted(known, customer_start)
    return counts


def history_features(
    names: Sequence[str], asked: Events, orders: Events, cancelled_at: np.ndarray | None
) -> dict[str, np.ndarray]:
    """`cancelled_at` is when each of `orders` became known as cancelled, or NaT."""
    features = {}
    if "PreviousOrders" in names or "IsFirstOrder" in names:
        features["PreviousOrders"] = count_earlier(orders, asked)
        features["IsFirstOrder"] = (features["PreviousOrders"] == 0).astype(float)
    if cancelled_at is not None:
        known = ~np.isnat(cancelled_at)
        cancellations = Events(orders.customers[known], cancelled_at[known])
        features["PreviousCancellations"] = count_earlier(cancellations, asked)
    return {name: features[name] for name in names}


def read_order_times(table: Table, name: str) -> np.ndarray:
    times = read_times(table[name])
    table[name].refuse(np.isnat(times), "is empty", "Fill in the time, or remove the row.")
    return times


def read_cancellation_times(
    table: Table, settings: Settings, cancelled: np.ndarray, ordered_at: np.ndarray
) -> tuple[np.ndarray, list[str]]:
    """When each cancellation became known, and any warnings."""
    assumed = np.full(len(table), NEVER)
    if settings.outcome_delay is not None:
        assumed = np.where(cancelled, ordered_at + DAY * settings.outcome_delay, NEVER)
    if not settings.outcome_time or settings.outcome_time not in table:
        absent = ""
        if settings.outcome_time:
            absent = f"{table.source} has no column {settings.outcome_time!r}. "
        if settings.outcome_delay is not None:
            return assumed, [f"{absent}--outcome-delay stands in for it."] if absent else []
        raise InputError(
            f"{absent}PreviousCancellations must know when each cancellation became known.",
            "Name that column with --outcome-time, or give the usual days with --outcome-delay.",
        )

    column = table[settings.outcome_time]
    known_at = np.where(cancelled, read_times(column), NEVER)
    stated = known_at[~np.isnat(known_at)]
    if (stated == stated.astype("datetime64[D]")).all():
        # A date with no hour: the news may have come that evening, so wait for the day's end.
        known_at = known_at + DAY - np.timedelta64(1, "us")
    column.refuse(known_at < ordered_at, "is earlier than the order", "Correct the time.")
    known_at = np.where(np.isnat(known_at), assumed, known_at)
    if undated := np.count_nonzero(cancelled & np.isnat(known_at)):
        return known_at, [
            f"{column.where} is empty for {undated:,} positive rows, which PreviousCancellations "
            "therefore leaves out. Add --outcome-delay to count them."
        ]
    return known_at, []
