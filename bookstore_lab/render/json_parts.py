"""The parts that several JSON documents share."""

from dataclasses import asdict
from typing import Any

from bookstore_lab.data.splits import PARTS
from bookstore_lab.decisions.routing import Routing
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.options import DEFAULT_SEED
from bookstore_lab.results import SplitSize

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


def counts_json(counts: Counts | None) -> Json:
    return {key: getattr(counts, key) for key in COUNT_KEYS} if counts else {}


def splits_json(splits: dict[str, SplitSize]) -> Json:
    return {name: splits[name]._asdict() if name in splits else None for name in PARTS}


def left_out_json(left_out: dict[str, int]) -> list[Json]:
    return [{"reason": why, "rows": rows} for why, rows in left_out.items()]


def seed_json(seed: int | None) -> Json:
    return {"seed": seed, "seed_was_picked": None if seed is None else seed == DEFAULT_SEED}


def routing_json(routing: Routing | None) -> Json | None:
    if routing is None:
        return None
    precision = routing.precision and asdict(routing.precision)
    return {"threshold": routing.threshold, "share": asdict(routing.share), "precision": precision}
