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
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.pipeline import Pipeline

from bookstore_lab.metrics.log_odds import Recalibration, logit
from bookstore_lab.models.ensembles import LogOddsAverage
from bookstore_lab.models.frozen import FrozenModel, Linear, Scorer, Term
from bookstore_lab.models.frozen_trees import MOST_LEAVES, Input, Trees
from bookstore_lab.models.schema import Encoded, Feature, Schema

CHECKED_ROWS, TOLERANCE = 1_000, 1e-7
Prepare = Callable[[pd.DataFrame], pd.DataFrame]


class CannotFreeze(ValueError):
    """Its text completes the sentence "The model cannot be saved, because ..."."""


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
            probes = _Probes.accepted_by(unfrozen)
            frozen = _freeze(pipeline, prepare(schema.decode(probes.rows)), probes)
            _check(frozen, unfrozen, rows.iloc[:: max(1, len(rows) // CHECKED_ROWS)], probes)
    except ValueError as error:
        reason = (
            str(error) if isinstance(error, CannotFreeze) else f"it refuses unusual rows ({error})"
        )
        return replace(unfrozen, reason=reason)
    return frozen


class _Probes:
    """A typical row, followed by copies of it in which one feature at a time takes other values."""

    def __init__(self, schema: Schema, unknown: bool, gaps: bool) -> None:
        self.schema = schema
        self.values = [self._values(feature, unknown, gaps) for feature in schema.features]
        ends = np.cumsum([1, *map(len, self.values)]).tolist()
        self.spans = [slice(ends[n], ends[n + 1]) for n in range(len(self.values))]
        self.rows = []
        for feature, values, span in zip(schema.features, self.values, self.spans, strict=True):
            self.rows.append(np.full(ends[-1], feature.typical, values.dtype))
            self.rows[-1][span] = values

    @classmethod
    def accepted_by(cls, model: Unfrozen) -> "_Probes":
        """A pipeline may refuse unknown categories or gaps. Frozen, it treats them as typical."""
        for unknown, gaps in [(True, True), (True, False), (False, True)]:
            try:
                probes = cls(model.schema, unknown, gaps)
                model.log_odds(
                    [column[[s.stop - 1 for s in probes.spans]] for column in probes.rows]
                )
                return probes
            except ValueError:
                continue
        return cls(model.schema, False, False)

    @staticmethod
    def _values(feature: Feature, unknown: bool, gaps: bool) -> np.ndarray:
        """Every level, then an unknown one; or numbers from far below to far above, then a gap."""
        if feature.is_category:
            return np.r_[np.arange(len(feature.levels)), len(feature.levels) * unknown]
        knots = feature.knots or [0.0]
        reach = 4 * max(knots[-1] - knots[0], abs(feature.typical) * 1e-6) or 1.0
        return np.r_[
            knots[0] - reach, knots, knots[-1] + reach, np.nan if gaps else feature.typical
        ]


def _freeze(model: Any, inputs: Any, probes: _Probes) -> FrozenModel:
    """`inputs` are the probe rows, as they reach this step of the pipeline."""
    if isinstance(model, Pipeline):
        return _freeze(
            model[-1], model[:-1].transform(inputs) if len(model) > 1 else inputs, probes
        )
    if isinstance(model, LogOddsAverage):
        members = [_freeze(member, inputs, probes) for member in model.estimators_]
        return weighted_sum(members, model.weights_, model.recalibration_)
    if isinstance(model, HistGradientBoostingClassifier):
        intercept = float(model._baseline_prediction.item())
        return FrozenModel(probes.schema, intercept, [_trees(model, inputs, probes)], [1.0])
    if hasattr(model, "coef_") and hasattr(model, "decision_function"):
        log_odds = np.asarray(model.decision_function(inputs), float)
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


def _linear(log_odds: np.ndarray, probes: _Probes) -> Linear:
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


def _trees(model: Any, inputs: Any, probes: _Probes) -> Trees:
    """scikit-learn has no public view of these trees, which is one reason for the check."""
    trees = [of_round[0].nodes for of_round in model._predictors]
    if model.is_categorical_ is not None and model.is_categorical_.any():
        raise CannotFreeze("its trees split on categorical_features; encode them in a Pipeline")
    if max(map(len, trees)) >= 2 * MOST_LEAVES:
        raise CannotFreeze(f"a tree has more than {MOST_LEAVES} leaves")
    nodes = np.zeros((len(trees), max(map(len, trees))), dtype=trees[0].dtype)
    nodes["is_leaf"] = 1
    for padded, tree in zip(nodes, trees, strict=True):
        padded[: len(tree)] = tree

    matrix = inputs.toarray() if sparse.issparse(inputs) else np.asarray(inputs, float)
    column_of = np.where(nodes["is_leaf"], -1, nodes["feature_idx"])
    limit, gaps_go_left = nodes["num_threshold"].copy(), nodes["missing_go_to_left"].astype(bool)
    found: list[Input] = []
    number = np.full(column_of.shape, -1, np.int32)
    for column in np.unique(column_of[column_of >= 0]).tolist():
        # The feature behind this column is the one whose probes change it.
        changes = [len(np.unique(matrix[span, column])) > 1 for span in probes.spans]
        feature, at = int(np.argmax(changes)), column_of == column
        seen, number[at] = matrix[probes.spans[feature], column], len(found)
        if probes.schema.features[feature].is_category:
            found.append(Input(feature, seen.tolist()))
            continue
        found.append(Input(feature))
        if not np.isnan(seen[-1]):  # A gap is filled in before it reaches the trees.
            gaps_go_left[at] = seen[-1] <= limit[at]
        limit[at] = _in_own_units(limit[at], probes.values[feature][:-1], seen[:-1])
    return Trees(
        found, number, limit, gaps_go_left, nodes["right"].astype(np.int32), nodes["value"].copy()
    )


def _in_own_units(limits: np.ndarray, values: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """The limits on a feature itself, given that the trees saw its `values` as `seen`."""
    if (values == seen).all():
        return limits
    if seen[0] == seen[-1]:  # This column only marks the gaps.
        return np.where(seen[0] <= limits, np.inf, -np.inf)
    scale = (values[-1] - values[0]) / (seen[-1] - seen[0])
    # A limit can be exactly a value in the data, which must still go left after rounding.
    margin = 1e-12 * np.abs(values).max()
    return values[1] + (limits - seen[1]) * scale + margin


def _check(frozen: FrozenModel, unfrozen: Unfrozen, rows: pd.DataFrame, probes: _Probes) -> None:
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
