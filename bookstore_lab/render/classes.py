"""The tables of a result with several classes."""

from dataclasses import replace

from bookstore_lab.render.routing import routing_section
from bookstore_lab.render.wording import COUNT, PERCENT, RATE, cell
from bookstore_lab.results import ClassesResult, Section

MOST_IN_MATRIX = 6  # classes; more would not fit in 80 columns
ROWS_LISTED = 10
HOW_SPLIT = {
    "text": "The rows are split at random, and equal texts stay on one side.",
    "customer": "The rows are split by customer.",
    "time": "The rows are split by time, so the test rows are the newest.",
    "column": "The split is the one that your column gives.",
}


def sections(result: ClassesResult) -> list[Section]:
    confusion = [matrix] if fits_matrix(result) else [confused_pairs, weakest_classes]
    built = (
        build(result) for build in (baseline, metrics, *confusion, mistakes, routing, suspects)
    )
    numbered = [replace(s, title=f"{n}. {s.title}") for n, s in enumerate(filter(None, built), 1)]
    notes = [Section("notes", "Note", "\n".join(result.notes))] if result.notes else []
    return [*numbered, Section("verdict", "The verdict", result.verdict), *notes]


def baseline(result: ClassesResult) -> Section:
    return Section(
        "baseline",
        "The split and the baseline",
        f"{HOW_SPLIT.get(result.split_by or '', '')} Always answering {result.baseline_class}, the "
        f"commonest of {len(result.classes)} classes, has an accuracy of "
        f"{result.baseline_accuracy:.3f}.".strip(),
        [("Part", ""), ("Rows", COUNT)],
        [[name, size.rows] for name, size in result.splits.items()],
    )


def headline(result: ClassesResult) -> str:
    return result.verdict


def metrics(result: ClassesResult) -> Section:
    confusion, micro = result.confusion, result.micro_accuracy
    gap = round(confusion.macro_accuracy, 3) - round(micro.value, 3)
    macro = "higher" if gap > 0 else "lower" if gap < 0 else "the same"
    sure = "" if micro.low is None else f" (95% interval {micro.low:.3f} to {micro.high:.3f})"
    return Section(
        "metrics",
        "The metrics (test" + (f", C = {result.c:g})" if result.c else ")"),
        f"Micro accuracy is {micro.value:.3f}{sure}; macro is {macro}.{_smallest_class(result)}",
        [("Metric", ""), ("Value", RATE), ("Meaning", "")],
        [
            ["Micro accuracy", micro.value, "every row counts the same"],
            [
                "Macro accuracy",
                confusion.macro_accuracy,
                "every class counts the same: mean recall",
            ],
            ["Log-loss", result.log_loss, "penalty for a low probability on the label"],
            [
                "Log-loss reduction",
                result.log_loss_reduction,
                "0 for class shares alone, 1 if perfect",
            ],
            ["Macro F1", confusion.macro_f1, "mean F1 of the classes"],
        ],
    )


def _smallest_class(result: ClassesResult) -> str:
    """Said only where one class is both the smallest and the weakest."""
    first, *others = [result.confusion.per_class[k] for k in result.confusion.weakest_first]
    if others and all(first.positives < c.positives and first.recall != c.recall for c in others):
        return " The smallest class has the lowest recall."
    return ""


def weakest(result: ClassesResult) -> str:
    k = result.confusion.weakest_first[0]
    recall = result.confusion.per_class[k].recall
    if recall == 1:
        return "Every class is always recognised"
    return f"{result.classes[k]} has the lowest recall, {recall:.3f}"


def fits_matrix(result: ClassesResult) -> bool:
    return len(result.classes) <= MOST_IN_MATRIX


def matrix(result: ClassesResult) -> Section:
    per_class = result.confusion.per_class
    rows = [
        [name, *row, counts.recall]
        for name, row, counts in zip(
            result.classes, result.confusion.table.tolist(), per_class, strict=True
        )
    ]
    return Section(
        "confusion",
        "The confusion table (test)",
        f"{weakest(result)}.",
        [
            ("Truth \\ predicted", ""),
            *((name, COUNT) for name in result.classes),
            ("Recall", ".4f"),
        ],
        [*rows, ["Precision", *(cell(counts.precision, ".4f") for counts in per_class), ""]],
    )


def confused_pairs(result: ClassesResult) -> Section:
    table, names = result.confusion.table, result.classes
    pairs = result.confusion.most_confused(ROWS_LISTED)
    rows = [[names[t], names[p], int(table[t, p]), table[t, p] / table[t].sum()] for t, p in pairs]
    listed = sum(table[pair] for pair in pairs)
    return Section(
        "confused-pairs",
        "The most confused pairs (test)",
        f"These make {listed:,} of the {table.sum() - table.trace():,} mistakes.",
        [("Truth", ""), ("Predicted", ""), ("Rows", COUNT), ("Of class", ".0%")],
        rows,
    )


def weakest_classes(result: ClassesResult) -> Section:
    per_class = result.confusion.per_class
    return Section(
        "weakest-classes",
        "The weakest classes (test)",
        f"{weakest(result)}.",
        [("Class", ""), ("Rows", COUNT), ("Recall", RATE), ("Precision", RATE)],
        [
            [result.classes[k], per_class[k].positives, per_class[k].recall, per_class[k].precision]
            for k in result.confusion.weakest_first[:ROWS_LISTED]
        ],
    )


def mistakes(result: ClassesResult) -> Section:
    total = result.confusion.rows - int(result.confusion.table.trace())
    sentence = f"The model and the label disagree on {total:,} rows"
    if result.causes:
        wrong_label, mixed, own = result.causes
        sentence += (
            ". These reviews are generated, so we know the hidden truth: what each one is really "
            f"about. Of these, {wrong_label} are wrong labels, {mixed} are reviews with two topics "
            f"and {own} are the model's own mistakes"
        )
    columns = [("Label", ""), ("Predicted", ""), ("Score", ".2f"), ("Text", "")]
    kept = [i for i in range(4) if any(row[i] is not None for row in result.mistakes)]
    score = "The score says how sure the model is of its prediction. " * (2 in kept)
    return Section(
        "mistakes",
        "The first mistakes",
        f"{score}{sentence}.",
        [columns[i] for i in kept],
        [[row[i] for i in kept] for row in result.mistakes],
    )


def routing(result: ClassesResult) -> Section | None:
    return routing_section(result.routing) if result.routing else None


def suspects(result: ClassesResult) -> Section | None:
    if not (found := result.suspects):
        return None
    sentence = f"{len(found.rows.added):,} of {len(found.rows.table):,} labels look wrong"
    if not (counts := found.against_truth):
        return Section(
            "suspects", "Suspect labels", f"{sentence}; a person should go through them."
        )
    return Section(
        "suspects",
        "Suspect labels (all rows, out of fold)",
        f"{sentence}, and {counts.tp:,} of them really are. The list misses {counts.fn:,} others.",
        [("Precision", RATE), ("Recall", RATE), ("F1", RATE), ("Wrong in the top 100", PERCENT)],
        [[counts.precision, counts.recall, counts.f1, found.top_hundred]],
    )
