import numpy as np
import pandas as pd
import pytest
from helpers import COSTS
from sklearn.tree import DecisionTreeClassifier

import bookstore_lab as lab
from bookstore_lab.data import splits
from bookstore_lab.data.customers import identify
from bookstore_lab.files.reading import read_table
from bookstore_lab.metrics.scores import RANKING_METRICS, TITLES, Metric
from bookstore_lab.models.encoding import Encoding
from bookstore_lab.models.orders import MODELS
from bookstore_lab.models.scorers import AnyClassifier
from bookstore_lab.settings import Settings


def is_test(orders):
    who = identify(read_table(orders, [], Settings())["CustomerId"], [], len(orders))
    return splits.split_by_customer(who) == splits.TEST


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
    assert [warning.split(":")[0] for warning in found["warnings"][:2]] == [
        "No --customer",
        "No --time",
    ]


def test_nothing_is_chosen_on_the_test_rows(orders):
    changed = orders.assign(IsCancelled=orders.IsCancelled ^ is_test(orders))
    changed["OrderTotal"] *= 1 + is_test(orders)
    before, after = lab.cancel(orders, cv=2), lab.cancel(changed, cv=2)
    assert before.choice == after.choice
    assert before.cross_validation == after.cross_validation
    assert before.decision.counts != after.decision.counts


@pytest.mark.parametrize(
    ("false_alarm", "miss", "like"), [(1000, 1, "nobody"), (1, 1000, "everybody")]
)
def test_flagging_nobody_or_everybody_can_win(false_alarm, miss, like):
    result = lab.cancel(false_alarm_cost=false_alarm, miss_cost=miss)
    assert result.decision.counts == result.baselines[like]
    assert f"to flag {like}" in repr(result).replace("\n", " ")


@pytest.mark.parametrize("options", [{}, {"threshold": 0.055}, {"capacity": 0.01}])
def test_a_saved_model_repeats_the_reported_counts(orders, tmp_path, options):
    result = lab.cancel(orders, add_feature="PreviousCancellations", **options)
    lab.save(result, tmp_path / "m")
    test = lab.to_frame(lab.predict(tmp_path / "m", orders))[is_test(orders)]
    counts = result.decision.counts
    assert (test.flagged & test.IsCancelled).sum() == counts.tp
    assert (test.flagged & ~test.IsCancelled).sum() == counts.fp
    chosen = dict(result.choice.sweep)[result.decision.threshold]
    assert chosen.flagged <= options.get("capacity", 1) * chosen.rows
    assert result.decision.threshold == options.get("threshold", result.decision.threshold)


def test_trees_are_used_where_they_do_better_and_stop_early():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(3000, 2)), columns=["a", "b"])
    rows["y"] = rows.a * rows.b + rng.normal(size=3000) / 2 > 0
    result = lab.cancel(rows, label="y", features=["a", "b"], **COSTS)
    assert result.decision.model == "trees"
    assert 10 < len(result.model.scorer.value) < 200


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


def test_a_third_model_and_a_new_metric_each_take_one_entry(orders, monkeypatch):
    def stump(train):
        encoding = Encoding.learn(train.features, train.labels)
        tree = DecisionTreeClassifier(max_depth=1).fit(
            encoding.ordered(train.features), train.labels
        )
        return AnyClassifier(encoding, tree)

    def informedness(curve):
        return (curve.tp / curve.tp[-1] - curve.fp / curve.negatives).max(axis=0)

    monkeypatch.setitem(MODELS, "stump", stump)
    monkeypatch.setitem(RANKING_METRICS, "ks", Metric("KS", informedness))
    monkeypatch.setitem(TITLES, "ks", "KS")  # follows from the entry above when the module loads
    result = lab.cancel(orders)
    found = lab.to_dict(result)["models"]["stump"]
    assert found["intervals"]["ks"]["low"] <= found["ks"] <= found["intervals"]["ks"]["high"]
    assert "trees minus stump" in repr(result)


def test_without_customers_neither_rule_nor_time_moves_the_split(orders):
    options = {"features": ["PaymentMethod", "HasBackorderItem"], **COSTS}
    more = {"rule": "IsCampaign=true", "time": "OrderedAtUtc"}
    plain, ruled = lab.cancel(orders, **options), lab.cancel(orders, **options, **more)
    assert ruled.splits == plain.splits
    assert ruled.savings["nobody"] == plain.savings["nobody"]
    assert lab.cancel(orders[::-1], **options, **more).savings == ruled.savings


def test_categorical_names_match_like_any_other(orders):
    fitted = lab.cancel(orders, features="ItemCount", categorical="item_count", threshold=0.1)
    assert fitted.model.scorer.encoding.kinds == {"ItemCount": "category"}
    with pytest.raises(lab.InputError, match="'ItemCount'"):
        lab.cancel(orders, categorical="ItemCont")


def test_options_from_python_may_be_numpy_numbers_but_not_arrays(orders, tmp_path):
    fitted = lab.cancel(orders, threshold=np.float32(0.25), outcome_delay=np.int64(3), draws=1e1)
    lab.save(fitted, tmp_path / "m")
    assert lab.predict(tmp_path / "m", orders).model.threshold == 0.25
    for wrong in [{"customer": orders.CustomerId}, {"rule": orders.ItemCount > 2}, {"cv": "x"}]:
        with pytest.raises(lab.InputError, match=next(iter(wrong))):
            lab.cancel(orders, **wrong)
