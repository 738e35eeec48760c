"""Costs by row, capacities, baselines and the verdict, against sums done by hand."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest
from helpers import COSTS, shop
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import bookstore_lab as lab
from bookstore_lab.decisions.calibrator import Calibrator
from bookstore_lab.decisions.capacity import Queue
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.options import Capacity

ROWS = shop(4800)
TEST = ROWS[-960:]
CALLS = {"value": "value", "action_cost": 4, "success_rate": 0.25}
FIT = {"label": "y", "time": "at", "features": ["payment", "size"]}


def gain_of(rows):
    return (0.25 * rows.value * rows.y - 4).sum()


@pytest.fixture(scope="module")
def calls():
    return lab.cancel(ROWS, capacity="4/day", rule="payment=cash", **FIT, **CALLS)


def test_predict_gives_the_very_list_that_was_judged(calls, tmp_path):
    lab.save(calls, tmp_path / "m")
    listed = lab.to_frame(lab.predict(tmp_path / "m", TEST))
    assert list(listed)[-4:] == ["probability", "flagged", "expected_gain", "rank"]
    assert gain_of(listed[listed.flagged]) == approx(calls.savings["nobody"].value)
    assert listed.expected_gain.to_numpy() == approx(0.25 * listed.value * listed.probability - 4)
    place = listed.groupby(listed["at"].dt.date).expected_gain.rank(ascending=False)
    assert (listed["rank"] == place).all()
    assert (listed.flagged == (place <= 4) & (listed.expected_gain > 0)).all()


def test_every_baseline_meets_the_same_capacity(calls):
    def biggest(rows):
        return rows.sort_values("value").groupby(rows["at"].dt.date).tail(4)

    nobody = calls.baselines["nobody"].cost
    assert nobody - calls.baselines["rule"].cost == approx(
        gain_of(biggest(TEST[TEST.payment == "cash"]))
    )
    assert nobody - calls.baselines["everybody"].cost == approx(gain_of(TEST) * 4 / 24)
    assert all(counts.flagged <= 4 * 40 + 1e-6 for counts in calls.baselines.values())


def test_biggest_first_stops_where_it_stopped_paying_in_the_other_rows():
    rows = pd.DataFrame(
        {"y": [1, 0, 0, 0] * 2, "value": [90, 50, 20, 10, 95, 89, 91, 10], "p": 0.3}
    )
    rows["part"] = ["validation"] * 4 + ["test"] * 4
    result = lab.evaluate(rows, label="y", score="p", split="part", value="value", action_cost=5)
    assert (result.baselines["biggest"].tp, result.baselines["biggest"].fp) == (1, 1)


def test_the_verdict_comes_first_and_states_what_a_manager_needs(calls):
    listed = lab.to_frame(lab.predict(calls, TEST)).query("flagged")
    found, text = lab.to_dict(calls), " ".join(repr(calls).split())
    assert found["break_even_success_rate"] == approx(
        4 * len(listed) / listed.value[listed.y].sum()
    )
    assert found["saving_per_1000_rows"] == approx(found["savings"][found["rival"]]["value"] / 0.96)
    assert text.startswith("Verdict")
    for words in ("for each 1,000 rows", "acting works 25%", "at most 4 a day", "breaks even"):
        assert words in text
    assert "threshold 0.5" not in text and "sweep" not in text
    assert found["sweep"] and found["models"]["blend"]["at_half"]


def test_details_bring_back_the_teaching_tables(run):
    ROWS[:900].to_csv("s.csv", index=False)
    out = run("evaluate s.csv --label y --score risk --details").out
    assert out.startswith("Verdict") and "threshold 0.5" in out and "threshold sweep" in out


def test_flat_costs_are_the_simplest_case():
    rows = ROWS.assign(alarm=4, miss=21)
    ways = [
        {"false_alarm_cost": 4, "miss_cost": 21},
        {"false_alarm_cost": "alarm", "miss_cost": "miss"},
        {"value": 100, "action_cost": 4, "success_rate": 0.25},
    ]
    first, *others = (lab.cancel(rows[:1500], **FIT, **way) for way in ways)
    assert all(
        (r.decision, r.verdict.saving) == (first.decision, first.verdict.saving) for r in others
    )
    # The column was flat in training, but a new row's own cost must still count.
    new = rows[:2].assign(payment="card", miss=[21, 5000])
    assert lab.to_frame(lab.predict(others[0], new)).flagged.tolist() == [False, True]


@pytest.mark.parametrize("distort", [lambda p: p**3, lambda p: 40 * p - 7, np.sqrt])
def test_scores_from_elsewhere_are_calibrated_before_they_meet_money(distort):
    result = lab.evaluate(ROWS.y, distort(ROWS.risk), **CALLS | {"value": ROWS.value})
    best = gain_of(ROWS[0.25 * ROWS.value * ROWS.risk > 4])
    assert result.savings["nobody"].value == approx(best, rel=0.05)


def test_a_shape_that_no_sigmoid_fits_gets_isotonic_regression():
    rng = np.random.default_rng(0)
    scores = rng.random(40_000)
    risk = np.select([scores < 0.3, scores < 0.7], [0.02, 0.5], 0.55)
    fitted = Calibrator.fit(Sweep.of(rng.random(len(scores)) < risk, scores))
    assert fitted.transform([0.15, 0.4, 0.85]) == approx([0.02, 0.5, 0.55], abs=0.03)


@pytest.mark.parametrize("options", [{}, {"threshold": 0}, {"capacity": 1}])
def test_a_row_that_can_never_pay_is_never_flagged(options):
    result = lab.cancel(ROWS[:1000], **FIT, **CALLS, **options)
    listed = lab.to_frame(lab.predict(result, TEST.assign(value=np.tile([16, -5, 9000], 320))))
    assert listed.flagged.tolist() == [False, False, True] * 320


@pytest.mark.parametrize(("bad", "problem"), [("", "is empty"), ("12x", "not a finite number")])
def test_a_bad_cost_names_its_row(bad, problem):
    rows = ROWS[:200].astype({"value": str})
    rows.loc[6, "value"] = bad
    with pytest.raises(lab.InputError, match=f"'value' (is )?{problem} in row 7"):
        lab.evaluate(rows, label="y", score="risk", **CALLS)


def test_a_cost_that_gives_the_label_away_is_refused():
    rows = ROWS.assign(value=ROWS.value * ROWS.y)
    for judge in (
        lambda: lab.cancel(rows, **FIT, **CALLS),
        lambda: lab.evaluate(rows, label="y", score="risk", **CALLS),
    ):
        with pytest.raises(lab.InputError, match="'value' gives the answer away"):
            judge()


@given(
    st.lists(
        st.tuples(st.integers(0, 3), st.integers(0, 20), st.booleans()), min_size=1, max_size=40
    ),
    st.sampled_from(["day", "week"]),
)
def test_a_periods_places_are_filled_by_the_highest_and_never_exceeded(rows, period):
    rows = pd.DataFrame(rows, columns=["priority", "day", "wanted"])
    times = np.datetime64("2025-01-06") + rows.day.to_numpy().astype("m8[D]")  # a Monday
    queue = Queue(rows.wanted.to_numpy(), rows.priority.to_numpy(float), Capacity(2, period), times)
    rows["served"], rows["share"] = queue.served(), queue.shared_out()
    assert not rows.served[~rows.wanted].any()
    for _, line in rows[rows.wanted].groupby(rows.day // (7 if period == "week" else 1)):
        assert sorted(line.priority[line.served]) == sorted(line.priority)[-2:]
        assert line.share.sum() == approx(line.served.sum())


def test_a_file_sorted_by_its_outcome_wins_no_ties():
    times = np.repeat(np.arange(200), 10).astype("M8[D]")
    counts = lab.evaluate(
        ([1] * 5 + [0] * 5) * 200, np.full(2000, 0.5), time=times, capacity="5/day"
    ).decision.counts
    assert (counts.flagged, counts.precision) == (1000, approx(0.5, abs=0.05))


def test_a_capacity_binds_the_judged_rows_and_the_rule_is_scaled_down_to_it():
    kinds = [
        ("validation", 1, 0.9, 1),
        ("validation", 0, 0.1, 0),
        ("test", 1, 0.9, 1),
        ("test", 0, 0.9, 0),
        ("test", 0, 0.1, 0),
    ]
    rows = pd.DataFrame(
        np.repeat(kinds, [20, 80, 21, 39, 40], axis=0), columns=["part", "y", "p", "r"]
    )
    result = lab.evaluate(
        rows, label="y", score="p", split="part", rule="r=1", capacity="20%", **COSTS
    )
    assert (result.decision.counts.flagged, result.baselines["rule"].tp) == (0, 20)
    assert (result.verdict.rival, result.verdict.saving.value) == ("rule", approx(-20 * 40))
    assert "Ties leave 20 places" in result.warnings[-1]


def test_predict_rounds_a_share_up(orders):
    result = lab.cancel(orders, capacity="1%")
    assert lab.to_frame(lab.predict(result, orders[:150])).flagged.sum() == 2
    assert lab.to_frame(lab.predict(result, orders[:150], capacity=0.04)).flagged.sum() == 6


@pytest.mark.parametrize(
    "planted", ["payment == 'cash' and size > 0", "payment == 'bank' or size > 1.3"]
)
def test_a_planted_rule_is_found_can_be_pasted_and_is_recommended(planted):
    holds = ROWS.eval(planted)
    rows = ROWS.assign(y=np.random.default_rng(1).random(len(ROWS)) < np.where(holds, 0.5, 0.02))
    result = lab.cancel(rows, **FIT, **COSTS)
    pasted = lab.cancel(rows, rule=result.found_rule, **FIT, **COSTS)
    assert pasted.baselines["rule"] == result.baselines["found_rule"]
    assert pasted.baselines["rule"].flagged == approx(holds[-960:].sum(), rel=0.05)
    assert result.verdict.found_rule_share == approx(1, abs=0.05)
    assert "We recommend the found rule" in lab.to_dict(result)["verdict"]


def test_the_model_is_recommended_where_no_short_rule_comes_close():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(3000, 6)), columns=list("abcdef"))
    rows["y"] = rows.sum(axis=1) + rng.normal(size=3000) > 1
    result = lab.cancel(rows, label="y", features=list("abcdef"), false_alarm_cost=1, miss_cost=1)
    assert result.verdict.recommended == "model"
    assert result.verdict.found_rule_share < 0.7


def test_rows_needed_is_the_usual_sample_size(cancelled):
    saving = cancelled.savings["rule"]
    error = (saving.high - saving.low) / 3.92
    assert cancelled.verdict.rows_needed == approx(
        4673 * (2.8 * error / saving.value) ** 2, rel=0.05
    )


def test_the_verdict_says_when_a_few_rows_decide_it():
    value = np.where(ROWS.index == ROWS.y.idxmax(), 1e7, ROWS.value.clip(upper=200))
    for values, said in [(value, True), (value.clip(max=200), False)]:
        result = lab.evaluate(ROWS.y, ROWS.risk, **CALLS | {"value": values})
        assert ("few rows with large amounts" in lab.to_dict(result)["verdict"]) == said


def test_every_printed_threshold_gives_the_decision_that_was_judged():
    rng = np.random.default_rng(0)
    scores = rng.integers(7, size=1200) / 6
    labels, parts = rng.random(1200) < scores, np.tile(["validation", "test"], 600)
    costs = {"false_alarm_cost": 3, "miss_cost": 25, "split": parts}
    result = lab.evaluate(labels, scores, details=True, **costs)
    (printed,) = re.findall(r"^score at (\S+)", repr(result), re.M)
    assert printed == "0.1666"
    assert (
        lab.evaluate(labels, scores, threshold=float(printed), **costs).decision == result.decision
    )


@pytest.mark.parametrize("options", [{}, {"capacity": 0.2}, {"time": ROWS["at"]}, {"step": 0.05}])
def test_what_if_gives_what_a_new_run_gives(options):
    jitter = np.random.default_rng(0).random((2, len(ROWS))) / 4
    given = ROWS.y, {"a": ROWS.risk + jitter[0], "b": ROWS.risk + jitter[1]}
    options = options | {"rule": ROWS.payment == "cash", "draws": 200}
    scenarios = lab.evaluate(*given, **options, **COSTS).what_if()
    for alarm, miss in [(10, 40), (1, 500), (7, 5)]:
        ours = [one for one in scenarios if one.ratio <= alarm / miss * (1 + 1e-12)][-1]
        run = lab.evaluate(*given, false_alarm_cost=alarm, miss_cost=miss, **options)
        assert (ours.tp, ours.fp) == (run.decision.counts.tp, run.decision.counts.fp)
        assert ours.intervals["rule"][0] * (alarm + miss) == approx(
            run.savings["rule"].low, rel=0.1, abs=20
        )


def test_two_classes_can_promise_a_precision():
    rng = np.random.default_rng(0)
    scores = rng.random(6000)
    result = lab.evaluate(rng.random(6000) < scores, scores, min_precision=0.8)
    assert 0.6 < result.routing.threshold < 0.68  # The precision above t is (1 + t) / 2.
    assert result.routing.precision.value == result.decision.counts.precision >= 0.8
    assert "No threshold can promise" in repr(lab.evaluate(ROWS.y, ROWS.risk, min_precision=0.9))


@pytest.mark.parametrize("typed", [True, False])
def test_a_day_is_the_files_own_day(calls, typed):
    day = TEST[:24].assign(value=5000, at=TEST["at"][:24].dt.tz_localize("America/Los_Angeles"))
    listed = lab.to_frame(lab.predict(calls, day if typed else day.astype({"at": str})))
    assert listed.flagged.sum() == 4


def test_one_days_file_gets_a_days_share_of_a_weekly_capacity():
    weekly = lab.cancel(ROWS[:1500], capacity="21/week", **FIT, **CALLS)
    day = TEST[:24].assign(value=5000 + np.arange(24))
    assert lab.to_frame(lab.predict(weekly, day)).flagged.sum() == 3
    assert lab.to_frame(lab.predict(weekly, day, capacity="21/week")).flagged.sum() == 21


@pytest.mark.parametrize("name", ["Terms and Conditions", "Buyer's $pay", "day"])
def test_a_found_rule_survives_the_shell_whatever_its_column(name):
    holds = ROWS.payment == "cash"
    rows = pd.DataFrame(
        {name: np.where(holds, "2025-03-01", "2025-01-01") if name == "day" else ROWS.payment}
    )
    rows["y"] = np.random.default_rng(0).random(len(rows)) < np.where(holds, 0.5, 0.02)
    result = lab.cancel(rows[:1500], label="y", features=name, **COSTS)
    option = re.search(r"found is (.*)\. It gets 100%", lab.to_dict(result)["verdict"])[1]
    assert shlex.split(option) == ["--rule", result.found_rule]
    pasted = lab.cancel(rows[:1500], label="y", features=name, rule=result.found_rule, **COSTS)
    assert pasted.baselines["rule"] == result.baselines["found_rule"]


def test_what_is_recommended_never_costs_more_than_the_rival():
    for seed in range(12):
        result = lab.evaluate(
            shop(500, seed), label="y", score="risk", features="size", draws=100, **CALLS
        )
        costs = {name: counts.cost for name, counts in result.baselines.items()}
        assert costs.get(result.verdict.recommended, -np.inf) <= costs[result.verdict.rival]
