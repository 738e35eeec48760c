"""TF-IDF with multinomial logistic regression."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from bookstore_lab.errors import InputError
from bookstore_lab.models.encoding import Encoding
from bookstore_lab.models.scorers import in_blocks
from bookstore_lab.models.text import TextEncoding

# The solver passes over the rows until about this many have been seen: many rows need few passes.
ROWS_TO_SEE, FEWEST_PASSES, MOST_PASSES = 240_000, 6, 30


@dataclass(frozen=True)
class TopicScorer:
    text: TextEncoding
    encoding: Encoding  # of any columns beside the text
    weights: np.ndarray  # terms x classes
    intercepts: np.ndarray  # minus infinity for a class that training never saw

    def score(self, words: pd.Series, features: pd.DataFrame) -> np.ndarray:
        """Probabilities, as (rows x classes)."""

        def of_block(rows: np.ndarray) -> np.ndarray:
            terms = self.text.apply(words.take(rows))
            matrix = _joined(terms, self.encoding, features.take(rows))
            margins = matrix @ self.weights + self.intercepts
            odds = np.exp(margins - margins.max(axis=1, keepdims=True))
            return odds / odds.sum(axis=1, keepdims=True)

        return in_blocks(of_block, np.arange(len(words)), 2**15)


def fit_topics(
    words: pd.Series,
    features: pd.DataFrame,
    labels: np.ndarray,
    classes: int,
    c_values: Sequence[float],
) -> list[TopicScorer]:
    """One model for each C, the inverse strength of the penalty on large weights."""
    from joblib import Parallel, delayed  # here, since `predict` never needs these
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    text, terms = TextEncoding.learn(words)
    if not text.width:
        raise InputError("No usable word stands in two training texts.", "Use more reviews.")
    encoding = Encoding.learn(features, np.zeros(len(labels)))
    matrix = _joined(terms, encoding, features)
    passes = int(np.clip(ROWS_TO_SEE // len(labels), FEWEST_PASSES, MOST_PASSES))

    def fit(c: float) -> TopicScorer:
        solver = LogisticRegression(solver="saga", max_iter=passes, tol=0.01, random_state=0)
        # scikit-learn 1.10, which needs Python 3.12, replaces C with its inverse.
        penalty = {"alpha": 1 / c} if hasattr(solver, "alpha") else {"C": c}
        fitted = solver.set_params(**penalty).fit(matrix, labels)
        weights = np.zeros((matrix.shape[1], classes), dtype=np.float32)
        intercepts = np.full(classes, -np.inf)
        intercepts[fitted.classes_] = 0
        # With two classes, scikit-learn keeps weights only for the second.
        weighted = fitted.classes_[-len(fitted.coef_) :]
        weights[:, weighted], intercepts[weighted] = fitted.coef_.T, fitted.intercept_
        return TopicScorer(text, encoding, weights, intercepts)

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the passes are bounded on purpose
        warnings.filterwarnings("ignore", "The number of unique classes")
        # On threads even for one C: the solver would not hear Ctrl-C.
        return Parallel(2, backend="threading")(delayed(fit)(c) for c in c_values)


def _joined(
    terms: sparse.csr_array, encoding: Encoding, features: pd.DataFrame
) -> sparse.csr_array:
    if not encoding.columns:
        return terms
    beside = encoding.one_hot(features).astype(np.float32)
    beside.data = beside.data.clip(-3, 3) / 3  # on the scale of the text, which has length 1
    return sparse.hstack([terms, beside], format="csr")
