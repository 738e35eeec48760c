"""Choosing the model and its threshold. This module is never given a row that will be judged."""

from enum import Enum, auto

import numpy as np

from bookstore_lab.data.rows import Rows
from bookstore_lab.decisions.calibrator import Calibrator
from bookstore_lab.decisions.costs import RowCosts
from bookstore_lab.decisions.policy import Policy
from bookstore_lab.decisions.routing import precision_threshold
from bookstore_lab.metrics.calibration import Z_95
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.metrics.scores import roc_auc
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.metrics.thresholds import Ladder, cheapest_thresholds, extremes, shortened
from bookstore_lab.options import Goal


class Method(Enum):
    """How flat costs become a threshold."""

    SWEEP = auto()  # the post's way: the threshold that was cheapest on these rows
    CALIBRATE = auto()  # calibrate the scores, and flag where the risk breaks even
    TRUST = auto()  # the same, for scores that are calibrated already


class Chooser:
    def __init__(
        self, rows: Rows, goal: Goal, method: Method, probabilities: dict[str, bool] | None = None
    ) -> None:
        """`probabilities` says which models' scores lie between 0 and 1; by default, all."""
        self.rows, self.goal = rows, goal
        self.method = Method.SWEEP if goal.step else method
        self.costs = RowCosts.of(goal.costs, rows.columns)
        self.sweeps = {name: Sweep.of(rows.labels, s) for name, s in rows.scores.items()}
        self.ends = {n: extremes((probabilities or {}).get(n, True)) for n in rows.scores}
        self._trusted = method is Method.TRUST
        self._areas = {n: roc_auc(s.curve) for n, s in self.sweeps.items() if s.has_both_classes}
        self._best_first = sorted(self.sweeps, key=lambda name: -self._areas.get(name, 0))
        self._calibrators: dict[str, Calibrator] = {}
        self._ladders: dict[str, Ladder] = {}

    @property
    def follows_costs(self) -> bool:
        """Whether the costs set the threshold."""
        return bool(self.costs) and (self.goal.threshold, self.goal.min_precision) == (None, None)

    def policy(self) -> Policy:
        goal, costs, model = self.goal, self.costs, self._best_first[0]
        threshold, ratio = goal.threshold, None
        if goal.min_precision:
            rows = self.rows
            safe = precision_threshold(
                rows.labels, rows.scores[model], rows.groups, goal.min_precision
            )
            threshold = self.ends[model][1] if safe is None else shortened(safe, self.sweeps[model])
        elif threshold is None and costs is None and goal.capacity:
            threshold = self.ends[model][0]  # The capacity alone decides.
        elif threshold is None and costs and costs.is_flat:
            (model, threshold), ratio = self.choose(costs), costs.ratio
        # Gains are needed to choose among rows of different costs, or to be shown beside a rank.
        needs_gains = costs and (goal.costs.columns or goal.capacity) and model in self._areas
        calibrator = self.calibrator(model) if needs_gains else Calibrator()
        return Policy(model, threshold, goal.costs, goal.capacity, calibrator, ratio)

    def choose(self, costs: RowCosts) -> tuple[str, float]:
        """For flat costs. The best ranking wins, unless another model is clearly cheaper.

        Cost is what matters, but at one threshold it rests on few rows; ROC-AUC rests on all.
        """
        thresholds = {name: self.ladder(name).at(costs.ratio) for name in self.sweeps}
        best, *others = self._best_first
        for other in others:
            counts = [self.sweeps[name].counts_at(thresholds[name]) for name in (other, best)]
            best = other if _is_clearly_cheaper(counts[0], counts[1], costs) else best
        return best, shortened(thresholds[best], self.sweeps[best])

    def reason_for(self, model: str) -> str | None:
        return (
            None if len(self.sweeps) < 2 else "roc_auc" if model == self._best_first[0] else "cost"
        )

    def calibrator(self, model: str) -> Calibrator:
        if model not in self._calibrators:
            fitted = Calibrator() if self._trusted else Calibrator.fit(self.sweeps[model])
            self._calibrators[model] = fitted
        return self._calibrators[model]

    def ladder(self, model: str) -> Ladder:
        if model not in self._ladders:
            sweep, ends = self.sweeps[model], self.ends[model]
            # No sigmoid fits scores that separate the classes perfectly.
            if self.method is Method.SWEEP or self._areas[model] == 1:
                self._ladders[model] = cheapest_thresholds(sweep, ends, self.goal.step)
            else:
                self._ladders[model] = self.calibrator(model).ladder(ends)
        return self._ladders[model]


def _is_clearly_cheaper(one: Counts, other: Counts, costs: RowCosts) -> bool:
    lead = costs.of_mistakes(other.fp - one.fp, other.fn - one.fn)
    # At most this many rows of each class can be treated differently by the two.
    positives = min(one.tp + other.tp, one.fn + other.fn)
    negatives = min(one.fp + other.fp, one.tn + other.tn)
    noise = np.hypot(costs.miss * np.sqrt(positives), costs.false_alarm * np.sqrt(negatives))
    return bool(lead > Z_95 * noise)
