"""What counts as independent, and what was known when."""

import numpy as np
import pandas as pd
import pytest
from helpers import COSTS, noise, shop
from sklearn.model_selection import cross_val_score
from sklearn.utils import murmurhash3_32

import bookstore_lab as lab
from bookstore_lab.data.orders import load_orders
from bookstore_lab.data.splits import TEST, TRAIN, VALIDATION, hash_fraction
from bookstore_lab.options import Columns, SplitPlan, Study

NOISE = {"label": "y", "features": list("abcd"), **COSTS}


def load(rows, features, plan=None, **columns):
    return load_orders(
        rows, Study(Columns(label="y", features=features, **columns), plan or SplitPlan())
    )


def test_the_split_is_ml_nets():
    def fraction(key, seed):
        return (murmurhash3_32(key, seed, positive=True) % 2**30 + 0.5) / 2**30

    assert [hash_fraction(["C00001"], s)[0] for s in (7, 11)] == pytest.approx(
        [0.554011, 0.284775], abs=1e-6
    )
    ids = [f"C{n:05}" for n in range(1, 500)] + ["müşteri"]
    expected = [
        "test" if fraction(k, 7) < 0.2 else "validation" if fraction(k, 11) < 0.25 else "train"
        for k in ids
    ]
    assert lab.split_by_customer(ids).tolist() == expected


def test_ids_split_alike_however_pandas_read_them():
    ids = pd.Series(range(17_000, 17_200), index=range(200, 0, -1))
    parts = lab.split_by_customer(ids)
    assert parts.equals(lab.split_by_customer(ids.astype(float)))
    assert parts.equals(lab.split_by_customer(ids.astype(str)))
    assert parts.index.equals(ids.index)
    assert lab.split_by_customer([None] * 100).nunique() == 3


def test_customer_kfold_gives_the_figures_of_cv(orders):
    result = lab.cancel(orders, cv=3, draws=0)
    rows = lab.add_history(orders)[lab.split_by_customer(orders.CustomerId) != "test"]
    given = lab.logistic_pipeline(), rows[list(result.setup.features)], rows.IsCancelled
    areas = cross_val_score(
        *given, groups=rows.CustomerId, cv=lab.CustomerKFold(3), scoring="roc_auc"
    )
    assert areas == pytest.approx(result.cross_validation["logistic"]["roc_auc"], abs=1e-4)


def copied(how):
    rows = noise(1200)
    more = pd.concat([rows, *[rows[rows.y]] * 7], ignore_index=True).sample(frac=1, random_state=0)
    fresh = np.arange(len(more))
    return {
        "positives": (more, {}),
        "with a changed value": (more.assign(a=np.random.default_rng(0).random(len(more))), {}),
        "every row": (pd.concat([rows] * 4), {}),
        "with new ids": (more.assign(id=fresh), {"customer": "id"}),
        "with new times": (more.assign(at=fresh.astype("M8[D]")), {"time": "at"}),
        "across a given split": (
            more.assign(part=np.where(fresh % 3, "train", "test")),
            {"split": "part"},
        ),
    }[how]


@pytest.mark.parametrize("how", ["positives", "with a changed value", "every row", "with new ids"])
def test_copied_noise_still_looks_like_noise(how):
    rows, options = copied(how)
    result = lab.cancel(rows, **NOISE, **options)
    interval = result.models["trees"].intervals["roc_auc"]
    assert interval.low < 0.5 < interval.high
    assert result.decision.customers < 300  # The copies are resampled together.
    assert "copies" in result.warnings[0]


@pytest.mark.parametrize("how", ["with new times", "across a given split"])
def test_a_copy_of_a_training_row_is_never_judged(how):
    rows, options = copied(how)
    orders = load(rows, list("abcd"), SplitPlan(options.get("split")), time=options.get("time"))
    assert orders.part(TEST).columns.merge(orders.part(TRAIN, VALIDATION).columns).empty
    assert "copies" in next(iter(orders.split.left_out))


@pytest.mark.parametrize("features", [["a", "b", "c"], ["sku"], ["sku", "price"]])
def test_rows_that_are_equal_by_chance_still_split_as_usual(features):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.choice(list("xyz"), (6000, 3)), columns=list("abc"))
    sku = rng.integers(300, size=6000)
    rows = rows.assign(sku=np.char.add("S", sku.astype(str)), price=rng.random(300)[sku])
    orders = load(rows.assign(y=rng.random(6000) < rng.beta(1, 4, 300)[sku]), features)
    assert np.bincount(orders.split.parts) / 6000 == pytest.approx([0.6, 0.2, 0.2], abs=0.02)
    assert len(set(orders.rows.groups)) == 6000


def test_copies_that_chain_all_customers_together_do_not_ruin_the_split():
    rows = pd.concat([noise(1500)] * 2).assign(
        who=np.random.default_rng(0).integers(300, size=3000)
    )
    orders = load(rows, list("abcd"), customer="who")
    assert len(orders.part(TEST)) > 50
    assert orders.part(TEST).columns.merge(orders.part(TRAIN, VALIDATION).columns).empty


def test_a_daily_capacity_is_judged_on_whole_days(orders):
    assert lab.cancel(orders, capacity="2/day", draws=0).setup.split_by == "time"


def test_a_time_means_a_split_by_time_outside_the_preset(orders):
    loaded = load(shop(1000), ["size"], time="at")
    assert all(loaded.part(p).times.max() < loaded.part(p + 1).times.min() for p in (0, 1))
    assert np.bincount(loaded.split.parts).tolist() == [600, 200, 200]
    options = {
        "features": "ItemCount",
        "customer": "CustomerId",
        "time": "OrderedAtUtc",
        "draws": 0,
    }
    assert "split by time" in " ".join(repr(lab.cancel(orders, **options)).split())
    assert lab.cancel(orders, split_by="customer", **options).splits == lab.cancel(orders).splits


def test_fitting_sees_only_the_outcomes_that_were_known_at_the_cut():
    rows = shop(3000)
    days = np.where(rows.index % 20 == 0, 60, 10)
    rows["known"] = (rows["at"] + pd.to_timedelta(days, "D")).where(rows.y)
    loaded = load(rows.assign(n=rows.index), ["n"], time="at", outcome_time="known")
    pool, cut = loaded.part(TRAIN, VALIDATION), loaded.part(TEST).times.min()
    assert (pool.labels == (rows.known[pool.columns.n] <= cut)).all()
    assert pool.labels.sum() < rows.y[pool.columns.n].sum()
    assert cut - pool.times.max() == np.timedelta64(10, "D")
    assert list(loaded.split.left_out.values()) == [10 * 24 - 1]


@pytest.mark.parametrize("options", [{"outcome_delay": 10}, {"outcome_time": "known"}])
@pytest.mark.parametrize("split_by", ["time", "customer"])
def test_rows_too_recent_to_have_an_outcome_are_left_out_and_counted(options, split_by):
    rows = shop(2000)
    rows["known"] = (rows["at"] + pd.Timedelta(days=10)).where(rows.y)
    rows.loc[rows.known > rows["at"].max(), ["y", "known"]] = False, pd.NaT
    options = options | {"label": "y", "time": "at", "split_by": split_by, **COSTS}
    fitted = lab.cancel(rows, features="payment", **options)
    for result in (fitted, lab.evaluate(rows, score="risk", **options)):
        assert "240 rows are left out: they are too recent" in " ".join(result.warnings)
    again = lab.predict(fitted, rows)
    assert (again.too_recent, again.periods[0].actual) == (240, pytest.approx(rows.y[:-240].mean()))


@pytest.mark.parametrize("column", ["at", "known"])
def test_one_mistyped_year_does_not_move_the_end_of_the_file(column):
    rows = shop(2000)
    rows["known"] = (rows["at"] + pd.Timedelta(days=10)).where(rows.y)
    rows.loc[rows.known > rows["at"].max(), ["y", "known"]] = False, pd.NaT
    rows.loc[(rows.y == (column == "known")).idxmax(), column] = pd.Timestamp("2052-01-01")
    left_out = load(rows, ["size"], time="at", outcome_time="known").split.left_out
    assert next(iter(left_out.values())) in (240, 241)


def test_a_label_that_is_a_time_is_positive_when_filled_and_is_the_outcome_time():
    rows = shop(1500)
    rows["Cancelled at"] = (rows["at"] + pd.Timedelta(days=3)).where(rows.y)
    options = {"features": "payment", "time": "at", **COSTS}
    by_time = lab.cancel(rows, label="Cancelled at", **options)
    by_label = lab.cancel(rows, label="y", outcome_time="Cancelled at", **options)
    assert (by_time.splits, by_time.savings) == (by_label.splits, by_label.savings)
    assert lab.predict(by_time, rows).periods == lab.predict(by_label, rows).periods


@pytest.mark.parametrize(
    ("shared", "share"), [("guest", 2), ("0", 2), ("anonymous", 20), ("K-77", 3)]
)
def test_an_id_that_many_people_share_is_refused(orders, shared, share):
    def with_id(name):
        return orders.assign(
            CustomerId=orders.CustomerId.astype(str).where(orders.index % share > 0, name)
        )

    with pytest.raises(lab.InputError, match=f"--no-customer '{shared}'.*--allow-customer"):
        lab.cancel(with_id(shared))
    assert (
        lab.cancel(with_id(shared), no_customer=shared).savings == lab.cancel(with_id("")).savings
    )


def test_large_customers_with_others_close_behind_are_real():
    sizes = 1 / np.arange(1, 201) ** 1.3
    who = np.random.default_rng(0).choice(200, 3000, p=sizes / sizes.sum())
    assert len(set(load(noise(3000).assign(who=who), ["a"], customer="who").rows.groups)) > 150


def test_further_lines_of_an_order_are_not_counted_as_orders():
    rows = shop(800).drop(columns="at").rename_axis("order").reset_index()
    lines = pd.concat([rows, *[rows[["order"]][::n].assign(y=False) for n in (2, 3)]])
    options = {"label": "y", "features": ["payment", "size"], **COSTS}
    result = lab.cancel(lines, **options)
    assert result.savings == lab.cancel(rows, **options).savings
    assert "one row for each item" in result.warnings[0]
    with pytest.raises(lab.InputError, match="one row for each item"):
        lab.cancel(lines.assign(order=range(len(lines))), **options)


def test_evaluate_never_judges_a_training_row():
    rows = shop(3000).assign(part=np.tile(["train", "train", "validation", "test"], 750))
    guess = np.random.default_rng(1).random(3000)
    rows["forest"] = np.where(rows.part == "train", rows.y, guess)
    result = lab.evaluate(rows, label="y", score=["forest", "risk"], split="part", **COSTS)
    assert result.models["forest"].roc_auc == pytest.approx(0.5, abs=0.05)
    assert (result.decision.model, result.decision.counts.rows) == ("risk", 750)
    only_test = lab.evaluate(
        rows.replace("validation", "test"), label="y", score="risk", split="part", **COSTS
    )
    assert only_test.decision.counts.rows == 1500


def test_evaluate_judges_every_row_and_renaming_customers_changes_no_saving():
    rows = shop(2000)
    scores = rows.risk + np.random.default_rng(0).random(2000) / 5
    ids = [np.random.default_rng(seed).permutation(500)[rows.index % 500] for seed in range(4)]
    results = [lab.evaluate(rows.y, scores, customer=who, **COSTS) for who in ids]
    assert len({(r.decision.counts, r.savings["nobody"].value) for r in results}) == 1
    assert results[0].decision.counts.rows == 2000


def test_a_row_is_judged_by_a_threshold_chosen_without_its_customer():
    # Only the last customer's rows show that 0.5 is worth flagging.
    labels = [1, 0] * 10 + [1] * 6
    scores = [0.9, 0.1] * 10 + [0.5] * 6
    who = [*np.arange(20) // 2, *[10] * 6]
    decision = lab.evaluate(labels, scores, customer=who, **COSTS).decision
    assert (decision.threshold, decision.counts.fn, decision.fold_thresholds) == (
        0.5,
        6,
        (0.5, 0.9),
    )
