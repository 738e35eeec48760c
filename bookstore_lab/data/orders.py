"""Orders, typed and split, with their history. Generated rows and files both come this way."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd

from bookstore_lab import progress
from bookstore_lab.data import history, splits
from bookstore_lab.files.values import read_feature, read_labels
from bookstore_lab.data.customers import Customers, fingerprint, identify
from bookstore_lab.files.reading import Source, read_table
from bookstore_lab.data.rules import Condition, apply_rule
from bookstore_lab.files.table import Table, header_key
from bookstore_lab.errors import InputError, quoted
from bookstore_lab.settings import HISTORY_FEATURES, Settings


@dataclass(frozen=True)
class Orders:
    """Sorted by split, and within it by content, so that the file's order never matters."""

    columns: pd.DataFrame  # the features, and what the rule looks at
    labels: np.ndarray
    customers: Customers
    parts: np.ndarray
    rule: np.ndarray | None
    conditions: list[Condition]
    built: list[str]  # the history features that were computed, not read
    first_time: str | None
    negative: str  # how the label spells it
    warnings: list[str]

    def rows_of(self, part: int) -> slice:
        return slice(*np.searchsorted(self.parts, [part, part + 1]).tolist())


def load_orders(source: Source, settings: Settings) -> Orders:
    conditions = [Condition.parse(text) for text in settings.rule]
    names = list(dict.fromkeys([*settings.features, *(c.column for c in conditions)]))
    built = [name for name in names if name in HISTORY_FEATURES]
    _check_roles(settings, built)
    roles = [settings.label, settings.customer, settings.time, settings.split]
    needed = [name for name in [*roles, *names] if name and name not in built]
    table = read_table(source, needed, settings)
    table.require(settings.categorical)

    progress.report("Checking the columns")
    with ThreadPoolExecutor(1) as beside:  # pyarrow frees the interpreter, so this runs alongside
        repeats = beside.submit(table.repeat_warnings, needed)
        labels = read_labels(table[str(settings.label)], settings.positive)
        columns = {name: read_feature(table[name]) for name in names if name not in built}
        times = history.read_order_times(table, settings.time) if settings.time else None
        seen = [labels, *(columns[name] for name in columns if name in settings.features)]
        aside = [columns[name] for name in columns if name not in settings.features]
        aside += [] if times is None else [times]
        parts = splits.read_split(table[settings.split]) if settings.split else None
        who = table[settings.customer] if settings.customer else None
        content = fingerprint(seen + aside)
        customers = identify(who, seen, len(table), aside + ([] if parts is None else [parts]))
        warnings = repeats.result() + customers.warnings + _what_is_lost(settings)

    if built and times is not None:
        cancelled_at, undated = _cancellations(table, settings, built, labels, times)
        orders = history.Events(customers.codes, times)
        columns |= history.history_features(built, orders, orders, cancelled_at)
        warnings += undated
    negative = str(table[str(settings.label)].cells[int(labels.argmin())])
    del table, who, seen, aside

    if parts is not None:
        parts = splits.with_validation(parts, customers)
        warnings += splits.shared_customer_warnings(customers.codes, parts)
    elif times is not None and settings.split_by == "time":
        parts = splits.split_by_time(times)
    else:
        parts = splits.split_by_customer(customers)

    order = np.argsort(parts.astype(np.uint64) << 62 | fingerprint([content, customers.codes]) >> 2)
    columns = {name: columns.pop(name)[order] for name in names}
    rule, rule_warnings = apply_rule(conditions, columns)
    return Orders(
        pd.DataFrame(columns, copy=False),
        labels[order],
        Customers(customers.codes[order], customers.ids, customers.anonymous),
        parts[order],
        rule,
        conditions,
        built,
        None if times is None else str(times.min()),
        negative,
        warnings + rule_warnings,
    )


def _cancellations(
    table: Table, settings: Settings, built: list[str], labels: np.ndarray, times: np.ndarray
) -> tuple[np.ndarray | None, list[str]]:
    if "PreviousCancellations" not in built:
        return None, []
    return history.read_cancellation_times(table, settings, labels, times)


def _check_roles(settings: Settings, built: list[str]) -> None:
    if not settings.features:
        raise InputError(
            "No features are named.",
            "List them with --features, or as `features` in the --config file: with one, the "
            "bookstore's columns no longer apply.",
        )
    if built and not (settings.customer and settings.time):
        raise InputError(
            f"{built[0]} is counted from a customer's earlier orders.",
            "Name both columns with --customer and --time.",
        )
    check_features(settings)


def check_features(settings: Settings) -> None:
    keys = set(map(header_key, settings.features))
    for role in ("label", "customer", "split", "text"):
        if (name := getattr(settings, role)) and header_key(name) in keys:
            raise InputError(
                f"{quoted(name)} is the --{role} column, so it cannot be a feature too.",
                "Leave it out of the features.",
            )


def _what_is_lost(settings: Settings) -> list[str]:
    if not settings.customer:
        return [
            "No --customer: rows are split and resampled one by one, and there is no history. "
            "If a customer has several rows, results look better and surer than they are."
        ] + ([] if settings.time else [_NO_TIME])
    return [] if settings.time else [_NO_TIME]


_NO_TIME = "No --time: there are no history features, no split by time and no drift by month."
