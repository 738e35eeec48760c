"""Numbers and names as every view spells them."""

from typing import Any, NamedTuple

from bookstore_lab.metrics.thresholds import is_extreme
from bookstore_lab.options import DEFAULT_SEED
from bookstore_lab.options.presets import ORDER_COLUMNS
from bookstore_lab.results import BinaryResult
from bookstore_lab.spelling import money, threshold

UNDEFINED = "n/a"
COUNT, RATE, PERCENT, MONEY, THRESHOLD = ",.0f", "z.3f", ".1%", "money", "threshold"


class Nouns(NamedTuple):
    rows: str
    positive: str
    positives: str
    negative: str


def nouns(result: BinaryResult) -> Nouns:
    if result.setup.label == ORDER_COLUMNS.label and not result.setup.positive:
        return Nouns("orders", "cancelled", "cancellations", "kept")
    return Nouns("rows", "positive", "positives", "negative")


def cell(value: Any, style: str) -> str:
    if value is None:
        return UNDEFINED
    if isinstance(value, str):
        return value
    if isinstance(value, tuple):
        return UNDEFINED if None in value else " to ".join(cell(end, style) for end in value)
    if style == MONEY:
        return money(value)
    return threshold(value) if style == THRESHOLD else format(value, style)


def amount(result: BinaryResult, value: float) -> str:
    """With the result's currency."""
    return money(value, result.setup.goal.costs.currency)


def flagging(model: str, at: float | None) -> str:
    if at is None:
        return model
    return f"{model}{', flagging' if is_extreme(at) else ' at'} {threshold(at)}"


def decision_name(result: BinaryResult) -> str:
    assert result.decision
    return flagging(result.decision.model, result.decision.threshold)


def judged_rows(result: BinaryResult) -> str:
    """Such as "4,673 test orders"."""
    count, test = result.baselines["nobody"].rows, "test " * (result.setup.judged_on == "test")
    return f"{count:,} {test}{nouns(result).rows}"


def seed_note(seed: int | None) -> str:
    if seed is None:
        return ""
    if seed != DEFAULT_SEED:
        return f"Synthetic data, seed {seed}."
    return (
        f"Synthetic data, seed {seed}. This default seed was picked because its results are close "
        "to the post's. `bookstore-lab replicate` shows what other seeds give."
    )
