"""TF-IDF of words, word pairs and pieces of words.

The same features as two `TfidfVectorizer`s (word 1-2-grams and `char_wb` 3-4-grams, both with
sublinear counts), but each distinct word is cut into pieces once, not at every occurrence.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

PIECE_LENGTHS = (3, 4)
MOST_TERMS = 50_000  # of each of the two kinds


class _Terms(NamedTuple):
    names: np.ndarray
    counts: sparse.csr_array  # texts x terms


@dataclass(frozen=True)
class TextEncoding:
    phrases: list[str]  # words and pairs of words
    pieces: list[str]
    idf: np.ndarray

    @classmethod
    def learn(cls, texts: pd.Series) -> tuple["TextEncoding", sparse.csr_array]:
        """The encoding, and these texts encoded. A text is its words with spaces between."""
        kinds = [_commonest(terms) for terms in _count_terms(texts)]
        used_in = np.concatenate([_texts_using(terms) for terms in kinds])
        idf = (1 + np.log((1 + len(texts)) / (1 + used_in))).astype(np.float32)
        encoding = cls(kinds[0].names.tolist(), kinds[1].names.tolist(), idf)
        return encoding, encoding._weigh(kinds[0].counts, kinds[1].counts)

    @property
    def width(self) -> int:
        return len(self.phrases) + len(self.pieces)

    def apply(self, texts: pd.Series) -> sparse.csr_array:
        phrases, pieces = _count_terms(texts)
        return self._weigh(_restrict(phrases, self.phrases), _restrict(pieces, self.pieces))

    def _weigh(self, *kinds: sparse.csr_array) -> sparse.csr_array:
        for counts, idf in zip(kinds, np.split(self.idf, [len(self.phrases)]), strict=True):
            counts.data = (1 + np.log(counts.data)) * idf[counts.indices]
            squares = sparse.csr_array(
                (counts.data**2, counts.indices, counts.indptr), counts.shape
            )
            length = np.sqrt(len(kinds) * (squares @ np.ones(len(idf))))  # together, length 1
            counts.data /= np.repeat(length.astype(np.float32), np.diff(counts.indptr))
        return sparse.hstack(kinds, format="csr")


def _count_terms(texts: pd.Series) -> tuple[_Terms, _Terms]:
    split = pc.split_pattern(pa.array(texts, pa.large_string()), " ")
    text = pc.list_parent_indices(split).to_numpy()
    word, vocabulary = pd.factorize(pc.list_flatten(split).to_pandas())
    words = vocabulary.to_numpy(dtype=object)
    word_counts = _tally(text, word, (len(texts), len(words)))

    adjacent = text[1:] == text[:-1]
    pair, pairs = pd.factorize((word[:-1] * len(words) + word[1:])[adjacent])
    pair_counts = _tally(text[1:][adjacent], pair, (len(texts), len(pairs)))
    pair_names = words[pairs // len(words)] + " " + words[pairs % len(words)]

    cut = [_cut(word) for word in words]
    piece, pieces = pd.factorize(np.array([p for of_word in cut for p in of_word], dtype=object))
    owner = np.repeat(np.arange(len(words)), [len(of_word) for of_word in cut])
    return (
        _Terms(np.r_[words, pair_names], sparse.hstack([word_counts, pair_counts], format="csr")),
        _Terms(pieces, word_counts @ _tally(owner, piece, (len(words), len(pieces)))),
    )


def _cut(word: str) -> list[str]:
    padded = f" {word} "
    return [padded[i : i + n] for n in PIECE_LENGTHS for i in range(len(padded) - n + 1)]


def _tally(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    positions = rows.astype(np.int32), columns.astype(np.int32)
    return sparse.csr_array((np.ones(len(rows), dtype=np.float32), positions), shape)


def _texts_using(terms: _Terms) -> np.ndarray:
    return np.bincount(terms.counts.indices, minlength=len(terms.names))


def _commonest(terms: _Terms) -> _Terms:
    """Drop terms of one text only: they teach little, and could be a name or a phone number."""
    used_in = _texts_using(terms)
    kept = np.argsort(-used_in, kind="stable")[: min(MOST_TERMS, np.count_nonzero(used_in > 1))]
    return _Terms(terms.names[kept], terms.counts[:, kept])


def _restrict(terms: _Terms, known: list[str]) -> sparse.csr_array:
    position = pd.Index(known, dtype=object).get_indexer(pd.Index(terms.names, dtype=object))
    found = np.flatnonzero(position >= 0)
    return terms.counts @ _tally(found, position[found], (len(terms.names), len(known)))
