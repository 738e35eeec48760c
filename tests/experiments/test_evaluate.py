from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import COSTS

import bookstore_lab as lab

SCORED = "evaluate s.csv --label y --score p --json"
PRICED = f"{SCORED} --false-alarm-cost 3 --miss-cost 40"


def write(labels, scores):
    rows = [f"{label},{score}" for label, score in zip(labels, scores, strict=True)]
    Path("s.csv").write_text("\n".join(["y,p", *rows]))


@pytest.fixture
def scored():
    rng = np.random.default_rng(0)
    risk = rng.beta(1, 8, 3000)
    return pd.DataFrame(
        {
            "y": rng.random(3000) < risk,
            "good": risk.round(2),
            "noisy": (risk + rng.random(3000) / 3).round(2).clip(0, 1),
            "who": rng.integers(0, 500, 3000),
        }
    )


def test_all_scores_tied(run):
    write([1, 0, 0, 0], [0.1] * 4)
    found = run(PRICED).json
    assert (found["models"]["p"]["pr_auc"], found["models"]["p"]["roc_auc"]) == (0.25, 0.5)
    assert found["decision"] is None
    assert "1 positives in 4 rows, no threshold" in " ".join(found["warnings"])
    # A draw of four rows misses the one positive with chance (3/4)^4.
    assert found["draws"]["left_out"] == pytest.approx(1000 * (0.75**4 + 0.25**4), abs=50)
    assert found["models"]["p"]["intervals"]["roc_auc"] == {"value": 0.5, "low": 0.5, "high": 0.5}


def test_the_positive_value_is_never_guessed(run):
    write(["cancelled", "cancelled", "delivered", "delivered"], [0.9, 0.8, 0.2, 0.1])
    assert run(SCORED).refuses("'cancelled', 'delivered'", "--positive")
    assert run(SCORED, "--positive", "returned").refuses("never holds")
    assert run(SCORED, "--positive", "cancelled").json["models"]["p"]["roc_auc"] == 1
    assert "wrong way round" in run(SCORED, "--positive", "delivered").err


@pytest.mark.parametrize(
    ("label", "score"), [(1, ""), (1, "NaN"), (1, "inf"), (1, "-Infinity"), ("", 0.5), (2, 0.5)]
)
def test_a_bad_row_is_named(run, label, score):
    write([1, 0, 0, label], [0.9, 0.1, 0.2, score])
    assert run(SCORED).refuses("s.csv", "row 5")


def test_one_class_only(run):
    write([0, 0], [0.1, 0.2])
    assert run(SCORED).refuses("only one class")


@pytest.mark.parametrize("labels", [[1, 1, 0, 0], [0, 1, 0, 1], [0, 0, 1, 1]])
def test_ties_never_exceed_the_capacity(run, labels):
    write(labels, [0.5] * 4)
    decision = run(PRICED, "--capacity", 0.5).json["decision"]
    assert [decision[cell] for cell in ("tp", "fp", "fn", "tn")] == [0, 0, 2, 2]


def test_a_given_split_and_the_exact_sweep():
    parts = ["Validation"] * 4 + ["test"] * 4
    result = lab.evaluate([0, 0, 1, 1] * 2, [0, 0.061, 0.062, 1] * 2, split=parts, **COSTS)
    assert (result.decision.threshold, result.decision.counts.cost) == (0.062, 0)
    with pytest.raises(lab.InputError, match="only one class"):
        lab.evaluate([0, 0, 0, 0, 0, 1, 1, 1], np.arange(8), split=parts, **COSTS)


def test_margins_rank_but_have_no_calibration(scored):
    plain = lab.evaluate(scored.y, scored.good, customer=scored.who, **COSTS)
    margins = lab.evaluate(scored.y, 5 * scored.good - 1.6, customer=scored.who, **COSTS)
    found = lab.to_dict(margins)["models"]["score"]
    assert (found["log_loss"], found["brier"], found["calibration"]) == (None, None, None)
    assert found["roc_auc"] == plain.models["score"].roc_auc
    assert margins.decision.counts.cost == pytest.approx(plain.decision.counts.cost, rel=0.03)
    assert "not probabilities" in margins.warnings[0]


@pytest.mark.parametrize("customer", ["who", None])
def test_row_order_changes_nothing(scored, customer):
    options = {"label": "y", "score": ["noisy", "good"], "customer": customer, "rule": "noisy>0.3"}
    found = lab.to_dict(lab.evaluate(scored, **options, **COSTS))
    assert found == lab.to_dict(
        lab.evaluate(scored.sample(frac=1, random_state=1), **options, **COSTS)
    )
    assert found["decision"]["model"] == "good"
    assert found["differences"][0]["high"] < 0
    assert found["near_best"]["low"] <= found["decision"]["threshold"] <= found["near_best"]["high"]
    assert sum(found["models"]["good"]["at_half"][c] for c in ("tp", "fp", "fn", "tn")) == 3000


def test_everything_compared_meets_the_same_draws(scored):
    scores = {"a": scored.good, "b": scored.good}
    result = lab.evaluate(scored.y, scores, rule=scored.good >= 0.1, threshold=0.1, **COSTS)
    for found in (result.differences[0].range, result.savings["rule"]):
        assert (found.value, found.low, found.high) == (0, 0, 0)
    assert result.decision.counts.rows == 3000


def test_a_worse_ranking_wins_if_it_is_clearly_cheaper():
    rng = np.random.default_rng(0)
    labels = rng.random(8000) < 0.2
    sharp = np.where(labels & (rng.random(8000) < 0.4), 9, rng.normal(size=8000))
    broad = labels + rng.normal(size=8000)
    result = lab.evaluate(labels, {"broad": broad, "sharp": sharp}, false_alarm_cost=5, miss_cost=1)
    assert result.models["broad"].roc_auc > result.models["sharp"].roc_auc
    assert (result.choice.model, result.choice.reason) == ("sharp", "cost")


def test_predicted_labels_alone():
    found = lab.to_dict(lab.evaluate([1, 0, 1], predicted=[0, 0, 0], **COSTS))
    assert [found["decision"][key] for key in ("precision", "recall", "f1", "cost")] == [
        None,
        0,
        0,
        80,
    ]
    assert found["models"]["predicted"]["roc_auc"] is None
    several = lab.evaluate(["a", "b", "c", "c"], predicted=["A", "c", "c", "d"])
    assert (several.classes, several.micro_accuracy.value) == (["a", "b", "c", "d"], 0.5)
    with pytest.raises(lab.InputError, match="no label"):
        lab.evaluate(["ill", "well"], predicted=["ill", "fine"], positive="ill")


def test_arrays_are_matched_by_position(scored):
    reindexed = scored.good.set_axis(scored.index[::-1])
    assert repr(lab.evaluate(scored.y, reindexed)) == repr(
        lab.evaluate(scored.y.tolist(), scored.good.values)
    )
    with pytest.raises(lab.InputError, match="shapes"):
        lab.evaluate(scored.y, scored[["good", "noisy"]].to_numpy())


def test_whole_numbers_are_one_class_however_pandas_wrote_them():
    assert lab.evaluate(["1", "2", "3"], predicted=["1.0", "2.0", "3.0"]).micro_accuracy.value == 1
    assert lab.evaluate(["1.000e+00", "0.000e+00"], [0.9, 0.1]).models["score"].roc_auc == 1
    with pytest.raises(lab.InputError, match="shares no value"):
        lab.evaluate(["spam", "ham"], predicted=[1, 0])
    with pytest.raises(lab.InputError, match=r"row 2 \('NULL'\)"):
        lab.evaluate(["a", "NULL", "b"], predicted=["a", "a", "b"])


@pytest.mark.parametrize("flags", [[True, True, False], [True] * 3])
def test_yes_and_no_can_predict_a_label_in_words(flags):
    found = lab.evaluate(["lost", "kept", "kept"], predicted=flags, positive="lost")
    counts = found.models["predicted"].at_half
    assert (counts.tp, counts.fp) == (1, sum(flags) - 1)


def test_ids_that_a_spreadsheet_rounded_are_refused():
    with pytest.raises(lab.InputError, match="rounded"):
        lab.evaluate([1, 0], [0.9, 0.1], customer=["9.78031E+12"] * 2)
