"""The post's seven tables, in its order, for any result with two classes."""

from bookstore_lab.metrics.counts import Counts, ratio
from bookstore_lab.render import wording
from bookstore_lab.render.wording import COUNT, MONEY, PERCENT, RATE, THRESHOLD, cell, money, nouns
from bookstore_lab.results import BinaryResult, Choice, Point, Section
from bookstore_lab.settings import BOOKSTORE_ORDERS

POST_THRESHOLDS = [step / 100 for step in range(2, 31, 2)]
RECALLS_SHOWN = (1, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05)


def scope(result: BinaryResult) -> str:
    """The rows that ranking and calibration were measured on."""
    return "test" if result.settings.features else "all rows"


def split(result: BinaryResult) -> Section:
    noun, settings = nouns(result), result.settings
    rows = [
        [name, *size, (size.positives or 0) / size.rows] for name, size in result.splits.items()
    ]
    total = sum(size.rows for size in result.splits.values())
    positives = sum(size.positives or 0 for size in result.splits.values())
    if len(rows) == 1:
        how = "nothing is chosen on them, so all are used to judge"
    elif settings.split:
        how = f"the split is the one in {settings.split}"
    elif settings.split_by == "time":
        how = "the oldest come first and the newest are the test"
    else:
        how = "each customer stays in one part" if settings.customer else "they are split by row"
    return Section(
        "split",
        "The split",
        f"Of {total:,} {noun.rows}, {positives / total:.1%} are {noun.positive}; {how}.",
        [
            ("Part", ""),
            (noun.rows.title(), COUNT),
            (noun.positive.title(), COUNT),
            ("Rate", PERCENT),
        ],
        rows,
    )


def at_half(result: BinaryResult) -> Section:
    rows = [
        [
            name,
            (c := model.at_half).accuracy,
            model.roc_auc,
            model.pr_auc,
            c.precision,
            c.recall,
            c.f1,
        ]
        for name, model in result.models.items()
    ]
    counts = result.models[result.leader].at_half
    headers = ["Accuracy", "ROC-AUC", "PR-AUC", "Precision", "Recall", "F1"]
    return Section(
        "models",
        "The predicted labels"
        if result.settings.predicted
        else f"The models at threshold 0.5 ({scope(result)})",
        f"{result.leader} is {counts.accuracy:.1%} accurate and catches {counts.tp:,} of "
        f"{counts.positives:,} {nouns(result).positives}; flagging nobody is "
        f"{1 - counts.positives / counts.rows:.1%} accurate.",
        [("Model", ""), *((header, RATE) for header in headers)],
        rows,
    )


def confusion(result: BinaryResult) -> Section:
    c, noun = result.models[result.leader].at_half, nouns(result)
    found = (
        f"{c.tp:,} of the {c.flagged:,} flagged {noun.rows} are {noun.positive}"
        if c.flagged
        else "Nothing is flagged, so precision is undefined (n/a)"
    )
    where = "" if result.settings.predicted else f" at 0.5 ({scope(result)})"
    return Section(
        "confusion",
        f"The confusion matrix of {result.leader}{where}",
        f"{found}; the positive share is {c.positives / c.rows:.4f}.",
        [("Truth", ""), ("Flagged", COUNT), ("Not flagged", COUNT), ("Recall", ".4f")],
        [
            [noun.positive, c.tp, c.fn, c.recall],
            [noun.negative, c.fp, c.tn, c.specificity],
            ["Precision", cell(c.precision, ".4f"), cell(ratio(c.tn, c.tn + c.fn), ".4f"), ""],
        ],
    )


def slices(result: BinaryResult) -> Section | None:
    if not result.slices:
        return None
    noun, train = nouns(result), result.splits["train"]
    rows = [[name, size, positives / size] for name, size, positives in result.slices]
    top = max(result.slices, key=lambda part: part.positives / part.rows)
    return Section(
        "slices",
        "What the rule looks at (train)",
        f"With {top.name}, {top.positives / top.rows:.1%} are {noun.positive}, against "
        f"{(train.positives or 0) / train.rows:.1%} overall.",
        [("Training rows", ""), (noun.rows.title(), COUNT), (noun.positive.title(), PERCENT)],
        rows,
    )


def sweep(result: BinaryResult, whole: bool = False) -> Section | None:
    if not (choice := result.choice):
        return None
    points = list(choice.sweep) if whole else _points_shown(result, choice)
    columns = [
        ("Threshold", THRESHOLD),
        *((header, COUNT) for header in ("Flagged", "TP", "FP", "FN")),
    ]
    columns += [("Precision", RATE), ("Recall", RATE), ("F1", RATE)]
    columns += [("Cost", MONEY)] if result.settings.costs else []
    rows = [
        [at, c.flagged, c.tp, c.fp, c.fn, c.precision, c.recall, c.f1, c.cost] for at, c in points
    ]
    return Section(
        "sweep",
        f"The threshold sweep of {choice.model} ({sweep_scope(result)})",
        sweep_sentence(result, choice),
        columns,
        [row[: len(columns)] for row in rows],
        next((i for i, point in enumerate(points) if point.threshold == choice.threshold), None),
    )


def sweep_scope(result: BinaryResult) -> str:
    if "validation" in result.splits:
        return "validation"
    return "test" if len(result.splits) > 1 else "all rows"


def _points_shown(result: BinaryResult, choice: Choice) -> list[Point]:
    settings, lab = result.settings, BOOKSTORE_ORDERS
    if (settings.bands, settings.step) == (lab.bands, lab.step):
        wanted = set(POST_THRESHOLDS)
    else:  # spread by recall, which suits rare and common positives alike
        reached = [[at for at, c in choice.sweep if (c.recall or 0) >= r] for r in RECALLS_SHOWN]
        wanted = {thresholds[-1] for thresholds in reached}
    return [p for p in choice.sweep if p.threshold in wanted or p.threshold == choice.threshold]


def sweep_sentence(result: BinaryResult, choice: Choice) -> str:
    settings, costs = result.settings, result.settings.costs
    if choice.threshold is None:
        return "A lower threshold catches more, at the price of more false alarms."
    at = wording.threshold(choice.threshold)
    counts = choice.counts
    flags = f"flags {counts.flagged / counts.rows:.1%} of these {nouns(result).rows}"
    if settings.threshold is not None:
        return f"The given threshold, {at}, {flags}."
    if counts.flagged in (0, counts.rows):
        at = f"to flag {'everybody' if counts.flagged else 'nobody'}"
    within = f" within a capacity of {100 * settings.capacity:g}%" if settings.capacity else ""
    if not costs:
        return f"The lowest threshold{within} is {at}, which {flags}."
    sentence = (
        f"With a false alarm at {money(costs.false_alarm, costs.currency)} and a miss at "
        f"{money(costs.miss, costs.currency)}, the cheapest{within} is {at}"
    )
    if result.models[choice.model].calibration:
        sentence += f" (theory says {costs.theoretical_threshold:#.2g})"
    if choice.near_best and choice.near_best[0] < choice.near_best[1]:
        sentence += f"; {_any_between(*choice.near_best)} costs about the same"
    return f"{sentence}."


def _any_between(low: float, high: float) -> str:
    start, end = wording.threshold(low), wording.threshold(high)
    if wording.is_extreme(low):
        return "anything" if wording.is_extreme(high) else f"anything up to {end}"
    return f"anything from {start} {'up' if wording.is_extreme(high) else f'to {end}'}"


def decision(result: BinaryResult) -> Section | None:
    if not (made := result.decision):
        return None
    options: list[tuple[str, Counts]] = [(wording.decision_name(result), made.counts)]
    options += [("flag nobody", result.baselines["nobody"])]
    if result.savings and wording.rival(result) == "everybody":
        options += [("flag everybody", result.baselines["everybody"])]
    if "rule" in result.baselines:
        options.insert(0, ("rule", result.baselines["rule"]))
    columns = [("Decision", ""), *((header, COUNT) for header in ("TP", "FP", "FN", "TN"))]
    columns += [(header, RATE) for header in ("Accuracy", "Precision", "Recall")]
    columns += [("Cost", MONEY)] if result.settings.costs else []
    rows = [
        [name, c.tp, c.fp, c.fn, c.tn, c.accuracy, c.precision, c.recall, c.cost]
        for name, c in options
    ]

    sentence = f"The model used is {made.model}"
    if result.choice and result.choice.reason:
        why = "cost clearly less" if result.choice.reason == "cost" else "had the best ROC-AUC"
        sentence += f", which {why} on validation"
    elif len(result.models) > 1:
        sentence += ", the first score named"
    sentence += (
        f"; it catches {made.counts.tp:,} of {made.counts.positives:,} {nouns(result).positives}"
    )
    if "rule" in result.baselines:
        rule = " or ".join(result.settings.rule)
        sentence += f", and the rule ({rule}) catches {result.baselines['rule'].tp:,}"
    if result.settings.capacity:  # kept on validation, so other rows may go a little over
        sentence += f". It flags {made.counts.flagged / made.counts.rows:.2%} of the test rows"
    return Section(
        "decision",
        "The decision (test)",
        f"{sentence}.",
        columns,
        [row[: len(columns)] for row in rows],
    )


def calibration(result: BinaryResult) -> Section | None:
    models = {name: model.calibration for name, model in result.models.items() if model.calibration}
    if not models:
        return None
    rows = [
        [name, (b.low, b.high), b.rows, b.predicted, b.actual, (b.actual_low, b.actual_high)]
        for name, bands in models.items()
        for b in bands
    ]
    tops = {name: [band for band in bands if band.rows][-1] for name, bands in models.items()}
    findings = [
        f"{name} predicts {top.predicted:.1%} against an actual {top.actual:.1%} "
        f"({'too far' if top.is_off else 'close enough'} to be chance)"
        for name, top in tops.items()
    ]
    rare = min(band.predicted or 1 for bands in models.values() for band in bands) < 0.002
    share = ".2%" if rare else PERCENT
    return Section(
        "calibration",
        f"Calibration ({scope(result)})",
        f"In the top band, {wording.in_words(findings)}.",
        [
            *[("Model", ""), ("Band", THRESHOLD), (nouns(result).rows.title(), COUNT)],
            *[("Predicted", share), ("Actual", share), ("95% interval", share)],
        ],
        rows,
    )
