"""How the default seed was picked: it is the first whose draw tells the post's story.

This search looks at test results on purpose, so the default seed's figures illustrate and
prove nothing. `replicate` gives the unpicked ones. No row or label is touched afterwards.
"""

from itertools import count

import numpy as np

from bookstore_lab.data.splits import split_by_customer
from bookstore_lab.metrics.scores import roc_auc
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.results import BinaryResult, ClassesResult, Section
from bookstore_lab.teaching import post
from bookstore_lab.teaching.replicate import order_figures, review_figures
from bookstore_lab.teaching.seeds import lab_orders, lab_reviews, over_seeds
from data_gen import generate_orders

BATCH = 1_000
TOLERANCES = {
    "logistic accuracy at 0.5": 0.004,
    "logistic ROC-AUC": 0.02,
    "logistic PR-AUC": 0.02,
    "trees ROC-AUC": 0.03,
    "topics baseline": 0.025,
    "topics micro accuracy": 0.012,
    "topics macro accuracy": 0.015,
    "topics log-loss": 0.04,
}


def run_pick_seed(start: int = 0, jobs: int | None = None) -> Section:
    for first in count(start, BATCH):
        seeds = range(first, first + BATCH)
        passed = over_seeds(tells_the_story, seeds, f"Trying seeds from {first:,}", jobs)
        if any(passed):
            break
    seed = seeds[passed.index(True)]
    return Section(
        "seed",
        f"Seed {seed}",
        f"It is the first from {start} that passes the screen and matches the post.",
    )


def tells_the_story(seed: int) -> bool:
    return (
        _is_worth_fitting(seed)
        and _orders_match(lab_orders(seed))
        and _reviews_match(lab_reviews(seed))
    )


def _is_worth_fitting(seed: int) -> bool:
    """A quick screen: the rates must fit, and the true risks must rank the test rows well."""
    rows, truth = generate_orders(seed)
    labels = rows["IsCancelled"].to_numpy()
    if not 0.042 <= labels.mean() <= 0.048:
        return False
    test = (split_by_customer(rows["CustomerId"]) == "test").to_numpy()
    best_possible = roc_auc(Sweep.of(labels[test], truth["CancelChance"].to_numpy()[test]).curve)
    return bool(0.038 <= labels[test].mean() <= 0.046 and best_possible >= 0.70)


def _orders_match(result: BinaryResult) -> bool:
    ours = order_figures(result)
    logistic = result.models["logistic"]
    top = (logistic.calibration or ())[-1]
    nobody = ours["model's cost, TL"] + ours["saving over nobody, TL"]
    return (
        _close(ours)
        and all(
            abs(result.splits[n].rows / rows - 1) <= 0.05 for n, rows in post.SPLIT_ROWS.items()
        )
        and result.leader == "logistic"
        and logistic.at_half.flagged == 0
        and 0.05 <= ours["chosen threshold"] <= 0.07
        and abs(ours["model's cost, TL"] / nobody - 0.774) <= 0.04
        and 1 <= ours["saving over the rule, TL"] <= 250
        and abs((top.predicted or 1) - (top.actual or 0)) <= 0.07
        and ours["trees' top band, predicted"] >= 1.5 * ours["trees' top band, actual"]
    )


def _reviews_match(result: ClassesResult) -> bool:
    weakest = np.argmin([counts.recall or 0 for counts in result.confusion.per_class])
    gap = result.confusion.micro_accuracy - result.confusion.macro_accuracy
    return (
        _close(review_figures(result))
        and result.classes[weakest] == "PrintQuality"
        and gap >= 0.005
    )


def _close(ours: dict[str, float]) -> bool:
    return all(
        abs(ours[name] - post.FIGURES[name].value) <= tolerance
        for name, tolerance in TOLERANCES.items()
        if name in ours
    )
