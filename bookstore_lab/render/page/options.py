"""The model beside each alternative, on the rows of the verdict."""

from bookstore_lab.decisions.baselines import TITLES
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.render.page.drawing import Bar
from bookstore_lab.render.wording import MONEY, amount, cell
from bookstore_lab.results import BinaryResult

# For costs that the reader types, `scripts/verdict.js` fills the same gaps.
PHRASES = {
    "name": "Over {title}",
    "counts": "catches {tp} with {fp} false alarms",
    "cost": "{counts}, and costs {cost}",
    "note": "{title} {outcome}.",
}


def outcome(result: BinaryResult, counts: Counts) -> str:
    said = PHRASES["counts"].format(tp=f"{counts.tp:,.0f}", fp=f"{counts.fp:,.0f}")
    if counts.cost is None:
        return said
    return PHRASES["cost"].format(counts=said, cost=amount(result, counts.cost))


def savings(result: BinaryResult) -> list[Bar]:
    bars = []
    for name in (name for name in TITLES if name in result.savings):
        saving = result.savings[name]
        said = outcome(result, result.baselines[name])
        interval = "" if saving.low is None else cell((saving.low, saving.high), MONEY)
        bars.append(
            Bar(
                PHRASES["name"].format(title=TITLES[name]),
                amount(result, saving.value),
                saving.value,
                saving.low,
                saving.high,
                PHRASES["note"].format(title=TITLES[name], outcome=said),
                "best" if result.verdict and name == result.verdict.rival else "",
                interval,
            )
        )
    return bars


def catches(result: BinaryResult) -> list[Bar]:
    """With no costs, the options are compared by what they catch."""
    if not (made := result.decision):
        return []
    ours = made.counts
    share, positives, negatives = ours.flagged / ours.rows, ours.positives, ours.fp + ours.tn
    at_random = Counts(*(part * n for part in (share, 1 - share) for n in (positives, negatives)))
    options = {
        "The model": ours,
        "The rule": result.baselines.get("rule"),
        "Picking at random": at_random,
    }
    return [
        Bar(
            name,
            f"{counts.tp:,.0f}",
            counts.tp,
            note=f"{name} flags {counts.flagged / counts.rows:.1%}, and {outcome(result, counts)}.",
            style="model" if counts is ours else "",
        )
        for name, counts in options.items()
        if counts
    ]
