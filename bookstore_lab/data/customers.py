"""Who each row belongs to, numbered in a way that no row order can change."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import mmh3
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bookstore_lab.files.table import Column, encode, is_missing
from bookstore_lab.words import fold


@dataclass(frozen=True)
class Customers:
    """Codes count through the sorted ids, then through the rows that have no id."""

    codes: np.ndarray
    ids: pa.Array
    anonymous: np.ndarray  # a fingerprint for each row that is a customer of its own
    warnings: list[str] = field(default_factory=list)

    def lots(self, seed: int) -> np.ndarray:
        """For each row, its customer's lot between 0 and 1, as ML.NET's split draws it."""
        named = np.fromiter(
            (mmh3.hash(key, seed, signed=False) for key in self.ids.to_pylist()),
            np.uint64,
            len(self.ids),
        )
        hashes = np.concatenate([named, pd.util.hash_array(self.anonymous + np.uint64(seed))])
        return (((hashes & np.uint64(2**30 - 1)) + 0.5) / 2**30)[self.codes]


def read_ids(column: Column) -> tuple[np.ndarray, pa.Array]:
    """A code for each row, -1 where the id is empty, and the sorted ids."""
    codes, spellings = encode(column.text())
    column.refuse(
        np.asarray(pc.match_substring_regex(spellings, r"^\d[.,]\d+[eE]\+\d+$"))[codes],
        "holds an id that a spreadsheet has rounded",
        "Export the ids as text: rounded, different customers look alike.",
    )
    # A tool that met an empty id may have rewritten the rest as 17850.0.
    spellings = pc.replace_substring_regex(spellings, r"^(\d+)\.0$", r"\1")
    ids = spellings.filter(~is_missing(spellings)).unique().sort()
    return pc.fill_null(pc.index_in(spellings, ids), -1).to_numpy()[codes], ids


def identify(
    column: Column | None, content: Iterable[object], rows: int, aside: Sequence[object] = ()
) -> Customers:
    """A row with no id is a customer of its own, told apart by its `content` columns.

    Columns `aside` only order rows of equal content: another rule must not move the split.
    """
    codes, ids = read_ids(column) if column else (np.full(rows, -1), pa.array([], pa.string()))
    nameless = np.flatnonzero(codes < 0)
    prints = np.zeros(0, dtype=np.uint64)
    if len(nameless):
        ties = fingerprint(aside)[nameless] if aside else None
        prints = _numbered_apart(fingerprint(content)[nameless], ties)
        order = np.argsort(prints)
        codes[nameless[order]] = len(ids) + np.arange(len(order))
        prints = prints[order]

    warnings = []
    if column and len(nameless):
        warnings.append(
            f"{column.where} is empty in {len(nameless):,} of {rows:,} rows. "
            "Each of them counts as a customer of its own."
        )
    if column and (alike := len(ids) - len(pc.utf8_lower(ids).unique())):
        warnings.append(
            f"{column.where} has ids that differ from another only in letter case ({alike:,}). "
            "They count as different customers; if they are not, spell them alike."
        )
    return Customers(codes, ids, prints, warnings)


def fingerprint(columns: Iterable[object]) -> np.ndarray:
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
            if array.dtype.kind == "f":  # -0.0 and each kind of NaN have bits of their own
                array = np.where(np.isnan(array), np.inf, array + 0.0)
            hashes = pd.util.hash_array(array)
        total = pd.util.hash_array(total + hashes + np.uint64(1))
    return np.asarray(total)


def _numbered_apart(prints: np.ndarray, ties: np.ndarray | None) -> np.ndarray:
    """Equal fingerprints made different, in the order of `ties`. Past that, rows are alike."""
    order = np.argsort(prints) if ties is None else np.lexsort([ties, prints])
    position, rising = np.arange(len(prints)), prints[order]
    first_equal = np.maximum.accumulate(position * np.r_[True, rising[1:] != rising[:-1]])
    apart = np.empty_like(prints)
    apart[order] = pd.util.hash_array(rising + (position - first_equal).astype(np.uint64))
    return apart
