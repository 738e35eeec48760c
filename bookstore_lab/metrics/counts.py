"""The confusion matrix and what follows from it. A rate of nothing is None, never 0."""

from dataclasses import dataclass

import numpy as np

from bookstore_lab.settings import Costs


def ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


@dataclass(frozen=True)
class Counts:
    tp: int  # flagged, and positive
    fp: int  # flagged in vain: a false alarm
    fn: int  # not flagged, but positive: a miss
    tn: int  # rightly left alone
    costs: Costs | None = None

    @classmethod
    def of(cls, labels: np.ndarray, flagged: np.ndarray, costs: Costs | None = None) -> "Counts":
        tp, positives, flags = (
            int(np.count_nonzero(a)) for a in (labels & flagged, labels, flagged)
        )
        return cls(tp, flags - tp, positives - tp, len(labels) - positives - flags + tp, costs)

    @property
    def rows(self) -> int:
        return self.tp + self.fp + self.fn + self.tn

    @property
    def positives(self) -> int:
        return self.tp + self.fn

    @property
    def flagged(self) -> int:
        return self.tp + self.fp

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

    @property
    def cost(self) -> float | None:
        return self.costs.of(self.fp, self.fn) if self.costs else None
