"""The history of new rows, which may be spread over their own file and that of `--history`."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from bookstore_lab.data.groups import hash_rows, identify
from bookstore_lab.data.history_columns import Timeline, days_with_orders, history_of
from bookstore_lab.data.new_rows import NewOrders, OrderLog
from bookstore_lab.data.outcomes import require_outcome_times
from bookstore_lab.errors import InputError
from bookstore_lab.files.table import Column
from bookstore_lab.options import Columns

ENOUGH_ROWS = 20  # for a share of them to mean anything
ACCEPT = "or accept the gap with --allow-gap."


def count_with_earlier(
    new: NewOrders, earlier: OrderLog | None, columns: Columns, names: Sequence[str]
) -> dict[str, np.ndarray]:
    """The history features of the new rows, counted over both files."""
    logs = [new.log] if earlier is None else [new.log, earlier]
    orders = pd.DataFrame({"at": np.concatenate([_times(log) for log in logs])})
    orders["who"] = new.customers if earlier is None else _number_customers(logs, columns)
    if "PreviousCancellations" in names:
        logs[-1].table.require([str(columns.label)])
        orders["known"] = np.concatenate([_known_at(log, columns) for log in logs])

    count = len(new.customers)
    if earlier is not None:
        new.log.table.warnings.extend(_misfit_warnings(orders[:count], orders[count:]))
        orders = _each_order_once(orders[:count], orders[count:])
    known = orders["known"].to_numpy() if "known" in orders else None
    counted = history_of(orders["who"].to_numpy(), orders["at"].to_numpy(), known)
    return {name: counted[name][:count] for name in names}


def refuse_gaps(new: OrderLog, earlier: OrderLog | None, trained: Timeline) -> list[str]:
    """Orders that neither file holds would make returning customers look new."""
    past, now = days_with_orders(_times(earlier or new)), days_with_orders(_times(new))
    began = int(np.datetime64(trained.first_time, "D").view(np.int64))
    # A high quantile, because one stray old row makes the longest gap meaningless.
    gaps = np.sort(np.diff(past))
    usual = 3 * int(gaps[int(0.98 * (len(gaps) - 1))]) if len(gaps) > 2 else 3
    if earlier and (later := now[now > past[-1]]).size and later[0] - past[-1] > usual:
        raise InputError(
            f"The history ends on {_date(past[-1])}, {later[0] - past[-1]:,} days before the new "
            "rows begin. The orders in between would not be counted.",
            f"Give a --history that reaches up to now, {ACCEPT}",
        )

    days = np.union1d(past, now)
    days = np.r_[began, days[days >= began]]
    longest = max(31, usual, trained.longest_gap_days or 0)
    if (too_long := np.flatnonzero(np.diff(days) > longest)).size:
        raise InputError(
            "This model counts each customer's earlier orders, but there are none between "
            f"{_date(days[too_long[0]])} and {_date(days[too_long[0] + 1])}. Returning customers "
            "would look new.",
            f"Give all the orders since {_date(began)} with --history FILE, {ACCEPT}",
        )
    start = min(_times(log).min() for log in (new, earlier or new))
    if start <= np.datetime64(trained.first_time):
        return []
    late = f"at {start.astype('M8[m]')}, later than the training data ({trained.first_time[:16]})"
    if earlier is None:
        raise InputError(
            f"This model counts each customer's earlier orders, and {new.table.source} starts "
            f"{late}. Returning customers would look new.",
            f"Give the earlier orders with --history FILE, {ACCEPT}",
        )
    return [f"The history starts {late}, so a few returning customers may look new."]


def _times(log: OrderLog) -> np.ndarray:
    assert log.times is not None  # A model with history features requires the column.
    return log.times


def _date(day: int) -> str:
    return str(np.datetime64(int(day), "D"))


def _known_at(log: OrderLog, columns: Columns) -> np.ndarray:
    if (log.labels == 1).any():
        require_outcome_times(log.table, columns)
    return log.known.known_at if log.known else np.full(len(log.labels), "NaT", "datetime64[us]")


def _number_customers(logs: list[OrderLog], columns: Columns) -> np.ndarray:
    """One numbering for the customers of both files."""
    texts = [log.table[str(columns.customer)].text().cast(pa.large_string()) for log in logs]
    both = replace(
        logs[0].table,
        source=" with ".join(log.table.source for log in logs),
        row_numbers=np.concatenate([log.table.row_numbers for log in logs]),
    )
    ids = Column(
        str(columns.customer), pa.chunked_array([c for t in texts for c in t.chunks]), both
    )
    found = identify(ids, np.arange(len(both.row_numbers), dtype=np.uint64), columns.no_customer)
    logs[0].table.warnings.extend(found.warnings)
    return found.codes


def _misfit_warnings(new: pd.DataFrame, earlier: pd.DataFrame) -> list[str]:
    """Signs that the history is not the past of these rows."""
    warnings = []
    known = new["who"].isin(earlier["who"]).mean()
    returning = 1 - earlier["who"].nunique() / len(earlier)
    if len(new) >= ENOUGH_ROWS and known < returning / 2:
        warnings.append(
            f"Only {known:.0%} of these rows have a customer in the history, where {returning:.0%} "
            "of its own rows are from returning ones. Check that both spell the ids alike."
        )
    covered = new["at"][new["at"] < earlier["at"].max()]
    if len(covered) >= ENOUGH_ROWS and covered.isin(earlier["at"]).mean() < 0.5:
        warnings.append(
            "The history covers the time of these rows, but does not hold them. If it should, "
            "the time zones may differ, and an order may count itself as an earlier one."
        )
    return warnings


def _each_order_once(new: pd.DataFrame, earlier: pd.DataFrame) -> pd.DataFrame:
    """The new rows, then the earlier ones of their customers that are not among the new."""
    earlier = earlier[earlier["who"].isin(new["who"])]
    twin = pd.Index(_order_keys(earlier)).get_indexer(pd.Index(_order_keys(new)))
    if "known" in new:  # The history may already know an outcome that the new file does not.
        theirs = np.r_[earlier["known"].to_numpy(), np.datetime64("NaT", "us")][twin]
        new = new.assign(known=np.where(new["known"].isna(), theirs, new["known"]))
    return pd.concat([new, earlier[~np.isin(np.arange(len(earlier)), twin)]])


def _order_keys(orders: pd.DataFrame) -> np.ndarray:
    """A customer and a time name an order. Several at one instant are numbered, positives first."""
    keys = pd.Series(hash_rows([orders["who"], orders["at"]]))
    ranked = keys[np.argsort(orders["known"].to_numpy())] if "known" in orders else keys
    return (keys + ranked.groupby(ranked, sort=False).cumcount().astype("uint64")).to_numpy()
