"""Random draws that both generators share.

Everything is built on `Generator.random`: numpy may change its other distributions between
versions, and a seed must keep giving the same shop.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

FIRST_DAY = np.datetime64("2024-11-01")
DAYS = np.arange(FIRST_DAY, np.datetime64("2026-11-01"))
SECONDS_A_DAY = 86_400


class Generated(NamedTuple):
    """The columns a shop would have and, row for row, what only the generator knows."""

    rows: pd.DataFrame
    truth: pd.DataFrame


def pick(rng: np.random.Generator, weights: ArrayLike, size: int) -> np.ndarray:
    """Positions in `weights`, each drawn in proportion to its weight."""
    edges = np.cumsum(weights)
    return np.searchsorted(edges, rng.random(size) * edges[-1], side="right")


def pick_name(rng: np.random.Generator, shares: dict[str, float], size: int) -> pd.Categorical:
    return pd.Categorical.from_codes(pick(rng, list(shares.values()), size), list(shares))


def below(rng: np.random.Generator, limit: ArrayLike, size: int) -> np.ndarray:
    """Whole numbers from 0 up to, but not including, `limit`."""
    return (rng.random(size) * np.asarray(limit)).astype(np.int64)


def pick_evenly(rng: np.random.Generator, choices: Sequence[object], size: int) -> np.ndarray:
    return np.array(choices, dtype=object)[below(rng, len(choices), size)]


def numbered(prefix: str, positions: np.ndarray, digits: int) -> pd.Series:
    """Ids such as C00001 for position 0."""
    padded = pc.utf8_lpad(pa.array(positions + 1).cast(pa.string()), digits, "0")
    return pc.binary_join_element_wise(prefix, padded, "").to_pandas()


def instants(seconds: np.ndarray) -> pd.Series:
    """Times in UTC, from seconds since the first day."""
    return pd.Series(FIRST_DAY + seconds.astype("timedelta64[s]")).dt.tz_localize("UTC")
