"""Telling copied rows from rows that are equal by chance.

A model that has seen a copy of a test row looks far better than it is. But in a file of three
categories most rows equal some other, and that does no harm. Rows count as copies when chance
would hardly make them equal, and when such rows agree on their label far more often than chance.
"""

import numpy as np
import pandas as pd
import pyarrow as pa

from bookstore_lab.files.cells import as_text, encode, is_ordinary
from bookstore_lab.files.table import Table, header_key

# Sets of copies hold both labels at most this often, compared with sets of unrelated rows.
MIXED_LABELS = 0.4
FEWEST_KINDS = 50  # A file with fewer different rows than this repeats them by its nature.


def find_copies(
    features: pd.DataFrame,
    labels: np.ndarray,
    table: Table,
    ignored: list[str | None],
    by_features: bool,
) -> np.ndarray | None:
    """A code for each row, shared by its copies; None if there are no copies.

    Rows are compared in all the table's columns but the `ignored`. With `by_features`, they are
    also compared in their features alone, since a copy may have been given a new id.
    """
    seen = [
        pa.chunked_array([values.cat.codes if values.dtype == "category" else values.to_numpy()])
        for _, values in features.items()
    ]
    rows, sets = _equal_rows(seen, np.arange(len(labels)))
    if not len(rows):
        return None
    keys = set(map(header_key, filter(None, ignored)))
    names = table.cells.column_names
    whole = [
        c for n, c in zip(names, table.cells.columns, strict=True) if header_key(n) not in keys
    ]

    code = np.arange(len(labels))
    if len(whole) > len(seen):
        _mark_copies(code, whole, *_equal_rows(whole, rows), labels)
    if by_features:
        _mark_copies(code, seen, rows, sets, labels)
    return None if (code == np.arange(len(labels))).all() else code


def _equal_rows(columns: list[pa.ChunkedArray], rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those of `rows` that equal another in every column, and a number for each set of them."""
    sets = np.zeros(len(rows), dtype=np.int64)
    for column in columns:  # Each column narrows the search, and a column of ids ends it.
        if not len(rows):
            break
        codes = _codes(column if len(rows) == len(column) else column.take(rows))
        sets = pd.factorize(sets * (codes.max() + 1) + codes)[0]
        repeated = np.bincount(sets)[sets] > 1
        rows, sets = rows[repeated], sets[repeated]
    return rows, pd.factorize(sets)[0]


def _mark_copies(
    code: np.ndarray,
    columns: list[pa.ChunkedArray],
    rows: np.ndarray,
    sets: np.ndarray,
    labels: np.ndarray,
) -> None:
    if not len(rows) or len(labels) - len(rows) + sets.max() < FEWEST_KINDS:
        return
    size, positives = np.bincount(sets), np.bincount(sets, labels[rows])
    first = rows[np.unique(sets, return_index=True)[1]]

    # How many rows would equal each set if the columns had nothing to do with each other?
    by_chance = np.full(len(size), float(len(labels)))
    for codes in map(_codes, columns):
        by_chance *= (np.bincount(codes)[codes[first]] - size) / np.maximum(len(labels) - size, 1)
    unlikely = by_chance < np.maximum(1, (size - 1) / 3)

    rate = labels.mean()
    mixed = (positives > 0) & (positives < size)
    mixed_by_chance = 1 - rate**size - (1 - rate) ** size
    if mixed[unlikely].sum() < MIXED_LABELS * mixed_by_chance[unlikely].sum():
        code[rows[unlikely[sets]]] = first[sets[unlikely[sets]]]


def is_continuous(values: pd.Series) -> bool:
    """Whether equal values are rare enough to be a sign of copies: neither few nor rounded."""
    if values.dtype == "category":
        return False
    gaps = np.diff(np.unique(values[:100_000].dropna()))
    return len(gaps) >= 100 and gaps.min() < np.median(gaps) / 10


def _codes(cells: pa.ChunkedArray) -> np.ndarray:
    return encode(cells if is_ordinary(cells.type) else as_text(cells))[0].astype(np.int64)
