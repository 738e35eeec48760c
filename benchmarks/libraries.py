"""Our metrics, intervals and suspects beside other libraries', in one process."""

from functools import partial
from unittest.mock import patch

import numpy as np
import rapidstats
from cleanlab.filter import find_label_issues
from sklearn import metrics

import bookstore_lab as lab
from benchmarks.coverage import coverage
from benchmarks.inputs import labelled_scores
from benchmarks.timing import call, report, report_ratio, side_by_side
from bookstore_lab.data.reviews import load_reviews
from bookstore_lab.teaching.seeds import fresh_seeds
from bookstore_lab.experiments.topics import out_of_fold
from bookstore_lab.metrics import bootstrap
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.metrics.multiclass import suspect_labels
from bookstore_lab.metrics.scores import all_metrics
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.metrics.thresholds import choose_threshold, extremes
from bookstore_lab.settings import BOOKSTORE_REVIEWS, Costs
from data_gen import generate_reviews

RATES = {"rare": 0.04, "balanced": 0.5}
COSTS = Costs(3, 40)


def our_sweep(labels, scores):
    sweep = Sweep.of(labels, scores)
    return all_metrics(sweep), sweep.counts_at(0.5), choose_threshold(sweep, extremes(True), COSTS)


def scikit_learn_sweep(labels, scores):
    for metric in (
        metrics.roc_auc_score,
        metrics.average_precision_score,
        metrics.log_loss,
        metrics.brier_score_loss,
    ):
        metric(labels, scores)
    _, fp, fn, _, thresholds = metrics.confusion_matrix_at_thresholds(labels, scores)
    return thresholds[COSTS.of(fp, fn).argmin()]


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


def intervals(_folder):
    """The last case bundles eight customers at a time, as a file of 30,000 customers would."""
    for customers, bundles in [(100, 4096), (500, 4096), (2000, 250)]:
        with patch.object(bootstrap, "MOST_BUNDLES", bundles):
            held = coverage(2000, customers)
        ours, by_row = (
            f"ROC-AUC {area:.1%}, saving {saving:.1%}" for area, saving in held.values()
        )
        work = f"Coverage, 2,000 shops of {customers:,} customers" + (
            ", bundled" if bundles < customers else ""
        )
        met = all(0.93 <= share <= 0.97 for share in held["customers"])
        report(work, ours, f"resampling rows: {by_row}", "", "93% to 97%", met)


def suspects(_folder):
    found = []
    for seed in fresh_seeds(10):
        rows, truth = generate_reviews(seed)
        reviews = load_reviews(rows, BOOKSTORE_REVIEWS)
        probabilities = out_of_fold(reviews, BOOKSTORE_REVIEWS.text_c)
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
