"""The models that `cancel` compares.

To add one, write a function like these and list it in MODELS. For example:

    from sklearn.ensemble import RandomForestClassifier
    from bookstore_lab.models.scorers import AnyClassifier

    def forest(train: Training) -> Scorer:
        encoding = Encoding.learn(train.features, train.labels)
        matrix = encoding.ordered(train.features)  # NaN marks a gap, which forests can take
        fitted = RandomForestClassifier(random_state=0).fit(matrix, train.labels)
        return AnyClassifier(encoding, fitted)
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from bookstore_lab.models.encoding import Encoding
from bookstore_lab.models.scorers import Linear, Scorer, Trees


@dataclass(frozen=True)
class Training:
    features: pd.DataFrame
    labels: np.ndarray
    held_out: np.ndarray | None  # whole customers to stop early on; None to never stop


def logistic(train: Training) -> Scorer:
    encoding = Encoding.learn(train.features, train.labels)
    with threadpool_limits(1, "blas"):  # idle BLAS threads spin, and slow the trees that follow
        fitted = LogisticRegression(max_iter=1000).fit(
            encoding.one_hot(train.features), train.labels
        )
    return Linear.of(encoding, fitted)


def trees(train: Training) -> Scorer:
    features, labels, held_out = train.features, train.labels, train.held_out
    if held_out is None:
        # The counterpart of ML.NET's FastTree. It overfits the lab, which is one of the lessons.
        booster = HistGradientBoostingClassifier(
            max_iter=100,
            max_leaf_nodes=20,
            min_samples_leaf=10,
            learning_rate=0.2,
            early_stopping=False,
            random_state=0,
        )
        encoding = Encoding.learn(features, labels)
        return Trees.of(encoding, booster.fit(_filled(encoding.ordered(features)), labels))

    # Left to itself, scikit-learn would stop on random rows of customers that it trains on.
    booster = HistGradientBoostingClassifier(max_iter=500, early_stopping=True, random_state=0)
    encoding = Encoding.learn(features[~held_out], labels[~held_out])
    booster.fit(
        _filled(encoding.ordered(features[~held_out])),
        labels[~held_out],
        X_val=encoding.ordered(features[held_out]),
        y_val=labels[held_out],
    )
    return Trees.of(encoding, booster)


def _filled(matrix: np.ndarray) -> np.ndarray:
    """scikit-learn cannot bin a column with no value at all; a constant one is as useless."""
    matrix[:, np.isnan(matrix).all(axis=0)] = 0
    return matrix


MODELS: dict[str, Callable[[Training], Scorer]] = {"logistic": logistic, "trees": trees}
