"""Turning a fitted pipeline into plain arrays, and checking that they give the same scores.

We do not look inside the preprocessing. We send it probe rows, which vary one feature at a time,
and note what comes out. So any encoder, scaler or imputer can be frozen.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.pipeline import Pipeline

from bookstore_lab.metrics.log_odds import Recalibration, logit
from bookstore_lab.models.ensembles import LogOddsAverage
from bookstore_lab.models.freezing_trees import freeze_trees
from bookstore_lab.models.frozen import FrozenModel, Linear, Scorer, Term
from bookstore_lab.models.probes import CannotFreeze, Preprocess, Probes
from bookstore_lab.models.schema import Encoded, Schema

CHECKED_ROWS, TOLERANCE = 1_000, 1e-7
Prepare = Callable[[pd.DataFrame], pd.DataFrame]


@dataclass(frozen=True)
class Unfrozen:
    """Scores with the pipeline itself. It gets every table and figure, but cannot be saved."""

    schema: Schema
    pipeline: Any
    prepare: Prepare
    reason: str

    def predict_proba(self, rows: pd.DataFrame) -> np.ndarray:
        features = self.prepare(rows[list(self.schema.kinds)])
        return self.pipeline.predict_proba(features)[:, 1].astype(float)

    def log_odds(self, encoded: Encoded) -> np.ndarray:
        return logit(self.predict_proba(self.schema.decode(encoded)))


def scorer_for(
    pipeline: Any, schema: Schema, rows: pd.DataFrame, prepare: Prepare = lambda r: r
) -> Scorer:
    """`rows` are training rows to check with; `prepare` gives rows the pipeline's own types."""
    unfrozen = Unfrozen(schema, pipeline, prepare, "")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Probe rows hold unknown categories on purpose.
            probes = Probes.accepted_by(unfrozen)
            frozen = _freeze(pipeline, lambda some: prepare(schema.decode(some)), probes)
            _check(frozen, unfrozen, rows.iloc[:: max(1, len(rows) // CHECKED_ROWS)], probes)
    except ValueError as error:
        reason = (
            str(error) if isinstance(error, CannotFreeze) else f"it refuses unusual rows ({error})"
        )
        return replace(unfrozen, reason=reason)
    return frozen


def _freeze(model: Any, preprocess: Preprocess, probes: Probes) -> FrozenModel:
    if isinstance(model, Pipeline) and len(model) > 1:
        return _freeze(model[-1], lambda rows: model[:-1].transform(preprocess(rows)), probes)
    if isinstance(model, Pipeline):
        return _freeze(model[0], preprocess, probes)
    if isinstance(model, LogOddsAverage):
        members = [_freeze(member, preprocess, probes) for member in model.estimators_]
        return weighted_sum(members, model.weights_, model.recalibration_)
    if isinstance(model, HistGradientBoostingClassifier):
        trees = freeze_trees(model, preprocess, probes)
        return FrozenModel(probes.schema, float(model._baseline_prediction.item()), [trees], [1.0])
    if hasattr(model, "coef_") and hasattr(model, "decision_function"):
        log_odds = np.asarray(model.decision_function(preprocess(probes.rows)), float)
        return FrozenModel(probes.schema, float(log_odds[0]), [_linear(log_odds, probes)], [1.0])
    raise CannotFreeze(f"{type(model).__name__} has no form as plain arrays")


def weighted_sum(
    members: list[FrozenModel], weights: list[float], recalibration: Recalibration
) -> FrozenModel:
    pairs = list(zip(members, weights, strict=True))
    return FrozenModel(
        members[0].schema,
        sum(weight * member.intercept for member, weight in pairs),
        [part for member in members for part in member.parts],
        [weight * inner for member, weight in pairs for inner in member.weights],
        recalibration,
    )


def _linear(log_odds: np.ndarray, probes: Probes) -> Linear:
    terms = []
    for feature, x, span in zip(probes.schema.features, probes.values, probes.spans, strict=True):
        added = log_odds[span] - log_odds[0]
        if feature.is_category:
            terms.append(Term(added.tolist()))
            continue
        # A straight line that holds far from the data, plus the bends between the knots.
        slope = float((added[-2] - added[-3]) / (x[-2] - x[-3]))
        bends = (added - slope * (x - feature.typical))[1:-2]
        terms.append(
            Term(bends.tolist(), x[1:-2].tolist(), feature.typical, 1.0, slope, float(added[-1]))
        )
    return Linear(terms)


def _check(frozen: FrozenModel, unfrozen: Unfrozen, rows: pd.DataFrame, probes: Probes) -> None:
    """On training rows, and on rows that mix the probe values at random."""
    rng = np.random.default_rng(0)
    mixed = probes.schema.decode([rng.choice(values, 200) for values in probes.values])
    gaps = [
        np.abs(frozen.predict_proba(r) - unfrozen.predict_proba(r)).max() for r in (rows, mixed)
    ]
    if not np.max(gaps) <= TOLERANCE:
        raise CannotFreeze(
            f"its form as plain arrays differs from predict_proba by up to {np.max(gaps):.2g}"
        )
