import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics as reference
from sklearn.isotonic import IsotonicRegression

from bookstore_lab.decisions.costs import RowCosts
from bookstore_lab.metrics.calibration import calibration, suitable_edges, wilson
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.metrics.scores import all_metrics
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.metrics.thresholds import (
    cheapest_thresholds,
    convex_hull,
    extremes,
    shortened,
    worth_showing,
)

# Eleven possible scores, so nearly every row is tied with another.
tied_rows = (
    st.lists(st.tuples(st.booleans(), st.integers(0, 10)), min_size=2, max_size=60)
    .filter(lambda rows: len({label for label, _ in rows}) == 2)
    .map(lambda rows: (np.array([r[0] for r in rows]), np.array([r[1] / 10 for r in rows])))
)
any_costs = st.builds(RowCosts, *[st.sampled_from([0.1, 0.3, 1, 3, 40, 1000])] * 2)


def sweep_of(labels, scores):
    return Sweep.of(np.array(labels, bool), np.array(scores, float))


@given(tied_rows)
def test_metrics_agree_with_scikit_learn(rows):
    expected = {
        "roc_auc": reference.roc_auc_score(*rows),
        "pr_auc": reference.average_precision_score(*rows),
        "log_loss": reference.log_loss(*rows),
        "brier": reference.brier_score_loss(*rows),
    }
    found = all_metrics(Sweep.of(*rows))
    assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-9)


@given(tied_rows, st.integers(0, 11))
def test_counts_agree_with_scikit_learn(rows, tenths):
    labels, flagged = rows[0], rows[1] >= tenths / 10
    tn, fp, fn, tp = reference.confusion_matrix(labels, flagged).ravel()
    counts = Sweep.of(*rows).counts_at(tenths / 10)
    assert counts == Counts(tp, fp, fn, tn) == Counts.of(labels, flagged)
    assert counts.f1 == pytest.approx(reference.f1_score(labels, flagged, zero_division=0))


@given(tied_rows, any_costs, st.sampled_from([None, 0.1]))
def test_the_chosen_threshold_is_the_cheapest_and_of_equals_the_highest(rows, costs, step):
    labels, scores = rows
    every = [scores >= tenths / 10 for tenths in range(12)]
    bills = np.array([costs.total(labels, flagged) for flagged in every])
    threshold = cheapest_thresholds(Sweep.of(*rows), extremes(True), step).at(costs.ratio)
    highest = np.flatnonzero(np.isclose(bills, bills.min(), rtol=1e-13))[-1]
    assert ((scores >= threshold) == every[highest]).all()


@given(any_costs)
def test_the_thresholds_shown_hold_the_cheapest_for_any_costs(costs):
    rng = np.random.default_rng(0)
    scores = rng.beta(1, 4, 5_000)
    sweep = Sweep.of(rng.random(len(scores)) < scores, scores)
    shown = [*worth_showing(sweep, None), *extremes(True)]
    assert shortened(cheapest_thresholds(sweep, extremes(True)).at(costs.ratio), sweep) in shown
    assert len(shown) < 400


def test_the_hull_of_a_long_curve_gives_the_rates_of_isotonic_regression():
    rng = np.random.default_rng(0)
    scores = rng.random(60_000)
    labels = rng.random(len(scores)) < scores
    _, tp, fp = convex_hull(Sweep.of(labels, scores))
    expected = np.unique(IsotonicRegression().fit_transform(scores, labels).round(12))
    assert (np.diff(tp) / np.diff(tp + fp))[::-1] == pytest.approx(expected)


@given(st.lists(st.floats(-1e6, 1e6), min_size=2, max_size=20))
def test_a_shortened_threshold_flags_the_same_rows(scores):
    scores = np.array(scores)
    short = shortened(float(scores[0]), Sweep.of(np.arange(len(scores)) == 0, scores))
    assert ((scores >= short) == (scores >= scores[0])).all()


@pytest.mark.parametrize(
    ("tp", "fp", "cost"),
    [(204, 4861, 14583), (141, 1807, 7941), (100, 1088, 7424), (40, 433, 7859), (0, 5, 8175)],
)
def test_the_posts_sweep_costs(tp, fp, cost):
    assert RowCosts(3, 40).of_mistakes(fp, 204 - tp) == cost


@pytest.mark.parametrize(
    ("cells", "accuracy", "precision", "recall", "cost"),
    [
        ((112, 922, 86, 3567), 0.785, 0.108, 0.566, 6206),
        ((118, 976, 80, 3513), 0.775, 0.108, 0.596, 6128),
    ],
)
def test_the_posts_decisions(cells, accuracy, precision, recall, cost):
    c = Counts(*cells)
    found = (c.accuracy, c.precision, c.recall, RowCosts(3, 40).of_mistakes(c.fp, c.fn))
    assert found == pytest.approx((accuracy, precision, recall, cost), abs=0.0005)


def test_the_posts_trees_at_one_half():
    c = Counts(3, 8, 195, 4481)
    assert (c.precision, c.recall, c.f1) == pytest.approx((0.273, 0.015, 0.029), abs=0.0005)


def test_nothing_flagged_has_no_precision():
    counts = Counts.of(np.array([True, False, True]), np.zeros(3, bool))
    assert (counts.precision, counts.recall, counts.f1) == (None, 0, 0)


def test_the_exact_sweep_finds_a_gap_that_steps_miss():
    sweep = sweep_of([0, 0, 1, 1], [0, 0.061, 0.062, 1])
    assert cheapest_thresholds(sweep, extremes(True)).at(3 / 40) == 0.062


@given(st.integers(0, 50), st.integers(1, 50))
def test_wilson_agrees_with_scipy(positives, negatives):
    expected = binomtest(positives, positives + negatives).proportion_ci(method="wilson")
    assert wilson(positives, positives + negatives) == pytest.approx(tuple(expected), abs=1e-9)


def test_band_edges():
    low, empty, top = calibration(sweep_of([0, 1, 1], [0.1, 0.6, 1]), [0, 0.3, 0.6, 1])
    assert (low.rows, low.actual_low, round(low.actual_high, 3)) == (1, 0, 0.793)
    assert (empty.rows, empty.predicted, empty.actual) == (0, None, None)
    assert (top.rows, top.predicted, top.actual) == (2, 0.8, 1)


@pytest.mark.parametrize("rate", [0.001, 0.5])
def test_bands_suit_the_scores(rate):
    rng = np.random.default_rng(0)
    scores = rng.beta(2, 2 / rate - 2, 300_000)
    sweep = Sweep.of(rng.random(len(scores)) < scores, scores)
    rows = [band.rows for band in calibration(sweep, suitable_edges(sweep))]
    assert len(rows) >= 8
    assert sum(rows) == len(scores)
    assert max(rows) < 0.25 * len(scores)
