"""Two scikit-learn classifiers that average other classifiers in log-odds."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import StratifiedKFold

from bookstore_lab.metrics.log_odds import Recalibration, sigmoid

Folds = list[tuple[np.ndarray, np.ndarray]]  # the rows to fit on, and the rows held out


class LogOddsAverage(ClassifierMixin, BaseEstimator):
    estimators_: list[Any]
    weights_: list[float]
    recalibration_: Recalibration
    classes_: np.ndarray

    def decision_function(self, X: pd.DataFrame) -> np.ndarray:
        log_odds = [estimator.decision_function(X) for estimator in self.estimators_]
        return self.recalibration_.transform(np.asarray(self.weights_) @ log_odds)

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        risk = sigmoid(self.decision_function(X))
        return np.c_[1 - risk, risk]

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.classes_[(self.decision_function(X) > 0).astype(int)]


class FoldAverage(LogOddsAverage):
    """One set of boosted trees for each fold, stopped early on the rows that it did not see.

    `estimator` is a Pipeline that ends in HistGradientBoostingClassifier. Left to itself, that
    would stop on random rows, whose customers it has also trained on.
    """

    def __init__(self, estimator: Any, n_splits: int = 4) -> None:
        self.estimator = estimator
        self.n_splits = n_splits

    def fit(self, X: pd.DataFrame, y: Any, folds: Folds | None = None) -> "FoldAverage":
        y = np.asarray(y)
        folds = folds or list(
            StratifiedKFold(self.n_splits, shuffle=True, random_state=0).split(X, y)
        )
        self.classes_, self.estimators_ = np.unique(y), []
        for seed, (train, held_out) in enumerate(folds):
            member = clone(self.estimator)
            encode, trees = member[:-1], member[-1].set_params(random_state=seed)
            matrix = encode.fit_transform(X.iloc[train], y[train])
            # scikit-learn cannot bin a column if its sample of the rows holds no value at all.
            matrix[:, np.count_nonzero(~np.isnan(matrix), axis=0) <= len(matrix) // 10_000] = 0
            trees.fit(matrix, y[train], X_val=encode.transform(X.iloc[held_out]), y_val=y[held_out])
            self.estimators_.append(member)
        self.weights_, self.recalibration_ = [1 / len(folds)] * len(folds), Recalibration()
        return self


class Blend(LogOddsAverage):
    """A weighted average of the log-odds of several classifiers, recalibrated."""

    def __init__(
        self, estimators: list[Any], weights: list[float], recalibration: Recalibration
    ) -> None:
        self.estimators = estimators
        self.weights = weights
        self.recalibration = recalibration

    def fit(self, X: pd.DataFrame, y: Any) -> "Blend":
        return self.use([clone(estimator).fit(X, y) for estimator in self.estimators])

    def use(self, fitted: list[Any]) -> "Blend":
        """Take members that are fitted already."""
        self.estimators_, self.classes_ = fitted, fitted[0].classes_
        self.feature_names_in_ = fitted[0].feature_names_in_
        self.weights_, self.recalibration_ = list(self.weights), self.recalibration
        return self
