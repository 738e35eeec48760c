"""Rows that a saved model has never seen, with the features built as in training."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bookstore_lab.data import history
from bookstore_lab.files.values import new_outcomes, read_feature
from bookstore_lab.data.customers import identify
from bookstore_lab.data.earlier_orders import with_history
from bookstore_lab.files.reading import Source, read_table
from bookstore_lab.files.table import Table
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

    outcomes, unknown = new_outcomes(table)
    warnings = table.repeat_warnings(needed) + customers.warnings + unknown
    if built and times is not None:
        tables = [table] if earlier is None else [table, read_table(earlier, keys, settings)]
        new = history.Events(customers.codes, times)
        features, more = with_history(tables, new, outcomes, built, np.datetime64(first_time))
        columns |= features
        warnings += more
    elif earlier is not None:
        warnings.append("This model uses no history features, so --history was not read.")
    features = pd.DataFrame({name: columns[name] for name in kinds}, copy=False)
    return NewOrders(table, features, outcomes, customers.codes, times, [*dict.fromkeys(warnings)])
