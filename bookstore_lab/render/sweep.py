"""The table of thresholds, and the sentence that says which one was chosen."""

from bookstore_lab.metrics.thresholds import is_extreme
from bookstore_lab.render.wording import COUNT, MONEY, RATE, THRESHOLD, amount, nouns
from bookstore_lab.results import BinaryResult, Choice, Point, Section
from bookstore_lab.spelling import threshold

POST_THRESHOLDS = [step / 100 for step in range(2, 31, 2)]
RECALLS_SHOWN = (1, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05)


def sweep(result: BinaryResult, whole: bool = False) -> Section | None:
    if not (choice := result.choice):
        return None
    points = list(choice.sweep) if whole else _points_shown(result, choice)
    columns = [("Threshold", THRESHOLD), *((h, COUNT) for h in ("Flagged", "TP", "FP", "FN"))]
    columns += [("Precision", RATE), ("Recall", RATE), ("F1", RATE)]
    columns += [("Cost", MONEY)] if result.flat_costs else []
    rows = [
        [at, c.flagged, c.tp, c.fp, c.fn, c.precision, c.recall, c.f1, c.cost] for at, c in points
    ]
    return Section(
        "sweep",
        f"The threshold sweep of {choice.model} ({result.setup.chosen_on})",
        sweep_sentence(result, choice),
        columns,
        [row[: len(columns)] for row in rows],
        next((i for i, point in enumerate(points) if point.threshold == choice.threshold), None),
    )


def _points_shown(result: BinaryResult, choice: Choice) -> list[Point]:
    if result.setup.post_models and result.setup.goal.step == 0.01:
        wanted = set(POST_THRESHOLDS)
    else:  # They are spread by recall, which suits rare and common positives alike.
        reached = [[at for at, c in choice.sweep if (c.recall or 0) >= r] for r in RECALLS_SHOWN]
        wanted = {thresholds[-1] for thresholds in reached}
    return [p for p in choice.sweep if p.threshold in wanted or p.threshold == choice.threshold]


def sweep_sentence(result: BinaryResult, choice: Choice) -> str:
    goal, costs, noun = result.setup.goal, result.flat_costs, nouns(result)
    if choice.threshold is None:
        return "A lower threshold catches more, but gives more false alarms."
    at, counts = threshold(choice.threshold), choice.counts
    flags = f"flags {counts.flagged / counts.rows:.1%} of these {noun.rows}"
    if counts.flagged in (0, counts.rows) and goal.threshold is None:
        at = f"to flag {'everybody' if counts.flagged else 'nobody'}"
    if goal.threshold is not None:
        return f"The given threshold, {at}, {flags}."
    if goal.min_precision:
        return f"The choice that keeps the promised precision is {at}, which {flags}."
    if goal.capacity or not costs:
        return f"Within a capacity of {goal.capacity}, the choice is {at}, which {flags}."
    # This is the first amount that a student meets.
    lira = " (Turkish lira)" if result.setup.preset and goal.costs.currency == "TL" else ""
    sentence = (
        f"If a false alarm costs {amount(result, float(costs.false_alarm))}{lira} and a miss "
        f"{amount(result, float(costs.miss))}, "
    )
    if choice.by_calibration:
        risk = costs.theoretical_threshold
        sentence += f"flagging pays above a risk of {risk:#.2g}, so the choice is {at}."
    elif result.models[choice.model].calibration:
        sentence += f"the cheapest choice is {at} (in theory, {costs.theoretical_threshold:#.2g})."
    else:
        sentence += f"the cheapest choice is {at}."
    if choice.near_best and choice.near_best[0] < choice.near_best[1]:
        between = _thresholds_between(*choice.near_best)
        sentence += f" This sample is too small to say which of {between} is best."
    return sentence


def _thresholds_between(low: float, high: float) -> str:
    if is_extreme(low):
        return "the thresholds" if is_extreme(high) else f"the thresholds up to {threshold(high)}"
    end = "up" if is_extreme(high) else f"to {threshold(high)}"
    return f"the thresholds from {threshold(low)} {end}"
