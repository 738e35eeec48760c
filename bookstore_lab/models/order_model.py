"""All that `predict` needs for orders, and its form in the model file."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import numpy as np

from bookstore_lab.data.history_columns import Timeline
from bookstore_lab.decisions.calibrator import Calibrator
from bookstore_lab.decisions.policy import Policy
from bookstore_lab.errors import InputError, quoted
from bookstore_lab.files.format import FileFormat
from bookstore_lab.metrics.drift import Rate
from bookstore_lab.metrics.log_odds import Recalibration
from bookstore_lab.models.frozen import FrozenModel, Linear, Scorer, Term
from bookstore_lab.models.frozen_trees import Input, Trees
from bookstore_lab.models.schema import Feature, Schema
from bookstore_lab.options import HISTORY_FEATURES, Capacity, Columns, Costs

Parts = dict[str, Any]
ROLES = "label positive negative customer no_customer time outcome_time outcome_delay".split()  # noqa: SIM905


@dataclass(frozen=True)
class OrderModel:
    scorer: Scorer
    policy: Policy
    columns: Columns
    spelling: FileFormat
    counted: list[str]  # the history features that are counted, and not read
    timeline: Timeline | None
    wait_days: float | None  # how long an outcome takes
    expected: dict[str, Rate]  # the test rows' `flagged` and `actual` rates


def to_parts(model: OrderModel) -> Parts:
    scorer = model.scorer
    if not isinstance(scorer, FrozenModel):
        raise InputError(
            f"The model {quoted(model.policy.model)} cannot be saved, because "
            f"{getattr(scorer, 'reason', '')}.",
            "A file can hold linear models and HistGradientBoostingClassifier, behind encoders, "
            "scalers and imputers. To use this one, pass the result itself to predict().",
        )
    return {
        "kind": "orders",
        "roles": remembered(model.columns, model.spelling, ROLES),
        "features": [asdict(feature) for feature in scorer.schema.features],
        "intercept": scorer.intercept,
        "parts": [asdict(part) for part in scorer.parts],
        "weights": scorer.weights,
        "recalibration": asdict(scorer.recalibration),
        "policy": asdict(model.policy),
        "counted": model.counted,
        "timeline": model.timeline and asdict(model.timeline),
        "wait_days": model.wait_days,
        "expected": {name: asdict(rate) for name, rate in model.expected.items()},
    }


def from_parts(parts: Parts) -> OrderModel:
    if parts["version"] == 1:
        parts = _upgraded(parts)
    scorer = FrozenModel(
        Schema([Feature(**feature) for feature in parts["features"]]),
        float(parts["intercept"]),
        [_part(part) for part in parts["parts"]],
        parts["weights"],
        Recalibration(**parts["recalibration"]),
    )
    _try_out(scorer)
    saved = parts["policy"]
    policy = replace(
        Policy(**saved),
        costs=Costs(**saved["costs"]),
        capacity=saved["capacity"] and Capacity(**saved["capacity"]),
        calibrator=Calibrator(**saved["calibrator"]),
    )
    return OrderModel(
        scorer,
        policy,
        *recalled(parts["roles"]),
        parts["counted"],
        parts["timeline"] and Timeline(**parts["timeline"]),
        parts["wait_days"],
        {name: Rate(**parts["expected"][name]) for name in ("flagged", "actual")},
    )


def remembered(columns: Columns, spelling: FileFormat, roles: list[str]) -> Parts:
    """The `roles` of a manifest: which column is which, and how the file was spelled."""
    usual = {name: getattr(spelling, name) for name in ("usual_decimal", "usual_date_format")}
    return {role: getattr(columns, role) for role in roles} | usual


def recalled(roles: Parts) -> tuple[Columns, FileFormat]:
    def of(record: Any) -> Any:
        return record(**{f.name: roles[f.name] for f in fields(record) if f.name in roles})

    return of(Columns), of(FileFormat)


def _part(part: Parts) -> Linear | Trees:
    if "terms" in part:
        return Linear([Term(**term) for term in part["terms"]])
    return replace(Trees(**part), inputs=[Input(**one) for one in part["inputs"]])


def _try_out(scorer: FrozenModel) -> None:
    """Scoring one row shows most damage now, and not halfway through a user's file."""
    row = [np.array([len(f.levels) if f.is_category else np.nan]) for f in scorer.schema.features]
    if not np.isfinite(scorer.log_odds(row)).all():
        raise ValueError("the score is not finite")


def feature_of_version_1(old: Parts) -> Feature:
    if old["kind"] == "category":
        return Feature(old["name"], "category", old["levels"], folded=True)
    # Version 1 kept no quantiles. By Chebyshev's inequality, 96% of rows lie within these knots.
    knots = [old["mean"] + spreads * old["scale"] for spreads in (-5, 0, 5)]
    return Feature(
        old["name"], "number", typical=old["mean"], knots=knots, has_gaps=old["has_gaps"]
    )


def _upgraded(old: Parts) -> Parts:
    """A version-1 model as version 2. Every sum is done in the same order, so no score moves."""
    encoding = old["encoding"]
    if old["kind"] == "linear":
        part: Parts = {"terms": _terms_of_version_1(encoding, old["weights"].tolist())}
    else:
        inputs = [{"feature": n, "by_level": c.get("rates", ())} for n, c in enumerate(encoding)]
        part = {name: old[name] for name in ("limit", "gaps_go_left", "right", "value")}
        part |= {"inputs": inputs, "input": old["feature"]}
    costs = old["costs"] or {}
    names = {"false_alarm": "false_alarm_cost", "miss": "miss_cost", "currency": "currency"}
    policy = asdict(Policy(old["name"], float(old["threshold"])))
    return old | {
        "features": [asdict(feature_of_version_1(column)) for column in encoding],
        "parts": [part],
        "weights": [1.0],
        "recalibration": {},
        "policy": policy | {"costs": {names[name]: value for name, value in costs.items()}},
        "counted": [c["name"] for c in encoding if c["name"] in HISTORY_FEATURES],
        "timeline": old["first_time"] and {"first_time": old["first_time"]},
        "wait_days": None,
    }


def _terms_of_version_1(encoding: list[Parts], weights: list[float]) -> list[Parts]:
    widths = [len(c["levels"]) if "levels" in c else 1 + c["has_gaps"] for c in encoding]
    if len(weights) != max(1, sum(widths)):
        raise ValueError("the weights do not fit the features")
    terms: list[Parts] = []
    for column, end, width in zip(encoding, np.cumsum(widths).tolist(), widths, strict=True):
        own = [*weights[end - width : end], 0.0]
        if "levels" in column:
            terms.append({"values": own})
        else:
            terms.append(
                {
                    "mean": column["mean"],
                    "scale": column["scale"],
                    "weight": own[0],
                    "missing": own[1],
                }
            )
    return terms
