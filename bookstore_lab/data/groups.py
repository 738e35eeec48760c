"""Which rows belong together: those of one customer, and copies of one row.

A group is never divided by a split, and the bootstrap draws it whole.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bookstore_lab.data.splits import hash_fraction
from bookstore_lab.errors import InputError, quoted
from bookstore_lab.files.table import Column
from bookstore_lab.files.values import read_ids
from bookstore_lab.words import fold

# An id is suspect when it holds far more rows than a typical one, and this share of all rows.
SUSPECT_SHARE, TIMES_TYPICAL = 0.02, 10
PLACEHOLDER_WORD = re.compile(r"(?i)guest|anonym|unknown|walk.?in|misafir")
PLACEHOLDER_NUMBER = re.compile(r"-1|0+|9{3,}")
# Real customers can be large too, but then others come close to them.
TIMES_THE_NEXT, ANY_NAME_SHARE = 3, 0.15


@dataclass(frozen=True)
class Groups:
    """A code for each row. Codes count through the sorted ids, then the rows with no id."""

    codes: np.ndarray
    ids: pa.Array
    anonymous: np.ndarray  # a hash for each row that is a customer of its own
    warnings: list[str] = field(default_factory=list)

    def fractions(self, seed: int) -> np.ndarray:
        """For each row, its group's number between 0 and 1."""
        named = hash_fraction(self.ids.to_pylist(), seed)
        others = pd.util.hash_array(self.anonymous + np.uint64(seed)) % np.uint64(2**30)
        return np.concatenate([named, (others + 0.5) / 2**30])[self.codes]

    def take(self, rows: np.ndarray | slice) -> "Groups":
        return replace(self, codes=self.codes[rows])

    def joined_by(self, alike: np.ndarray) -> "Groups":
        """Groups become one wherever their rows share a code in `alike`."""
        return replace(self, codes=joined(self.codes, alike))


def joined(codes: np.ndarray, alike: np.ndarray) -> np.ndarray:
    """Each row gets the lowest of the `codes` that it is linked to, directly or through others."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    count = int(codes.max()) + 1
    size = count + int(alike.max()) + 1
    links = coo_array((np.ones(len(alike), bool), (codes, count + alike)), (size, size))
    component = connected_components(links, directed=False)[1][codes]
    return pd.Series(codes).groupby(component).transform("min").to_numpy()


def identify(
    column: Column | None,
    content: np.ndarray,
    no_customer: Sequence[str] = (),
    allow_customer: Sequence[str] | None = None,
    tie_breaker: np.ndarray | None = None,
) -> Groups:
    """The customers. A row with no id is one of its own, told apart by its `content` hash.

    Unless `allow_customer` is None, an id that many people seem to share is refused.
    `tie_breaker` only orders rows of equal content, so that another rule cannot move the split.
    """
    codes, ids = np.full(len(content), -1), pa.array([], pa.string())
    warnings = []
    if column:
        codes, ids = read_customer_ids(column, no_customer)
        if allow_customer is not None:
            _refuse_shared_id(column, codes, ids, allow_customer)
        warnings = _id_warnings(column, codes, ids)

    nameless = np.flatnonzero(codes < 0)
    ties = None if tie_breaker is None else tie_breaker[nameless]
    hashes = _made_distinct(content[nameless], ties)
    order = np.argsort(hashes)
    codes[nameless[order]] = len(ids) + np.arange(len(order))
    return Groups(codes, ids, hashes[order], warnings)


def read_customer_ids(column: Column, no_customer: Sequence[str]) -> tuple[np.ndarray, pa.Array]:
    """A code for each row, or -1 where it has no customer; and the ids."""
    codes, ids = read_ids(column)
    if not no_customer:
        return np.array(codes), ids
    unwanted = pa.array([name.strip().lower() for name in no_customer], ids.type)
    kept = ~np.asarray(pc.is_in(pc.utf8_lower(ids), unwanted))
    return np.r_[np.where(kept, kept.cumsum() - 1, -1), -1][codes], ids.filter(kept)


def _refuse_shared_id(
    column: Column, codes: np.ndarray, ids: pa.Array, allowed: Sequence[str]
) -> None:
    """One id for every guest would count as one huge customer, in the split and in history."""
    rows = np.bincount(codes[codes >= 0], minlength=len(ids))
    if len(ids) < 20:
        return
    large = (rows >= SUSPECT_SHARE * len(codes)) & (rows > TIMES_TYPICAL * np.median(rows))
    for code in np.flatnonzero(large).tolist():
        name, share = ids[code].as_py(), rows[code] / len(codes)
        stands_alone = rows[code] >= TIMES_THE_NEXT * np.delete(rows, code).max()
        is_odd = share >= ANY_NAME_SHARE or PLACEHOLDER_NUMBER.fullmatch(name)
        if (PLACEHOLDER_WORD.search(name) or (stands_alone and is_odd)) and name not in allowed:
            raise InputError(
                f"{column.where} holds the id {quoted(name)} in {share:.0%} of the rows, so many "
                "people probably share it.",
                f"Read it as no customer with --no-customer {quoted(name)}. If it really is one "
                f"customer, give --allow-customer {quoted(name)}.",
            )


def _id_warnings(column: Column, codes: np.ndarray, ids: pa.Array) -> list[str]:
    warnings = []
    if nameless := np.count_nonzero(codes < 0):
        warnings.append(
            f"{column.where} names no customer in {nameless:,} of {len(codes):,} rows. "
            "Each of them counts as a customer of its own."
        )
    if alike := len(ids) - len(pc.utf8_lower(ids).unique()):
        warnings.append(
            f"{column.where} has ids that differ from another only in letter case ({alike:,}). "
            "They count as different customers; if they are not, spell them alike."
        )
    return warnings


def hash_rows(columns: Iterable[object]) -> np.ndarray:
    """A 64-bit hash of each row's values."""
    total = np.uint64(0)
    for values in columns:
        if isinstance(values, pd.Series):
            values = values.array if values.dtype == "category" else values.to_numpy()
        if isinstance(values, pd.Categorical):
            names = np.array([fold(name) for name in values.categories], dtype=object)
            hashes = pd.util.hash_array(names, categorize=False)[values.codes]
        else:
            array = np.asarray(values)
            if array.dtype.kind == "f":  # 0.0 and -0.0 have different bits, and so can two NaNs
                array = np.where(np.isnan(array), np.inf, array + 0.0)
            hashes = pd.util.hash_array(array)
        total = pd.util.hash_array(total + hashes + np.uint64(1))
    return np.asarray(total)


def _made_distinct(hashes: np.ndarray, ties: np.ndarray | None) -> np.ndarray:
    """Rows with equal hashes are numbered 0, 1, 2 and hashed again with that number."""
    repeated = np.flatnonzero(pd.Series(hashes).duplicated(keep=False))
    if ties is not None:
        repeated = repeated[np.argsort(ties[repeated])]
    number = np.zeros(len(hashes), np.uint64)
    number[repeated] = pd.Series(repeated).groupby(hashes[repeated], sort=False).cumcount()
    return pd.util.hash_array(hashes + number)
