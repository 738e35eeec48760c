"""Logistic regression that learns how much to regularise each feature."""

from typing import Any

import numpy as np
from scipy import linalg, sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.linear_model import LogisticRegression

MOST_COLUMNS = 600  # With more, the weights are taken to be unrelated, which is far quicker.
SMALLEST_VARIANCE = 1e-6


class EvidenceScaler(TransformerMixin, BaseEstimator):
    """Scales each group of columns by how large its weights appear to be.

    `LogisticRegression` penalises all weights alike, so a column that is scaled down is
    regularised more. A feature that looks like noise is scaled to almost nothing, and a strong one
    is left nearly free. The scales maximise the evidence (MacKay, 1992).
    """

    def __init__(self, groups: tuple[int, ...]) -> None:
        self.groups = groups  # how many columns each group has, from left to right

    def fit(self, X: Any, y: Any) -> "EvidenceScaler":
        group = np.repeat(np.arange(len(self.groups)), self.groups)
        rough = LogisticRegression(max_iter=1000, tol=1e-3).fit(X, y)
        risk = rough.predict_proba(X)[:, 1]
        curvature = _curvature(X, risk * (1 - risk))
        # Near the rough fit, the log-likelihood is a parabola with this slope at zero.
        pull = curvature @ rough.coef_[0] + X.T @ ((np.asarray(y) == rough.classes_[1]) - risk)

        variance = np.ones(len(self.groups))
        for _ in range(20):
            weights, uncertainty = _posterior(curvature, pull, variance[group])
            determined = np.bincount(group, 1 - uncertainty / variance[group], len(variance))
            variance = np.bincount(group, weights**2, len(variance)) / np.maximum(determined, 1e-9)
            variance = variance.clip(SMALLEST_VARIANCE, 25)
        self.scale_ = np.sqrt(variance)[group]
        return self

    def transform(self, X: Any) -> Any:
        return X @ sparse.diags_array(self.scale_) if sparse.issparse(X) else X * self.scale_

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        return input_features


def _curvature(X: Any, spread: np.ndarray) -> Any:
    """The second derivative of the log-loss, with the intercept free to follow the weights."""
    weighted = sparse.diags_array(spread) @ X
    sums = np.asarray(weighted.sum(axis=0)).ravel()
    if X.shape[1] > MOST_COLUMNS:
        squares = np.asarray(sparse.csr_array(X).multiply(weighted).sum(axis=0)).ravel()
        return sparse.diags_array(squares - sums**2 / spread.sum())
    products = X.T @ weighted
    products = products.toarray() if sparse.issparse(products) else products
    return products - np.outer(sums, sums) / spread.sum()


def _posterior(curvature: Any, pull: np.ndarray, prior: np.ndarray) -> tuple[np.ndarray, ...]:
    """The likeliest weights under that prior variance, and the variance that remains in each."""
    if sparse.issparse(curvature):
        remaining = 1 / (curvature.diagonal() + 1 / prior)
        return remaining * pull, remaining
    covariance = linalg.inv(curvature + np.diag(1 / prior))
    return covariance @ pull, covariance.diagonal()
