"""Holding a list of rows to a capacity. Rows of equal priority are always treated alike."""

import numpy as np
import pandas as pd

from bookstore_lab.options import Capacity

A_MONDAY = np.datetime64("1970-01-05")


class Queue:
    """The rows that are wanted, by falling priority, in one line for each day or week."""

    def __init__(
        self,
        wanted: np.ndarray,
        priority: np.ndarray | float,
        capacity: Capacity | None,
        times: np.ndarray | None,
    ) -> None:
        self._wanted, self._capacity = wanted, capacity
        rows = np.flatnonzero(wanted)
        priorities = pd.Series(np.broadcast_to(priority, wanted.shape)[rows])
        line = priorities
        if capacity and capacity.period and times is not None:
            days = (times[rows].astype("datetime64[D]") - A_MONDAY).astype(np.int64)
            line = priorities.groupby(days // 7 if capacity.period == "week" else days)
        self._line = line
        # Tied rows share the places from `first` to `last`. A row that is not wanted has none.
        self.first, self.last = np.full((2, len(wanted)), np.inf)
        self.first[rows] = line.rank(method="min", ascending=False)
        self.last[rows] = line.rank(method="max", ascending=False)

    def in_turn(self) -> np.ndarray:
        """The wanted rows' places, with tied rows in the order of the file."""
        return self._line.rank(method="first", ascending=False).to_numpy(int)

    def places(self, round_up: bool = False) -> float:
        """How many rows of each line can be acted on."""
        if self._capacity is None:
            return len(self._wanted)
        if self._capacity.period:
            return self._capacity.amount
        exact = round(self._capacity.amount * len(self._wanted), 6)
        return float(np.ceil(exact) if round_up else np.floor(exact))

    def served(self, round_up: bool = False) -> np.ndarray:
        """The rows that fit. Tied rows that do not all fit are all left out."""
        return self.last <= self.places(round_up)

    def shared_out(self, round_up: bool = False) -> np.ndarray:
        """Each row's probability of being served, if tied rows drew lots for the last places."""
        with np.errstate(invalid="ignore"):
            shares = (self.places(round_up) - self.first + 1) / (self.last - self.first + 1)
        return np.where(self._wanted, shares.clip(0, 1), 0)

    def unused_by_ties(self, round_up: bool = False) -> int:
        return round(float(self.shared_out(round_up).sum() - self.served(round_up).sum()))


def tie_warnings(unused: int, capacity: Capacity | None) -> list[str]:
    message = (
        f"Ties leave {unused:,} places of the capacity ({capacity}) unused: rows with the same "
        "score are flagged together or not at all, and the next ones did not all fit."
    )
    return [message] if unused else []
