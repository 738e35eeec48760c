"""Each check accepts a right answer, and names the mistake in a wrong one."""

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix

from bookstore_lab.options import DEFAULT_SEED
from bookstore_lab.teaching import checks
from data_gen import generate_reviews


def counts(cancelled, risk, threshold):
    cells = confusion_matrix(cancelled, risk >= threshold).ravel()
    return dict(zip(("tn", "fp", "fn", "tp"), cells, strict=True))


def sweep_with(cost):
    return lambda y, risk, thresholds, a, m: [cost(counts(y, risk, t), a, m) for t in thresholds]


def counter_with(counts_for):
    """`counts_for(order, other)` says whether the other order counts for this one."""

    def counter(orders):
        rows = list(orders.itertuples())
        return [sum(bool(counts_for(order, other)) for other in rows) for order in rows]

    return counter


def same(order, other):
    return order.CustomerId == other.CustomerId and other.IsCancelled


def known(order, other):
    return other.CancelledAtUtc < order.OrderedAtUtc


PAST_ONLY = counter_with(lambda a, b: same(a, b) and known(a, b))


def test_right_answers_are_accepted(capsys):
    checks.check_counts(counts)
    checks.check_sweep(sweep_with(lambda c, a, m: a * c["fp"] + m * c["fn"]))
    checks.check_earlier_cancellations(PAST_ONLY)
    assert capsys.readouterr().out.count("Correct") == 3


@pytest.mark.parametrize(
    ("answer", "hint"),
    [
        (lambda y, r, t: None, "Return a dict"),
        (lambda y, r, t: counts(y, r, t) | {"tp": y}, "one number"),
        (lambda y, r, t: counts(y, r, t + 1e-6), "use >="),
        (lambda y, r, t: counts(r >= t, y, 1), "swapped"),
        (lambda y, r, t: counts(y, -r, -t), "low risks"),
        (lambda y, r, t: counts(~y, -r, -t), "Positive means cancelled"),
        (lambda y, r, t: counts(y, r, 0.5), "You use 0.5"),
        (lambda y, r, t: counts(y, r, t) | {"tn": 8}, "add up to 10"),
    ],
)
def test_wrong_counts_are_explained(answer, hint):
    with pytest.raises(checks.NotYet, match=hint):
        checks.check_counts(answer)


@pytest.mark.parametrize(
    ("answer", "hint"),
    [
        (lambda *_: None, "returns nothing"),
        (lambda *_: 6, "one cost for each threshold"),
        (sweep_with(lambda c, a, m: c), "one cost for each threshold"),
        (sweep_with(lambda c, a, m: m * c["fp"] + a * c["fn"]), "swapped"),
        (sweep_with(lambda c, a, m: 3 * c["fp"] + 40 * c["fn"]), "You use 3 and 40"),
        (sweep_with(lambda c, a, m: a * (c["fp"] + c["tp"]) + m * c["fn"]), "charge for a TP"),
        (sweep_with(lambda c, a, m: c["fp"] + c["fn"]), "Multiply"),
    ],
)
def test_wrong_sweeps_are_explained(answer, hint):
    with pytest.raises(checks.NotYet, match=hint):
        checks.check_sweep(answer)


@pytest.mark.parametrize(
    ("answer", "hint"),
    [
        (lambda orders: orders.groupby("CustomerId").cumcount(), "not orders"),
        (lambda orders: orders.groupby("CustomerId").IsCancelled.cumsum(), "its own"),
        (lambda orders: orders.groupby("CustomerId").IsCancelled.shift(), "NaN"),
        (counter_with(lambda a, b: same(a, b) and a.Index != b.Index), "later order"),
        (counter_with(lambda a, b: same(a, b) and b.Index < a.Index), "nobody knew"),
        (counter_with(lambda a, b: same(a, b) and b.CancelledAtUtc <= a.OrderedAtUtc), "use <"),
        (counter_with(known), "same customer"),
        (lambda orders: np.zeros(len(orders)), "so it counts"),
        (lambda orders: np.minimum(PAST_ONLY(orders), 1), "every cancellation"),
        (lambda orders: PAST_ONLY(orders.sort_values("OrderedAtUtc")), "order of the rows"),
    ],
)
def test_a_counter_that_peeks_or_miscounts_is_explained(answer, hint):
    with pytest.raises(checks.NotYet, match=hint):
        checks.check_earlier_cancellations(answer)


def test_the_truth_about_the_labels_is_shown_only_after_a_fair_answer(capsys):
    reviews, truth = generate_reviews(DEFAULT_SEED)
    is_wrong = reviews.Topic != truth.TrueTopic
    wrong, right = list(reviews.index[is_wrong]), list(reviews.index[~is_wrong])
    mistakes = reviews.loc[wrong[:10] + right[:29] + wrong[10:11]]
    for marked, estimate, hint in [
        ([], None, "Read the 20"),
        ([right[28]], 2, "not one of"),
        (wrong[:10], None, "Now estimate"),
        (wrong[:10], 10, "same share"),
        (wrong[:10] + right[:5], 30, f"5 of your 20 .* row {right[0]} again"),
    ]:
        with pytest.raises(checks.NotYet, match=hint):
            checks.check_wrong_labels(mistakes, marked, estimate)
    assert capsys.readouterr().out == ""
    checks.check_wrong_labels(mistakes, wrong[:9], 18)
    shown = capsys.readouterr().out
    assert "19 of your 20" in shown and f"row {wrong[9]} is" in shown and "There are 11." in shown
