"""At any costs that the reader types, the page says what the command would."""

import re
from functools import partial

import pytest
from helpers import COSTS, shop

import bookstore_lab as lab
from bookstore_lab.render import verdict
from bookstore_lab.spelling import money

slow = partial(pytest.param, marks=pytest.mark.slow)
TYPED = [(10, 40), (2.5, 12.5), (0.125, 7), (1, 100_000), (1000, 1), (0.0001, 0.0007)]


def retype(tab, **fields):
    for name, number in fields.items():
        tab.type(f"#verdict [data-cost={name}]", str(number))


def assert_same_verdict(tab, result):
    assert tab.texts("#headline") == [verdict.headline(result)]
    assert tab.texts("#verdict .assumed") == [verdict.costs_assumed(result)]
    assert tab.texts("[data-show=model]") == [result.decision.model]
    counts, currency = result.decision.counts, result.setup.goal.costs.currency
    assert tab.texts("[data-show=outcome]") == [
        f"catches {counts.tp:,} with {counts.fp:,} false alarms, and costs "
        + money(counts.cost, currency)
    ]
    savings = [result.savings[n] for n in ("rule", "nobody", "everybody") if n in result.savings]
    assert tab.texts("#retyped-savings b") == [money(one.value, currency) for one in savings]
    for text, one in zip(tab.texts("#retyped-savings .figure small"), savings, strict=True):
        ends = re.search(r"about (\S+) to (\S+)\)", text.replace(",", "")).groups()
        slack = (
            0.02 * (one.high - one.low) + 0.5 * (max(-one.low, one.high) >= 100) + 0.005
        )  # with rounding
        assert list(map(float, ends)) == pytest.approx([one.low, one.high], abs=slack)


def test_the_lab_at_other_costs(tab, cancelled):
    tab.open(cancelled)
    tab.reveal()
    assert tab.texts("#headline") == [verdict.headline(cancelled)]
    retype(tab, falseAlarm=10)
    expected = lab.cancel(false_alarm_cost=10)
    assert expected.verdict.saving.value < 0 < cancelled.verdict.saving.value
    assert_same_verdict(tab, expected)
    assert tab.texts("[data-show=chosen]") == [f"{expected.decision.threshold:.2f}"]
    assert tab.texts(".on-test [data-show]") == [verdict.headline(expected)]
    retype(tab, falseAlarm=3)
    assert tab.texts("#headline") == [verdict.headline(cancelled)]


@pytest.mark.parametrize(
    "options",
    [
        {"score": ["weak", "strong"], "rule": "hint>0.2", "currency": "EUR"},
        slow({"score": "risk"}),
        slow({"score": "risk", "rule": "hint>0.2", "capacity": 0.1}),
        slow({"score": ["weak", "risk"], "split": "part"}),
        slow({"score": "risk", "customer": "shop"}),
    ],
)
def test_scores_from_elsewhere_at_other_costs(tab, scored, options):
    rows = scored.assign(
        part=["validation", "test"] * 1500, shop=[f"s{n}" for n in range(15)] * 200
    )
    evaluate = partial(lab.evaluate, rows, label="y", **options)
    tab.open(evaluate(**COSTS))
    for false_alarm, miss in TYPED:
        retype(tab, falseAlarm=false_alarm, miss=miss)
        assert_same_verdict(tab, evaluate(false_alarm_cost=false_alarm, miss_cost=miss))


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"time": "at", "capacity": "3/day"}])
def test_own_columns_at_another_value_and_success_rate(tab, options):
    cancel = partial(lab.cancel, shop(3000), label="y", features=["payment", "size"], **options)
    tab.open(cancel(value=100, action_cost=2, success_rate=0.2))
    for value, success in [(60, 20), (25.5, 35)]:
        retype(tab, value=value, success=success)
        assert_same_verdict(tab, cancel(value=value, action_cost=2, success_rate=success / 100))
    assert "The found rule is left out" in tab.texts("#verdict")[0]


def test_with_no_draws_it_claims_nothing_about_luck(show, scored):
    evaluate = partial(lab.evaluate, scored, label="y", score="risk", miss_cost=40, draws=0)
    page = show(evaluate(false_alarm_cost=3))
    page.fill("#verdict [data-cost=falseAlarm]", "7")
    assert page.inner_text("#headline") == verdict.headline(evaluate(false_alarm_cost=7))


def test_a_decimal_comma_is_read_and_a_doubtful_cost_is_refused(show, margins):
    page, field = show(margins), "#verdict [data-cost=falseAlarm]"
    page.fill(field, "2,5")
    for typed in ("1,000", "-1", "0", "abc", "", "1e999"):
        page.fill(field, typed)
        assert "above zero" in page.inner_text("#verdict .problem")
        assert "a false alarm costs 2.50 and" in page.inner_text("#verdict .assumed")
    page.click("[data-reset]")
    assert page.inner_text("#headline") == verdict.headline(margins)
    assert page.input_value("#controls [data-cost=falseAlarm]") == "3"
