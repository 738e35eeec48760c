"""Holding a list of rows to a capacity."""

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
        positions: np.ndarray | None = None,
    ) -> None:
        """`positions` gives the rows' order in their file, if they have been sorted since."""
        self._wanted, self._capacity = wanted, capacity
        rows = np.flatnonzero(wanted)
        rows = rows if positions is None else rows[np.argsort(positions[rows])]
        priorities = np.broadcast_to(priority, wanted.shape)[rows]
        line = np.zeros(len(rows), np.int64)
        if capacity and capacity.period and times is not None:
            days = (times[rows].astype("datetime64[D]") - A_MONDAY).astype(np.int64)
            line = days // 7 if capacity.period == "week" else days

        # Tied rows share the places from `first` to `last`. A row that is not wanted has none.
        order = np.lexsort([-priorities, line])
        line, priorities = line[order], priorities[order]
        starts = np.flatnonzero(np.r_[True, (np.diff(line) != 0) | (np.diff(priorities) != 0)])
        tied = np.diff(np.r_[starts, len(order)])
        self.first, self.last = np.full((2, len(wanted)), np.inf)
        self._in_order = rows[order]
        self.first[self._in_order] = np.repeat(starts, tied) - np.searchsorted(line, line) + 1
        self.last[self._in_order] = self.first[self._in_order] + np.repeat(tied, tied) - 1
        self._tie = np.repeat(np.arange(len(starts)), tied)
        self._among_tied = np.arange(len(order)) - np.repeat(starts, tied)
        self._line = line

    def ranks(self) -> np.ndarray:
        """Each row's own place. Tied rows draw lots, since a file may be sorted by the outcome."""
        lots = pd.util.hash_array(self._among_tied + 1_000_003 * self._line)
        places = np.full(len(self._wanted), np.inf)
        drawn = self._in_order[np.lexsort([lots, self._tie])]
        places[drawn] = self.first[self._in_order] + self._among_tied
        return places

    def places(self, round_up: bool = False) -> float:
        """How many rows of each line can be acted on."""
        if self._capacity is None:
            return len(self._wanted)
        if self._capacity.period:
            return self._capacity.amount
        exact = round(self._capacity.amount * len(self._wanted), 6)
        return float(np.ceil(exact) if round_up else np.floor(exact))

    def served(self, round_up: bool = False) -> np.ndarray:
        """The rows that fit. A day's places are all filled; a share takes tied rows all or none."""
        by_period = self._capacity and self._capacity.period
        return (self.ranks() if by_period else self.last) <= self.places(round_up)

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
