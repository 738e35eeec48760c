"""How sure a figure is: redraw whole customers, and see how much it moves.

Rows are tallied once into a table of (kind of row x customer). A draw is then a column of
weights, and a thousand draws are one matrix product. docs/method.md gives the evidence.
"""

from dataclasses import dataclass

import numpy as np

from bookstore_lab.metrics.scores import RANKING_METRICS
from bookstore_lab.metrics.sweep import Curve, Sweep

# These two bound the table at any input size. Below them the bootstrap is the textbook one.
MOST_BUNDLES = 1_024
MOST_CORNERS = 1_000

# Few customers cannot show how much others would differ. `make bench` measures the harm.
FEW_CUSTOMERS = 100  # below this, a warning
TOO_FEW_CUSTOMERS = 20  # below this, the verdict claims nothing


@dataclass(frozen=True)
class Range:
    """A figure and its 95% interval."""

    value: float
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, value: float, drawn: np.ndarray) -> "Range":
        defined = drawn[~np.isnan(drawn)]
        if not len(defined):
            return cls(float(value))
        return cls(float(value), *np.quantile(defined, [0.025, 0.975]).tolist())

    @property
    def sign(self) -> int:
        """1 if surely above zero, -1 if surely below, 0 if the interval includes zero."""
        if self.low is None or self.high is None:
            return 0
        return (self.low > 0) - (self.high < 0)


class Resampler:
    """One fixed set of draws, so that differences between models are paired."""

    def __init__(self, customers: np.ndarray, draws: int, seed: int = 0) -> None:
        """`customers` holds a whole number for each row, the same in any row order."""
        rng = np.random.default_rng(seed)
        present = np.flatnonzero(np.bincount(customers))
        self.customers = len(present)
        # Many customers are dealt at random into equal bundles. A bundle of whole customers is
        # as independent of the others as a customer is, so the spread of a total is the same.
        size = -(-len(present) // MOST_BUNDLES)
        self.bundles = -(-len(present) // size)
        bundle_of = np.zeros(present[-1] + 1, dtype=np.int16)
        bundle_of[present] = rng.permutation(len(present)) // size
        self.bundle = bundle_of[customers]
        # weights[b, d] is how often draw d holds bundle b.
        self.weights = np.empty((self.bundles, draws), dtype=np.float32, order="F")
        for draw in range(draws):
            picked = rng.integers(self.bundles, size=self.bundles)
            self.weights[:, draw] = np.bincount(picked, minlength=self.bundles)

    def tally(self, kind: np.ndarray, kinds: int) -> np.ndarray:
        """How many rows of each kind each draw holds, as (kinds x draws)."""
        cell = kind.astype(np.int64) * self.bundles + self.bundle
        table = np.bincount(cell, minlength=kinds * self.bundles).reshape(kinds, -1)
        used = table.any(axis=1)
        drawn = np.zeros((kinds, self.weights.shape[1]))
        drawn[used] = table[used].astype(np.float32) @ self.weights
        return drawn

    def errors_at(
        self, labels: np.ndarray, scores: np.ndarray, thresholds: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """False alarms and misses, as (rising thresholds x draws)."""
        passed = np.searchsorted(thresholds, scores, "right")
        drawn = self.tally(2 * passed + labels, 2 * len(thresholds) + 2)
        left_alone, missed = drawn[0::2].cumsum(axis=0), drawn[1::2].cumsum(axis=0)
        return left_alone[-1] - left_alone[:-1], missed[:-1]

    def ranking(
        self, labels: np.ndarray, scores: np.ndarray, sweep: Sweep
    ) -> dict[str, np.ndarray]:
        """Each ranking metric in each draw; NaN where a draw holds only one class."""
        corners = sweep.corners
        if len(corners) > MOST_CORNERS:
            marks = sweep.landmarks(MOST_CORNERS // 2)
            corners = np.unique(corners.take(np.searchsorted(corners, marks), mode="clip"))
        block = np.searchsorted(corners, scores, "right")
        tied = np.r_[np.nan, corners][block] == scores
        kind, kinds = 3 * block + np.where(labels, 2, tied), 3 * len(corners) + 3

        drawn, observed = _curve(self.tally(kind, kinds)), _curve(np.bincount(kind, None, kinds))
        values = {}
        for name, metric in RANKING_METRICS.items():
            # Dropping corners shifts every draw alike. This puts them back around the exact value.
            shift = metric.compute(sweep.curve) - metric.compute(observed)
            with np.errstate(invalid="ignore", divide="ignore"):
                value = metric.compute(drawn) + shift
            both_classes = (drawn.tp[-1] > 0) & (drawn.negatives > 0)
            values[name] = np.where(both_classes, value.clip(*metric.limits), np.nan)
        return values


def _curve(tally: np.ndarray) -> Curve:
    """From three counts a block, rising: negatives above its corner, negatives on it, positives."""
    above, tied, gained = (tally[kind::3][::-1] for kind in range(3))
    fp = (above + tied).cumsum(axis=0)
    # The last block lies below every positive: it counts only towards the total.
    return Curve(gained[:-1], gained[:-1].cumsum(axis=0), fp[:-1], (fp - tied)[:-1], fp[-1])


def standard_error(values: np.ndarray, customers: np.ndarray) -> float:
    """Of the mean of `values`, allowing for a customer's rows being alike."""
    per_customer = np.bincount(customers, values - values.mean())
    return float(np.sqrt(np.square(per_customer).sum()) / len(values))
