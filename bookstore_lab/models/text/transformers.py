"""Two scikit-learn transformers for texts: a quicker TF-IDF, and a pretrained sentence encoder."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
import pyarrow.compute as pc
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import TfidfVectorizer

from bookstore_lab.models.text.encoder import load_encoder
from bookstore_lab.models.text.terms import STOCK_TOKEN_PATTERN, Analyzer, Tfidf
from bookstore_lab.words import fold, words


def analyzer_of(vectorizer: TfidfVectorizer) -> Analyzer:
    """Our name for the way that a vectorizer finds terms. ValueError if we have none."""
    v = vectorizer
    if v.analyzer == "char_wb" and v.ngram_range[0] > 3:  # Short words then count differently.
        raise ValueError("its vectorizer's shortest pieces have more than 3 characters")
    if v.stop_words or v.strip_accents or v.binary or not v.use_idf or v.norm != "l2":
        raise ValueError("its vectorizer sets stop_words, strip_accents, binary, use_idf or norm")
    match v.analyzer, v.tokenizer, v.preprocessor, v.lowercase:
        case "word", tokenizer, None, False if tokenizer is words:
            return Analyzer("words", "phrases", *v.ngram_range)
        case "word", None, None, True if v.token_pattern == STOCK_TOKEN_PATTERN:
            return Analyzer("stock words", "phrases", *v.ngram_range)
        case "char_wb", None, preprocessor, _ if preprocessor is fold:
            return Analyzer("folded", "pieces", *v.ngram_range)
        case "char_wb", None, None, True:
            return Analyzer("lower case", "pieces", *v.ngram_range)
    raise ValueError("its vectorizer finds terms in a way of its own")


class QuickTfidf(TransformerMixin, BaseEstimator):
    """Gives the same columns and numbers as `vectorizer`, several times sooner on a large file.

    >>> QuickTfidf(TfidfVectorizer()).fit(["late parcel", "late again"]).get_feature_names_out()
    array(['again', 'late', 'parcel'], dtype=object)
    """

    def __init__(self, vectorizer: TfidfVectorizer) -> None:
        self.vectorizer = vectorizer

    def fit(self, texts: Iterable[str], y: Any = None) -> Self:
        self.fit_transform(texts)
        return self

    def fit_transform(self, texts: Iterable[str], y: Any = None) -> sparse.csr_array:
        v, analyzer = self.vectorizer, analyzer_of(self.vectorizer)
        if v.vocabulary or v.max_df != 1.0 or isinstance(v.min_df, float) or not v.smooth_idf:
            raise ValueError("QuickTfidf takes no vocabulary, max_df, smooth_idf or min_df share.")
        names, counts = counted = analyzer.count(texts)
        used_in = np.bincount(counts.indices, minlength=len(names))
        kept = np.flatnonzero(used_in >= v.min_df)
        if not len(kept):
            raise ValueError("After pruning, no terms remain.")
        kept = kept[pc.sort_indices(names.take(kept)).to_numpy()]
        if v.max_features and len(kept) > v.max_features:
            uses = np.bincount(counts.indices, counts.data)
            kept = kept[np.sort((-uses[kept]).argsort()[: v.max_features])]
        idf = 1 + np.log((1 + counts.shape[0]) / (1 + used_in[kept]))
        terms = names.take(kept).to_pylist()
        self.tfidf_ = Tfidf(analyzer, terms, idf.astype(np.float32), v.sublinear_tf)
        return self.tfidf_.weigh(counted)

    def transform(self, texts: Iterable[str]) -> sparse.csr_array:
        return self.tfidf_.transform(texts)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(self.tfidf_.terms, dtype=object)


class SentenceEmbedder(TransformerMixin, BaseEstimator):
    """Each text as a vector of length 1, from a pretrained encoder. Fitting learns nothing.

    `encoder` is a name on Hugging Face, such as "Xenova/all-MiniLM-L6-v2", or a folder.
    """

    def __init__(self, encoder: str) -> None:
        self.encoder = encoder

    def fit(self, texts: Iterable[str], y: Any = None) -> Self:
        self.identity_ = load_encoder(self.encoder).identity
        return self

    def transform(self, texts: Iterable[str]) -> np.ndarray:
        return self.identity_.load().encode(texts)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.arange(self.identity_.width).astype(str).astype(object)
