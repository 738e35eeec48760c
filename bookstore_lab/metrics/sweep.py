"""One exact sweep behind every curve and count. A row is flagged when score >= threshold."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from bookstore_lab.metrics.counts import Counts


class Curve(NamedTuple):
    """Counts at each score that a positive has, from the highest down.

    Between two such scores only false alarms are added, so these corners describe the whole
    ROC and precision-recall curves. The arrays may have a second axis, of bootstrap draws.
    """

    gained: np.ndarray  # positives with exactly this score
    tp: np.ndarray
    fp: np.ndarray
    fp_above: np.ndarray  # like fp, without the negatives tied with this score
    negatives: np.ndarray | int


@dataclass(frozen=True)
class Sweep:
    """The scores of each class, sorted. Any count is then a binary search."""

    positives: np.ndarray
    negatives: np.ndarray

    @classmethod
    def of(cls, labels: np.ndarray, scores: np.ndarray) -> "Sweep":
        # Sorting the classes apart is several times faster than one argsort of both.
        with ThreadPoolExecutor(2) as threads:
            return cls(*threads.map(partial(_sorted, scores), (labels, ~labels)))

    @property
    def rows(self) -> int:
        return len(self.positives) + len(self.negatives)

    @property
    def lowest(self) -> float:
        return float(min([*self.positives[:1], *self.negatives[:1]]))

    @property
    def highest(self) -> float:
        return float(max([*self.positives[-1:], *self.negatives[-1:]]))

    @property
    def has_both_classes(self) -> bool:
        return len(self.positives) > 0 and len(self.negatives) > 0

    @property
    def holds_probabilities(self) -> bool:
        return self.lowest >= 0 and self.highest <= 1

    def flagged_at(self, thresholds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """True and false positives at each threshold."""
        return _at_least(self.positives, thresholds), _at_least(self.negatives, thresholds)

    def counts_at(self, threshold: float) -> Counts:
        tp, fp = map(int, self.flagged_at(np.asarray(threshold)))
        return Counts(tp, fp, len(self.positives) - tp, len(self.negatives) - fp)

    @cached_property
    def _corner_positions(self) -> np.ndarray:
        return np.flatnonzero(np.r_[True, self.positives[1:] != self.positives[:-1]])

    @cached_property
    def corners(self) -> np.ndarray:
        """The positives' distinct scores, rising."""
        return self.positives[self._corner_positions]

    @cached_property
    def curve(self) -> Curve:
        negatives = len(self.negatives)
        below = np.searchsorted(self.negatives, self.corners)
        fp = negatives - below
        fp_above = fp.copy()
        tied = np.flatnonzero(self.negatives.take(below, mode="clip") == self.corners)
        fp_above[tied] = negatives - np.searchsorted(self.negatives, self.corners[tied], "right")
        tp = len(self.positives) - self._corner_positions[::-1]
        return Curve(np.diff(tp, prepend=0), tp, fp[::-1], fp_above[::-1], negatives)

    def landmarks(self, count: int) -> np.ndarray:
        """Up to `count` scores of each class, rising, closer together at both ends."""
        shares = (1 - np.cos(np.linspace(0, np.pi, count))) / 2
        picked = [
            scores if len(scores) <= count else scores[(shares * (len(scores) - 1)).astype(int)]
            for scores in (self.positives, self.negatives)
        ]
        return np.unique(np.concatenate(picked))


def _sorted(scores: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    picked = scores.compress(wanted)
    picked.sort()
    return picked


def _at_least(rising: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    return len(rising) - np.searchsorted(rising, thresholds)
