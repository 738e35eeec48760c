"""Reading the columns that a model, a rule or a cost looks at."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from bookstore_lab.data.outcomes import DAY
from bookstore_lab.errors import InputError, quoted
from bookstore_lab.files.numbers import read_numbers
from bookstore_lab.files.table import Table, header_key
from bookstore_lab.files.values import read_feature
from bookstore_lab.options import Columns, Costs, SplitPlan


def read_features(
    table: Table, names: Sequence[str], categorical: Sequence[str] = ()
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The columns as floats or categories, and the kind of each: number, time or category."""
    table.require(categorical)
    forced = set(map(header_key, categorical))
    kinds = {name: "category" if header_key(name) in forced else None for name in names}
    return _read(table, kinds)


def read_features_as(table: Table, kinds: dict[str, str]) -> pd.DataFrame:
    """The columns of a new file, with the kinds that they had in training."""
    return _read(table, dict(kinds))[0]


def _read(table: Table, wanted: dict[str, str | None]) -> tuple[pd.DataFrame, dict[str, str]]:
    columns, kinds = {}, {}
    for name, kind in wanted.items():
        values, kinds[name] = read_feature(table[name], kind), "number"
        if isinstance(values, pd.Categorical):
            kinds[name] = "category"
        elif values.dtype.kind == "M":  # A model sees a date as the days since 1970.
            values, kinds[name] = (values - np.datetime64(0, "us")) / DAY, "time"
        columns[name] = values
    return pd.DataFrame(columns, pd.RangeIndex(len(table)), copy=False), kinds


def read_cost_columns(table: Table, costs: Costs) -> dict[str, np.ndarray]:
    amounts = {}
    for name in costs.columns:
        remedy = "Give every row its amount, or remove the row."
        amounts[name] = values = read_numbers(table[name], remedy)
        table[name].refuse(np.isnan(values), "is empty", remedy)
        if name in (costs.false_alarm_cost, costs.action_cost):
            table[name].refuse(values < 0, "is negative", "Give what acting costs, as 0 or more.")
    return amounts


def refuse_roles_as_features(columns: Columns, plan: SplitPlan) -> None:
    keys = set(map(header_key, columns.all_features))
    roles = {"label": columns.label, "customer": columns.customer, "text": columns.text}
    for role, name in (roles | {"split": plan.split}).items():
        if name and header_key(name) in keys:
            raise InputError(
                f"{quoted(name)} is the --{role} column, so it cannot be a feature too.",
                "Leave it out of the features.",
            )
