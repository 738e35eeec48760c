"""Cross-validation that keeps each customer in one fold."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import BaseCrossValidator

from bookstore_lab.data.splits import FOLD_SEED, fraction_of_rows
from bookstore_lab.errors import InputError
from bookstore_lab.options.checks import as_whole_number


class CustomerKFold(BaseCrossValidator):
    """A scikit-learn splitter that takes the customer ids as `groups`.

    Unlike with `GroupKFold`, a customer's fold depends on the id alone, not on the other rows.

    >>> folds = CustomerKFold(2).split(range(4), groups=["C1", "C2", "C1", "C3"])
    >>> [held_out.tolist() for _, held_out in folds]
    [[1, 3], [0, 2]]
    """

    __metadata_request__split = {"groups": True}  # noqa: RUF012

    def __init__(self, n_splits: int = 5) -> None:
        self.n_splits = as_whole_number("n_splits", n_splits, 2, 100)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits

    def _iter_test_masks(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[np.ndarray]:
        if groups is None:
            raise InputError("CustomerKFold needs the customers.", "Pass their ids as groups=.")
        fold_of = (fraction_of_rows(pd.Series(groups), FOLD_SEED) * self.n_splits).astype(int)
        if len(np.unique(fold_of)) < self.n_splits:
            raise InputError("Some folds hold no customer.", "Use fewer folds.")
        for fold in range(self.n_splits):
            yield fold_of == fold
