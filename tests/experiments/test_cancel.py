import numpy as np
import pandas as pd
import pytest
from helpers import COSTS, is_test

import bookstore_lab as lab
from bookstore_lab.metrics.scores import RANKING_METRICS, TITLES, Metric


def test_the_written_file_in_any_order_gives_the_generated_result(run, cancelled):
    run("generate --out .")
    rows = pd.read_csv("orders_clean.csv", dtype=str).drop(columns="CancelledAtUtc")
    rows.sample(frac=1, random_state=0).assign(Extra="x").to_csv("series.csv", index=False)
    expected = lab.to_dict(cancelled) | {"seed": None, "seed_was_picked": None}
    assert run("cancel --orders series.csv --json").json == expected


def test_with_no_customer_the_order_of_rows_still_changes_nothing(orders):
    options = {"features": ["PaymentMethod", "ItemCount"], **COSTS}
    found = lab.to_dict(lab.cancel(orders, **options))
    assert found == lab.to_dict(lab.cancel(orders[::-1], **options))
    assert found["split_by"] == "row"


OWN = {"features": ["PaymentMethod", "OrderTotal"], "customer": "CustomerId", **COSTS}


@pytest.mark.parametrize("options", [{}, OWN])
def test_nothing_is_chosen_on_the_test_rows(orders, options):
    changed = orders.assign(IsCancelled=orders.IsCancelled ^ is_test(orders))
    changed["OrderTotal"] *= 1 + is_test(orders)
    changed["CancelledAtUtc"] = changed.OrderedAtUtc
    before, after = (lab.cancel(rows, cv=2, **options) for rows in (orders, changed))
    assert (before.choice, before.found_rule) == (after.choice, after.found_rule)
    assert before.cross_validation == after.cross_validation
    assert before.decision.counts != after.decision.counts


@pytest.mark.parametrize(
    ("false_alarm", "miss", "like"), [(1000, 1, "nobody"), (1, 1000, "everybody")]
)
def test_flagging_nobody_or_everybody_can_win(false_alarm, miss, like):
    result = lab.cancel(false_alarm_cost=false_alarm, miss_cost=miss)
    assert result.decision.counts == result.baselines[like]
    assert f"to flag {like}" in repr(result).replace("\n", " ")


@pytest.mark.parametrize(
    "options",
    [{"add_feature": "PreviousCancellations"}, {"threshold": 0.055}, {"capacity": 0.01}, OWN],
)
def test_a_saved_model_repeats_the_reported_counts(orders, tmp_path, options):
    # With whole hundreds of test rows, a capacity of 1% needs no rounding.
    orders = orders[
        : len(orders) - np.argmax(is_test(orders)[::-1].cumsum() > is_test(orders).sum() % 100)
    ]
    result = lab.cancel(orders, **options)
    lab.save(result, tmp_path / "m")
    test = lab.to_frame(lab.predict(tmp_path / "m", orders[is_test(orders)], history=orders))
    counts = result.decision.counts
    assert (test.flagged & test.IsCancelled).sum() == counts.tp
    assert (test.flagged & ~test.IsCancelled).sum() == counts.fp
    assert (test.flagged == (test.probability >= result.decision.threshold)).all()
    assert counts.flagged <= options.get("capacity", 1) * counts.rows


def test_the_blend_follows_the_trees_where_they_do_better():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(3000, 2)), columns=["a", "b"])
    rows["y"] = rows.a * rows.b + rng.normal(size=3000) / 2 > 0
    result = lab.cancel(rows, label="y", features=["a", "b"], **COSTS)
    assert result.models["logistic"].roc_auc < 0.6 < 0.8 < result.models["blend"].roc_auc
    assert result.estimators["blend"][-1].weights[1] > 0.9


def test_a_run_says_when_the_preset_is_off(run, cancelled):
    ran = run("cancel --features", ",".join(cancelled.setup.features[:2]), "--draws", 0)
    assert "preset is off, because --features" in " ".join(ran.out.split())
    assert "preset" not in repr(cancelled)


def test_outside_the_preset_no_cost_is_assumed(run):
    found = run("cancel --features PaymentMethod,IsFirstOrder --json").json
    assert (found["decision"], found["savings"], found["baselines"]["rule"]) == (None, None, None)
    assert "--miss-cost" in found["verdict"]
    assert run("cancel --features PaymentMethod --save m").refuses("--threshold")


def test_thin_and_one_class_splits_give_their_counts(orders):
    assert "positives in" in lab.cancel(orders[:1500]).warnings[0]
    with pytest.raises(lab.InputError, match="test split has only one class: 0 positives"):
        lab.cancel(orders.assign(IsCancelled=orders.IsCancelled & ~is_test(orders)))


def test_the_leak_is_refused_by_name(run):
    assert run("cancel --add-feature DeliveryDays").refuses(
        "'DeliveryDays'", "empty", "--allow-leak"
    )
    assert run("cancel --add-feature CustomerId").refuses("--customer")


def test_a_new_metric_takes_one_entry(orders, monkeypatch):
    def informedness(curve):
        return (curve.tp / curve.tp[-1] - curve.fp / curve.negatives).max(axis=0)

    monkeypatch.setitem(RANKING_METRICS, "ks", Metric("KS", informedness))
    monkeypatch.setitem(TITLES, "ks", "KS")  # follows from the entry above when the module loads
    result = lab.cancel(orders)
    found = lab.to_dict(result)["models"]["trees"]
    assert found["intervals"]["ks"]["low"] <= found["ks"] <= found["intervals"]["ks"]["high"]


def test_without_customers_neither_rule_nor_time_moves_the_split(orders):
    options = {"features": ["PaymentMethod", "HasBackorderItem"], **COSTS}
    more = {"rule": "IsCampaign=true", "time": "OrderedAtUtc", "split_by": "customer"}
    plain, ruled = lab.cancel(orders, **options), lab.cancel(orders, **options, **more)
    assert ruled.splits == plain.splits
    assert ruled.baselines["nobody"] == plain.baselines["nobody"]
    assert lab.cancel(orders[::-1], **options, **more).savings == ruled.savings


def test_categorical_names_match_like_any_other(orders):
    fitted = lab.cancel(orders, features="ItemCount", categorical="item_count", threshold=0.1)
    assert fitted.model.scorer.schema.kinds == {"ItemCount": "category"}
    with pytest.raises(lab.InputError, match="'ItemCount'"):
        lab.cancel(orders, categorical="ItemCont")


def test_options_from_python_may_be_numpy_numbers_but_not_arrays(orders, tmp_path):
    fitted = lab.cancel(orders, threshold=np.float32(0.25), outcome_delay=np.int64(3), draws=1e2)
    lab.save(fitted, tmp_path / "m")
    assert lab.predict(tmp_path / "m", orders).threshold == 0.25
    for wrong in [{"customer": orders.CustomerId}, {"rule": orders.ItemCount > 2}, {"cv": "x"}]:
        with pytest.raises(lab.InputError, match=next(iter(wrong))):
            lab.cancel(orders, **wrong)
