"""What `predict` says after sorting texts."""

from bookstore_lab.render.classes import ROWS_LISTED
from bookstore_lab.render.wording import COUNT, PERCENT
from bookstore_lab.results import Section
from bookstore_lab.results.classes import TopicPredictions


def sections(result: TopicPredictions) -> list[Section]:
    right = "" if result.accuracy is None else f"; {result.accuracy:.1%} agree with their label"
    shares = sorted(result.shares, key=lambda share: (not share.moved, -share.rows))
    classified = sum(share.rows for share in shares)
    sentence = f"{classified:,} of {len(result.rows.table):,} rows are classified{right}."
    columns = [("Class", ""), ("Rows", COUNT), ("Share", PERCENT), ("Expected", PERCENT)]
    rows = [[*share[:4], "yes" if share.moved else ""] for share in shares[:ROWS_LISTED]]
    sentence += _review(result)
    return [Section("shares", "Predicted classes", sentence, [*columns, ("Moved", "")], rows)]


def _review(result: TopicPredictions) -> str:
    routing, count = result.model.routing, result.needs_review
    if routing is None or count is None:
        return ""
    promise = f"{100 * routing.min_precision:g}%"
    if routing.threshold is None:
        return f" Every row needs review, because no threshold could promise {promise} precision."
    sentence = (
        f" {count:,} rows need review ({count / len(result.rows.table):.1%}), where the model's "
        f"test rows gave {1 - routing.share:.1%}."
    )
    if result.precision is not None:
        sentence += f" Of the others, {result.precision:.1%} agree; the promise is {promise}."
    return sentence
