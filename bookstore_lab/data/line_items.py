"""Shop exports often give an order one row for each item, and fill in only the first."""

from dataclasses import replace

import numpy as np
import pandas as pd

from bookstore_lab.data.outcomes import label_is_a_time
from bookstore_lab.errors import InputError, quoted
from bookstore_lab.files.table import Column, Table
from bookstore_lab.files.times import read_times
from bookstore_lab.files.values import read_outcomes
from bookstore_lab.options import Columns

SUSPICIOUS_SHARE = 0.02  # of the rows, with every feature empty


def without_further_lines(
    table: Table, features: pd.DataFrame, columns: Columns
) -> tuple[Table, pd.DataFrame]:
    """Leave out an order's further lines, which a model would count as easy negatives.

    They are the rows with no feature at all whose id, in the customer column or else in the first
    column, also stands in exactly one row that is filled in.
    """
    empty = np.ones(len(table), dtype=bool)
    for _, values in features.items():
        empty &= (values == "" if values.dtype == "category" else values.isna()).to_numpy()
        if empty.mean() < SUSPICIOUS_SHARE:
            return table, features
    if empty.all():
        return table, features

    first = Column(table.cells.column_names[0], table.cells.column(0), table)
    for ids in [first, *([table[columns.customer]] if columns.customer else [])]:
        codes, spellings = ids.distinct()
        if (np.bincount(codes[~empty], minlength=len(spellings))[codes] == 1).all():
            table.warnings.append(
                f"{table.source} has one row for each item: {empty.sum():,} rows repeat a "
                f"{quoted(ids.name)} and have no features. They are left out, and "
                f"{(~empty).sum():,} orders remain."
            )
            table = replace(
                table,
                cells=table.cells.filter(~empty),
                row_numbers=table.row_numbers[~empty],
                mixed={position: cells[~empty] for position, cells in table.mixed.items()},
            )
            return table, features[~empty].reset_index(drop=True)
    _refuse_if_never_positive(table, empty, columns)
    return table, features


def _refuse_if_never_positive(table: Table, empty: np.ndarray, columns: Columns) -> None:
    label = table[str(columns.label)]
    if label_is_a_time(table, columns):
        positive = ~np.isnat(read_times(label))
    else:
        positive = read_outcomes(label, columns.positive, pending=True) == 1
    if not positive[empty].any() and positive[~empty].mean() * empty.sum() > 10:
        raise InputError(
            f"{table.source}: {empty.sum():,} rows have no features, and none of them is "
            "positive. The file seems to have one row for each item, not for each order.",
            "Keep one row for each order.",
        )
