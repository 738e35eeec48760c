"""Telling copied rows from rows that are equal by chance.

A model that has seen a copy of a test row looks far better than it is. But in a file of three
categories most rows equal some other, and that does no harm. Rows count as copies when chance
would hardly make them equal, and when such rows agree on their label far more often than chance.
"""

from functools import reduce
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bookstore_lab.data.groups import joined
from bookstore_lab.files.cells import as_text, encode, is_ordinary
from bookstore_lab.files.table import Table, header_key

# Sets of copies hold both labels at most this often, compared with sets of unrelated rows.
MIXED_LABELS, MIXED_LABELS_IN_A_PAIR = 0.4, 0.2
FEWEST_KINDS = 50  # A file with fewer different rows than this repeats them by its nature.
VARIED_FEATURES = 4  # how many of the features with the most values are compared in pairs


def find_copies(
    features: pd.DataFrame,
    labels: np.ndarray,
    table: Table,
    ignored: list[str | None],
    by_features: bool,
) -> np.ndarray | None:
    """A code for each row, shared by its copies; None if there are no copies.

    Rows are compared in all the table's columns but the `ignored`. With `by_features`, they are
    also compared in their features alone, since a copy may have been given a new id, and in pairs
    of features, since one of its other values may have been changed.
    """
    seen = {
        name: pa.chunked_array([v.cat.codes if v.dtype == "category" else v.to_numpy()])
        for name, v in features.items()
    }
    keys = set(map(header_key, filter(None, ignored)))
    named = zip(table.cells.column_names, table.cells.columns, strict=True)
    whole = [cells for name, cells in named if header_key(name) not in keys]
    everything = np.arange(len(labels))
    rows, sets = _equal_rows(list(seen.values()), everything)

    found = []
    if len(whole) > len(seen):
        found.append(_copies(whole, *_equal_rows(whole, rows), labels, MIXED_LABELS))
    if by_features:
        found.append(_copies(list(seen.values()), rows, sets, labels, MIXED_LABELS))
        for names in _varied_pairs(features):
            pair = [seen[name] for name in names]
            found.append(
                _copies(pair, *_equal_rows(pair, everything), labels, MIXED_LABELS_IN_A_PAIR)
            )
    codes = [one for one in found if one is not None]
    return reduce(joined, codes) if codes else None


def _varied_pairs(features: pd.DataFrame) -> list[tuple[str, str]]:
    """Pairs with so many possible values that two rows would hardly share them by chance."""
    if len(features.columns) < 3:
        return []
    counts = features[:20_000].nunique().nlargest(VARIED_FEATURES)
    pairs = combinations(counts.index, 2)
    return [(a, b) for a, b in pairs if counts[a] * counts[b] > 20 * len(features)]


def _equal_rows(columns: list[pa.ChunkedArray], rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Those of `rows` that equal another in every column, and a number for each set of them."""
    sets = np.zeros(len(rows), dtype=np.int64)
    for column in columns:  # Each column narrows the search, and a column of ids ends it.
        if not len(rows):
            break
        if len(rows) == len(column) and pa.types.is_floating(column.type):
            rows = _with_repeated_numbers(column)
            sets = sets[rows]
        codes = _codes(column if len(rows) == len(column) else column.take(rows))
        sets = pd.factorize(sets * (codes.max(initial=0) + 1) + codes)[0]
        repeated = np.bincount(sets)[sets] > 1
        rows, sets = rows[repeated], sets[repeated]
    return rows, pd.factorize(sets)[0]


def _with_repeated_numbers(column: pa.ChunkedArray) -> np.ndarray:
    """The rows that may repeat another's number. Sorting finds them far faster than hashing."""
    numbers = np.sort(column.to_numpy())
    repeated = numbers[1:][~(numbers[1:] > numbers[:-1])]  # NaN is not greater either.
    if len(repeated) > len(numbers) // 100 or column.null_count:
        return np.arange(len(numbers))
    return np.flatnonzero(np.asarray(pc.is_in(column, pa.array(repeated, column.type))))


def _copies(
    columns: list[pa.ChunkedArray],
    rows: np.ndarray,
    sets: np.ndarray,
    labels: np.ndarray,
    most_mixed: float,
) -> np.ndarray | None:
    """Those sets of equal rows that are copies, as a code for each row."""
    if not len(rows) or len(labels) - len(rows) + sets.max() < FEWEST_KINDS:
        return None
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
    # A few sets can agree on their labels by luck.
    if mixed[unlikely].sum() >= most_mixed * (mixed_by_chance[unlikely].sum() - 1):
        return None
    codes = np.arange(len(labels))
    codes[rows[unlikely[sets]]] = first[sets[unlikely[sets]]]
    return codes


def is_continuous(values: pd.Series) -> bool:
    """Whether equal values are rare enough to be a sign of copies: neither few nor rounded."""
    if values.dtype == "category":
        return False
    gaps = np.diff(np.unique(values[:100_000].dropna()))
    return len(gaps) >= 100 and gaps.min() < np.median(gaps) / 10


def _codes(cells: pa.ChunkedArray) -> np.ndarray:
    if not len(cells):
        return np.zeros(0, np.int64)
    return encode(cells if is_ordinary(cells.type) else as_text(cells))[0].astype(np.int64)
