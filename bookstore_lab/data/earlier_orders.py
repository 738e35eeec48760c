"""The history of new rows, which may be spread over their own file and that of `--history`."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from bookstore_lab.data import history
from bookstore_lab.files.values import new_outcomes
from bookstore_lab.data.customers import fingerprint, identify
from bookstore_lab.files.table import Column, Table
from bookstore_lab.errors import InputError

ENOUGH_ROWS = 20  # for a share of them to mean anything


def with_history(
    tables: list[Table],
    new: history.Events,
    new_labels: np.ndarray,
    built: list[str],
    first_time: np.datetime64,
) -> tuple[dict[str, np.ndarray], list[str]]:
    """History features for the first table, already read as `new`, counted over all of them."""
    settings, count = tables[0].settings, len(new.times)
    times = [new.times, *(history.read_order_times(t, str(settings.time)) for t in tables[1:])]
    warnings = _check_start(tables, min(t.min() for t in times), first_time)

    codes = new.customers
    if len(tables) > 1:
        codes, respelled = _customer_codes([table[str(settings.customer)] for table in tables])
        warnings += respelled
    orders = history.Events(codes, np.concatenate(times))

    cancelled_at = None
    if "PreviousCancellations" in built:
        tables[-1].require([str(settings.label)])
        known = []
        for table, ordered_at in zip(tables, times, strict=True):
            outcomes, unknown = (new_labels, []) if table is tables[0] else new_outcomes(table)
            cancelled, at = outcomes == 1, np.full(len(table), history.NEVER)
            warnings += unknown
            if cancelled.any():
                at, undated = history.read_cancellation_times(
                    table, settings, cancelled, ordered_at
                )
                warnings += undated
            known.append(at)
        cancelled_at = np.concatenate(known)

    if len(tables) == 1:
        return history.history_features(built, orders, orders, cancelled_at), warnings
    asked = history.Events(codes[:count], times[0])
    warnings += _misfit_warnings(asked, history.Events(codes[count:], times[1]))
    once = _each_order_once(orders, count, cancelled_at)
    orders = history.Events(codes[once], orders.times[once])
    cancelled_at = None if cancelled_at is None else cancelled_at[once]
    return history.history_features(built, asked, orders, cancelled_at), warnings


def _customer_codes(columns: list[Column]) -> tuple[np.ndarray, list[str]]:
    """One numbering for the customers of all the files, and warnings."""
    ids = [chunk for column in columns for chunk in column.text().cast(pa.large_string()).chunks]
    both = replace(
        columns[0].table,
        source=" with ".join(column.table.source for column in columns),
        row_numbers=np.concatenate([column.table.row_numbers for column in columns]),
    )
    rows = len(both.row_numbers)
    found = identify(Column(columns[0].name, pa.chunked_array(ids), both), [np.arange(rows)], rows)
    return found.codes, found.warnings


def _misfit_warnings(new: history.Events, earlier: history.Events) -> list[str]:
    """Signs that the history is not the past of these rows."""
    warnings = []
    instants = np.sort(earlier.times)
    gap, usual_gap = new.times.min() - instants[-1], np.max(np.r_[np.diff(instants), history.DAY])
    if gap > 2 * usual_gap:
        warnings.append(
            f"The history ends {gap // history.DAY:,} days before these rows begin, so orders in "
            "between go uncounted. Give it up to now."
        )
    known = np.isin(new.customers, earlier.customers).mean()
    returning = 1 - np.count_nonzero(np.bincount(earlier.customers)) / len(instants)
    if len(new.times) >= ENOUGH_ROWS and known < returning / 2:
        warnings.append(
            f"Only {known:.0%} of these rows have a customer in the history, where {returning:.0%} "
            "of its own rows are from returning ones. Check that both spell the ids alike."
        )
    covered = new.times < instants[-1]
    if covered.sum() >= ENOUGH_ROWS and np.isin(new.times[covered], instants).mean() < 0.5:
        warnings.append(
            "The history covers the time of these rows, but does not hold them. If it should, "
            "the time zones may differ, and an order may count itself as an earlier one."
        )
    return warnings


def _each_order_once(
    orders: history.Events, new: int, cancelled_at: np.ndarray | None
) -> np.ndarray:
    """The history may hold the new rows too. Of two copies, keep one that knows its outcome."""
    undated = np.zeros(len(orders.times), bool) if cancelled_at is None else np.isnat(cancelled_at)
    order = np.argsort(undated, kind="stable")
    keys = fingerprint(orders)[order]
    for of_one_file in (order < new, order >= new):
        repeat = pd.Series(keys[of_one_file]).groupby(keys[of_one_file], sort=False).cumcount()
        keys[of_one_file] += repeat.to_numpy(np.uint64)
    return order[~pd.Series(keys).duplicated().to_numpy()]


def _check_start(tables: list[Table], start: np.datetime64, first_time: np.datetime64) -> list[str]:
    if start <= first_time:
        return []
    late = (
        f"{tables[-1].source} starts at {start.astype('M8[m]')}, later than the training data "
        f"({first_time.astype('M8[m]')})"
    )
    if len(tables) == 1:
        raise InputError(
            f"This model counts each customer's earlier orders, and {late}: "
            "returning customers would look new.",
            "Give the earlier orders with --history FILE.",
        )
    return [f"The history in {late}, so some returning customers may look new."]
