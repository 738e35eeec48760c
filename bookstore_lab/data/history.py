"""What was known about a customer when an order was placed. Nothing later can reach it."""

import numpy as np
import pandas as pd

from bookstore_lab.errors import InputError, quoted


def add_history(
    orders: pd.DataFrame,
    *,
    customer: str = "CustomerId",
    time: str = "OrderedAtUtc",
    label: str | None = None,
    outcome_time: str | None = None,
    outcome_delay: float | None = None,
) -> pd.DataFrame:
    """The orders, in their own order, with `PreviousOrders` and `IsFirstOrder` added.

    `PreviousCancellations` is added too if you say when a cancellation became known: in the
    column `outcome_time`, or `outcome_delay` days after each order whose `label` is true.

    Call this on all the orders, before the split. Inside a Pipeline it would see one fold only,
    and returning customers would look new.

    >>> days = ["2025-01-03", "2025-01-01", "2025-01-02"]
    >>> orders = pd.DataFrame({"who": ["A", "A", "B"], "day": days})
    >>> add_history(orders, customer="who", time="day")["PreviousOrders"].tolist()
    [1, 0, 0]
    """
    if missing := [n for n in (customer, time, label, outcome_time) if n and n not in orders]:
        raise InputError(f"There is no column {quoted(missing[0])}.", "Name one of the frame's.")
    rows = orders.reset_index(drop=True)
    who, placed = pd.Series(pd.factorize(rows[customer])[0]), _as_times(rows[time])
    if placed.isna().any():
        raise InputError(f"{quoted(time)} is empty in some rows.", "Fill it in, or remove them.")

    # The lowest rank of a tie, so that orders at the same instant do not count each other.
    earlier = placed.groupby(who).rank(method="min") - 1
    earlier = np.where(who < 0, 0, earlier).astype(int)  # an order with no customer has no past
    orders = orders.assign(PreviousOrders=earlier, IsFirstOrder=earlier == 0)
    if outcome_time is None and outcome_delay is None:
        return orders

    if label is None and outcome_delay is not None:
        raise InputError("outcome_delay= needs the outcome.", "Name its column with label=.")
    if label and not rows[label].dropna().isin([0, 1]).all():
        raise InputError(f"{quoted(label)} is not true or false.", "Give a column of booleans.")
    stated = _as_times(rows[outcome_time]) if outcome_time else None
    known = when_known(placed, stated, outcome_delay)
    if label:
        known = known.where(rows[label].isin([1]))
    return orders.assign(PreviousCancellations=count_known_before(who, placed, known))


def when_known(placed: pd.Series, stated: pd.Series | None, delay: float | None) -> pd.Series:
    """When each outcome became known: at the time stated or, without one, after the delay."""
    known = pd.Series(pd.NaT, placed.index, placed.dtype) if stated is None else stated
    if (known.dropna() == known.dropna().dt.floor("D")).all():
        # These are dates with no hour. The news may have come that evening, so wait for midnight.
        known = known + np.timedelta64(86_400_000_000 - 1, "us")
    if delay is not None:
        known = known.fillna(placed + np.timedelta64(round(delay * 86_400e6), "us"))
    return known.astype(placed.dtype)


def count_known_before(who: pd.Series, placed: pd.Series, known: pd.Series) -> np.ndarray:
    """For each order, how many of its customer's cancellations were known strictly before it."""
    news = pd.DataFrame({"who": who, "time": known})[known.notna() & (who >= 0)].sort_values("time")
    news["so_far"] = news.groupby("who").cumcount() + 1
    asked = pd.DataFrame({"who": who, "time": placed}).sort_values("time")
    # Each order meets the latest news of its customer, which carries the running count.
    latest = pd.merge_asof(asked, news, on="time", by="who", allow_exact_matches=False)
    return latest["so_far"].fillna(0).astype(int).set_axis(asked.index).sort_index().to_numpy()


def _as_times(values: pd.Series) -> pd.Series:
    try:  # Only ISO 8601 is read here, because 03.04.2025 could be March or April.
        times = pd.to_datetime(values, format="ISO8601", utc=True)
    except ValueError:
        raise InputError(
            f"{quoted(values.name)} does not hold times such as 2025-03-04T10:00.",
            "Convert it first, with pandas.to_datetime and its format= argument.",
        ) from None
    return times.dt.tz_localize(None).astype("datetime64[us]")
