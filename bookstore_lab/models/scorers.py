"""Fitted models as plain arrays. Reports and saved files both score with these.

So a saved model repeats the reported counts exactly, and needs no scikit-learn to do it.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import pandas as pd

from bookstore_lab.models.encoding import Encoding


class Scorer(Protocol):
    @property
    def encoding(self) -> Encoding: ...

    def score(self, features: pd.DataFrame) -> np.ndarray:
        """The probability that each row is positive."""


def sigmoid(margin: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return 1 / (1 + np.exp(-margin))


def in_blocks(score: Callable[[Any], np.ndarray], rows: Any, size: int) -> np.ndarray:
    """Scores block by block on several threads, so memory stays flat."""
    with ThreadPoolExecutor(2) as threads:
        blocks = (rows[start : start + size] for start in range(0, len(rows), size))
        return np.concatenate(list(threads.map(score, blocks)))


@dataclass(frozen=True)
class Linear:
    encoding: Encoding
    weights: np.ndarray
    intercept: float

    @classmethod
    def of(cls, encoding: Encoding, fitted: Any) -> "Linear":
        return cls(encoding, fitted.coef_[0], float(fitted.intercept_[0]))

    def check(self) -> None:
        if self.weights.shape != (max(1, self.encoding.one_hot_width),):
            raise ValueError("the weights do not fit the features")

    def score(self, features: pd.DataFrame) -> np.ndarray:
        margins = in_blocks(
            lambda rows: self.encoding.one_hot(rows) @ self.weights, features, 2**17
        )
        return sigmoid(margins + self.intercept)


@dataclass(frozen=True)
class Trees:
    """Arrays of (trees x nodes), up to 64 leaves a tree. A value up to `limit` goes left."""

    encoding: Encoding
    feature: np.ndarray  # -1 at a leaf
    limit: np.ndarray
    gaps_go_left: np.ndarray
    left: np.ndarray
    right: np.ndarray
    value: np.ndarray
    intercept: float

    @classmethod
    def of(cls, encoding: Encoding, fitted: Any) -> "Trees":
        """scikit-learn has no public view of these trees; a test compares the two scores."""
        trees = [of_round[0].nodes for of_round in fitted._predictors]
        nodes = np.zeros((len(trees), max(map(len, trees))), dtype=trees[0].dtype)
        nodes["is_leaf"] = 1
        for row, tree in zip(nodes, trees, strict=True):
            row[: len(tree)] = tree
        return cls(
            encoding,
            np.where(nodes["is_leaf"], -1, nodes["feature_idx"]),
            nodes["num_threshold"].copy(),
            nodes["missing_go_to_left"].astype(bool),
            nodes["left"].astype(np.int32),
            nodes["right"].astype(np.int32),
            nodes["value"].copy(),
            float(fitted._baseline_prediction.item()),
        )

    def check(self) -> None:
        if not np.isfinite(self._lookup[2]).all():  # building it visits every node
            raise ValueError("a leaf has no value")

    def score(self, features: pd.DataFrame) -> np.ndarray:
        edges, reachable, leaf_values = self._lookup
        trees, leaves = leaf_values.shape

        def margins(rows: np.ndarray) -> np.ndarray:
            # Each feature strikes out the leaves that its value cannot reach. One is left a tree.
            left_over = reachable[0].take(np.searchsorted(edges[0], rows[:, 0]), axis=0)
            for column in range(1, len(edges)):
                left_over &= reachable[column].take(
                    np.searchsorted(edges[column], rows[:, column]), 0
                )
            leaf = np.bitwise_count(left_over - 1) + np.arange(trees) * leaves
            return leaf_values.take(leaf).sum(axis=1)

        matrix = self.encoding.ordered(features)
        return sigmoid(in_blocks(margins, matrix, max(256, 2**18 // trees)) + self.intercept)

    @cached_property
    def _lookup(self) -> tuple[list[np.ndarray], list[np.ndarray], np.ndarray]:
        """Per feature, its limits and a (range x tree) table with one bit for each leaf.

        Walking every row down every tree in numpy is ten times slower.
        """
        leaves = (self.feature.shape[1] + 1) // 2
        bits = np.uint32 if leaves <= 32 else np.uint64
        columns = range(len(self.encoding.columns))
        edges = [np.unique(np.r_[self.limit[self.feature == c], np.inf]) for c in columns]
        # NaN sorts after infinity, so the last range of each table is for gaps.
        shapes = [(len(limits) + 1, len(self.feature)) for limits in edges]
        reachable = [np.full(shape, np.iinfo(bits).max, bits) for shape in shapes]
        leaf_values = np.zeros((len(self.feature), leaves))

        def visit(tree: int, node: int, first: int) -> int:
            """Number the leaves below a node from `first`, and return the next number."""
            column = self.feature[tree, node]
            if column < 0:
                leaf_values[tree, first] = self.value[tree, node]
                return first + 1
            middle = visit(tree, self.left[tree, node], first)
            end = visit(tree, self.right[tree, node], middle)
            not_left, not_right = ~bits(2**middle - 2**first), ~bits(2**end - 2**middle)
            table, cut = (
                reachable[column][:, tree],
                edges[column].searchsorted(self.limit[tree, node]),
            )
            table[: cut + 1] &= not_right
            table[cut + 1 : -1] &= not_left
            table[-1] &= not_right if self.gaps_go_left[tree, node] else not_left
            return end

        for tree in range(len(self.feature)):
            all_leaves = bits(2 ** visit(tree, 0, 0) - 1)
            reachable[0][:, tree] &= all_leaves
        return edges, reachable, leaf_values


@dataclass(frozen=True)
class AnyClassifier:
    """Any scikit-learn classifier, fitted on `encoding.ordered`. It cannot be saved."""

    encoding: Encoding
    fitted: Any

    def score(self, features: pd.DataFrame) -> np.ndarray:
        return self.fitted.predict_proba(self.encoding.ordered(features))[:, 1]
