"""Results as JSON. These keys are a contract: see docs/commands.md before changing one."""

from dataclasses import asdict

from bookstore_lab.decisions.baselines import TITLES
from bookstore_lab.metrics.scores import RANKING_METRICS
from bookstore_lab.render import classes_json, verdict
from bookstore_lab.render.json_parts import (
    Json,
    counts_json,
    left_out_json,
    routing_json,
    seed_json,
    splits_json,
)
from bookstore_lab.results import (
    BinaryResult,
    ClassesResult,
    ModelReport,
    OrderPredictions,
    Replication,
    Result,
    Section,
)
from bookstore_lab.results.classes import TopicPredictions


def to_dict(result: Result) -> Json:
    """The document that `--json` prints."""
    match result:
        case BinaryResult():
            return _binary(result)
        case OrderPredictions():
            return _predictions(result)
        case ClassesResult() | TopicPredictions():
            return classes_json.to_dict(result)
        case Replication():
            return {
                "seeds": result.seeds,
                "figures": [dict(zip(f._fields[:-1], f, strict=False)) for f in result.figures],
                "claims": [claim._asdict() for claim in result.claims],
            }
    assert isinstance(result, Section)
    headers = [header for header, _ in result.columns]
    rows = [dict(zip(headers, row, strict=True)) for row in result.rows]
    return {"title": result.title, "rows": rows, "finding": result.sentence}


def _model(model: ModelReport) -> Json:
    intervals = {name: asdict(model.intervals[name]) for name in RANKING_METRICS if model.intervals}
    return {
        **model.metrics,
        "at_half": counts_json(model.at_half),
        "calibration": [asdict(band) for band in model.calibration or ()] or None,
        "intervals": intervals or None,
    }


def _costs(result: BinaryResult) -> Json | None:
    given, flat = result.setup.goal.costs, result.flat_costs
    if not given:
        return None
    return {
        "false_alarm": flat.false_alarm if flat else given.false_alarm_cost,
        "miss": flat.miss if flat else given.miss_cost,
        "value": given.value,
        "action_cost": given.action_cost,
        "success_rate": (given.success_rate or 1) if given.as_value else None,
        "currency": given.currency or "",
        "theoretical_threshold": flat and flat.theoretical_threshold,
    }


def _binary(result: BinaryResult) -> Json:
    choice, made, answer = result.choice, result.decision, result.verdict
    savings = {name: asdict(saving) for name, saving in result.savings.items()}
    near_best = choice and choice.near_best
    return {
        **seed_json(result.seed),
        "preset": result.setup.preset,
        "split_by": result.setup.split_by,
        "splits": splits_json(result.splits),
        "left_out": left_out_json(result.left_out),
        "features": list(result.setup.features) or None,
        "models": {name: _model(model) for name, model in result.models.items()},
        "differences": [
            {"first": gap.first, "second": gap.second, "metric": gap.metric, **asdict(gap.range)}
            for gap in result.differences
        ]
        or None,
        "slices": [part._asdict() for part in result.slices] or None,
        "weights": result.weights or None,
        "importance": result.importance or None,
        "cross_validation": result.cross_validation,
        "costs": _costs(result),
        "sweep": choice
        and [{"threshold": at, **counts_json(counts)} for at, counts in choice.sweep],
        "near_best": {"low": near_best[0], "high": near_best[1]} if near_best else None,
        "decision": made
        and {"model": made.model, "threshold": made.threshold, **counts_json(made.counts)},
        "routing": routing_json(result.routing),
        "found_rule": result.found_rule,
        "baselines": {name: counts_json(result.baselines.get(name)) or None for name in TITLES},
        "savings": {name: savings.get(name) for name in TITLES} if savings else None,
        "rival": answer and answer.rival,
        "recommended": answer and answer.recommended,
        "saving_per_1000_rows": answer and answer.per_1000_rows,
        "rows_needed": answer and answer.rows_needed,
        "break_even_success_rate": answer and answer.break_even_success_rate,
        "draws": {"made": result.setup.draws, "left_out": result.draws_left_out},
        "verdict": " ".join([verdict.headline(result), *verdict.paragraphs(result)]),
        "notes": list(result.notes),
        "warnings": list(result.warnings),
    }


def _predictions(result: OrderPredictions) -> Json:
    return {
        "rows": len(result.rows.table),
        "threshold": result.threshold,
        "expected": {kind: rate.share for kind, rate in result.model.expected.items()},
        "periods": [period._asdict() for period in result.periods],
        "expected_gain": result.expected_gain,
        "history_ends": result.history_ends,
        "too_recent": result.too_recent,
        "classes": None,
        "accuracy": None,
        "warnings": list(result.warnings),
    }
