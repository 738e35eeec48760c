"""Boosted trees as plain arrays, and a quick way to score with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bookstore_lab.models.schema import Encoded

MOST_LEAVES = 64
CELLS_AT_A_TIME = 2**17  # rows times trees, to stay within the processor's cache


@dataclass(frozen=True)
class Input:
    """What a node compares with its limit: a number as it is, or a value for each category."""

    feature: int
    by_level: Sequence[float] = ()


class _Lookup(NamedTuple):
    feature: int
    limits: np.ndarray | None  # None for a category
    leaves_left: np.ndarray  # (range of values, or level) x tree, with one bit for each leaf


@dataclass(frozen=True)
class Trees:
    """Arrays of (trees x nodes), with each node before its left and then its right subtree."""

    inputs: list[Input]
    input: np.ndarray  # -1 at a leaf
    limit: np.ndarray  # A value up to the limit goes left.
    gaps_go_left: np.ndarray
    right: np.ndarray  # The left child is always the next node.
    value: np.ndarray

    def log_odds(self, encoded: Encoded) -> np.ndarray:
        """The sum of the leaves that each row reaches.

        Walking each row down each tree is ten times slower in numpy. So each feature's value
        looks up which leaves it rules out, and the leftmost leaf that remains is the one reached
        (the QuickScorer method of Lucchese and others, 2015).
        """
        lines = [self._lines(lookup, encoded[lookup.feature]) for lookup in self._lookups]
        sums, step = np.empty(len(encoded[0])), max(64, CELLS_AT_A_TIME // len(self.input))
        for start in range(0, len(sums), step):
            rows = slice(start, start + step)
            left = np.full((len(sums[rows]), len(self.input)), np.iinfo(self._bits).max, self._bits)
            for lookup, line in zip(self._lookups, lines, strict=True):
                left &= lookup.leaves_left.take(line[rows], axis=0)
            leftmost = np.bitwise_count(~left & (left - 1))
            first_leaves = np.arange(0, self._leaf_values.size, self._leaf_values.shape[1])
            sums[rows] = self._leaf_values.take(leftmost + first_leaves).sum(axis=1)
        return sums

    @staticmethod
    def _lines(lookup: _Lookup, values: np.ndarray) -> np.ndarray:
        return values if lookup.limits is None else np.searchsorted(lookup.limits, values)

    @cached_property
    def _leaves_before(self) -> np.ndarray:
        is_leaf = self.input < 0
        return is_leaf.cumsum(axis=1) - is_leaf

    @cached_property
    def _bits(self) -> type[np.unsignedinteger]:
        leaves = (self.input.shape[1] + 1) // 2
        return np.uint16 if leaves <= 16 else np.uint32 if leaves <= 32 else np.uint64

    @cached_property
    def _leaf_values(self) -> np.ndarray:
        values = np.zeros(self.input.shape)
        tree, node = np.nonzero(self.input < 0)
        values[tree, self._leaves_before[tree, node]] = self.value[tree, node]
        return values

    @cached_property
    def _lookups(self) -> list[_Lookup]:
        tree, node = np.nonzero(self.input >= 0)
        used, limit = self.input[tree, node], self.limit[tree, node]
        # Going right at a node rules out the leaves of its left subtree.
        first, after = (
            self._leaves_before[tree, n].astype(np.uint64) for n in (node, self.right[tree, node])
        )
        mask = (~((1 << after) - (1 << first))).astype(self._bits)
        features = np.array([one.feature for one in self.inputs], int)[used]

        lookups = []
        for feature in np.unique(features).tolist():
            at = np.flatnonzero(features == feature)
            if levels := len(self.inputs[used[at[0]]].by_level):
                limits, table = None, self._all_leaves(levels)
                for number in np.unique(used[at]).tolist():
                    nodes = at[used[at] == number]
                    line, n = np.nonzero(np.c_[self.inputs[number].by_level] > limit[nodes])
                    np.bitwise_and.at(table, (line, tree[nodes[n]]), mask[nodes[n]])
            else:
                # NaN sorts after infinity, so the last line is for a missing value.
                limits = np.unique(np.r_[limit[at], np.inf])
                table = self._all_leaves(len(limits) + 1)
                np.bitwise_and.at(table, (limits.searchsorted(limit[at]) + 1, tree[at]), mask[at])
                table = np.bitwise_and.accumulate(table, axis=0, dtype=self._bits)
                table[-1] = np.iinfo(self._bits).max
                at = at[~self.gaps_go_left[tree[at], node[at]]]
                np.bitwise_and.at(table[-1], tree[at], mask[at])
            lookups.append(_Lookup(feature, limits, table))
        return lookups

    def _all_leaves(self, lines: int) -> np.ndarray:
        return np.full((lines, len(self.input)), np.iinfo(self._bits).max, self._bits)
