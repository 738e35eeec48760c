"""Rows of two classes, with all that a decision may look at."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

Positions = np.ndarray | slice


@dataclass(frozen=True)
class Rows:
    labels: np.ndarray
    groups: np.ndarray  # Rows with the same number share a customer, or are copies.
    columns: pd.DataFrame  # the features, and what the rule and the costs look at
    times: np.ndarray | None = None
    rule: np.ndarray | None = None  # whether the user's rule flags the row
    scores: dict[str, np.ndarray] = field(default_factory=dict)  # by model
    positions: np.ndarray | None = None  # in the file

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Positions) -> "Rows":
        return Rows(
            self.labels[rows],
            self.groups[rows],
            self.columns.iloc[rows].reset_index(drop=True),
            None if self.times is None else self.times[rows],
            None if self.rule is None else self.rule[rows],
            {name: scores[rows] for name, scores in self.scores.items()},
            np.arange(len(self), dtype=np.int32)[rows]
            if self.positions is None
            else self.positions[rows],
        )

    def at_most(self, count: int) -> "Rows":
        """An even sample. Rows are kept in an order that looks random, so this is a fair one."""
        return self if len(self) <= count else self.take(slice(None, None, -(-len(self) // count)))

    def with_scores(self, scores: dict[str, np.ndarray]) -> "Rows":
        return replace(self, scores=scores)
