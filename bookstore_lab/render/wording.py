"""Numbers and names as every view spells them."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from bookstore_lab.metrics.bootstrap import TOO_FEW_CUSTOMERS, Range
from bookstore_lab.metrics.thresholds import ABOVE_ONE, LARGEST, most_flagged
from bookstore_lab.results import BinaryResult
from bookstore_lab.settings import BOOKSTORE_ORDERS, DEFAULT_SEED

UNDEFINED = "n/a"
COUNT, RATE, PERCENT, MONEY, THRESHOLD = ",d", ".3f", ".1%", "money", "threshold"
BASELINES = {"rule": "the rule", "nobody": "flagging nobody", "everybody": "flagging everybody"}


class Nouns(NamedTuple):
    rows: str
    positive: str
    positives: str
    negative: str


def nouns(result: BinaryResult) -> Nouns:
    settings = result.settings
    if settings.label == BOOKSTORE_ORDERS.label and not settings.positive:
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


def money(amount: float, currency: str = "") -> str:
    if 0 < abs(amount) < 0.01 or abs(amount) >= 1e15:
        digits = f"{amount:.3g}"
    else:
        digits = f"{amount + 0.0:,.{0 if abs(amount) >= 100 else 2}f}".removesuffix(".00")
    return f"{digits} {currency}".strip()


def threshold(value: float) -> str:
    if is_extreme(value):
        return "nobody" if value > 0 else "everybody"
    if round(value, 2) == value:
        return f"{value:.2f}"
    if round(value, 6) == value:
        return f"{value:.10g}"
    return f"{value:.6f}" if 0.999 < value < 0.9999995 else f"{value:.4g}"


def is_extreme(value: float) -> bool:
    """Whether this threshold has a name instead of a number."""
    return value in (ABOVE_ONE, LARGEST, -LARGEST)


def flagging(model: str, at: float | None) -> str:
    if at is None:
        return model
    return f"{model}{', flagging' if is_extreme(at) else ' at'} {threshold(at)}"


def decision_name(result: BinaryResult) -> str:
    assert result.decision
    return flagging(result.decision.model, result.decision.threshold)


def in_words(items: list[str]) -> str:
    """'a, b and c'."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def seed_note(seed: int | None) -> str:
    if seed is None:
        return ""
    if seed != DEFAULT_SEED:
        return f"Synthetic data, seed {seed}."
    return (
        f"Synthetic data, seed {seed}. This default seed was picked to tell the post's story; "
        "`bookstore-lab replicate` shows what unpicked seeds give."
    )


def can_tell(result: BinaryResult, saving: Range) -> bool:
    return bool(saving.sign and result.decision and result.decision.customers >= TOO_FEW_CUSTOMERS)


def within_capacity(result: BinaryResult, baseline: str) -> bool:
    counts = result.baselines[baseline]
    return counts.flagged <= most_flagged(counts.rows, result.settings.capacity)


def rival(result: BinaryResult, among: Iterable[str] = BASELINES) -> str:
    """The baseline to beat: the cheapest that could be used, so a poor rule flatters no model."""
    usable = [name for name in among if name in result.savings and within_capacity(result, name)]
    return min(usable, key=lambda name: result.savings[name].value)


def headline(result: BinaryResult) -> str:
    """The answer, in a line."""
    if not result.savings:
        return _headline_without_money(result)
    saving, name = result.savings[rival(result)], BASELINES[rival(result)]
    amount = money(abs(saving.value), result.settings.currency)
    if saving.value == 0:
        return f"The model costs the same as {name}."
    claim = f"The model {'beats' if saving.value > 0 else 'loses to'} {name} by {amount}"
    if saving.low is None:
        return f"{claim}."
    if can_tell(result, saving):
        return f"{claim}, and that is more than luck."
    return f"{claim}, but that could be luck."


def _headline_without_money(result: BinaryResult) -> str:
    model = result.models[result.leader]
    if result.decision is None and model.roc_auc is not None:
        return f"The ROC-AUC of {result.leader} is {model.roc_auc:.3f}, where chance gets 0.5."
    counts = result.decision.counts if result.decision else model.at_half
    return (
        f"The model catches {counts.tp:,} of {counts.positives:,} {nouns(result).positives}, "
        f"with {counts.fp:,} false alarms."
    )


def verdict(result: BinaryResult) -> str:
    """The evidence behind the headline."""
    if not result.savings:
        if result.decision:
            return "Give --false-alarm-cost and --miss-cost to see what that is worth."
        if result.settings.asks_for_decision:
            return "There are too few rows of each class to choose a threshold and judge it."
        others = "" if result.settings.predicted else ", a --capacity or a --threshold"
        return f"For a decision, give --false-alarm-cost and --miss-cost{others}."
    rows, first = nouns(result).rows, rival(result)
    sentences = [f"On the {result.splits['test'].rows:,} test {rows}, the {_saving(result, first)}"]
    if first == "rule":
        second = rival(result, among=("nobody", "everybody"))
        sentences += [*_reversal(result), f"The {_saving(result, second)}"]
    elif "rule" in result.savings and within_capacity(result, "rule"):
        sentences.append(f"The {_saving(result, 'rule')}")
    elif rule := result.baselines.get("rule"):
        sentences.append(f"The rule flags {rule.flagged / rule.rows:.1%}, past the capacity.")
    return " ".join(sentences)


def _reversal(result: BinaryResult) -> list[str]:
    """A reader of the sweep would wonder why the winner there is the loser here."""
    choice = result.choice
    if not (choice and choice.rule and "validation" in result.splits):
        return []
    lead = (choice.rule.cost or 0) - (choice.counts.cost or 0)
    if lead * result.savings["rule"].value >= 0:
        return []
    amount = money(abs(lead), result.settings.currency)
    return [f"On validation it was the {'model' if lead > 0 else 'rule'} that led, by {amount}."]


def _saving(result: BinaryResult, name: str) -> str:
    saving, currency = result.savings[name], result.settings.currency
    sentence = f"saving over {BASELINES[name]} is {money(saving.value, currency)}"
    if saving.low is None or saving.high is None:
        return f"{sentence}, with no interval drawn."
    judgement = "which cannot be told from zero"
    if can_tell(result, saving):
        judgement = f"clearly {'above' if saving.sign > 0 else 'below'} zero"
    elif saving.sign:
        judgement = "from too few customers to be sure"
    return f"{sentence} (95% interval {money(saving.low)} to {money(saving.high)}), {judgement}."
