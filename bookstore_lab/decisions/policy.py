"""How a row gets flagged. The backtest and `predict` both use this, so they make the same list."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from bookstore_lab.decisions.calibrator import Calibrator
from bookstore_lab.decisions.costs import RowCosts
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.metrics.thresholds import extremes, shortened
from bookstore_lab.options import Capacity, Costs


class Wishes(NamedTuple):
    """Which rows a policy would flag if there were no capacity, and in which order."""

    wanted: np.ndarray
    priority: np.ndarray
    probability: np.ndarray
    expected_gain: np.ndarray | None


@dataclass(frozen=True)
class Policy:
    model: str
    threshold: float | None  # None where each row is judged by its own expected gain
    costs: Costs = field(default_factory=Costs)
    capacity: Capacity | None = None
    calibrator: Calibrator = field(default_factory=Calibrator)
    cost_ratio: float | None = None  # the flat costs for which the threshold was chosen

    def wishes(self, scores: np.ndarray, columns: pd.DataFrame) -> Wishes:
        costs = RowCosts.of(self.costs, columns)
        if costs is None:
            return Wishes(scores >= self.threshold, scores, scores, None)
        risk = self.calibrator.transform(scores)
        gain = costs.gain(risk)
        # A cost column may have held one amount in training, and hold others now.
        same_costs = costs.is_flat and costs.ratio == self.cost_ratio
        if self.threshold is None or not (same_costs or self.cost_ratio is None):
            return Wishes((gain > 0) & (costs.miss > 0), gain, risk, gain)
        return Wishes((scores >= self.threshold) & (costs.miss > 0), scores, scores, gain)

    def threshold_that_gives(self, flagged: np.ndarray, scores: np.ndarray) -> float | None:
        """A capacity can raise the threshold. One for each period leaves no single threshold."""
        if self.threshold is None or (self.capacity and self.capacity.period):
            return None
        if not self.capacity or np.count_nonzero(scores >= self.threshold) == flagged.sum():
            return self.threshold
        sweep = Sweep.of(flagged, scores)
        if not flagged.any():
            return extremes(sweep.holds_probabilities)[1]
        return shortened(float(scores[flagged].min()), sweep)
