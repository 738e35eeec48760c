"""Results with several classes as JSON. These keys are a contract: see docs/commands.md."""

from dataclasses import asdict

from bookstore_lab.render.json_parts import (
    Json,
    counts_json,
    left_out_json,
    routing_json,
    seed_json,
    splits_json,
)
from bookstore_lab.results.classes import ClassesResult, TopicPredictions

MISTAKE_KEYS = ("label", "predicted", "score", "text")


def to_dict(result: ClassesResult | TopicPredictions) -> Json:
    return _classes(result) if isinstance(result, ClassesResult) else _predictions(result)


def _classes(result: ClassesResult) -> Json:
    micro, found = result.micro_accuracy, result.suspects
    intervals = {"micro_accuracy": asdict(micro), "lead": asdict(result.lead)}
    return {
        **seed_json(result.seed),
        "split_by": result.split_by,
        "splits": splits_json(result.splits),
        "left_out": left_out_json(result.left_out),
        "classes": result.classes,
        "c": result.c,
        "embeddings": result.embeddings,
        "baseline_accuracy": result.baseline_accuracy,
        "micro_accuracy": micro.value,
        "macro_accuracy": result.confusion.macro_accuracy,
        "macro_f1": result.confusion.macro_f1,
        "log_loss": result.log_loss,
        "log_loss_reduction": result.log_loss_reduction,
        "intervals": None if micro.low is None else intervals,
        "confusion": result.confusion.table.tolist(),
        "mistakes": [{key: getattr(row, key) for key in MISTAKE_KEYS} for row in result.mistakes],
        "mistake_causes": result.causes._asdict() if result.causes else None,
        "routing": routing_json(result.routing),
        "suspects": found
        and {
            "rows": len(found.rows.added),
            "against_truth": counts_json(found.against_truth) or None,
            "top_hundred": found.top_hundred,
        },
        "verdict": result.verdict,
        "notes": list(result.notes),
        "warnings": list(result.warnings),
    }


def _predictions(result: TopicPredictions) -> Json:
    routing = result.model.routing
    return {
        "rows": len(result.rows.table),
        "threshold": routing and routing.threshold,
        "expected": None,
        "periods": None,
        "classes": [share._asdict() for share in result.shares] or None,
        "accuracy": result.accuracy,
        "needs_review": result.needs_review,
        "precision": result.precision,
        "warnings": list(result.warnings),
    }
