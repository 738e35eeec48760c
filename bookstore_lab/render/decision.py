"""The tables of a decision: what each option does, what the model saves, and why it flags."""

from bookstore_lab.decisions.baselines import TITLES
from bookstore_lab.metrics.bootstrap import Range
from bookstore_lab.render import wording
from bookstore_lab.render.routing import promise
from bookstore_lab.render.wording import COUNT, MONEY, PERCENT, RATE, nouns
from bookstore_lab.results import BinaryResult, Section
from bookstore_lab.spelling import threshold

NAMES = {
    "rule": "rule",
    "biggest": "biggest first",
    "found_rule": "found rule",
    "nobody": "flag nobody",
    "everybody": "flag everybody",
}
MOST_LISTED = 20


def decision(result: BinaryResult) -> Section | None:
    if not (made := result.decision):
        return None
    options = [
        (NAMES[n], c) for n, c in result.baselines.items() if n not in ("nobody", "everybody")
    ]
    options += [(wording.decision_name(result), made.counts)]
    options += [(NAMES["nobody"], result.baselines["nobody"])]
    if result.savings and result.savings["everybody"].value < result.savings["nobody"].value:
        options += [(NAMES["everybody"], result.baselines["everybody"])]
    columns = [("Decision", ""), *((header, COUNT) for header in ("TP", "FP", "FN", "TN"))]
    columns += [(header, RATE) for header in ("Accuracy", "Precision", "Recall")]
    columns += [("Cost", MONEY)] if result.savings else []
    rows = [
        [n, c.tp, c.fp, c.fn, c.tn, c.accuracy, c.precision, c.recall, c.cost] for n, c in options
    ]
    title = f"The decision ({result.setup.judged_on})"
    return Section(
        "decision", title, _how_it_decides(result), columns, [r[: len(columns)] for r in rows]
    )


def _how_it_decides(result: BinaryResult) -> str:
    made, setup, noun = result.decision, result.setup, nouns(result)
    assert made
    model = f"The model used is {made.model}"
    if result.choice and result.choice.reason:
        why = "cost clearly less" if result.choice.reason == "cost" else "had the best ROC-AUC"
        where = "on validation" if setup.chosen_on == "validation" else "out of fold"
        model += f", which {why} {where}"
    elif len(result.models) > 1:
        model += ", which combines the other two" if setup.features else ", the first score named"
    counts = made.counts
    sentences = [
        f"{model}. It flags {counts.flagged / counts.rows:.1%} of the {noun.rows} and catches "
        f"{counts.tp:,} of {counts.positives:,} {noun.positives}."
    ]
    if rule := result.baselines.get("rule"):
        sentences.append(
            f"The rule ({setup.rule}) flags {rule.flagged / rule.rows:.1%} and catches "
            f"{rule.tp:,.0f}."
        )
    if setup.goal.costs and result.flat_costs is None and made.threshold is None:
        sentences.append("The model takes rows by expected gain: their risk and their own costs.")
    if setup.goal.capacity:
        sentences.append(
            f"The capacity is {setup.goal.capacity}. An alternative that would flag more is scaled "
            "down to it."
        )
    if made.fold_thresholds:
        low, high = map(threshold, made.fold_thresholds)
        sentences.append(
            f"Each fifth of the {noun.rows} was judged at a threshold chosen on the other four "
            f"({low} to {high}). The one in the table was chosen on all of them, for use from "
            "now on."
        )
    return " ".join([*sentences, *([] if setup.details else [TERMS])])


TERMS = "TP are caught, FP are false alarms, FN are missed, and TN are rightly left alone."


def savings(result: BinaryResult) -> Section | None:
    if not (result.savings and result.decision):
        return None
    rows = [
        [title, result.baselines[name].cost, result.savings[name].value, ends(result.savings[name])]
        for name, title in TITLES.items()
        if name in result.savings
    ]
    cost = wording.amount(result, result.decision.counts.cost or 0)
    note = ""
    if min(counts.cost or 0 for counts in result.baselines.values()) < 0:
        note = " A cost is below zero where acting would cost more than it saves. Read the savings."
    return Section(
        "savings",
        f"The saving ({result.setup.judged_on})",
        f"A saving is what the alternative costs, minus the model's {cost}.{note}",
        [("Instead of", ""), ("Its cost", MONEY), ("Saving", MONEY), ("95% interval", MONEY)],
        rows,
    )


def routing(result: BinaryResult) -> Section | None:
    if not (found := result.routing):
        return None
    promised = f"a precision of {promise(found)}"
    sentence = f"No threshold can promise {promised}, so nothing is flagged."
    if found.threshold is not None:
        sentence = (
            f"The lowest threshold that can promise {promised} is {threshold(found.threshold)}."
        )
    figures = {"Share flagged": found.share, "Precision": found.precision}
    return Section(
        "routing",
        f"The promised precision ({result.setup.judged_on})",
        sentence,
        [("", ""), ("Value", PERCENT), ("95% interval", PERCENT)],
        [[name, figure.value, ends(figure)] for name, figure in figures.items() if figure],
    )


def importance(result: BinaryResult) -> Section | None:
    if not result.importance:
        return None
    return Section(
        "importance",
        f"Which features matter to {result.leader} (test)",
        "This is how much ROC-AUC falls when one feature is shuffled. It shows what the model "
        "uses, not what causes the outcome.",
        [("Feature", ""), ("Fall in ROC-AUC", RATE)],
        [list(item) for item in result.importance.items()][:MOST_LISTED],
    )


def weights(result: BinaryResult) -> Section | None:
    if not result.weights:
        return None
    largest = sorted(result.weights, key=lambda name: -abs(result.weights[name]))[:MOST_LISTED]
    sentences = [
        "Weights are added to the log-odds, so a higher one means a higher risk. Compare the "
        "categories of one column with each other, not with zero."
    ]
    if result.setup.preset:
        sentences.append(
            "Each other weight is added when its feature rises by one standard deviation."
        )
    if len(result.weights) > MOST_LISTED:
        sentences.append(f"These are the {MOST_LISTED} largest.")
    return Section(
        "weights",
        "The weights of the logistic model",
        " ".join(sentences),
        [("Feature", ""), ("Weight", RATE)],
        [[name, weight] for name, weight in result.weights.items() if name in largest],
    )


def ends(found: Range) -> tuple[float | None, float | None]:
    return found.low, found.high
