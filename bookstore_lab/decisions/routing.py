"""Answer only where the model is sure enough, and leave the other rows to a person.

A row is answered when its score is at least the threshold. `right` says whether that answer
would be right. With two classes, to answer is to flag, so `right` is the label.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from bookstore_lab.metrics.bootstrap import Range, Resampler
from bookstore_lab.metrics.sweep import Sweep

# The bound lies this many standard errors below the measured precision. The promise should hold
# nine times in ten, which takes 1.28; the rest allows for trying many thresholds.
STANDARD_ERRORS = 1.4
CURVE_POINTS = 300


class RoutingPoint(NamedTuple):
    threshold: float
    share: float
    precision: float


@dataclass(frozen=True)
class Routing:
    """How a promised precision did on rows that had no say in the threshold."""

    min_precision: float
    threshold: float | None  # None if no threshold could promise that precision
    share: Range  # of the rows that are answered
    precision: Range | None  # None if no row is answered
    curve: tuple[RoutingPoint, ...]  # by rising threshold


def precision_threshold(
    right: np.ndarray,
    scores: np.ndarray,
    groups: np.ndarray,
    min_precision: float,
    test_rows: int | None = None,
) -> float | None:
    """The lowest threshold whose lower confidence bound on precision is above `min_precision`.

    The measured precision alone would break the promise on new rows about half of the time.
    The bound allows for luck twice: in these rows, and in the `test_rows` new rows on which the
    promise will be checked (as many as these, if not given). Rows of one group may be alike.
    """
    if not right.any():
        return None
    sweep = Sweep.of(right, scores)
    correct, wrong = sweep.flagged_at(sweep.corners)
    answered = correct + wrong
    surplus = correct - min_precision * answered  # right answers beyond those promised

    # This is Wilson's bound, widened where the rows of a group are alike.
    surest_first = np.argsort(-scores, kind="stable")
    inflation = _design_effect(right[surest_first] - min_precision, groups[surest_first])
    variance = answered * min_precision * (1 - min_precision) * inflation[answered - 1]
    variance *= 1 + len(right) / (test_rows or len(right))

    safe = sweep.corners[surplus > STANDARD_ERRORS * np.sqrt(variance)]
    return float(safe[0]) if len(safe) else None


def _design_effect(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """After each row: the squares of the groups' totals so far, over the squares of the rows."""
    totals = pd.Series(values).groupby(groups, sort=False).cumsum().to_numpy()
    return np.maximum(1, np.cumsum(totals**2 - (totals - values) ** 2) / np.cumsum(values**2))


def judge_routing(
    right: np.ndarray,
    scores: np.ndarray,
    threshold: float | None,
    min_precision: float,
    resampler: Resampler,
    answered: np.ndarray | None = None,
) -> Routing:
    """The share of these rows that is answered, and the precision of those answers.

    Give `answered` if each fold of the rows had a threshold of its own.
    """
    if answered is None:
        answered = np.zeros(len(right), dtype=bool) if threshold is None else scores >= threshold
    left, wrong, correct = resampler.tally(answered * (1 + right), 3)
    share = Range.of(answered.mean(), (wrong + correct) / (left + wrong + correct))
    precision = None
    if answered.any():
        with np.errstate(invalid="ignore"):  # a draw may hold no answered row
            precision = Range.of(right[answered].mean(), correct / (wrong + correct))
    return Routing(min_precision, threshold, share, precision, _curve(right, scores, threshold))


def _curve(right: np.ndarray, scores: np.ndarray, chosen: float | None) -> tuple[RoutingPoint, ...]:
    sweep = Sweep.of(right, scores)
    thresholds = sweep.landmarks(CURVE_POINTS // 2).astype(float)
    if chosen is not None and chosen <= thresholds[-1]:
        thresholds = np.union1d(thresholds, [chosen])
    correct, wrong = sweep.flagged_at(thresholds)
    points = np.c_[thresholds, (correct + wrong) / sweep.rows, correct / (correct + wrong)]
    return tuple(RoutingPoint(*point) for point in points.tolist())
