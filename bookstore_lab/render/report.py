"""Any result as a list of sections, which the terminal, the CSV files and the page all show."""

from dataclasses import replace

from bookstore_lab import post
from bookstore_lab.models.saved import OrderModel
from bookstore_lab.render import binary, certainty, classes
from bookstore_lab.render.wording import COUNT, PERCENT, cell, flagging
from bookstore_lab.results import (
    BinaryResult,
    ClassesResult,
    Predictions,
    Replication,
    Result,
    Section,
)

POST_TABLES = (
    *(binary.split, binary.at_half, binary.confusion, binary.slices),
    *(binary.sweep, binary.decision, binary.calibration),
)
AFTERWARDS = (certainty.intervals, certainty.cross_validation, certainty.savings, certainty.verdict)


def sections(result: Result) -> list[Section]:
    match result:
        case BinaryResult():
            after = [section for build in AFTERWARDS if (section := build(result))]
            return _numbered([build(result) for build in POST_TABLES]) + after
        case ClassesResult():
            confusion = [classes.confused_pairs, classes.weakest_classes]
            if classes.fits_matrix(result):
                confusion = [classes.matrix]
            tables = [classes.baseline, classes.metrics, *confusion, classes.mistakes]
            return _numbered([*(build(result) for build in tables), classes.suspects(result)])
        case Predictions():
            return [_predictions(result)]
        case Replication():
            return [_spreads(result), _claims(result)]
    assert isinstance(result, Section)
    return [result]


def _numbered(found: list[Section | None]) -> list[Section]:
    present = enumerate(filter(None, found), 1)
    return [replace(section, title=f"{number}. {section.title}") for number, section in present]


def _predictions(result: Predictions) -> Section:
    model = result.model
    if not isinstance(model, OrderModel):
        right = "" if result.accuracy is None else f"; {result.accuracy:.1%} agree with their label"
        shares = sorted(result.shares, key=lambda share: (not share.moved, -share.rows))
        classified = sum(share.rows for share in shares)
        return Section(
            "shares",
            "Predicted classes",
            f"{classified:,} of {len(result.rows.table):,} rows are classified{right}.",
            [
                ("Class", ""),
                ("Rows", COUNT),
                ("Share", PERCENT),
                ("Expected", PERCENT),
                ("Moved", ""),
            ],
            [[*share[:4], "yes" if share.moved else ""] for share in shares[: classes.ROWS_LISTED]],
        )
    overall, expected = result.periods[0], {k: rate["share"] for k, rate in model.expected.items()}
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
    return Section(
        "periods",
        f"The decision: {flagging(model.name, model.threshold)}",
        f"{round(overall.flagged * overall.rows):,} of {overall.rows:,} rows are flagged "
        f"({overall.flagged:.1%}), where the model's test rows gave {expected['flagged']:.1%}.",
        [columns[i] for i in kept],
        [[row[i] for i in kept] for row in rows],
    )


def _spreads(result: Replication) -> Section:
    rows = []
    for f in result.figures:
        values = [f.post, f.default, f.median, (f.low, f.high)]
        rows.append(
            [f.name, *(cell(v, post.FIGURES[f.name].format) for v in values), f.post_percentile]
        )
    outside = sum(not f.low <= f.post <= f.high for f in result.figures)
    return Section(
        "figures",
        f"The post beside {result.seeds} fresh seeds",
        f"{outside} of the post's {len(rows)} figures lie outside the 95% range. Default is our "
        "picked seed; Pctl is the percentile of the post's figure among the fresh seeds.",
        [
            ("Figure", ""),
            *((h, "s") for h in ("Post", "Default", "Median", "95% range")),
            ("Pctl", ".1f"),
        ],
        rows,
    )


def _claims(result: Replication) -> Section:
    weakest = min(result.claims, key=lambda claim: claim.share)
    return Section(
        "claims",
        "The post's claims",
        f"The least reliable is that {weakest.claim}: it holds in {weakest.share:.1%} of seeds.",
        [("Claim", ""), ("Holds in", PERCENT)],
        [list(claim) for claim in result.claims],
    )
