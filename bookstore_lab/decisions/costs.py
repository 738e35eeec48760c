"""What each row's mistakes cost. Costs that are the same for every row are the simplest case."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from bookstore_lab.options import Costs

Amount = float | np.ndarray  # one number for all rows, or one for each


@dataclass(frozen=True)
class RowCosts:
    false_alarm: Amount
    miss: Amount

    @classmethod
    def of(cls, costs: Costs, columns: pd.DataFrame) -> "RowCosts | None":
        def amount(given: float | str | None) -> Any:
            if not isinstance(given, str):
                return given
            values = columns[given].to_numpy()
            return float(values[0]) if values.min() == values.max() else values

        if not costs:
            return None
        if not costs.as_value:
            return cls(amount(costs.false_alarm_cost), amount(costs.miss_cost))
        # A false alarm wastes the action. A miss loses what acting would save, less its cost.
        action = amount(costs.action_cost)
        return cls(action, (costs.success_rate or 1) * amount(costs.value) - action)

    @property
    def is_flat(self) -> bool:
        return np.ndim(self.false_alarm) == np.ndim(self.miss) == 0

    @property
    def ratio(self) -> float:
        """For flat costs: a false alarm's cost divided by a miss's."""
        return float(self.false_alarm / self.miss) if self.miss > 0 else np.inf

    @property
    def theoretical_threshold(self) -> float:
        """For flat costs: the risk at which flagging and not flagging cost the same."""
        return float(self.false_alarm / (self.false_alarm + self.miss)) if self.miss > 0 else 1.0

    def gain(self, risk: Any) -> np.ndarray:
        """What flagging each row is expected to gain. Given the labels, what it did gain."""
        return risk * self.miss - (1 - risk) * self.false_alarm

    def of_mistakes(self, false_alarms: Any, misses: Any) -> Any:
        """The cost of so many false alarms and misses: two counts, or two arrays."""
        return self.false_alarm * false_alarms + self.miss * misses

    def total(self, labels: np.ndarray, flagged: np.ndarray) -> float:
        false_alarms, misses = flagged * ~labels, (1 - flagged) * labels
        if self.is_flat:  # Counting first keeps round costs exact.
            return float(self.of_mistakes(false_alarms.sum(), misses.sum()))
        return float(self.of_mistakes(false_alarms, misses).sum())
