"""What a promised precision means for several classes, as a sentence and a table."""

from bookstore_lab.decisions.routing import Routing
from bookstore_lab.render.wording import PERCENT
from bookstore_lab.results import Section
from bookstore_lab.spelling import threshold


def promise(routing: Routing) -> str:
    return f"{100 * routing.min_precision:g}%"


def routing_sentence(routing: Routing) -> str:
    if routing.threshold is None:
        return (
            f"No threshold can promise that {promise(routing)} of the answers are right, so every "
            "row is left to a person. Ask for a lower precision, or use more labelled rows."
        )
    rule = (
        f"To promise that {promise(routing)} of its answers are right, the model answers only "
        f"where its score is at least {threshold(routing.threshold)}."
    )
    if routing.precision is None:
        return f"{rule} No test row reaches that score."
    outcome = "kept" if routing.precision.value >= routing.min_precision else "missed"
    return (
        f"{rule} It answers {routing.share.value:.1%} of the test rows and leaves the rest to a "
        f"person. {routing.precision.value:.1%} of those answers are right, so the promise is "
        f"{outcome} on these rows."
    )


def routing_section(routing: Routing) -> Section:
    figures = {"Share answered": routing.share, "Precision": routing.precision}
    return Section(
        "routing",
        "What can be left to the model (test)",
        routing_sentence(routing),
        [("", ""), ("Value", PERCENT), ("95% interval", PERCENT)],
        [
            [name, f.value, (f.low, f.high)]
            for name, f in figures.items()
            if f and routing.precision
        ],
    )
