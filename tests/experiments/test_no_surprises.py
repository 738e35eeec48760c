"""Nothing is dropped, replaced or ignored in silence, and ordinary columns work."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import COSTS, shop
from pytest import approx

import bookstore_lab as lab

ROWS = shop(1500)
OWN = {"label": "y", "features": ["payment", "value"], **COSTS}


def test_an_option_takes_effect_or_is_refused(cancelled):
    with pytest.raises(lab.InputError, match="no option 'threshold'"):
        lab.predict(cancelled, ROWS, threshold=0.5)
    with pytest.raises(lab.InputError, match="no option 'predicted'"):
        lab.cancel(predicted="x")
    with pytest.raises(lab.InputError, match="--outcome-delay needs each row's time"):
        lab.cancel(ROWS, outcome_delay=3, **OWN)
    with pytest.raises(lab.InputError, match="no column 'knwon'"):
        lab.cancel(ROWS, time="at", outcome_time="knwon", **OWN)
    with pytest.raises(lab.InputError, match="--step does not apply"):
        lab.evaluate([0, 1], predicted=[0, 1], step=0.1)


def test_a_date_is_a_number():
    late = np.random.default_rng(0).random(1500) < np.linspace(0, 1, 1500)
    rows = ROWS.assign(signup=ROWS["at"].astype(str), y=late)
    assert lab.cancel(rows, label="y", features="signup").models["blend"].roc_auc > 0.78


def test_a_feature_in_another_unit_is_named_with_both_ranges():
    result = lab.cancel(ROWS, **OWN)
    assert lab.predict(result, ROWS[:200]).warnings == ()
    warning = lab.predict(result, ROWS[:200].assign(value=np.linspace(1000, 90_000, 200))).warnings[
        0
    ]
    assert (
        "'value' runs from 1,000 to 90,000 here, but nearly all training rows lay between"
        in warning
    )


def test_a_feature_that_was_empty_in_training_is_ignored_and_said_to_be(tmp_path):
    lab.save(lab.cancel(ROWS.assign(note=None), add_feature="note", **OWN), tmp_path / "m")
    empty, filled = (lab.predict(tmp_path / "m", ROWS.assign(note=note)) for note in (None, "gift"))
    assert lab.to_frame(empty).probability.equals(lab.to_frame(filled).probability)
    assert "'note' was empty in every training row" in filled.warnings[0]


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"features": ["ItemCount", "rare"]}])
def test_a_million_rows_with_a_feature_filled_in_three(orders, options):
    rows = orders.sample(1_000_000, replace=True, random_state=0, ignore_index=True)
    rows = rows.assign(CustomerId=rows.index // 3, rare=np.where(rows.index % 400_000, np.nan, 1.5))
    assert lab.cancel(rows, add_feature="rare", draws=0, **options).models["trees"].roc_auc > 0.5


def test_the_confidence_in_a_predicted_label_is_not_taken_for_a_probability():
    risk = np.random.default_rng(0).beta(1, 2, 1000)
    rows = pd.DataFrame({"y": np.random.default_rng(1).random(1000) < risk, "risk": risk})
    rows = rows.assign(y_pred=risk > 0.5, sure=np.maximum(risk, 1 - risk))
    with pytest.raises(lab.InputError, match=r"confidence.*--predicted 'y_pred'"):
        lab.evaluate(rows, label="y", score="sure")
    assert "confidence" in lab.evaluate(rows.y, rows.sure).warnings[0]
    both = lab.evaluate(rows, label="y", score="sure", predicted="y_pred")
    assert both.models["sure"].metrics == approx(lab.evaluate(rows.y, risk).models["score"].metrics)


@pytest.mark.parametrize("turn", [lambda risk: 850 - 1000 * risk, lambda risk: 1 - risk])
def test_lower_can_be_riskier(turn):
    assert "--lower-is-riskier" in " ".join(lab.evaluate(ROWS.y, turn(ROWS.risk)).warnings)
    turned = lab.evaluate(ROWS.y, turn(ROWS.risk), lower_is_riskier=True, **COSTS)
    assert turned.models["score"].roc_auc == lab.evaluate(ROWS.y, ROWS.risk).models["score"].roc_auc
    assert "Lower is riskier" in repr(turned)


def test_a_day_with_no_positive_still_has_counts_and_a_cost(run):
    Path("s.csv").write_text("y,p\n0,0.1\n0,0.9\n0,0.6\n")
    command = (
        "evaluate s.csv --label y --score p --threshold 0.5 --false-alarm-cost 3 --miss-cost 40"
    )
    found = run(command, "--json", "--out", "figures", "--html", "page.html").json
    assert (found["decision"]["fp"], found["decision"]["cost"]) == (2, 6)
    assert found["models"]["p"]["roc_auc"] is None
    assert run(command, "--details").status == 0


def test_probabilities_a_rounding_error_past_one_are_clipped():
    model = lab.evaluate([1, 0, 0], [1.00001, 0.5, -1e-9]).models["score"]
    assert model.metrics["brier"] == approx(0.25 / 3)


@pytest.mark.parametrize(
    ("spelling", "new"),
    [
        ({"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y %H:%M"}, "2.500;05.08.2025 10:00"),
        ({"sep": ";", "date_format": "%m/%d/%Y %H:%M"}, "2,500;08/05/2025 10:00"),
    ],
)
def test_a_model_remembers_the_spelling_that_was_inferred(run, spelling, new):
    ROWS.to_csv("old.csv", index=False, **spelling)
    run(
        "cancel --orders old.csv --label y --time at --features value --value value",
        "--action-cost",
        1,
        "--save",
        "m",
    )
    Path("new.csv").write_text(f"value;at\n{new}\n")
    found = run("predict m new.csv --output out.parquet --json").json
    assert found["periods"][1]["name"] == "2025-08"
    (row,) = pd.read_parquet("out.parquet").itertuples()
    assert row.expected_gain == approx(2500 * row.probability - 1)


def test_an_ambiguous_number_in_a_rule_is_refused(run):
    ROWS.to_csv("s.csv", index=False, sep=";", decimal=",")
    assert run("evaluate s.csv --label y --score risk --rule value>1.500").refuses("1.5 or 1500")


def test_a_float32_is_compared_at_its_own_precision():
    rows = pd.DataFrame({"y": [1, 1, 0], "p": np.float32([0.7, 0.7, 0.1])})
    result = lab.evaluate(rows, label="y", score="p", threshold=0.7, rule="p>=0.7")
    assert result.decision.counts.tp == result.baselines["rule"].tp == 2


@pytest.mark.parametrize("stray", ["none", "in the history", "among the new rows"])
def test_a_history_that_ends_early_is_refused(orders, stray):
    model = lab.cancel(orders, threshold=0.1, draws=0)
    history, new = orders[:3700], orders[3850:]
    old_row = orders[:1].assign(OrderedAtUtc=pd.Timestamp("2015-01-01", tz="UTC"))
    history = pd.concat([old_row, history]) if stray == "in the history" else history
    new = pd.concat([old_row, new]) if stray == "among the new rows" else new
    with pytest.raises(lab.InputError, match=r"history ends on 2026-09.*--allow-gap"):
        lab.predict(model, new, history=history)
    accepted = lab.predict(model, new, history=history, allow_gap=True)
    assert "The history ends at 2026-09" in " ".join(repr(accepted).split())


def test_one_old_row_does_not_pass_for_a_whole_history(orders):
    model = lab.cancel(orders, threshold=0.1, draws=0)
    with pytest.raises(lab.InputError, match="none between 2024-11"):
        lab.predict(model, orders[3900:], history=pd.concat([orders[:1], orders[3000:3900]]))


def test_stray_quotes_lose_no_review(run, reviews):
    rows = [f"{topic}\t{text}" for topic, text in zip(reviews.Topic, reviews.Text, strict=True)]
    rows[20], rows[120] = 'Price\t"next day, they said', 'Price\tthe screen is not 27"'
    Path("r.tsv").write_text("\n".join(["Topic\tText", *rows]))
    splits = run("topics --reviews r.tsv --json").json["splits"]
    assert sum(part["rows"] for part in splits.values() if part) == 400
