"""Rows that a saved model has never seen, with the features built as in training."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from bookstore_lab.data import history
from bookstore_lab.data.columns import read_feature, read_outcomes
from bookstore_lab.data.customers import fingerprint, identify
from bookstore_lab.data.reading import Source, read_table
from bookstore_lab.data.table import Table
from bookstore_lab.errors import InputError
from bookstore_lab.settings import HISTORY_FEATURES, Settings


@dataclass(frozen=True)
class NewOrders:
    table: Table
    features: pd.DataFrame
    outcomes: np.ndarray  # NaN where not known
    customers: np.ndarray
    times: np.ndarray | None
    warnings: list[str]


def load_new_orders(
    source: Source,
    earlier: Source | None,
    settings: Settings,
    kinds: dict[str, str],
    first_time: str | None,
) -> NewOrders:
    """`kinds` says which features are categories; `first_time` is when the training data began."""
    built = [name for name in kinds if name in HISTORY_FEATURES]
    keys = [str(settings.customer), str(settings.time)] if built else []
    needed = [name for name in kinds if name not in built] + keys
    table = read_table(source, needed, settings)
    columns = {name: read_feature(table[name], kinds[name]) for name in kinds if name not in built}
    who = table[str(settings.customer)] if settings.customer in table else None
    customers = identify(who, [np.arange(len(table))], len(table))
    times = history.read_order_times(table, str(settings.time)) if settings.time in table else None

    warnings = table.repeat_warnings(needed) + customers.warnings
    if built:
        tables = [table] if earlier is None else [table, read_table(earlier, keys, settings)]
        features, more = _with_history(tables, settings, built, np.datetime64(first_time))
        columns |= features
        warnings += more
    elif earlier is not None:
        warnings.append("This model uses no history features, so --history was not read.")
    features = pd.DataFrame({name: columns[name] for name in kinds}, copy=False)
    return NewOrders(table, features, _outcomes(table, settings), customers.codes, times, warnings)


def _outcomes(table: Table, settings: Settings) -> np.ndarray:
    if settings.label not in table:
        return np.full(len(table), np.nan)
    return read_outcomes(table[str(settings.label)], settings.positive, pending=True)


def _with_history(
    tables: list[Table], settings: Settings, built: list[str], first_time: np.datetime64
) -> tuple[dict[str, np.ndarray], list[str]]:
    """History features for the first table, counted over all of them."""
    new = tables[0]
    times = [history.read_order_times(table, str(settings.time)) for table in tables]
    warnings = _check_start(tables, min(t.min() for t in times), first_time)

    ids = [table[str(settings.customer)].text().cast(pa.large_string()) for table in tables]
    everyone = pa.chunked_array([chunk for cells in ids for chunk in cells.chunks])
    column = replace(new[str(settings.customer)], cells=everyone)
    codes = identify(column, [np.arange(len(everyone))], len(everyone)).codes
    orders = history.Events(codes, np.concatenate(times))

    cancelled_at = None
    if "PreviousCancellations" in built:
        tables[-1].require([str(settings.label)])
        known = []
        for table, ordered_at in zip(tables, times, strict=True):
            cancelled, at = _outcomes(table, settings) == 1, np.full(len(table), history.NEVER)
            if cancelled.any():
                at, undated = history.read_cancellation_times(
                    table, settings, cancelled, ordered_at
                )
                warnings += undated
            known.append(at)
        cancelled_at = np.concatenate(known)

    if len(tables) == 1:
        return history.history_features(built, orders, orders, cancelled_at), warnings
    asked = history.Events(codes[: len(new)], times[0])
    once = _each_order_once(orders, len(new), cancelled_at)
    orders = history.Events(codes[once], orders.times[once])
    cancelled_at = None if cancelled_at is None else cancelled_at[once]
    return history.history_features(built, asked, orders, cancelled_at), warnings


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
