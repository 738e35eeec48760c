"""Turning a fitted topic pipeline into plain arrays, and checking them against `predict_proba`."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import FeatureUnion, Pipeline

from bookstore_lab.models.freezing import CannotFreeze
from bookstore_lab.models.schema import Schema
from bookstore_lab.models.text.frozen import FrozenTopics, Scored
from bookstore_lab.models.text.recipe import predict_proba
from bookstore_lab.models.text.terms import Tfidf
from bookstore_lab.models.text.transformers import QuickTfidf, SentenceEmbedder, analyzer_of

CHECKED_ROWS = 100
TOLERANCE = 1e-4  # The saved weights have about seven digits, and a text adds up hundreds.


@dataclass(frozen=True, repr=False)
class UnfrozenTopics:
    """Scores with the pipeline itself. It gets every table and figure, but cannot be saved."""

    pipeline: Pipeline
    classes: list[str]
    schema: Schema
    reason: str = ""
    encoder = None  # The pipeline loads its own, if it has one.

    def score(self, inputs: pd.DataFrame) -> Scored:
        probabilities = predict_proba(self.pipeline, inputs, self.classes)
        return Scored(probabilities, np.ones(len(inputs), dtype=bool))


def scorer_for(
    pipeline: Pipeline, classes: list[str], schema: Schema, inputs: pd.DataFrame
) -> FrozenTopics | UnfrozenTopics:
    """`inputs` are rows to check with."""
    unfrozen = UnfrozenTopics(pipeline, classes, schema)
    try:
        frozen = _freeze(pipeline, classes, schema)
    except CannotFreeze as error:
        return replace(unfrozen, reason=str(error))
    some = inputs.iloc[:: max(1, len(inputs) // CHECKED_ROWS)]
    gap = np.abs(frozen.score(some).probabilities - unfrozen.score(some).probabilities).max()
    if not gap <= TOLERANCE:
        reason = f"its form as plain arrays differs from predict_proba by up to {gap:.2g}"
        return replace(unfrozen, reason=reason)
    return frozen


def _freeze(pipeline: Pipeline, classes: list[str], schema: Schema) -> FrozenTopics:
    *steps, model = _steps(pipeline)
    weights, intercepts = _linear(model, classes)
    if len(steps) != 1:
        raise CannotFreeze("it does not have exactly one step before the classifier")
    features = steps[0]
    scaling: dict[str, list[float]] = {}
    if isinstance(features, ColumnTransformer):
        features, scaling = _text_and_scaling(features, schema)

    vectorizers, encoder, start = [], None, 0
    for part, weight in _parts(features):
        if encoder:
            raise CannotFreeze("its SentenceEmbedder is not the last of its features")
        if isinstance(part, SentenceEmbedder):
            encoder, width = part.identity_, part.identity_.width
        else:
            vectorizers.append(_tfidf(part))
            width = len(vectorizers[-1].terms)
        weights[start : start + width] *= weight
        start += width
    frozen = FrozenTopics(vectorizers, encoder, schema, scaling, weights, intercepts)
    if frozen.width != len(weights):
        raise CannotFreeze("it does not read the other features as the lab does")
    return frozen


def _steps(estimator: Any) -> list[Any]:
    """The steps of nested pipelines in one list. A search stands for the best that it found."""
    estimator = getattr(estimator, "best_estimator_", estimator)
    if not isinstance(estimator, Pipeline):
        return [estimator]
    return [inner for _, step in estimator.steps for inner in _steps(step)]


def _linear(model: Any, classes: list[str]) -> tuple[np.ndarray, np.ndarray]:
    if hasattr(model, "coef_"):
        coefficients, offsets = model.coef_, model.intercept_
    elif hasattr(model, "feature_log_prob_"):  # Naive Bayes is linear too.
        # Taking off the mean changes no probability, and keeps more digits.
        coefficients = model.feature_log_prob_ - model.feature_log_prob_.mean(axis=0)
        offsets = model.class_log_prior_
    else:
        raise CannotFreeze(f"{type(model).__name__} has no form as plain arrays")
    seen = pd.Index(classes).get_indexer(model.classes_)
    weights = np.zeros((coefficients.shape[1], len(classes)), dtype=np.float32)
    intercepts = np.full(len(classes), -np.inf)
    intercepts[seen] = 0
    weighted = seen[-len(coefficients) :]  # With two classes, only the second has weights.
    weights[:, weighted], intercepts[weighted] = coefficients.T, offsets
    return weights, intercepts


def _text_and_scaling(columns: ColumnTransformer, schema: Schema) -> tuple[Any, dict]:
    """Take apart what `recipe.py` puts together."""
    try:
        numbers = [(n, f) for n, f in enumerate(schema.features) if f.knots]
        scalers = {f.name: columns[f"feature{n}"]["standardscaler"] for n, f in numbers}
        scaling = {name: [s.mean_.item(), s.scale_.item()] for name, s in scalers.items()}
        return columns["text"], scaling
    except KeyError:
        raise CannotFreeze("it has a ColumnTransformer of its own") from None


def _parts(features: Any) -> list[tuple[Any, float]]:
    if not isinstance(features, FeatureUnion):
        return [(features, 1.0)]
    weights = features.transformer_weights or {}
    return [(part, weights.get(name, 1.0)) for name, part in features.transformer_list]


def _tfidf(part: Any) -> Tfidf:
    if isinstance(part, QuickTfidf):
        return part.tfidf_
    if type(part) is not TfidfVectorizer:
        raise CannotFreeze(f"{type(part).__name__} has no form as plain arrays")
    try:
        analyzer = analyzer_of(part)
    except ValueError as error:
        raise CannotFreeze(str(error)) from None
    terms = part.get_feature_names_out().tolist()
    return Tfidf(analyzer, terms, part.idf_.astype(np.float32), part.sublinear_tf)
