import numpy as np
import pandas as pd
import pytest
from helpers import COSTS, shop
from pytest import approx
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, OrdinalEncoder, RobustScaler
from sklearn.svm import LinearSVC

import bookstore_lab as lab
from bookstore_lab.models.explaining import risk_added
from bookstore_lab.options import DEFAULT_SEED
from data_gen import generate_orders

OWN = {"label": "y", "features": ["payment", "size"], "time": "at", **COSTS}


@pytest.mark.parametrize("name", ["logistic", "trees"])
def test_a_clone_fitted_by_hand_on_the_csv_gives_the_reported_roc_auc(run, cancelled, name):
    run("generate --out . --review-count 1")
    rows = lab.add_history(pd.read_csv("orders_clean.csv"))
    part, fitted = lab.split_by_customer(rows.CustomerId), cancelled.estimators[name]
    train, test = (rows[part == p] for p in ("train", "test"))
    features = list(fitted.feature_names_in_)
    for model in (fitted, clone(fitted).fit(train[features], train.IsCancelled)):
        area = roc_auc_score(test.IsCancelled, model.predict_proba(test[features])[:, 1])
        assert area == approx(cancelled.models[name].roc_auc, abs=1e-6)
    assert "PaymentMethod_CashOnDelivery" in fitted[:-1].get_feature_names_out()


@pytest.mark.parametrize("rare_rows", [0, 3])
def test_the_shortcut_for_large_files_changes_no_score(orders, monkeypatch, rare_rows):
    rows = orders.astype({"Warehouse": str})
    rows.loc[: 5 * rare_rows, "Warehouse"] = np.where(
        rare_rows, np.arange(5 * rare_rows + 1) // 3, "IST-1"
    )
    plain = lab.cancel(rows, draws=0)
    monkeypatch.setattr("bookstore_lab.models.fitting.MANY_ROWS", 0)
    quick = lab.cancel(rows, draws=0)
    assert quick.models == plain.models
    counts = quick.estimators["trees"].get_params()["features__categories__min_frequency"]
    assert (counts is not None) == bool(rare_rows)


def test_own_pipelines_take_a_frame_as_pandas_reads_it(tmp_path):
    rows = shop(1500).assign(agent=np.tile([9, 240, np.nan], 500), gift=np.tile(["yes", "no"], 750))
    rows.assign(day=rows["at"].dt.date).to_csv(tmp_path / "s.csv", index=False)
    features = ["payment", "size", "agent", "gift", "day"]
    result = lab.cancel(tmp_path / "s.csv", **OWN | {"features": features}, categorical="agent")
    plain = pd.read_csv(tmp_path / "s.csv")
    for name, fitted in result.estimators.items():
        assert isinstance(fitted, Pipeline) and list(fitted.feature_names_in_) == features
        area = roc_auc_score(plain.y[1200:], fitted.predict_proba(plain[features][1200:])[:, 1])
        assert area == approx(result.models[name].roc_auc)
    again = clone(result.estimators["blend"]).fit(plain[features][:1200], plain.y[:1200])
    found = permutation_importance(again, plain[features], plain.y, scoring="roc_auc", n_repeats=1)
    assert features[found.importances_mean.argmax()] == next(iter(result.importance)) == "payment"


def test_a_meaningless_postcode_costs_the_trees_little(cancelled):
    rows = generate_orders(DEFAULT_SEED).rows
    rows["Postcode"] = np.char.add(
        "P", np.random.default_rng(0).integers(800, size=len(rows)).astype(str)
    )
    lab_trees = lab.cancel(rows, add_feature="Postcode", draws=0).models["trees"]
    assert lab_trees.roc_auc > cancelled.models["trees"].roc_auc - 0.02
    features = ["PaymentMethod", "HasBackorderItem", "IsCampaign"]
    without, with_it = (
        lab.cancel(rows, features=names, customer="CustomerId", draws=0).models["trees"].roc_auc
        for names in (features, [*features, "Postcode"])
    )
    assert with_it > without - 0.02


def test_thousands_of_categories_are_all_learnt():
    rng = np.random.default_rng(0)
    sku, risk = rng.integers(1500, size=30_000), rng.choice([0.03, 0.5], 1500)
    rows = pd.DataFrame(
        {"sku": np.char.add("S", sku.astype(str)), "y": rng.random(30_000) < risk[sku]}
    )
    result = lab.cancel(rows, label="y", features="sku", draws=0)
    best = roc_auc_score(rows.y, risk[sku])
    assert [model.roc_auc for model in result.models.values()] == approx([best] * 3, abs=0.015)


def test_early_stopping_holds_out_whole_customers(monkeypatch):
    seen, fit = [], HistGradientBoostingClassifier.fit

    def spy(self, X, y, X_val=None, y_val=None):
        seen.append((set(X[:, 0]), set(X_val[:, 0])))
        return fit(self, X, y, X_val=X_val, y_val=y_val)

    monkeypatch.setattr(HistGradientBoostingClassifier, "fit", spy)
    rows = shop(900).assign(who=np.arange(900) // 6, number=np.arange(900) // 6)
    lab.cancel(rows, label="y", customer="who", features=["number", "size"])
    assert len(seen) == 4
    assert all(held_out and not trained & held_out for trained, held_out in seen)


def encoded_by(categories, numbers, model):
    return make_pipeline(
        make_column_transformer((categories, ["payment"]), (numbers, ["size"])), model
    )


SAVED = {
    "balanced": LogisticRegression(class_weight="balanced"),
    "boosted": HistGradientBoostingClassifier(max_iter=20, max_leaf_nodes=64, min_samples_leaf=3),
    "own linear": encoded_by(OneHotEncoder(), RobustScaler(), LogisticRegression()),
    "own trees": encoded_by(
        OrdinalEncoder(), RobustScaler(), HistGradientBoostingClassifier(max_iter=9)
    ),
}
REFUSED = {
    "forest": RandomForestClassifier(10, min_samples_leaf=20, random_state=0),
    "calibrated": CalibratedClassifierCV(
        encoded_by(OneHotEncoder(), "passthrough", LinearSVC()), cv=2
    ),
    "curved": encoded_by(OneHotEncoder(), FunctionTransformer(np.arcsinh), LogisticRegression()),
    "categorical": encoded_by(
        OrdinalEncoder(),
        "passthrough",
        HistGradientBoostingClassifier(max_iter=5, categorical_features=[0]),
    ),
}


@pytest.mark.parametrize("name", [*SAVED, *REFUSED])
def test_anyones_estimator_is_judged_and_saved_exactly_or_refused(name, tmp_path):
    rows, estimator = shop(1000), (SAVED | REFUSED)[name]
    result = lab.cancel(rows, models={name: estimator}, **OWN)
    assert not hasattr(estimator, "classes_")
    assert (list(result.models), result.decision.model) == ([name], name)
    expected = result.estimators[name].predict_proba(rows[OWN["features"]])[:, 1]
    assert result.models[name].roc_auc == approx(
        roc_auc_score(rows.y[800:], expected[800:]), abs=0.01
    )
    if name in REFUSED:
        with pytest.raises(lab.InputError, match=f"'{name}' cannot be saved, because"):
            lab.save(result, tmp_path / "m")
        assert not list(tmp_path.iterdir())
    else:
        lab.save(result, tmp_path / "m")
    model = result if name in REFUSED else tmp_path / "m"
    assert lab.to_frame(lab.predict(model, rows)).probability.to_numpy() == approx(
        expected, abs=1e-9
    )


@pytest.mark.parametrize("leaves", [2, 16, 32, 64])
def test_frozen_trees_agree_on_limits_beyond_the_range_and_in_gaps(leaves):
    rng = np.random.default_rng(leaves)
    rows = pd.DataFrame(rng.normal(size=(3000, 3)).round(2), columns=list("abc"))
    labels = rows.a * rows.b + rng.normal(size=3000) > 0
    rows.loc[labels & (rng.random(3000) < 0.2), "c"] = np.nan
    trees = HistGradientBoostingClassifier(max_iter=6, max_leaf_nodes=leaves, min_samples_leaf=5)
    models = {"bare": make_pipeline(trees), "scaled": trees}
    new = pd.concat(
        [
            rows,
            (rows + 0.005).round(3),
            (rows * 9).round(2),
            rows.mask(rng.random(rows.shape) < 0.3),
        ]
    ).dropna(how="all")
    for name, model in models.items():
        result = lab.cancel(
            rows.assign(y=labels),
            label="y",
            features=list("abc"),
            threshold=0.5,
            models={name: model},
            draws=0,
        )
        assert type(result.model.scorer).__name__ == "FrozenModel"
        expected = result.estimators[name].predict_proba(new)[:, 1]
        assert result.model.scorer.predict_proba(new) == approx(expected, abs=1e-12)


def test_in_the_lab_the_sweep_and_the_bands_follow_a_models_scores(cancelled):
    result = lab.cancel(models={"balanced": SAVED["balanced"]})
    assert result.models["balanced"].roc_auc == approx(
        cancelled.models["logistic"].roc_auc, abs=0.01
    )
    assert 0.4 < result.decision.threshold < 0.7
    assert all(band.rows < 1500 for band in result.models["balanced"].calibration)
    assert "\n     0.02" not in repr(result)


def test_a_classifier_without_probabilities_is_refused():
    with pytest.raises(lab.InputError, match="CalibratedClassifierCV"):
        lab.cancel(models={"svm": LinearSVC()})


def test_the_first_reason_is_the_planted_cause():
    rng, count = np.random.default_rng(0), 4000
    rows = shop(count).assign(night=rng.random(count) < 0.1, other=rng.random(count))
    causes = pd.DataFrame(
        {
            "payment is cash": rows.payment == "cash",
            "night is true": rows.night,
            "size is ": rows["size"] > 1.3,
        }
    )
    rows["y"] = rng.random(count) < np.where(causes.any(axis=1), 0.4, 0.02)
    result = lab.cancel(rows, **OWN | {"features": ["other", "size", "night", "payment"]})
    listed = lab.to_frame(lab.predict(result, rows, reasons=True))
    assert ((listed.reasons != "") == listed.flagged).all()
    one_cause = listed.flagged & (causes.sum(axis=1) == 1)
    pairs = zip(listed.reasons[one_cause], causes[one_cause].idxmax(axis=1), strict=True)
    assert np.mean([reason.startswith(cause) for reason, cause in pairs]) >= 0.9


def test_a_linear_models_reason_is_its_weight_times_the_distance_from_typical(cancelled):
    rows = lab.add_history(generate_orders(1, 50).rows)
    scorer, fitted = cancelled.model.scorer, cancelled.estimators["logistic"]
    features = rows[list(scorer.schema.kinds)]
    expected = fitted.decision_function(features) - fitted.decision_function(
        features.assign(PaymentMethod="CreditCard")
    )
    assert risk_added(scorer, features)[:, 0] == approx(expected)
