"""A fitted topic model as plain arrays. It scores quickly, and needs no scikit-learn."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from bookstore_lab.models.schema import Schema
from bookstore_lab.models.text.encoder import EncoderIdentity
from bookstore_lab.models.text.terms import Tfidf

BLOCK = 2**14  # rows scored at a time, so that memory stays flat
LIMIT = 3  # standard deviations


class Scored(NamedTuple):
    probabilities: np.ndarray  # rows x classes
    has_known_term: np.ndarray


@dataclass(frozen=True, repr=False)
class FrozenTopics:
    """The probabilities are the softmax of a row's columns times the weights, plus intercepts.

    The columns are those of each vectorizer, then the encoder's, then the other features'.
    """

    vectorizers: list[Tfidf]
    encoder: EncoderIdentity | None
    schema: Schema  # of any features beside the text
    scaling: dict[str, list[float]]  # the mean and the scale of each number among them
    weights: np.ndarray  # columns x classes
    intercepts: np.ndarray  # minus infinity for a class that training never saw

    def score(self, inputs: pd.DataFrame) -> Scored:
        """The first column of `inputs` holds the texts."""
        blocks = [inputs.iloc[start : start + BLOCK] for start in range(0, len(inputs), BLOCK)]
        with ThreadPoolExecutor(1 if self.encoder else 2) as threads:  # An encoder has its own.
            scored = list(threads.map(self._score_block, blocks))
        return Scored(*map(np.concatenate, zip(*scored, strict=True)))

    def _score_block(self, inputs: pd.DataFrame) -> Scored:
        texts = inputs.iloc[:, 0].tolist()
        parts: list[Any] = [vectorizer.transform(texts) for vectorizer in self.vectorizers]
        found = [part @ telling for part, telling in zip(parts, self._telling, strict=True)]
        known = np.any(found, axis=0) if found else np.ones(len(texts), dtype=bool)
        parts += [self.encoder.load().encode(texts)] if self.encoder else []
        parts += self._other_features(inputs)
        ends = np.cumsum([part.shape[1] for part in parts])
        margins = np.tile(self.intercepts, (len(texts), 1))
        for part, end in zip(parts, ends, strict=True):
            margins += part @ self.weights[end - part.shape[1] : end]
        odds = np.exp(margins - margins.max(axis=1, keepdims=True))
        return Scored(odds / odds.sum(axis=1, keepdims=True), known)

    @cached_property
    def _telling(self) -> list[np.ndarray]:
        """Which terms show that a text is understood. Two letters, or "?!?", can be in any text."""
        return [
            np.array(
                [
                    vectorizer.analyzer.kind == "phrases"
                    or (len(term) > 2 and any(map(str.isalnum, term)))
                    for term in vectorizer.terms
                ],
                dtype=np.float32,
            )
            for vectorizer in self.vectorizers
        ]

    def _other_features(self, inputs: pd.DataFrame) -> list[Any]:
        """A column for each category; for a number, its scaled value and a mark for a gap."""
        parts = []
        for feature, values in zip(self.schema.features, self.schema.encode(inputs), strict=True):
            if feature.is_category:  # The last row, for an unknown category, is all zeros.
                count = len(feature.levels)
                parts.append(sparse.eye_array(count + 1, count, format="csr")[values])
            elif not feature.is_empty:
                mean, scale = self.scaling[feature.name]
                columns = np.c_[np.nan_to_num((values - mean) / scale), np.isnan(values)]
                parts.append(columns[:, : 1 + feature.has_gaps])
        return [shrink(part) for part in parts]

    @property
    def width(self) -> int:
        widths = [len(vectorizer.terms) for vectorizer in self.vectorizers]
        widths += [self.encoder.width] if self.encoder else []
        widths += [
            len(f.levels) if f.is_category else (1 + f.has_gaps) * (not f.is_empty)
            for f in self.schema.features
        ]
        return sum(widths)


def shrink(columns: Any) -> Any:
    """Bring other features to the scale of a text, whose terms together have length 1."""
    if sparse.issparse(columns):  # Only one-hot columns are sparse.
        return columns / LIMIT
    return np.clip(columns, -LIMIT, LIMIT) / LIMIT
