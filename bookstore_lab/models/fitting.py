"""Fitting order models on your own columns: every row teaches, and every row helps to choose.

Each row outside the test set is scored by models that did not see it (out of fold). Those scores
choose and calibrate. The final models are then fitted on all of these rows.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.metrics import log_loss
from sklearn.pipeline import Pipeline
from threadpoolctl import threadpool_limits

from bookstore_lab import progress
from bookstore_lab.metrics.log_odds import fit_logistic, sigmoid
from bookstore_lab.models.ensembles import Blend, Folds
from bookstore_lab.models.freezing import scorer_for, weighted_sum
from bookstore_lab.models.frozen import FrozenModel, Scorer
from bookstore_lab.models.schema import FEWEST_ROWS, Schema
from bookstore_lab.models.tuned_pipelines import spline_logistic_pipeline, stopped_trees_pipeline
from bookstore_lab.models.user_models import Candidate

C_VALUES = (0.03, 0.1, 0.3, 1.0, 3.0)
ROWS_TO_CHOOSE_C = 20_000
# A logistic model gains nothing from more rows than this for each of its weights.
ROWS_FOR_EACH_WEIGHT, FEWEST_SAMPLED = 500, 50_000
ROWS_FOR_THREADS = 50_000
BLEND_PULL = 10  # how strongly the blend's weights are pulled towards one half each


class Fitted(NamedTuple):
    pipeline: Any
    scorer: Scorer
    out_of_fold: np.ndarray | None = None  # for the held-out rows, fold after fold


def fit_candidate(
    candidate: Candidate, features: pd.DataFrame, labels: np.ndarray, kinds: dict[str, str]
) -> Fitted:
    """Fit a copy of the pipeline, and freeze it if that can be done exactly."""
    with _threads_for(len(labels)):
        pipeline = clone(candidate.pipeline).fit(candidate.prepare(features), labels)
    schema = Schema.fit(features, kinds, 1 if candidate.sees_rare_levels else FEWEST_ROWS)
    return Fitted(pipeline, scorer_for(pipeline, schema, features, candidate.prepare))


def fit_with_folds(
    candidate: Candidate,
    features: pd.DataFrame,
    labels: np.ndarray,
    kinds: dict[str, str],
    folds: Folds,
) -> Fitted:
    """With a single fold there are plenty of rows, so its model is also the final one."""
    scores = []
    for train, held_out in folds:
        fitted = fit_candidate(candidate, features.iloc[train], labels[train], kinds)
        scores.append(fitted.scorer.predict_proba(features.iloc[held_out]))
    if len(folds) > 1:
        fitted = fit_candidate(candidate, features, labels, kinds)
    return fitted._replace(out_of_fold=np.concatenate(scores))


def fit_tuned(
    features: pd.DataFrame, labels: np.ndarray, kinds: dict[str, str], folds: Folds
) -> dict[str, Fitted]:
    """The logistic model, the trees, and the blend of the two that makes the decision."""
    schema = Schema.fit(features, kinds)
    with _threads_for(len(labels)):
        progress.report("Fitting the logistic model")
        logistic, logistic_odds = _fit_logistic(schema, features, labels, folds)
        progress.report("Fitting the trees")
        trees, trees_odds = _fit_trees(schema, features, labels, folds)

    held_out = labels[np.concatenate([rows for _, rows in folds])]
    odds = np.c_[logistic_odds, trees_odds]
    weights, intercept = _blend_weights(odds, held_out)
    members = [logistic.pipeline, trees.pipeline]
    blend = Blend([clone(member) for member in members], weights, intercept).use(members)
    frozen = weighted_sum([_frozen(logistic.scorer), _frozen(trees.scorer)], weights, intercept)
    return {
        "logistic": logistic,
        "trees": trees,
        "blend": Fitted(Pipeline([("model", blend)]), frozen, sigmoid(odds @ weights + intercept)),
    }


def _fit_logistic(
    schema: Schema, features: pd.DataFrame, labels: np.ndarray, folds: Folds
) -> tuple[Fitted, np.ndarray]:
    """The fitted model, and its out-of-fold log-odds."""
    train = np.arange(len(labels))
    if len(folds) == 1:
        weights = sum(len(f.levels) + len(f.knots) for f in schema.features)
        rarer = min(labels.mean(), 1 - labels.mean())
        train = _thinned(
            folds[0][0],
            labels,
            max(FEWEST_SAMPLED, ROWS_FOR_EACH_WEIGHT * weights, int(2_000 / rarer)),
        )
    pipeline = spline_logistic_pipeline(schema)
    matrix = pipeline[:-1].fit_transform(features.iloc[train])  # These steps never see a label.

    def model(c: float) -> Any:
        return spline_logistic_pipeline(schema, c)[-1]

    def log_odds(c: float, some: Folds) -> np.ndarray:
        fits = [model(c).fit(matrix[rows], labels[rows]) for rows, _ in some]
        return np.concatenate(
            [m.decision_function(matrix[r]) for m, (_, r) in zip(fits, some, strict=True)]
        )

    c = 1.0
    if len(folds) > 1:
        some = [(_thinned(rows, labels, ROWS_TO_CHOOSE_C), held_out) for rows, held_out in folds]
        some = some if len(labels) < ROWS_TO_CHOOSE_C else some[-2:]
        truth = labels[np.concatenate([held_out for _, held_out in some])]
        c = min(C_VALUES, key=lambda c: log_loss(truth, sigmoid(log_odds(c, some)), labels=[0, 1]))
    pipeline.set_params(model=model(c).fit(matrix, labels[train]))
    scorer = scorer_for(pipeline, schema, features)
    odds = (
        log_odds(c, folds)
        if len(folds) > 1
        else scorer.log_odds(schema.encode(features.iloc[folds[0][1]]))
    )
    return Fitted(pipeline, scorer, sigmoid(odds)), odds


def _fit_trees(
    schema: Schema, features: pd.DataFrame, labels: np.ndarray, folds: Folds
) -> tuple[Fitted, np.ndarray]:
    pipeline = stopped_trees_pipeline(schema, len(labels)).fit(features, labels, model__folds=folds)
    scorer = _frozen(scorer_for(pipeline, schema, features))
    odds = []
    for member, trees, (_, held_out) in zip(
        pipeline[-1].estimators_, scorer.parts, folds, strict=True
    ):
        start = member[-1]._baseline_prediction.item()
        odds.append(start + trees.log_odds(schema.encode(features.iloc[held_out])))
    return Fitted(pipeline, scorer, sigmoid(np.concatenate(odds))), np.concatenate(odds)


def _blend_weights(log_odds: np.ndarray, labels: np.ndarray) -> tuple[list[float], float]:
    """Logistic regression on the members' log-odds. A member with a negative weight is dropped."""
    used, weights = np.ones(log_odds.shape[1], bool), np.zeros(log_odds.shape[1])
    while True:
        inputs = np.c_[log_odds[:, used], np.ones(len(labels))]
        prior = np.r_[np.full(used.sum(), 1 / max(1, used.sum())), 0]
        *found, intercept = fit_logistic(inputs, labels, np.ones(len(labels)), prior, BLEND_PULL)
        weights[used], weights[~used] = found, 0
        if (weights >= 0).all():
            return weights.tolist(), float(intercept)
        used[weights.argmin()] = False


def _threads_for(rows: int) -> threadpool_limits:
    """Idle threads spin. That slows the trees, and makes a small fit crawl on a busy machine."""
    return threadpool_limits(1, "blas" if rows > ROWS_FOR_THREADS else None)


def _thinned(rows: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """About `count` of the rows, evenly from each class."""
    every = max(1, round(len(rows) / count))
    return np.sort(np.r_[rows[labels[rows]][::every], rows[~labels[rows]][::every]])


def _frozen(scorer: Scorer) -> FrozenModel:
    assert isinstance(scorer, FrozenModel), scorer  # Our own pipelines always freeze.
    return scorer
