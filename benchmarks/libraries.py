"""Our metrics, intervals and suspects beside other libraries', in one process."""

from functools import partial

import lightgbm
import numpy as np
import pandas as pd
import rapidstats
from cleanlab.filter import find_label_issues
from sklearn import metrics

import bookstore_lab as lab
from benchmarks.inputs import labelled_scores, priced
from benchmarks.timing import call, report, report_ratio, side_by_side
from bookstore_lab.data.features import read_features
from bookstore_lab.data.reviews import load_reviews
from bookstore_lab.decisions.costs import RowCosts
from bookstore_lab.experiments.held_out import HeldOut
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.reading import read_table
from bookstore_lab.metrics import bootstrap
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.metrics.multiclass import suspect_labels
from bookstore_lab.metrics.scores import all_metrics
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.metrics.thresholds import cheapest_thresholds, extremes
from bookstore_lab.models import explaining
from bookstore_lab.models.text.recipe import Recipe
from bookstore_lab.models.text.training import Trainer
from bookstore_lab.options.presets import LAB_REVIEWS
from bookstore_lab.teaching.seeds import fresh_seeds
from data_gen import generate_reviews

RATES = {"rare": 0.04, "balanced": 0.5}
COSTS = RowCosts(3, 40)


def our_sweep(labels, scores):
    sweep = Sweep.of(labels, scores)
    return (
        all_metrics(sweep),
        sweep.counts_at(0.5),
        cheapest_thresholds(sweep, extremes(True)).at(COSTS.ratio),
    )


def scikit_learn_sweep(labels, scores):
    for metric in (
        metrics.roc_auc_score,
        metrics.average_precision_score,
        metrics.log_loss,
        metrics.brier_score_loss,
    ):
        metric(labels, scores)
    _, fp, fn, _, thresholds = metrics.confusion_matrix_at_thresholds(labels, scores)
    return thresholds[COSTS.of_mistakes(fp, fn).argmin()]


def rapidstats_sweep(labels, scores):
    """It has no log-loss, so it does less."""
    theirs = rapidstats.metrics
    for metric in (theirs.roc_auc, theirs.average_precision, theirs.brier_loss):
        metric(labels, scores)
    return theirs.confusion_matrix_at_thresholds(labels, scores, metrics=["fp", "fn"])


def sweep(_folder):
    for name, rate in RATES.items():
        rows = labelled_scores(10_000_000, rate)[:2]
        contestants = (our_sweep, scikit_learn_sweep, rapidstats_sweep)
        ours, stock, rapid = side_by_side(*(call(partial(f, *rows)) for f in contestants), rounds=3)
        work = f"Metrics and sweep, 10 million scores, {name}"
        report_ratio(work, ours, "scikit-learn", stock, 10)
        report_ratio(work, ours, "rapidstats", rapid, 2)


def our_draws(labels, scores, customers):
    return bootstrap.Resampler(customers, 1000).ranking(labels, scores, Sweep.of(labels, scores))


def scikit_learn_draws(labels, scores, customers):
    rng, count = np.random.default_rng(0), customers.max() + 1
    for _ in range(1000):
        weight = np.bincount(rng.integers(count, size=count), minlength=count)[customers]
        metrics.roc_auc_score(labels, scores, sample_weight=weight)
        metrics.average_precision_score(labels, scores, sample_weight=weight)


def rapidstats_draws(labels, scores, _customers):
    """It can only resample rows."""
    theirs = rapidstats.Bootstrap(1000, sampling_method="multinomial", seed=0)
    return theirs.roc_auc(labels, scores), theirs.average_precision(labels, scores)


def draws(_folder):
    rows = labelled_scores(100_000, RATES["rare"])
    stock, rapid = side_by_side(
        *(call(partial(f, *rows)) for f in (scikit_learn_draws, rapidstats_draws)), rounds=1
    )
    whole = partial(lab.evaluate, *rows[:2], customer=rows[2], false_alarm_cost=3, miss_cost=40)
    ours, api = side_by_side(call(partial(our_draws, *rows)), call(whole), rounds=5)
    work = "1,000 draws, 100,000 rows"
    report_ratio(work, ours, "scikit-learn", stock, 50)
    report_ratio(work, ours, "rapidstats", rapid, 10)
    report_ratio(
        "`lab.evaluate()` on those arrays, everything", api, "scikit-learn's draws alone", stock, 30
    )


def reasons(_folder):
    """Three causes are planted among twelve features. Both sides explain the same 20,000 rows."""
    rows = priced(60_000).drop(columns=["FalseAlarmCost", "MissCost"])
    features = list(rows)[:-1]
    causes = pd.DataFrame(
        {"channel": rows.channel == "phone", "spend": rows.spend > 110, "calls": rows.calls >= 4}
    )
    rows["Label"] = np.random.default_rng(0).random(len(rows)) < np.where(
        causes.any(axis=1), 0.35, 0.03
    )
    result = lab.cancel(
        rows[:40_000], label="Label", features=features, false_alarm_cost=3, miss_cost=40
    )
    listed = lab.to_frame(lab.predict(result, rows[40_000:], reasons=True))
    listed = listed[listed.flagged & (causes.sum(axis=1) == 1)[40_000:]]
    right = (listed.reasons.str.split().str[0] == causes.loc[listed.index].idxmax(axis=1)).mean()

    typed = read_features(read_table(rows, [], FileFormat()), features)[0]
    theirs = lightgbm.LGBMClassifier(verbose=-1).fit(typed[:40_000], rows.Label[:40_000])
    ours, contributions = side_by_side(
        call(partial(explaining.reasons, result.model.scorer, typed[40_000:], "")),
        call(partial(theirs.predict, typed[40_000:], pred_contrib=True)),
        rounds=3,
    )
    work = f"Reasons for 20,000 rows: the planted cause is first in {right:.1%}"
    report_ratio(work, ours, "`pred_contrib`", contributions, 10, right >= 0.9, ", 90%")


def suspects(_folder):
    found = []
    for seed in fresh_seeds(10):
        rows, truth = generate_reviews(seed)
        reviews = load_reviews(rows, LAB_REVIEWS)
        recipe = Recipe().sized_for(len(rows), len(reviews.classes))
        trainer = Trainer(recipe, reviews.inputs, reviews.labels, reviews.classes)
        probabilities = HeldOut(reviews, trainer).out_of_fold()
        wrong = (rows.Topic != truth.TrueTopic).to_numpy()[reviews.positions]
        ranked = suspect_labels(reviews.labels, probabilities)
        lists = (
            np.isin(np.arange(len(wrong)), ranked),
            find_label_issues(reviews.labels, probabilities, n_jobs=1),
        )
        found.append(
            [*(Counts.of(wrong, listed).f1 for listed in lists), wrong[ranked[:100]].mean()]
        )
    ours, theirs, top = np.array(found).T
    report(
        "Suspects, 10 fresh seeds",
        f"F1 {ours.mean():.3f}; worst top 100: {top.min():.0%} mislabelled",
        f"cleanlab: F1 {theirs.mean():.3f}",
        f"ahead in {(ours > theirs).sum()} of 10",
        "its F1; 90%",
        ours.mean() >= theirs.mean() and top.min() >= 0.9,
    )
