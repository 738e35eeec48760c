"""Six classic mistakes, each made on purpose so that its damage can be measured."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from bookstore_lab.data import splits
from bookstore_lab.data.orders import load_orders
from bookstore_lab.data.rows import Rows
from bookstore_lab.decisions.choosing import Chooser, Method
from bookstore_lab.decisions.costs import RowCosts
from bookstore_lab.experiments.cancel import run_cancel
from bookstore_lab.metrics.calibration import Z_95
from bookstore_lab.metrics.counts import Counts
from bookstore_lab.metrics.scores import roc_auc
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.models.pipelines import logistic_pipeline, trees_pipeline
from bookstore_lab.options import DEFAULT_SEED
from bookstore_lab.options.presets import LAB_ORDERS
from bookstore_lab.results import Section
from bookstore_lab.teaching.seeds import fresh_seeds, lab_orders, lab_reviews, over_seeds
from data_gen import generate_orders

LAB = replace(LAB_ORDERS, draws=0)
COSTS = RowCosts(false_alarm=3, miss=40)
SEEDS = 40
POST_MODELS = {"logistic": logistic_pipeline, "trees": trees_pipeline}
# With these costs theory says 0.20, which is where the trees are worst.
COSTLY_ALARMS = RowCosts(false_alarm=10, miss=40)

OverSeeds = Callable[[Callable[[int], list[float]]], np.ndarray]


def run_pitfall(name: str, seeds: int | None = None, jobs: int | None = None) -> Section:
    def repeated(work: Callable[[int], list[float]]) -> np.ndarray:
        return np.array(over_seeds(work, fresh_seeds(seeds or SEEDS), "Repeating", jobs)).T

    demonstrations: dict[str, Callable[[], Section]] = {
        "accuracy": accuracy,
        "test-tuning": partial(tuning_on_test, repeated),
        "calibration": partial(uncalibrated, repeated),
        "same-seed": same_seed,
        "label-errors": label_errors,
        "leakage": leakage,
    }
    return demonstrations[name]()


def accuracy() -> Section:
    result = lab_orders(DEFAULT_SEED)
    assert result.decision
    nobody, model = result.baselines["nobody"], result.decision.counts
    options = {"flag nobody": nobody, "the model, at its cheapest threshold": model}
    return Section(
        "accuracy",
        "Reporting accuracy on a rare class (test, picked seed)",
        f"Choosing the more accurate one would cost {result.savings['nobody'].value:,.0f} TL "
        f"more and catch {nobody.tp} cancellations instead of {model.tp}.",
        [("Decision", ""), ("Accuracy", ".3f"), ("Caught", ",d"), ("Cost, TL", ",.0f")],
        [[name, counts.accuracy, counts.tp, counts.cost] for name, counts in options.items()],
    )


def tuning_on_test(repeated: OverSeeds) -> Section:
    reported, delivered = repeated(_tuned_on_test)
    gap = delivered - reported
    margin = Z_95 * gap.std(ddof=1) / np.sqrt(len(gap))
    return Section(
        "test-tuning",
        f"Tuning the threshold on the test set (mean of {len(gap)} fresh seeds)",
        f"On the same orders, the threshold chosen on the test set looks {gap.mean():,.0f} TL "
        f"cheaper (95% interval of this mean: {gap.mean() - margin:,.0f} to "
        f"{gap.mean() + margin:,.0f}). It has fitted the sampling noise of those orders, so new "
        "orders will not give that saving.",
        [("Threshold chosen on", ""), ("Test cost, TL", ",.0f")],
        [["validation", delivered.mean()], ["the test set itself", reported.mean()]],
    )


def _tuned_on_test(seed: int) -> list[float]:
    validation, test = _scored(seed, ["logistic"])
    exact = replace(LAB.goal, step=None)  # The more thresholds are tried, the more luck is found.
    thresholds = [
        Chooser(rows, exact, Method.SWEEP).policy().threshold for rows in (test, validation)
    ]
    return [COSTS.total(test.labels, test.scores["logistic"] >= at) for at in thresholds]


def uncalibrated(repeated: OverSeeds) -> Section:
    found = repeated(_trusting_the_probability)
    rows, findings = [], []
    for name, figures in zip(POST_MODELS, np.split(found, len(POST_MODELS)), strict=True):
        flagged, expected, actual = figures.mean(axis=1)
        promised, delivered = (
            COSTLY_ALARMS.miss * caught - COSTLY_ALARMS.false_alarm * (flagged - caught)
            for caught in (expected, actual)
        )
        rows.append([name, flagged, expected / flagged, actual / flagged, promised, delivered])
        findings.append(f"{name} predicts {promised:,.0f} TL but gets {delivered:,.0f} TL")
    return Section(
        "calibration",
        f"Trusting a probability: flag at 0.20 (mean of {found.shape[1]} fresh seeds)",
        "A false alarm costs 10 TL here, and a miss 40 TL. Compared with flagging nobody, "
        f"{'; '.join(findings)}. A negative saving is a loss.",
        [
            *[("Model", ""), ("Flagged", ",.0f"), ("Predicted", ".1%"), ("Actual", ".1%")],
            *[("Promised, TL", ",.0f"), ("Saved, TL", ",.0f")],
        ],
        rows,
    )


def _trusting_the_probability(seed: int) -> list[float]:
    """For each model: the orders flagged, and the cancellations expected and found among them."""
    test, found = _scored(seed, list(POST_MODELS))[1], []
    for name in POST_MODELS:
        flagged = test.scores[name] >= COSTLY_ALARMS.theoretical_threshold
        found += [flagged.sum(), test.scores[name][flagged].sum(), test.labels[flagged].sum()]
    return found


def same_seed() -> Section:
    orders = load_orders(generate_orders(DEFAULT_SEED).rows, LAB)
    rows: list[list] = []
    for seed in (splits.VALIDATION_SEED, splits.TEST_SEED):
        parts = splits.assign_parts(*map(orders.groups.fractions, (splits.TEST_SEED, seed)))
        cancelled = int(orders.rows.labels[parts == splits.VALIDATION].sum())
        rows.append([f"{splits.TEST_SEED}, then {seed}", *np.bincount(parts).tolist(), cancelled])
    (_, _, proper, _, _), (_, _, shrunk, _, cancelled) = rows
    return Section(
        "same-seed",
        "One seed in nested splits",
        f"Using the same seed twice shrinks validation from {proper:,} orders to {shrunk:,}, with "
        f"no error message. The threshold would be chosen from only {cancelled} cancellations.",
        [
            ("Seeds", ""),
            *((h, ",d") for h in ("Train", "Validation", "Test", "Cancelled in validation")),
        ],
        rows,
    )


def label_errors() -> Section:
    result = lab_reviews(DEFAULT_SEED)
    assert result.causes
    total = sum(result.causes)
    names = ("the label is wrong", "the review has two topics", "the model is wrong")
    return Section(
        "label-errors",
        "Blaming the model for wrong labels (test, picked seed)",
        f"Of {total} mistakes, {result.causes.wrong_label} need a better label, and only "
        f"{result.causes.model} are clearly the model's fault. The generator knows each "
        "review's true topic, so it can tell the causes apart.",
        [("Cause", ""), ("Mistakes", ",d"), ("Share", ".0%")],
        [[name, count, count / total] for name, count in zip(names, result.causes, strict=True)],
    )


def leakage() -> Section:
    columns = replace(LAB.columns, add_feature="DeliveryDays", allow_leak="DeliveryDays")
    study = replace(LAB, columns=columns)
    leaky, honest = run_cancel(None, study), lab_orders(DEFAULT_SEED)
    assert leaky.model and leaky.decision and honest.decision
    # When an order is placed, nothing has been delivered yet.
    test = load_orders(generate_orders(DEFAULT_SEED).rows, study).part(splits.TEST)
    scores = leaky.model.scorer.predict_proba(test.columns.assign(DeliveryDays=np.nan))
    flagged = scores >= leaky.decision.threshold
    live = Counts.of(test.labels, flagged, COSTS.total(test.labels, flagged))
    options = [
        ("without DeliveryDays", honest.models[honest.leader].roc_auc, honest.decision.counts),
        ("with DeliveryDays, as tested", leaky.models[leaky.leader].roc_auc, leaky.decision.counts),
        (
            "with DeliveryDays, at order time",
            float(roc_auc(Sweep.of(test.labels, scores).curve)),
            live,
        ),
    ]
    return Section(
        "leakage",
        "Leakage: a feature that is known only afterwards (test, picked seed)",
        f"The test promises a cost of {leaky.decision.counts.cost:,.0f} TL. In use the column is "
        f"still empty, so the model flags {live.flagged / live.rows:.0%} of orders and costs "
        f"{live.cost:,.0f} TL.",
        [("Model", ""), ("ROC-AUC", ".3f"), ("Flagged", ",d"), ("Cost, TL", ",.0f")],
        [[name, area, counts.flagged, counts.cost] for name, area, counts in options],
    )


def _scored(seed: int, models: list[str]) -> list[Rows]:
    """The lab's validation and test rows, with these models' scores."""
    orders = load_orders(generate_orders(seed).rows, LAB)
    train, *others = map(orders.part, (splits.TRAIN, splits.VALIDATION, splits.TEST))
    fitted = {n: POST_MODELS[n]().fit(orders.features(train), train.labels) for n in models}
    return [
        rows.with_scores(
            {n: m.predict_proba(orders.features(rows))[:, 1] for n, m in fitted.items()}
        )
        for rows in others
    ]
