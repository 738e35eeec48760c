"""A fitted model as plain arrays. It scores quickly, and needs no scikit-learn.

Reports and saved files both score with it, so a saved model repeats the reported counts.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
import pandas as pd

from bookstore_lab.metrics.log_odds import Recalibration, sigmoid
from bookstore_lab.models.frozen_trees import Trees
from bookstore_lab.models.schema import Encoded, Schema

BLOCK = 2**16  # rows scored at a time, so that memory stays flat


class Scorer(Protocol):
    """A frozen model, or a pipeline that could not be frozen."""

    @property
    def schema(self) -> Schema: ...

    def predict_proba(self, rows: pd.DataFrame) -> np.ndarray:
        """The probability that each row is positive."""

    def log_odds(self, encoded: Encoded) -> np.ndarray: ...


@dataclass(frozen=True)
class Term:
    """What one feature adds to the log-odds of a linear model."""

    values: Sequence[float] = ()  # at each level of a category, or at each of the knots
    knots: Sequence[float] = ()
    mean: float = 0.0
    scale: float = 1.0
    weight: float = 0.0
    missing: float = 0.0

    def of(self, column: np.ndarray) -> np.ndarray:
        if column.dtype.kind != "f":
            return np.asarray(self.values)[column]
        added = (column - self.mean) / self.scale * self.weight
        if len(self.knots):
            added += np.interp(column, self.knots, self.values)
        return np.where(np.isnan(column), self.missing, added)


@dataclass(frozen=True)
class Linear:
    terms: list[Term]  # one for each feature

    def log_odds(self, encoded: Encoded) -> np.ndarray:
        return sum(
            (term.of(column) for term, column in zip(self.terms, encoded, strict=True)),
            np.zeros(len(encoded[0])),
        )


@dataclass(frozen=True)
class FrozenModel:
    """The log-odds are the intercept plus a weighted sum of linear models and sets of trees."""

    schema: Schema
    intercept: float
    parts: list[Linear | Trees] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)
    recalibration: Recalibration = field(default_factory=Recalibration)  # of that sum

    def predict_proba(self, rows: pd.DataFrame) -> np.ndarray:
        return sigmoid(self.log_odds(self.schema.encode(rows)))

    def log_odds(self, encoded: Encoded) -> np.ndarray:
        def of_block(start: int) -> np.ndarray:
            block = [column[start : start + BLOCK] for column in encoded]
            pairs = zip(self.weights, self.parts, strict=True)
            return sum((w * part.log_odds(block) for w, part in pairs), np.zeros(len(block[0])))

        with ThreadPoolExecutor(2) as threads:
            blocks = threads.map(of_block, range(0, len(encoded[0]), BLOCK))
            total = np.concatenate([np.zeros(0), *blocks]) + self.intercept
        return self.recalibration.transform(total)
