"""The checks of notebooks/exercises.ipynb. Each one prints "Correct", or says what is wrong."""

from bookstore_lab.teaching.checks.counting import check_counts, check_sweep
from bookstore_lab.teaching.checks.feedback import NotYet
from bookstore_lab.teaching.checks.history import check_earlier_cancellations
from bookstore_lab.teaching.checks.labels import check_wrong_labels

__all__ = [
    "NotYet",
    "check_counts",
    "check_earlier_cancellations",
    "check_sweep",
    "check_wrong_labels",
]
