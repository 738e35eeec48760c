"""The post's split: each customer goes whole to training, validation or test."""

from collections.abc import Iterable
from typing import Any

import mmh3
import numpy as np
import pandas as pd

TRAIN, VALIDATION, TEST = range(3)
PARTS = ("train", "validation", "test")

TEST_SHARE, VALIDATION_SHARE = 0.20, 0.25
# Each cut needs its own seed. With one seed twice, the test set has already taken the customers
# below 0.20, and validation is left with only those from 0.20 to 0.25.
TEST_SEED, VALIDATION_SEED, FOLD_SEED = 7, 11, 17


def hash_fraction(ids: Iterable[str], seed: int) -> np.ndarray:
    """A number between 0 and 1 for each id, as ML.NET computes it.

    It depends on the id alone, so a customer keeps their side when the file grows.
    """
    hashes = np.fromiter((mmh3.hash(key, seed, signed=False) for key in ids), np.int64)
    return (hashes % 2**30 + 0.5) / 2**30


def assign_parts(for_test: np.ndarray, for_validation: np.ndarray) -> np.ndarray:
    """20% is the test set, and a quarter of the rest is for validation."""
    rest = np.where(for_validation < VALIDATION_SHARE, np.int8(VALIDATION), np.int8(TRAIN))
    return np.where(for_test < TEST_SHARE, np.int8(TEST), rest)


def split_by_customer(ids: Any) -> pd.Series:
    """Given each row's customer id, say "train", "validation" or "test" for each row.

    >>> split_by_customer(["C00001", "C00004", "C00001"]).tolist()
    ['train', 'test', 'train']
    """
    ids = pd.Series(ids)
    parts = assign_parts(fraction_of_rows(ids, TEST_SEED), fraction_of_rows(ids, VALIDATION_SEED))
    return pd.Series(np.array(PARTS)[parts], ids.index, name="part")


def fraction_of_rows(ids: pd.Series, seed: int) -> np.ndarray:
    """`hash_fraction` for a column of ids. A row with no id is a customer of its own."""
    codes, distinct = pd.factorize(ids)
    # pandas reads the id 17850 as 17850.0 when its column has a gap.
    keys = [f"{k:.0f}" if isinstance(k, float) and k.is_integer() else str(k) for k in distinct]
    fractions = np.r_[hash_fraction(map(str.strip, keys), seed), np.nan][codes]
    fractions[codes < 0] = hash_fraction((f"row {n}" for n in np.flatnonzero(codes < 0)), seed)
    return fractions
