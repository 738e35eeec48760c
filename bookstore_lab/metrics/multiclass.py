"""Metrics for several classes. A class is a position in the list of classes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bookstore_lab.metrics.counts import Counts
from bookstore_lab.metrics.scores import surprise


@dataclass(frozen=True)
class Confusion:
    table: np.ndarray  # rows are the truth, columns the prediction

    @classmethod
    def of(cls, labels: np.ndarray, predicted: np.ndarray, classes: int) -> "Confusion":
        cells = np.bincount(labels.astype(np.int64) * classes + predicted, minlength=classes**2)
        return cls(cells.reshape(classes, classes))

    @property
    def rows(self) -> int:
        return int(self.table.sum())

    @cached_property
    def per_class(self) -> list[Counts]:
        """Each class against all the others."""
        tp = self.table.diagonal()
        fp, fn = self.table.sum(axis=0) - tp, self.table.sum(axis=1) - tp
        return [Counts(*row) for row in np.c_[tp, fp, fn, self.rows - tp - fp - fn].tolist()]

    @property
    def micro_accuracy(self) -> float:
        """Every row counts the same."""
        return float(self.table.trace() / self.rows)

    @property
    def macro_accuracy(self) -> float:
        """Every class counts the same: the mean recall of the classes that occur."""
        return float(np.mean([c.recall for c in self.per_class if c.recall is not None]))

    @property
    def macro_f1(self) -> float:
        return float(np.mean([c.f1 for c in self.per_class if c.f1 is not None]))

    @property
    def entropy(self) -> float:
        """The log-loss of knowing only how common each class is."""
        shares = self.table.sum(axis=1) / self.rows
        return float(-(shares[shares > 0] * np.log(shares[shares > 0])).sum())

    @property
    def weakest_first(self) -> list[int]:
        """The classes that occur, by rising recall."""
        recalls = [counts.recall for counts in self.per_class]
        return [k for _, k in sorted((r, k) for k, r in enumerate(recalls) if r is not None)]

    def most_confused(self, count: int) -> list[tuple[int, int]]:
        """The commonest mistakes, as (truth, prediction)."""
        wrong = self.table - np.diag(self.table.diagonal())
        order = np.argsort(-wrong, axis=None, kind="stable")[: min(count, np.count_nonzero(wrong))]
        return [divmod(cell, len(wrong)) for cell in order.tolist()]


def chance_of_label(labels: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    return probabilities[np.arange(len(labels)), labels].astype(float)


def log_loss(labels: np.ndarray, probabilities: np.ndarray) -> float:
    # Sorted, so that even the rounding of the sum is the same in any row order.
    return surprise(np.sort(chance_of_label(labels, probabilities))) / len(labels)


def brier(labels: np.ndarray, probabilities: np.ndarray) -> float:
    """The mean squared distance from certainty in the true class."""
    squares = np.square(probabilities).sum(axis=1)
    return float(np.mean(squares - 2 * chance_of_label(labels, probabilities) + 1))


# A label is suspect when another class is this many times as likely. A review about two
# topics splits its probability between them; a wrong label gets almost none.
SUSPECT_ODDS = 10


def suspect_labels(labels: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Positions of the rows likely to be mislabelled, the likeliest first.

    The probabilities must come from models that never saw the row they score.
    """
    doubt = probabilities.max(axis=1) / np.maximum(chance_of_label(labels, probabilities), 1e-12)
    return np.argsort(-doubt, kind="stable")[: np.count_nonzero(doubt >= SUSPECT_ODDS)]
