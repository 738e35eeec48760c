"""Exercise 3: a counter of earlier cancellations that cannot see the future."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from bookstore_lab.teaching.checks.feedback import NotYet, as_numbers, call

Counter = Callable[[pd.DataFrame], Any]
Order = tuple[str, int, int | None]  # the customer, the day of the order, and of its cancellation

# Each case adds one difficulty, so the first that fails shows what the mistake is.
CASES: list[tuple[list[Order], str]] = [
    (
        [("A", 1, None), ("A", 2, None)],
        "Nothing was cancelled. Count cancellations, not orders.",
    ),
    (
        [("A", 1, 2)],
        "This is leakage: the order counts its own cancellation, which is the label.",
    ),
    (
        [("A", 1, None), ("A", 3, 4)],
        "This is leakage: the order counts the cancellation of a later order.",
    ),
    (
        [("A", 1, 2), ("A", 3, None)],
        "The first order was cancelled before the second was placed, so it counts for the second.",
    ),
    (
        [("A", 1, 5), ("A", 3, None)],
        "This is leakage: the first order is earlier, but on day 3 nobody knew that it would be "
        "cancelled. Compare CancelledAtUtc with the time of the new order.",
    ),
    (
        [("A", 1, 2), ("B", 3, None)],
        "Count only the cancellations of the same customer.",
    ),
    (
        [("A", 1, 3), ("A", 3, None)],
        "A cancellation at the same moment is not yet known: use <, not <=.",
    ),
    (
        [("A", 1, 8), ("A", 2, 3), ("A", 4, None), ("A", 9, None)],
        "Count every cancellation that is known. They may arrive in any order.",
    ),
    (
        [("B", 9, None), ("A", 7, None), ("B", 1, 2), ("A", 3, 8), ("B", 4, 6)],
        "The rows may be in any order. Return the counts in the order of the rows you were given.",
    ),
]


def check_earlier_cancellations(earlier_cancellations: Counter) -> None:
    for case, hint in CASES:
        orders = _frame(case)
        answer = call(earlier_cancellations, orders.copy())
        yours = as_numbers(answer, len(orders), "one count for each row of `orders`")
        right = [_known_before(order, case) for order in case]
        if list(yours) != right:
            raise NotYet(
                f"{' '.join(map(_told, case))} The counts must be {right}, but you give "
                f"[{', '.join(f'{count:g}' for count in yours)}]. {hint}"
            )
    print(f"Correct: in all {len(CASES)} cases, your counter uses only what was already known.")


def _known_before(order: Order, case: list[Order]) -> int:
    customer, placed, _ = order
    return sum(who == customer and day is not None and day < placed for who, _, day in case)


def _frame(case: list[Order]) -> pd.DataFrame:
    customers, placed, cancelled = zip(*case, strict=True)

    def noon_of(days: tuple[int | None, ...]) -> pd.Series:
        times = [day and f"2026-01-{day:02}T12:00Z" for day in days]
        return pd.Series(times, dtype="datetime64[s, UTC]")

    return pd.DataFrame(
        {
            "OrderId": [f"O{number}" for number in range(1, len(case) + 1)],
            "CustomerId": customers,
            "OrderedAtUtc": noon_of(placed),
            "IsCancelled": [day is not None for day in cancelled],
            "CancelledAtUtc": noon_of(cancelled),
        }
    )


def _told(order: Order) -> str:
    customer, placed, cancelled = order
    ending = f", cancelled on day {cancelled}" if cancelled else ""
    return f"An order of customer {customer}: placed on day {placed}{ending}."
