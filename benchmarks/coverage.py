"""Do the 95% intervals hold the truth 95% of the time? A simulation where the truth is known."""

import numpy as np

from bookstore_lab.data.scores import Scored
from bookstore_lab.experiments.judging import judge
from bookstore_lab.results import Choice
from bookstore_lab.settings import Settings

THRESHOLD = 0.15
SETTINGS = Settings(false_alarm_cost=3, miss_cost=17, customer="customer")


def shop(rng, customers):
    """About six rows a customer. Most of the risk, the score and the rule is the customer's."""
    who = np.repeat(np.arange(customers), rng.integers(1, 12, customers))
    seen, unseen, habit = rng.normal(size=(3, customers))[:, who]
    signal = seen + 0.4 * rng.normal(size=len(who))
    labels = rng.random(len(who)) < 1 / (1 + np.exp(2.5 - signal - 1.5 * unseen))
    return Scored(labels, {"model": 1 / (1 + np.exp(1.9 - 0.75 * signal))}, who, seen + habit > 0.7)


def figures(rows, draws):
    choice = Choice("model", None, THRESHOLD, (), None, None)
    result = judge(rows, rows, choice, SETTINGS.changed(draws=draws), {}, [])
    return result.models["model"], result.savings["rule"]


def coverage(shops, customers, draws=1000):
    """Shares of shops whose interval holds the true (ROC-AUC, saving), by what is resampled."""
    rng, everyone = np.random.default_rng(0), 1_000_000
    model, saving = figures(shop(rng, everyone), 0)
    truth = model.roc_auc, saving.value * customers / everyone
    held = {"customers": [], "rows": []}
    for _ in range(shops):
        rows = shop(rng, customers)
        shuffled = rng.permutation(len(rows.labels))
        one_by_one = Scored(rows.labels, rows.scores, shuffled, rows.rule)
        for unit, drawn_from in zip(held, (rows, one_by_one), strict=True):
            model, saving = figures(drawn_from, draws)
            ranges = model.intervals["roc_auc"], saving
            held[unit].append([r.low <= t <= r.high for r, t in zip(ranges, truth, strict=True)])
    return {unit: np.mean(found, axis=0) for unit, found in held.items()}
