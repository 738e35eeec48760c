"""Which rows of several classes a report quotes. The page must stay small at any size."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from bookstore_lab.data.classified import Classified
from bookstore_lab.metrics.multiclass import Confusion
from bookstore_lab.results.classes import Causes, Example

MISTAKES_LISTED = 5
LISTED_FIRST = 10  # A report lists this many weakest classes, and as many confused pairs.
EXAMPLES_A_CELL, MOST_EXAMPLES = 40, 2_000
MISTAKES_FOR_EACH_RIGHT_ANSWER = 5


@dataclass(frozen=True)
class Examples:
    rows: Classified
    truth: pd.DataFrame | None  # the generator's, for the same rows

    def first_mistakes(self) -> tuple[Example, ...]:
        return tuple(map(self._example, np.flatnonzero(~self.rows.right)[:MISTAKES_LISTED]))

    def by_cell(self, confusion: Confusion) -> dict[tuple[int, int], list[Example]]:
        examples: dict[tuple[int, int], list[Example]] = {}
        for row in [] if self.rows.texts is None else self._worth_showing(confusion):
            cell = int(self.rows.labels[row]), int(self.rows.predicted[row])
            examples.setdefault(cell, []).append(self._example(row))
        return examples

    def causes(self) -> Causes | None:
        return None if self._cause is None else Causes(*map(self._cause.count, Causes._fields))

    def _worth_showing(self, confusion: Confusion) -> list[int]:
        """The pairs and classes that a report lists come first. Then the classes take turns."""
        labels, right, count = self.rows.labels, self.rows.right, len(self.rows.classes)
        cell = labels * count + self.rows.predicted
        turn_in_cell = _turn(cell)
        # In this order, each kind of mistake of a class appears before any appears twice.
        rows = np.argsort(turn_in_cell, kind="stable")
        rows = rows[turn_in_cell[rows] < EXAMPLES_A_CELL]
        turn = _turn(2 * labels[rows] + right[rows])

        pairs = [truth * count + guess for truth, guess in confusion.most_confused(LISTED_FIRST)]
        is_weak = np.isin(labels[rows], confusion.weakest_first[:LISTED_FIRST]) & ~right[rows]
        is_listed = np.isin(cell[rows], pairs) | (is_weak & (turn < EXAMPLES_A_CELL))
        wait = np.where(right[rows], MISTAKES_FOR_EACH_RIGHT_ANSWER * (turn + 1), turn)
        chosen = np.argsort(np.where(is_listed, -1, wait), kind="stable")[:MOST_EXAMPLES]
        return np.sort(rows[chosen]).tolist()

    @cached_property
    def _cause(self) -> list[str | None] | None:
        if self.truth is None:
            return None
        labels = np.array(self.rows.classes)[self.rows.labels]
        reasons = [labels != self.truth["TrueTopic"].to_numpy(), self.truth["IsMixed"].to_numpy()]
        cause = np.select([self.rows.right, *reasons], [0, 1, 2], 3)
        return np.array([None, *Causes._fields])[cause].tolist()

    def _example(self, row: int) -> Example:
        rows = self.rows
        return Example(
            rows.classes[rows.labels[row]],
            rows.classes[rows.predicted[row]],
            None if rows.scores is None else float(rows.scores[row]),
            None if rows.texts is None else rows.texts[row],
            None if self._cause is None else self._cause[row],
            None if self.truth is None else self.truth["TrueTopic"].iloc[row],
        )


def _turn(keys: np.ndarray) -> np.ndarray:
    """For each row, how many earlier rows have the same key."""
    return pd.Series(keys).groupby(keys, sort=False).cumcount().to_numpy()
