"""Any result as a list of sections, which the terminal, the CSV files and the page all show."""

from dataclasses import replace

from bookstore_lab.render import binary, certainty, classes, decision, topic_predictions, verdict
from bookstore_lab.render.sweep import sweep
from bookstore_lab.render.wording import COUNT, PERCENT, cell, flagging
from bookstore_lab.results import (
    BinaryResult,
    ClassesResult,
    OrderPredictions,
    Replication,
    Result,
    Section,
)
from bookstore_lab.results.classes import TopicPredictions
from bookstore_lab.spelling import money

POST_TABLES = (
    *(binary.split, binary.at_half, binary.confusion, binary.slices),
    *(sweep, decision.decision, binary.calibration),
)
AFTERWARDS = (
    *(decision.weights, decision.importance, certainty.intervals, certainty.cross_validation),
    *(decision.routing, decision.savings),
)
# For your own data, the decision comes first, and the teaching tables wait for --details.
BRIEF = (
    *(decision.decision, decision.savings, decision.routing, decision.importance, binary.split),
    *(certainty.intervals, certainty.cross_validation, binary.calibration),
)


def sections(result: Result, details: bool = False) -> list[Section]:
    """With `details`, the teaching tables are there whatever the user asked for."""
    match result:
        case BinaryResult():
            setup = replace(result.setup, details=details or result.setup.details)
            return _two_classes(replace(result, setup=setup))
        case ClassesResult():
            return classes.sections(result)
        case OrderPredictions():
            return [_predictions(result)]
        case TopicPredictions():
            return topic_predictions.sections(result)
        case Replication():
            return [_spreads(result), _claims(result)]
    assert isinstance(result, Section)
    return [result]


def _two_classes(result: BinaryResult) -> list[Section]:
    first = [verdict.section(result)]
    first += [Section("notes", "Note", "\n".join(result.notes))] if result.notes else []
    if not (result.setup.details or result.setup.labels_only):
        return first + [section for build in BRIEF if (section := build(result))]
    present = enumerate(filter(None, (build(result) for build in POST_TABLES)), 1)
    tables = [replace(section, title=f"{number}. {section.title}") for number, section in present]
    tables += [section for build in AFTERWARDS if (section := build(result))]
    return tables + first if result.setup.preset else first + tables


def _predictions(result: OrderPredictions) -> Section:
    overall, policy = result.periods[0], result.model.policy
    expected = {kind: rate.share for kind, rate in result.model.expected.items()}
    rows = [[*period[:4], ", ".join(period.moved)] for period in result.periods]
    rows.insert(0, ["expected", "", expected["flagged"], expected["actual"], ""])
    columns = [
        ("Period", ""),
        ("Rows", COUNT),
        ("Flagged", PERCENT),
        ("Actual", PERCENT),
        ("Moved", ""),
    ]
    kept = [i for i in range(5) if i != 3 or overall.actual is not None]
    sentences = [
        f"{round(overall.flagged * overall.rows):,} of {overall.rows:,} rows are flagged "
        f"({overall.flagged:.1%}), where the model's test rows gave {expected['flagged']:.1%}."
    ]
    if policy.capacity:
        sentences.append(f"The capacity is {policy.capacity}.")
    if result.expected_gain is not None:
        sentences.append(
            f"The expected gain is {money(result.expected_gain, policy.costs.currency)}."
        )
    if result.too_recent:
        sentences.append(
            f"{result.too_recent:,} rows are too recent to have an outcome, and are left out of "
            "the actual rate."
        )
    if result.history_ends:
        sentences.append(f"The history ends at {result.history_ends}.")
    return Section(
        "periods",
        f"The decision: {flagging(policy.model, result.threshold)}",
        " ".join(sentences),
        [columns[i] for i in kept],
        [[row[i] for i in kept] for row in rows],
    )


def _spreads(result: Replication) -> Section:
    rows = []
    for f in result.figures:
        values = [f.post, f.default, f.median, (f.low, f.high)]
        rows.append([f.name, *(cell(v, f.format) for v in values), f.post_percentile])
    return Section(
        "figures",
        f"The post beside {result.seeds} fresh seeds",
        "Each fresh seed is a new random sample of the same shop, and the post is one sample too. "
        "Picked is our default seed. Rank is the percentage of fresh seeds below the post's "
        "figure, with ties counted half. TL is Turkish lira.",
        [
            ("Figure", ""),
            *((h, "s") for h in ("Post", "Picked", "Median", "95% range")),
            ("Rank", ".1f"),
        ],
        rows,
    )


def _claims(result: Replication) -> Section:
    weakest = min(result.claims, key=lambda claim: claim.share)
    return Section(
        "claims",
        "The post's claims",
        f"The weakest claim is that {weakest.claim}. It holds in {weakest.share:.1%} of seeds.",
        [("Claim", ""), ("Holds in", PERCENT)],
        [list(claim) for claim in result.claims],
    )
