"""Results as JSON. These keys are a contract: see docs/commands.md before changing one."""

from dataclasses import asdict
from typing import Any

from bookstore_lab.data.splits import PARTS
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.metrics.scores import RANKING_METRICS
from bookstore_lab.models.saved import OrderModel
from bookstore_lab.render import wording
from bookstore_lab.results import (
    BinaryResult,
    ClassesResult,
    ModelReport,
    Predictions,
    Replication,
    Result,
    Section,
    SplitSize,
)
from bookstore_lab.settings import DEFAULT_SEED

Json = dict[str, Any]
COUNT_KEYS = (
    "tp",
    "fp",
    "fn",
    "tn",
    "accuracy",
    "precision",
    "recall",
    "specificity",
    "f1",
    "cost",
)


def to_dict(result: Result) -> Json:
    """The document that `--json` prints."""
    match result:
        case BinaryResult():
            return _binary(result)
        case ClassesResult():
            return _classes(result)
        case Predictions():
            return _predictions(result)
        case Replication():
            return {
                "seeds": result.seeds,
                "figures": [figure._asdict() for figure in result.figures],
                "claims": [claim._asdict() for claim in result.claims],
            }
    assert isinstance(result, Section)
    headers = [header for header, _ in result.columns]
    rows = [dict(zip(headers, row, strict=True)) for row in result.rows]
    return {"title": result.title, "rows": rows, "finding": result.sentence}


def _counts(counts: Counts | None) -> Json:
    return {key: getattr(counts, key) for key in COUNT_KEYS} if counts else {}


def _splits(splits: dict[str, SplitSize]) -> Json:
    return {name: splits[name]._asdict() if name in splits else None for name in PARTS}


def _seed(seed: int | None) -> Json:
    return {"seed": seed, "seed_was_picked": None if seed is None else seed == DEFAULT_SEED}


def _model(model: ModelReport) -> Json:
    intervals = {name: asdict(model.intervals[name]) for name in RANKING_METRICS if model.intervals}
    return {
        **model.metrics,
        "at_half": _counts(model.at_half),
        "calibration": [asdict(band) for band in model.calibration or ()] or None,
        "intervals": intervals or None,
    }


def _binary(result: BinaryResult) -> Json:
    choice, made, costs = result.choice, result.decision, result.settings.costs
    savings = {name: asdict(saving) for name, saving in result.savings.items()}
    near_best = choice and choice.near_best
    return {
        **_seed(result.seed),
        "splits": _splits(result.splits),
        "features": list(result.settings.features) or None,
        "models": {name: _model(model) for name, model in result.models.items()},
        "differences": [
            {"first": gap.first, "second": gap.second, "metric": gap.metric, **asdict(gap.range)}
            for gap in result.differences
        ]
        or None,
        "slices": [part._asdict() for part in result.slices] or None,
        "cross_validation": result.cross_validation,
        "costs": costs and asdict(costs) | {"theoretical_threshold": costs.theoretical_threshold},
        "sweep": choice and [{"threshold": at, **_counts(counts)} for at, counts in choice.sweep],
        "near_best": {"low": near_best[0], "high": near_best[1]} if near_best else None,
        "decision": made
        and {"model": made.model, "threshold": made.threshold, **_counts(made.counts)},
        "baselines": {
            name: _counts(result.baselines.get(name)) or None for name in wording.BASELINES
        },
        "savings": {name: savings.get(name) for name in wording.BASELINES} if savings else None,
        "draws": {"made": result.settings.draws, "left_out": result.draws_left_out},
        "verdict": f"{wording.headline(result)} {wording.verdict(result)}",
        "warnings": list(result.warnings),
    }


def _classes(result: ClassesResult) -> Json:
    micro, found = result.micro_accuracy, result.suspects
    return {
        **_seed(result.seed),
        "splits": _splits(result.splits),
        "classes": result.classes,
        "c": result.c,
        "baseline_accuracy": result.baseline_accuracy,
        "micro_accuracy": micro.value,
        "macro_accuracy": result.confusion.macro_accuracy,
        "macro_f1": result.confusion.macro_f1,
        "log_loss": result.log_loss,
        "log_loss_reduction": result.log_loss_reduction,
        "intervals": None if micro.low is None else {"micro_accuracy": asdict(micro)},
        "confusion": result.confusion.table.tolist(),
        "mistakes": [mistake._asdict() for mistake in result.mistakes],
        "mistake_causes": result.causes._asdict() if result.causes else None,
        "suspects": found
        and {
            "rows": len(found.rows.added),
            "against_truth": _counts(found.against_truth) or None,
            "top_hundred": found.top_hundred,
        },
        "warnings": list(result.warnings),
    }


def _predictions(result: Predictions) -> Json:
    orders = result.model if isinstance(result.model, OrderModel) else None
    return {
        "rows": len(result.rows.table),
        "threshold": orders and orders.threshold,
        "expected": orders and {kind: rate["share"] for kind, rate in orders.expected.items()},
        "periods": [period._asdict() for period in result.periods] or None,
        "classes": [share._asdict() for share in result.shares] or None,
        "accuracy": result.accuracy,
        "warnings": list(result.warnings),
    }
