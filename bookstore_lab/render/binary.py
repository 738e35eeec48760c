"""The post's tables that need no decision, for any result with two classes."""

from bookstore_lab.metrics.calibration import Band
from bookstore_lab.metrics.counts import ratio
from bookstore_lab.render.wording import COUNT, PERCENT, RATE, THRESHOLD, cell, nouns
from bookstore_lab.results import BinaryResult, Section


def split(result: BinaryResult) -> Section:
    noun = nouns(result)
    rows = [
        [name, *size, (size.positives or 0) / size.rows] for name, size in result.splits.items()
    ]
    total = sum(size.rows for size in result.splits.values())
    positives = sum(size.positives or 0 for size in result.splits.values())
    sentences = [f"Of {total:,} {noun.rows}, {positives / total:.1%} are {noun.positive}."]
    sentences += _how_it_was_split(result)
    sentences += [f"{n:,} more are left out: {why}." for why, n in result.left_out.items()]
    return Section(
        "split",
        "The split",
        " ".join(sentences),
        [
            ("Part", ""),
            (noun.rows.title(), COUNT),
            (noun.positive.title(), COUNT),
            ("Rate", PERCENT),
        ],
        rows,
    )


def _how_it_was_split(result: BinaryResult) -> list[str]:
    setup = result.setup
    if len(result.splits) == 1:
        return ["All of them are judged."]
    how = {
        "column": "The split is the one in your file.",
        "time": "They are split by time: the newest are the test.",
        "customer": "Each customer stays in one part.",
        "row": "They are split at random. If one customer can have several rows, give --customer.",
    }[setup.split_by]
    pooled = "Train and validation are used together, with cross-validation."
    return [how, pooled] if setup.chosen_on == "out of fold" else [how]


def _has_a_half(result: BinaryResult) -> bool:
    """A threshold of 0.5 means something only for probabilities."""
    return result.setup.labels_only or result.models[result.leader].calibration is not None


def at_half(result: BinaryResult) -> Section | None:
    if not _has_a_half(result):
        return None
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
        if model.calibration or result.setup.labels_only
    ]
    counts = result.models[result.leader].at_half
    headers = ["Accuracy", "ROC-AUC", "PR-AUC", "Precision", "Recall", "F1"]
    return Section(
        "models",
        "The predicted labels"
        if result.setup.labels_only
        else f"The models at threshold 0.5 ({result.setup.ranked_on})",
        f"{result.leader} is {counts.accuracy:.1%} accurate and catches {counts.tp:,} of "
        f"{counts.positives:,} {nouns(result).positives}; flagging nobody is "
        f"{1 - counts.positives / counts.rows:.1%} accurate.",
        [("Model", ""), *((header, RATE) for header in headers)],
        rows,
    )


def confusion(result: BinaryResult) -> Section | None:
    if not _has_a_half(result):
        return None
    c, noun = result.models[result.leader].at_half, nouns(result)
    found = (
        f"{c.tp:,} of the {c.flagged:,} flagged {noun.rows} are {noun.positive}"
        if c.flagged
        else "Nothing is flagged, so precision is undefined (n/a)"
    )
    where = "" if result.setup.labels_only else f" at 0.5 ({result.setup.ranked_on})"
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


def calibration(result: BinaryResult) -> Section | None:
    models = {name: model.calibration for name, model in result.models.items() if model.calibration}
    if result.leader in models and result.setup.features and not result.setup.details:
        models = {result.leader: models[result.leader]}
    if not models:
        return None
    rows = [
        [name, (b.low, b.high), b.rows, b.predicted, b.actual, (b.actual_low, b.actual_high)]
        for name, bands in models.items()
        for b in bands
    ]
    tops = {name: [band for band in bands if band.rows][-1] for name, bands in models.items()}
    findings = [_top_band(name, top, nouns(result).rows) for name, top in tops.items()]
    rare = min(band.predicted or 1 for bands in models.values() for band in bands) < 0.002
    share = ".2%" if rare else PERCENT
    return Section(
        "calibration",
        f"Calibration ({result.setup.ranked_on})",
        " ".join(findings),
        [
            *[("Model", ""), ("Band", THRESHOLD), (nouns(result).rows.title(), COUNT)],
            *[("Predicted", share), ("Actual", share), ("95% interval", share)],
        ],
        rows,
    )


def _top_band(model: str, band: Band, rows: str) -> str:
    if band.is_too_small:
        return f"The top band of {model} holds only {band.rows:,} of the {rows}: too few to judge."
    return (
        f"In its top band, {model} predicts {band.predicted:.1%} against an actual "
        f"{band.actual:.1%}, which is {'more than' if band.is_off else 'within'} sampling noise."
    )
