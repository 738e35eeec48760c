"""From typed columns to the numbers a model reads. Learnt on the training rows alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from bookstore_lab.errors import listing, quoted
from bookstore_lab.words import fold

if TYPE_CHECKING:
    from scipy import sparse

# Rarer categories, and those past the limit, share the level "other" with unseen ones.
FEWEST_ROWS, MOST_LEVELS = 5, 1_000
BLOCK = 2**15  # rows filled in at a time, to stay within the processor's cache
SMOOTHING = 20  # a category's rate is pulled towards the overall one by this many rows


@dataclass(frozen=True)
class Number:
    name: str
    mean: float
    scale: float
    has_gaps: bool

    @classmethod
    def learn(cls, name: str, values: np.ndarray) -> "Number":
        present = values[~np.isnan(values)]
        if not len(present) or present.min() == present.max():
            return cls(
                name, float(present[0]) if len(present) else 0.0, 1.0, len(present) < len(values)
            )
        return cls(name, float(present.mean()), float(present.std()), len(present) < len(values))


@dataclass(frozen=True)
class Category:
    name: str
    levels: list[str]
    rates: list[float]  # the share of positives at each level and, last, overall

    @classmethod
    def learn(cls, name: str, values: pd.Categorical, labels: np.ndarray) -> "Category":
        rows, positives = np.bincount(values.codes), np.bincount(values.codes, labels)
        kept = np.argsort(-rows, kind="stable")[: min(MOST_LEVELS, (rows >= FEWEST_ROWS).sum())]
        overall = float(labels.mean())
        rates = (positives[kept] + SMOOTHING * overall) / (rows[kept] + SMOOTHING)
        return cls(
            name, [fold(level) for level in values.categories[kept]], [*rates.tolist(), overall]
        )

    def positions(self, values: pd.Categorical) -> np.ndarray:
        """Each row's level; one past the last for "other"."""
        known = {level: position for position, level in enumerate(self.levels)}
        codes, present = pd.factorize(values.codes)  # there may be far more categories than rows
        lookup = [known.get(fold(name), len(known)) for name in values.categories[present].tolist()]
        return np.array(lookup, dtype=np.int32)[codes]


@dataclass(frozen=True)
class Encoding:
    columns: list[Number | Category]

    @classmethod
    def learn(cls, features: pd.DataFrame, labels: np.ndarray) -> "Encoding":
        return cls(
            [
                Category.learn(name, values.array, labels)
                if values.dtype == "category"
                else Number.learn(name, values.to_numpy())
                for name, values in features.items()
            ]
        )

    @property
    def kinds(self) -> dict[str, str]:
        return {c.name: "number" if isinstance(c, Number) else "category" for c in self.columns}

    @property
    def one_hot_width(self) -> int:
        return sum(1 + c.has_gaps if isinstance(c, Number) else len(c.levels) for c in self.columns)

    def one_hot(self, features: pd.DataFrame) -> "sparse.csr_array":
        """For linear models: scaled numbers, a mark for their gaps, and a column a category.

        Sparse, so a row costs the same however many categories there are.
        """
        from scipy import sparse  # here, since `evaluate` never needs it

        slots = sum(1 + getattr(column, "has_gaps", 0) for column in self.columns)
        data, indices = np.empty((len(features), slots)), np.empty((len(features), slots), np.int32)
        for first in range(0, len(features), BLOCK):
            block = slice(first, first + BLOCK)
            for slot, (values, positions) in enumerate(self._entries(features.iloc[block])):
                data[block, slot], indices[block, slot] = values, positions
        starts = np.arange(0, data.size + 1, slots).astype("int32" if data.size < 2**31 else int)
        shape = len(features), max(1, self.one_hot_width)
        return sparse.csr_array((data.ravel(), indices.ravel(), starts), shape)

    def _entries(self, features: pd.DataFrame) -> Iterator[tuple[np.ndarray, np.ndarray | int]]:
        """Each row's values, one at a time, with the matrix column that each belongs in."""
        start = 0
        for column in self.columns:
            values = features[column.name]
            if isinstance(column, Category):
                level = column.positions(values.array)
                known = level < len(column.levels)  # "other" is all zeros
                yield known, (start + level) * known
                start += len(column.levels)
                continue
            gaps = np.isnan(scaled := (values.to_numpy() - column.mean) / column.scale)
            yield np.where(gaps, 0, scaled), start
            if column.has_gaps:
                yield gaps, start + 1
            start += 1 + column.has_gaps

    def ordered(self, features: pd.DataFrame) -> np.ndarray:
        """For trees: numbers as they are, and each category as its share of positives."""
        matrix = np.empty((len(features), len(self.columns)), order="F")
        for position, column in enumerate(self.columns):
            values = features[column.name]
            if isinstance(column, Category):
                values = np.array(column.rates)[column.positions(values.array)]
            matrix[:, position] = values
        return matrix

    def warnings(self, features: pd.DataFrame, above_share: float = 0) -> list[str]:
        """Name the features where more than that share of rows is unlike the training rows."""
        warnings = []
        for column in self.columns:
            values = features[column.name]
            if isinstance(column, Category):
                odd = values[column.positions(values.array) == len(column.levels)]
                names = listing([quoted(name) for name in sorted(odd.unique())], 3)
                what = f"They hold values unseen or rare in training ({names}), scored as 'other'."
            else:
                odd = values[values.isna() & (not column.has_gaps or values.isna().all())]
                what = "They are empty; check the export."
            if len(odd) > above_share * len(values):
                count = f"{len(odd):,} of {len(values):,} rows"
                warnings.append(f"Feature {quoted(column.name)} says little in {count}. {what}")
        return warnings
