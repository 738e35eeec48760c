"""Rows that a saved model has never seen, with the features built as in training."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bookstore_lab.data import outcomes
from bookstore_lab.data.features import read_cost_columns, read_features_as
from bookstore_lab.data.groups import identify
from bookstore_lab.files.table import Table
from bookstore_lab.options import Columns, Costs


@dataclass(frozen=True)
class OrderLog:
    """Who ordered when, and with what outcome: all that history needs of a file."""

    table: Table
    labels: np.ndarray  # NaN where the outcome is not known
    times: np.ndarray | None
    known: outcomes.OutcomeTimes | None

    @classmethod
    def read(cls, table: Table, columns: Columns, with_outcomes: bool = True) -> "OrderLog":
        times = outcomes.read_row_times(table, str(columns.time)) if columns.time in table else None
        if not with_outcomes:
            return cls(table, np.full(len(table), np.nan), times, None)
        labels, known = outcomes.read_new_labels(table, columns), None
        if times is not None and not np.isnan(labels).all():
            known = outcomes.read_outcome_times(table, columns, labels == 1, times)
        return cls(table, labels, times, known)


@dataclass(frozen=True)
class NewOrders:
    log: OrderLog
    columns: pd.DataFrame  # the features that are read, and any costs
    customers: np.ndarray


def read_new_orders(
    table: Table, columns: Columns, kinds: dict[str, str], costs: Costs
) -> NewOrders:
    frame = read_features_as(table, kinds)
    who = table[str(columns.customer)] if columns.customer in table else None
    customers = identify(who, np.arange(len(table), dtype=np.uint64), columns.no_customer)
    table.warnings.extend(customers.warnings)
    frame = frame.assign(**read_cost_columns(table, costs))
    return NewOrders(OrderLog.read(table, columns), frame, customers.codes)
