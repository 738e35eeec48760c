"""The result of `predict`."""

from dataclasses import dataclass
from typing import NamedTuple

from bookstore_lab.files.writing import Annotated
from bookstore_lab.models.order_model import OrderModel
from bookstore_lab.results.base import Result


@dataclass(frozen=True, repr=False)
class Predictions(Result):
    rows: Annotated
    warnings: tuple[str, ...]


class Period(NamedTuple):
    name: str
    rows: int
    flagged: float
    actual: float | None
    moved: tuple[str, ...]  # which of the two differ from the test rows by more than noise


@dataclass(frozen=True, repr=False)
class OrderPredictions(Predictions):
    model: OrderModel
    threshold: float | None  # None where no one threshold gives the list
    periods: tuple[Period, ...]  # all rows, then each month
    expected_gain: float | None  # of the flagged rows, where gains are given
    history_ends: str | None
    too_recent: int  # rows left out of the actual rate
