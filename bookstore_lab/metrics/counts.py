"""The confusion matrix and what follows from it. A rate of nothing is None, never 0."""

from dataclasses import dataclass

import numpy as np


def ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


@dataclass(frozen=True)
class Counts:
    """Whole numbers, except for a baseline that was scaled down to fit a capacity."""

    tp: float  # true positives: flagged, and positive
    fp: float  # false positives, or false alarms: flagged, but negative
    fn: float  # false negatives, or misses: not flagged, but positive
    tn: float  # true negatives: not flagged, and negative
    cost: float | None = None

    @classmethod
    def of(cls, labels: np.ndarray, flagged: np.ndarray, cost: float | None = None) -> "Counts":
        """`flagged` holds true or false, or else the probability that each row is flagged."""
        tp, flags = flagged[labels].sum(), flagged.sum()
        positives = np.count_nonzero(labels)
        cells = tp, flags - tp, positives - tp, len(labels) - positives - flags + tp
        tp, fp, fn, tn = map(_tidy, cells)
        return cls(tp, fp, fn, tn, cost)

    @property
    def rows(self) -> int:
        return round(self.tp + self.fp + self.fn + self.tn)

    @property
    def positives(self) -> int:
        return round(self.tp + self.fn)

    @property
    def flagged(self) -> float:
        return _tidy(self.tp + self.fp)

    @property
    def accuracy(self) -> float | None:
        return ratio(self.tp + self.tn, self.rows)

    @property
    def precision(self) -> float | None:
        return ratio(self.tp, self.flagged)

    @property
    def recall(self) -> float | None:
        return ratio(self.tp, self.positives)

    @property
    def specificity(self) -> float | None:
        return ratio(self.tn, self.tn + self.fp)

    @property
    def f1(self) -> float | None:
        """The harmonic mean of precision and recall, in a form that needs neither."""
        return ratio(2 * self.tp, 2 * self.tp + self.fp + self.fn)


def _tidy(count: float) -> float:
    rounded = round(float(count), 9)
    return int(rounded) if rounded.is_integer() else rounded
