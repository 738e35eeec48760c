"""Fitting order models on your own columns: every row teaches, and every row helps to choose.

Each row outside the test set is scored by models that did not see it (out of fold). Those scores
choose and calibrate. The final models are then fitted on all of these rows.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from threadpoolctl import threadpool_limits

from bookstore_lab import progress
from bookstore_lab.metrics.log_odds import Recalibration, sigmoid
from bookstore_lab.models.ensembles import Blend, Folds
from bookstore_lab.models.freezing import scorer_for, weighted_sum
from bookstore_lab.models.frozen import FrozenModel, Scorer
from bookstore_lab.models.large_files import fit_together
from bookstore_lab.models.schema import FEWEST_ROWS, Schema
from bookstore_lab.models.tuned_pipelines import spline_logistic_pipeline, stopped_trees_pipeline
from bookstore_lab.models.user_models import Candidate

# A logistic model gains nothing from more rows than this for each of its weights.
ROWS_FOR_EACH_WEIGHT, FEWEST_SAMPLED, FEWEST_OF_A_CLASS = 100, 40_000, 2_000
MANY_ROWS = 50_000
SLOPE_PULL = 30  # Our own models are nearly calibrated already.


class Fitted(NamedTuple):
    pipeline: Any
    scorer: Scorer
    out_of_fold: np.ndarray | None = None  # for the held-out rows, fold after fold


def fit_candidates(
    candidates: dict[str, Candidate],
    features: pd.DataFrame,
    labels: np.ndarray,
    kinds: dict[str, str],
) -> dict[str, Fitted]:
    """Fit a copy of each pipeline, and freeze it if that can be done exactly."""
    pipelines = {name: clone(candidate.pipeline) for name, candidate in candidates.items()}
    with _threads_for(len(labels)):
        if len(labels) > MANY_ROWS and not any(c.is_users_pipeline for c in candidates.values()):
            fit_together(list(pipelines.values()), features, labels)
        else:
            for name, pipeline in pipelines.items():
                pipeline.fit(candidates[name].prepare(features), labels)
    fitted = {}
    for name, (_, prepare, is_users_pipeline) in candidates.items():
        # The user's own encoder may tell even the rarest categories apart.
        schema = Schema.fit(features, kinds, 1 if is_users_pipeline else FEWEST_ROWS)
        fitted[name] = Fitted(
            pipelines[name], scorer_for(pipelines[name], schema, features, prepare)
        )
    return fitted


def fit_with_folds(
    candidates: dict[str, Candidate],
    features: pd.DataFrame,
    labels: np.ndarray,
    kinds: dict[str, str],
    folds: Folds,
) -> dict[str, Fitted]:
    """With a single fold there are plenty of rows, so its models are also the final ones."""
    scores: dict[str, list[np.ndarray]] = {name: [] for name in candidates}
    for train, held_out in folds:
        fitted = fit_candidates(candidates, features.iloc[train], labels[train], kinds)
        for name, model in fitted.items():
            scores[name].append(model.scorer.predict_proba(features.iloc[held_out]))
    if len(folds) > 1:
        fitted = fit_candidates(candidates, features, labels, kinds)
    return {n: model._replace(out_of_fold=np.concatenate(scores[n])) for n, model in fitted.items()}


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
    weights = _blend_weights(odds, held_out)
    curve = Recalibration.fit(odds @ weights, held_out, np.ones(len(held_out)), SLOPE_PULL)
    members = [logistic.pipeline, trees.pipeline]
    blend = Blend([clone(member) for member in members], weights, curve).use(members)
    frozen = weighted_sum([_frozen(logistic.scorer), _frozen(trees.scorer)], weights, curve)
    blended = Fitted(Pipeline([("model", blend)]), frozen, sigmoid(curve.transform(odds @ weights)))
    return {"logistic": logistic, "trees": trees, "blend": blended}


def _fit_logistic(
    schema: Schema, features: pd.DataFrame, labels: np.ndarray, folds: Folds
) -> tuple[Fitted, np.ndarray]:
    """The fitted model, and its out-of-fold log-odds."""
    pipeline = spline_logistic_pipeline(schema)
    if len(folds) == 1:
        train, held_out = folds[0]
        weights = sum(len(f.levels) + len(f.knots) for f in schema.features)
        rarer = min(labels.mean(), 1 - labels.mean())
        enough = max(FEWEST_SAMPLED, ROWS_FOR_EACH_WEIGHT * weights, FEWEST_OF_A_CLASS / rarer)
        train = train[:: max(1, round(len(train) / enough))]
        scorer = scorer_for(pipeline.fit(features.iloc[train], labels[train]), schema, features)
        odds = scorer.log_odds(schema.encode(features.iloc[held_out]))
        return Fitted(pipeline, scorer, sigmoid(odds)), odds

    # The first two steps never see a label, so all the folds can share their output.
    matrix, rest = pipeline[:2].fit_transform(features), pipeline[2:]
    odds = np.concatenate(
        [
            rest.fit(matrix[rows], labels[rows]).decision_function(matrix[held])
            for rows, held in folds
        ]
    )
    scorer = scorer_for(pipeline.fit(features, labels), schema, features)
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


def _blend_weights(log_odds: np.ndarray, labels: np.ndarray) -> list[float]:
    """The average of all mixtures of the two, each counted by how well it explains the labels."""
    shares = np.linspace(0, 1, 21)
    towards_truth = np.where(labels[:, None], log_odds, -log_odds)
    fits = np.array([-np.logaddexp(0, -towards_truth @ [1 - s, s]).sum() for s in shares])
    share = float(np.average(shares, weights=np.exp(fits - fits.max())))
    return [1 - share, share]


def _threads_for(rows: int) -> threadpool_limits:
    """Idle threads spin. That slows the trees, and makes a small fit crawl on a busy machine."""
    return threadpool_limits(1, "blas" if rows > MANY_ROWS else None)


def _frozen(scorer: Scorer) -> FrozenModel:
    assert isinstance(scorer, FrozenModel), scorer  # Our own pipelines always freeze.
    return scorer
