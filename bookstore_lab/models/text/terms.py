"""Counting and weighing the terms of many texts at once, without scikit-learn.

This gives the numbers of a `TfidfVectorizer`. It is quicker because each distinct word is cut
into pieces once, and because runs of words or letters are counted as whole numbers.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from bookstore_lab.words import fold, words

STOCK_TOKEN_PATTERN = r"(?u)\b\w\w+\b"
LONGEST_TERM = 10

# The ways to cut a text into words. The last two are scikit-learn's defaults.
TOKENIZERS: dict[str, Callable[[str], list[str]]] = {
    "words": words,
    "folded": lambda text: fold(text).split(),  # punctuation and emoji stay with their word
    "stock words": lambda text: re.findall(STOCK_TOKEN_PATTERN, text.lower()),
    "lower case": lambda text: text.lower().split(),
}


class Terms(NamedTuple):
    names: pa.Array
    counts: sparse.csr_array  # texts x terms


@dataclass(frozen=True)
class Analyzer:
    """What counts as a term: a run of words (a phrase), or a run of a word's letters (a piece)."""

    tokenizer: str  # a key of TOKENIZERS
    kind: str  # "phrases" or "pieces"
    shortest: int
    longest: int

    def __post_init__(self) -> None:
        if not 1 <= self.shortest <= self.longest <= LONGEST_TERM:
            raise ValueError(f"its terms are not runs of 1 to {LONGEST_TERM} words or letters")

    def count(self, texts: Iterable[str]) -> Terms:
        tokenize = TOKENIZERS[self.tokenizer]
        tokens = pa.array(map(tokenize, texts), pa.large_list(pa.large_string()))
        text = pc.list_parent_indices(tokens).to_numpy()
        encoded = pc.list_flatten(tokens).dictionary_encode()
        word, vocabulary = encoded.indices.to_numpy(), encoded.dictionary
        if self.kind == "phrases":
            return self._runs(word, vocabulary, text, len(tokens), " ")

        # A space on each side lets a piece show that it starts or ends its word.
        padded = [f" {name} " for name in vocabulary.to_pylist()]
        letter, alphabet = pd.factorize(np.frombuffer("".join(padded).encode("utf-32-le"), "<u4"))
        letters = pa.array(map(chr, alphabet), pa.large_string())
        owner = np.repeat(np.arange(len(padded)), [len(name) for name in padded])
        pieces = self._runs(letter, letters, owner, len(padded), "")
        word_counts = _tally(text, word, (len(tokens), len(padded)))
        return Terms(pieces.names, word_counts @ pieces.counts)

    def _runs(
        self, unit: np.ndarray, unit_names: pa.Array, owner: np.ndarray, owners: int, joiner: str
    ) -> Terms:
        """Count each owner's runs of units. A run is a shorter run and one more unit."""
        found = [Terms(unit_names, _tally(owner, unit, (owners, len(unit_names))))]
        run, end = unit.astype(np.int64), np.arange(len(unit))
        has_next = np.r_[owner[1:] == owner[:-1], False]
        for _ in range(1, self.longest):
            goes_on = has_next[end]
            end = end[goes_on] + 1
            run, distinct = pd.factorize(run[goes_on] * len(unit_names) + unit[end])
            head, tail = np.divmod(distinct, len(unit_names))
            names = pc.binary_join_element_wise(
                found[-1].names.take(head),
                unit_names.take(tail),
                pa.scalar(joiner, pa.large_string()),
            )
            found.append(Terms(names, _tally(owner[end], run, (owners, len(names)))))
        all_names, counts = zip(*found[self.shortest - 1 :], strict=True)
        return Terms(pa.concat_arrays(all_names), sparse.hstack(counts, format="csr"))


@dataclass(frozen=True)
class Tfidf:
    """A fitted `TfidfVectorizer` as plain data."""

    analyzer: Analyzer
    terms: list[str]
    idf: np.ndarray
    sublinear: bool  # whether a term that stands n times counts as 1 + ln n

    def transform(self, texts: Iterable[str]) -> sparse.csr_array:
        return self.weigh(self.analyzer.count(texts))

    def weigh(self, counted: Terms) -> sparse.csr_array:
        """The known terms' weights, with each text scaled to length 1."""
        known = pa.array(self.terms, pa.large_string())
        position = pc.index_in(counted.names, known).fill_null(-1).to_numpy()
        found = np.flatnonzero(position >= 0)
        matrix = counted.counts @ _tally(found, position[found], (len(position), len(known)))
        if self.sublinear:
            matrix.data = 1 + np.log(matrix.data)
        matrix.data *= self.idf[matrix.indices]
        squares = sparse.csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
        lengths = np.sqrt(squares @ np.ones(len(known))).astype(np.float32)
        matrix.data /= np.repeat(lengths, np.diff(matrix.indptr))
        return matrix


def _tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    positions = rows.astype(np.int32), columns.astype(np.int32)
    return sparse.csr_array((np.ones(len(rows), dtype=np.float32), positions), shape)
