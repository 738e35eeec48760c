"""Simulations in which the truth is known: do the intervals and the verdicts keep their word?"""

from functools import cache

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import bookstore_lab as lab
from benchmarks.timing import report
from bookstore_lab.data.rows import Rows

COSTS = {"false_alarm_cost": 3, "miss_cost": 17}


def repeated(work, count):
    return np.array(Parallel(2)(delayed(work)(seed) for seed in range(count)))


def shop(rng, customers):
    """About six rows a customer. Most of the risk, the score and the rule is the customer's."""
    who = np.repeat(np.arange(customers), rng.integers(1, 12, customers))
    seen, unseen, habit = rng.normal(size=(3, customers))[:, who]
    signal = seen + 0.4 * rng.normal(size=len(who))
    labels = rng.random(len(who)) < 1 / (1 + np.exp(2.5 - signal - 1.5 * unseen))
    scores = {"model": 1 / (1 + np.exp(1.9 - 0.75 * signal))}
    return Rows(labels, who, pd.DataFrame(), None, seen + habit > 0.7, scores)


@cache
def everyone():
    """The ROC-AUC of 500,000 customers, and each one's saving over the rule at any threshold."""
    rows = shop(np.random.default_rng(10**6), 500_000)
    order = np.argsort(rows.scores["model"])
    gain = np.where(rows.labels, COSTS["miss_cost"], -COSTS["false_alarm_cost"])
    saving = (gain[order][::-1].cumsum()[::-1] - gain[rows.rule].sum()) / 500_000
    area = lab.evaluate(rows.labels, rows.scores, draws=0).models["model"].roc_auc
    return area, rows.scores["model"][order][::1000], saving[::1000]


def coverage(shops, customers, name_customers=True):
    """The shares of shops whose intervals hold the truth: ROC-AUC, and the saving over the rule.

    The true saving is what the threshold that `evaluate` reports would save among everyone.
    """
    area, thresholds, savings = everyone()

    def holds(seed):
        rows = shop(np.random.default_rng(seed), customers)
        who = rows.groups if name_customers else None
        result = lab.evaluate(rows.labels, rows.scores, customer=who, rule=rows.rule, **COSTS)
        truths = area, customers * np.interp(result.decision.threshold, thresholds, savings)
        ranges = result.models["model"].intervals["roc_auc"], result.savings["rule"]
        return [r.low <= truth <= r.high for r, truth in zip(ranges, truths, strict=True)]

    return repeated(holds, shops).mean(axis=0)


def intervals(_folder):
    for customers, shops in [(100, 2000), (500, 1000), (2000, 1000)]:
        area, saving = held = coverage(shops, customers)
        work = f"Coverage, {shops:,} shops of {customers:,} customers"
        met = all(0.93 <= share <= 0.97 for share in held)
        report(work, f"ROC-AUC {area:.1%}, saving {saving:.1%}", "", "", "93% to 97%", met)


def long_tails(_folder):
    """Values are log-normal. The true saving is what the very list would save on average."""

    def rows(rng, count, spread):
        risk = rng.beta(1.5, 10, count)
        return rng.random(count) < risk, risk, rng.lognormal(4, spread, count)

    for count, spread in [(1_000, 1.0), (1_000, 2.0), (5_000, 1.5), (5_000, 2.5)]:
        _, risk, value = rows(np.random.default_rng(10**6), 4_000_000, spread)
        truth = count * np.maximum(0.3 * risk * value - 4, 0).mean()

        def holds(seed, count=count, spread=spread, truth=truth):
            labels, risk, value = rows(np.random.default_rng(seed), count, spread)
            result = lab.evaluate(labels, risk, value=value, action_cost=4, success_rate=0.3)
            saving = result.savings["nobody"]
            return saving.low <= truth <= saving.high, "nobody" in result.verdict.rest_on_few_rows

        held, said = repeated(holds, 400).T
        unsaid = f"{held[~said].mean():.1%} in the rest" if (~said).sum() >= 50 else ""
        report(
            f"Coverage, {count:,} rows, log-values of spread {spread:g}",
            f"{held.mean():.1%}; says that few rows decide in {said.mean():.0%}",
            unsaid,
            f"covered or said: {(held | said).mean():.1%}",
            "93%",
            (held | said).mean() >= 0.93,
        )


def no_signal(kind, seed):
    """A world in which the features know nothing. Returns its rows and the options for `cancel`."""
    rng, count = np.random.default_rng([seed, 3]), 2_000
    rows = pd.DataFrame(rng.normal(size=(count, 3)).round(2), columns=list("abc"))
    rows["at"] = pd.Timestamp("2025-01-01") + pd.to_timedelta(np.arange(count) * 2, "h")
    risk, options = np.full(count, 0.15), {}
    if kind == "heavy customers":  # A customer's rows look alike, and share a risk.
        rows["who"] = who = rng.choice(300, count, p=(size := 1 / np.arange(3, 303)) / size.sum())
        rows[list("abc")] = rows[list("abc")] / 5 + rng.normal(size=(300, 3))[who]
        risk, options = rng.beta(0.6, 3.4, 300)[who], {"customer": "who"}
    elif kind == "drift":  # The risk and a feature each wander from week to week.
        week = np.arange(count) // 84
        rows["a"] += rng.normal(size=24).cumsum()[week]
        risk, options = (0.15 * np.exp(0.5 * rng.normal(size=24)))[week], {"time": "at"}
    elif kind == "late labels":  # A product's risk lasts a month, and its outcomes take longer.
        rows["a"] = np.char.add("S", (product := rng.integers(20, size=count)).astype(str))
        risk = rng.beta(0.6, 3.4, (20, 6))[product, np.arange(count) // 360]
        options = {"time": "at", "outcome_time": "known"}
    rows["y"] = rng.random(count) < risk
    rows["known"] = (rows["at"] + pd.Timedelta(days=31)).where(rows.y)
    if kind == "copied rows":
        rows = pd.concat([rows, *[rows[rows.y]] * 3, rows.sample(500, random_state=seed)])
        options = {"miss_cost": 5}
    return rows, COSTS | {"label": "y", "features": list("abc")} | options


def false_wins(_folder):
    for kind in ["plain", "copied rows", "heavy customers", "drift", "late labels"]:

        def wins(seed, kind=kind):
            rows, options = no_signal(kind, seed)
            verdict = lab.cancel(rows, **options).verdict
            return verdict.is_sure and verdict.saving.value > 0

        share = repeated(wins, 200).mean()
        report(
            f"False wins, 200 worlds with no signal: {kind}",
            f"{share:.1%}",
            "",
            "",
            "5%",
            share <= 0.05,
        )


def rows_needed(_folder):
    """After "could be luck", draw that many rows: from the same file, and from the same world."""

    def world(rng, count):
        risk = rng.beta(1.5, 8, count)
        rule = risk + rng.normal(0, 0.07, count) > 0.15
        return pd.DataFrame({"y": rng.random(count) < risk, "p": risk, "r": rule})

    def judge(rows):
        return lab.evaluate(rows.y, rows.p, rule=rows.r, threshold=0.15, draws=400, **COSTS).verdict

    def settles(seed):
        rng = np.random.default_rng(seed)
        first = judge(rows := world(rng, 1_500))
        if first.is_sure or not first.rows_needed or first.rows_needed > 300_000:
            return [np.nan, np.nan]
        again = rows.sample(first.rows_needed, replace=True, random_state=seed)
        # New scores on the same side of the threshold, or the redrawn rows would count as copies.
        again["p"] = (again.p >= 0.15) * 0.15 + 0.149 * rng.random(len(again))
        return [judge(more).is_sure for more in (again, world(rng, first.rows_needed))]

    as_measured, in_truth = np.nanmean(repeated(settles, 500), axis=0)
    report(
        "`rows_needed` settles it",
        f"{as_measured:.0%} if the saving is as measured",
        "",
        f"{in_truth:.0%} in the world it came from",
        "70% to 90%",
        0.7 <= as_measured <= 0.9 and 0.7 <= in_truth <= 0.9,
    )
