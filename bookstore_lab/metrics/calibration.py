"""Of the rows given a 20% risk, are 20% positive?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from bookstore_lab.metrics.counts import ratio
from bookstore_lab.metrics.sweep import Sweep

Z_95 = 1.959963984540054


@dataclass(frozen=True)
class Band:
    low: float
    high: float
    rows: int
    predicted: float | None
    actual: float | None
    actual_low: float | None
    actual_high: float | None

    @property
    def is_too_small(self) -> bool:
        """Whether the band is expected to hold under five rows of either class."""
        predicted = self.predicted or 0
        return self.rows * min(predicted, 1 - predicted) < 5 and not (
            self.rows >= 30 and self.is_off
        )

    @property
    def is_off(self) -> bool:
        """Whether the mean prediction lies outside the interval of the actual rate."""
        if self.predicted is None or self.actual_low is None or self.actual_high is None:
            return False
        return not self.actual_low <= self.predicted <= self.actual_high


def wilson(positives: int, rows: int) -> tuple[float, float]:
    """The 95% interval of a rate. Unlike rate ± 2 errors, it stays honest at 0 of 1."""
    centre = (positives + Z_95**2 / 2) / (rows + Z_95**2)
    reach = Z_95 * math.sqrt(positives * (rows - positives) / rows + Z_95**2 / 4) / (rows + Z_95**2)
    return (centre - reach if positives else 0.0), (centre + reach if positives < rows else 1.0)


def calibration(sweep: Sweep, edges: Sequence[float]) -> tuple[Band, ...]:
    """A band includes its lower edge; the last includes 1 too."""
    cuts = [
        np.split(scores, np.searchsorted(scores, edges[1:-1]))
        for scores in (sweep.positives, sweep.negatives)
    ]
    bands = []
    for (low, high), positives, negatives in zip(pairwise(edges), *cuts, strict=True):
        rows = len(positives) + len(negatives)
        predicted = ratio(positives.sum() + negatives.sum(), rows)
        interval = wilson(len(positives), rows) if rows else (None, None)
        bands.append(Band(low, high, rows, predicted, ratio(len(positives), rows), *interval))
    return tuple(bands)


def suitable_edges(sweep: Sweep) -> tuple[float, ...]:
    """Round edges that follow the scores, whether positives are 0.1% or 50%.

    Half the weight goes to equal rows per band and half to equal expected positives, which
    puts enough bands in the thin, risky tail where decisions are made.
    """
    every = max(1, sweep.rows // 100_000)
    scores = np.sort(np.concatenate([sweep.positives[::every], sweep.negatives[::every]]))
    weight = np.cumsum(scores + scores.mean())
    rarer = min(len(sweep.positives), len(sweep.negatives))
    shares = np.linspace(0, 1, np.clip(rarer // 25, 4, 10) + 1)[1:-1]
    inner = scores[np.searchsorted(weight, shares * weight[-1])]
    return tuple(sorted({0.0, 1.0, *map(_rounded, inner.tolist())}))


def _rounded(edge: float) -> float:
    """Two digits of the distance to the nearer of 0 and 1."""
    return float(f"{edge:.2g}") if edge <= 0.5 else round(1 - float(f"{1 - edge:.2g}"), 6)
