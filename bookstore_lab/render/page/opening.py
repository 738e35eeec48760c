"""What the page of two classes opens with: the facts for a manager, or guesses for a class."""

from bookstore_lab.metrics.calibration import Band
from bookstore_lab.render.wording import judged_rows, nouns
from bookstore_lab.results import BinaryResult
from bookstore_lab.spelling import in_words


def facts(result: BinaryResult) -> dict[str, str]:
    """What was asked, and what the page's words mean, for a reader who was not there."""
    setup, noun, judged = result.setup, nouns(result), judged_rows(result)
    counts = result.baselines["nobody"]
    given = "Labels" if setup.labels_only else "Scores"
    found = {
        "Predicted": f"Whether {setup.label} is {setup.positive or 'true'}. Such {noun.rows} are "
        f"called {noun.positive}: {counts.positives / counts.rows:.1%} of the {judged}.",
        "From": in_words(list(setup.features))
        if setup.features
        else f"{given} that were made elsewhere: {in_words(list(result.models))}",
    }
    if made := result.decision:
        found["The model"] = (
            f"It flags {made.counts.flagged / counts.rows:.1%} of the {judged}, to be acted on. "
            f"Flagging a {noun.negative} one is a false alarm, and leaving a {noun.positive} one "
            "is a miss."
        )
    return found | _alternatives(result)


def _alternatives(result: BinaryResult) -> dict[str, str]:
    setup, rows, found = result.setup, nouns(result).rows, {}
    if setup.rule:
        found["The rule"] = setup.rule
    if result.found_rule:
        found["Found rule"] = result.found_rule
    if "biggest" in result.baselines:
        found["Biggest first"] = f"Acting on the {rows} with the most at stake, with no model."
    if setup.goal.capacity:
        found["Capacity"] = f"At most {setup.goal.capacity} can be flagged."
        if result.savings:
            found["Capacity"] += f" So “flagging everybody” means that many {rows}, at random."
    return found


def guesses(result: BinaryResult, bands: dict[str, list[Band]]) -> list[tuple[str, str]]:
    """The two questions that the post opens with, answered from this result."""
    counts = next(iter(result.models.values())).at_half
    answers = [
        f"{name} gave its riskiest {top.rows:,} test orders {top.predicted:.0%} on average, and "
        f"{top.actual:.0%} were cancelled"
        for name, (*_, top) in bands.items()
    ]
    return [
        (
            f"A model is {counts.accuracy:.1%} accurate. How many of {counts.positives:,} "
            "cancellations does it catch?",
            f"{counts.tp or 'None'}. Cancellations are so rare that flagging nobody at all is "
            f"{1 - counts.positives / counts.rows:.1%} accurate on these test orders.",
        ),
        (
            "Of 100 orders that are given a 20% risk, how many are cancelled?",
            f"About 20, but only if the model is calibrated. Here {'; '.join(answers)}.",
        ),
    ]
