"""A column of texts: which hold a word, and which are equal."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bookstore_lab.data.groups import Groups
from bookstore_lab.files.table import MISSING_WORDS, Column
from bookstore_lab.words import fold, words

LONGEST_MISSING_WORD = 12  # characters, with room for spaces around it
LARGEST_GROUP = 0.05  # of the rows; a larger group would unbalance the split


@dataclass(frozen=True)
class Texts:
    raw: np.ndarray  # as they were typed
    wording: np.ndarray  # each text's position in `wordings`
    wordings: np.ndarray  # the distinct texts, as folded words with spaces between

    @property
    def usable(self) -> np.ndarray:
        return (self.wordings != "")[self.wording]


def read_texts(column: Column) -> Texts:
    codes, distinct = column.distinct()
    wording, wordings = pd.factorize(np.array(list(map(_wording, distinct)), object), sort=True)
    return Texts(np.array(column.text().to_pylist(), object), wording[codes], wordings)


def _wording(text: str) -> str:
    """An export's N/A or NULL stands for no text, and is not a word."""
    is_missing = len(text) <= LONGEST_MISSING_WORD and fold(text) in MISSING_WORDS
    return "" if is_missing else " ".join(words(text))


def join_equal_texts(customers: Groups, texts: Texts) -> Groups:
    """Customers who wrote the same text become one group.

    A text such as "Thanks" can chain most customers together. They then stay apart, and the
    caller must keep a seen text out of the test in another way.
    """
    unmatched = len(texts.wordings) + np.arange(len(texts.raw))
    joined = customers.joined_by(np.where(texts.usable, texts.wording, unmatched))
    allowed = max(LARGEST_GROUP * len(texts.raw), np.bincount(customers.codes).max())
    return joined if np.bincount(joined.codes).max() <= allowed else customers
