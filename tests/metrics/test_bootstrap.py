import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

import bookstore_lab as lab
from benchmarks.honesty import coverage, shop
from bookstore_lab.metrics import bootstrap
from bookstore_lab.metrics.bootstrap import Resampler
from bookstore_lab.metrics.drift import Rate, monthly_rates
from bookstore_lab.metrics.scores import RANKING_METRICS, Metric, roc_auc
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.metrics.totals import Totals, student_t


def test_each_draw_is_what_a_weighted_loop_gives():
    rows = shop(np.random.default_rng(0), 60)
    labels, scores = rows.labels, rows.scores["model"].round(1)
    resampler = Resampler(rows.groups, 20)
    drawn = resampler.ranking(labels, scores, Sweep.of(labels, scores))
    false_alarms, misses = resampler.errors_at(labels, scores, np.array([0.1, 0.3]))
    for draw in range(20):
        weight = resampler.weights[resampler.bundle, draw].astype(float)
        assert all(len(set(weight[rows.groups == who])) == 1 for who in range(60))
        for name, metric in [("roc_auc", roc_auc_score), ("pr_auc", average_precision_score)]:
            expected = metric(labels, scores, sample_weight=weight)
            assert drawn[name][draw] == pytest.approx(expected, abs=1e-9)
        assert false_alarms[1, draw] == weight[~labels & (scores >= 0.3)].sum()
        assert misses[0, draw] == weight[labels & (scores < 0.1)].sum()


@pytest.mark.parametrize("separation", [0, 8])
def test_dropping_corners_barely_moves_a_draw(monkeypatch, separation):
    rows = shop(np.random.default_rng(0), 3000)
    labels = rows.labels
    scores = np.log(rows.scores["model"]) + separation * labels / 3
    resampler, sweep = Resampler(rows.groups, 200), Sweep.of(labels, scores)
    assert len(sweep.corners) > bootstrap.MOST_CORNERS
    thinned = resampler.ranking(labels, scores, sweep)
    monkeypatch.setattr(bootstrap, "MOST_CORNERS", 10**9)
    exact = resampler.ranking(labels, scores, sweep)
    for name in ("roc_auc", "pr_auc"):
        assert np.abs(thinned[name] - exact[name]).max() < 0.1 * exact[name].std()


def test_bundles_give_the_spread_of_single_customers():
    rows = shop(np.random.default_rng(0), 30_000)
    positives = Resampler(rows.groups, 2000).tally(rows.labels, 2)[1]
    expected = np.bincount(rows.groups, rows.labels).std() * np.sqrt(30_000)
    assert positives.std() == pytest.approx(expected, rel=0.05)


@pytest.mark.slow
def test_resampling_customers_covers_the_truth_and_resampling_rows_does_not():
    # A short run, so a wide margin; `make bench` has the full one.
    assert (coverage(shops=200, customers=400) > 0.9).all()
    assert (coverage(shops=200, customers=400, name_customers=False) < 0.88).all()


def test_students_t_is_scipys():
    degrees = np.array([2, 3, 9, 100])
    assert student_t(degrees) == pytest.approx(stats.t.ppf(0.975, degrees), rel=0.02)


def test_a_total_that_few_rows_carry_gets_a_wider_interval_than_the_plain_bootstrap():
    resampler = Resampler(np.arange(1000), 1000)
    for carried_by, wider in [(3, 1.46), (1000, 1.0)]:
        values = np.where(
            np.arange(1000) < carried_by, np.random.default_rng(0).random(1000) + 5, 0
        )
        found = Totals(resampler).range_of(values)
        plain = np.quantile(values @ resampler.weights[resampler.bundle], [0.025, 0.975])
        assert (found.high - found.low) / np.ptp(plain) == pytest.approx(wider, abs=0.06)


def test_periods_that_clearly_differ_widen_the_interval():
    rng, periods = np.random.default_rng(0), np.arange(2000) // 200
    values, resampler = (
        rng.normal(size=2000) + rng.normal(size=10)[periods],
        Resampler(np.arange(2000), 200),
    )
    found = Totals(resampler, periods).range_of(values)
    expected = stats.ttest_1samp(np.bincount(periods, values), 0).confidence_interval()
    assert (found.low, found.high) == pytest.approx(10 * np.array(expected), rel=0.01)


def test_drift_is_rarely_seen_where_there_is_none():
    rng = np.random.default_rng(0)

    def rate(customers, shift=0):
        rows = shop(rng, customers)
        return Rate.of(rows.scores["model"] + shift > 0.2, rows.groups)

    assert np.mean([rate(300).differs_from(rate(600)) for _ in range(300)]) <= 0.025
    assert rate(300, shift=0.08).differs_from(rate(600))
    assert not Rate.of(np.zeros(3), np.arange(3)).differs_from(Rate(0.2, 1000))


def test_months_of_few_customers_with_like_orders_warn_about_once_in_a_hundred():
    rng, who = np.random.default_rng(0), np.repeat(np.arange(12 * 50), 6)
    months, warned = np.split(np.arange(len(who)), 12), []
    for _ in range(400):  # A beta with these parameters gives a correlation of a third.
        happened = (rng.random(len(who)) < rng.beta(0.2, 1.8, 600)[who]).astype(float)
        rates = monthly_rates(happened, who, months)
        warned.append(any(rate.differs_from(Rate(0.1, 5000), 12) for rate in rates))
    assert np.mean(warned) <= 0.02


def test_a_new_metric_gets_an_interval_on_its_own_scale(monkeypatch):
    monkeypatch.setitem(RANKING_METRICS, "points", Metric("Points", lambda c: 100 * roc_auc(c)))
    rows = shop(np.random.default_rng(0), 200)
    found = lab.evaluate(rows.labels, rows.scores).models["model"].intervals
    assert found["points"].low == pytest.approx(100 * found["roc_auc"].low)
