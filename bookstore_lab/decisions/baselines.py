"""What could be done without a model. Every baseline meets the same capacity as the model."""

import numpy as np

from bookstore_lab.data.rows import Rows
from bookstore_lab.decisions.capacity import Queue
from bookstore_lab.decisions.costs import RowCosts
from bookstore_lab.options import Capacity

TITLES = {
    "rule": "the rule",
    "biggest": "taking the biggest first",
    "found_rule": "the found rule",
    "nobody": "flagging nobody",
    "everybody": "flagging everybody",
}


def size_of(costs: RowCosts | None) -> np.ndarray | None:
    """What "biggest" means: the highest cost of a miss or, if that is flat, the cheapest action."""
    if costs is None or costs.is_flat:
        return None
    return np.asarray(costs.miss if np.ndim(costs.miss) else -costs.false_alarm)


def smallest_worth_flagging(rows: Rows, costs: RowCosts | None) -> float:
    """Going down from the biggest row, the size at which stopping would have gained most."""
    if costs is None or (sizes := size_of(costs)) is None:
        return -np.inf
    sizes, position = np.unique(sizes, return_inverse=True)
    gain_down_to = np.bincount(position, costs.gain(rows.labels))[::-1].cumsum()
    return float(sizes[::-1][gain_down_to.argmax()]) if gain_down_to.max() > 0 else np.inf


def within_capacity(
    wanted: np.ndarray, sizes: np.ndarray | None, capacity: Capacity | None, rows: Rows
) -> np.ndarray:
    """Over the capacity, the biggest rows go first, and equal rows share the last places."""
    if capacity is None:
        return wanted
    return Queue(wanted, 0.0 if sizes is None else sizes, capacity, rows.times).shared_out()
