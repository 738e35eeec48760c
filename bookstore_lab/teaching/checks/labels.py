"""Exercise 4: estimate the wrong labels by reading. The truth is shown only after the answer."""

from collections.abc import Collection
from numbers import Real

import pandas as pd

from bookstore_lab.metrics.calibration import wilson
from bookstore_lab.options import DEFAULT_SEED
from bookstore_lab.teaching.checks.feedback import NotYet
from data_gen import generate_reviews

READ = 20  # The student reads this many of the mistakes, from the first.
ALLOWED_SLIPS = 2  # Careful readers can disagree on a review with two topics.


def check_wrong_labels(
    mistakes: pd.DataFrame, wrong_labels: Collection[int] | None, estimate: float | None
) -> None:
    """`mistakes` keeps the row numbers of the lab's reviews, and `wrong_labels` lists some."""
    read = mistakes.index[:READ]
    if not wrong_labels:
        raise NotYet(f"Read the {len(read)} reviews, and list the row numbers of the wrong labels.")
    if unknown := [row for row in wrong_labels if row not in read]:
        raise NotYet(
            f"{unknown[0]!r} is not one of the {len(read)} reviews. Use the row numbers that are "
            "printed before them, without quotes."
        )
    marked = read.isin(list(wrong_labels))
    if not isinstance(estimate, Real):
        raise NotYet(f"Now estimate how many of all {len(mistakes)} mistakes are wrong labels.")
    if abs(estimate - marked.mean() * len(mistakes)) > 1:
        raise NotYet(
            f"You marked {marked.sum()} of {len(read)}. Your estimate should be the same share of "
            f"all {len(mistakes)} mistakes, as a number of reviews."
        )

    reviews, truth = generate_reviews(DEFAULT_SEED)
    is_wrong = (reviews["Topic"] != truth["TrueTopic"])[mistakes.index]
    slips = read[marked != is_wrong[read]]
    if len(slips) > ALLOWED_SLIPS:
        raise NotYet(
            f"{len(slips)} of your {len(read)} decisions differ from the truth. Read row "
            f"{slips[0]} again. A label is wrong if the review is not mainly about that topic. If "
            "a review has two topics of equal weight and the label is one of them, it is not wrong."
        )
    print(f"Correct: {len(read) - len(slips)} of your {len(read)} decisions agree with the truth.")
    for row in slips:
        print(f"The true topic of row {row} is {truth['TrueTopic'][row]}.")
    low, high = (share * len(mistakes) for share in wilson(int(marked.sum()), len(read)))
    mixed = (truth["IsMixed"][mistakes.index] & ~is_wrong).sum()
    print(
        f"You estimated {estimate:.0f} wrong labels among the {len(mistakes)} mistakes.\n"
        f"You read only {len(read)}, so the 95% interval is about {low:.0f} to {high:.0f}.\n"
        f"There are {is_wrong.sum()}. Of the other {(~is_wrong).sum()} mistakes, {mixed} are "
        "reviews with two topics."
    )
