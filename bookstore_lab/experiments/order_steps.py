"""The steps that `cancel` takes both in the lab and on your own columns."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bookstore_lab import progress
from bookstore_lab.data import split_plan
from bookstore_lab.data.leaks import check_leaks
from bookstore_lab.data.orders import Orders
from bookstore_lab.data.rows import Rows
from bookstore_lab.data.splits import FOLD_SEED, TEST, TRAIN, VALIDATION
from bookstore_lab.decisions.backtest import Backtest, Round
from bookstore_lab.decisions.choosing import Chooser
from bookstore_lab.experiments.deciding import add_decision
from bookstore_lab.experiments.ranking import judge_scores
from bookstore_lab.metrics.drift import Rate
from bookstore_lab.metrics.scores import RANKING_METRICS
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.models.fitting import Fitted
from bookstore_lab.models.order_model import OrderModel
from bookstore_lab.models.schema import Schema
from bookstore_lab.options import Study
from bookstore_lab.results.base import split_sizes
from bookstore_lab.results.binary import BinaryResult, Setup, Slice

__all__ = ["Fitted", "Rows", "check", "describe", "judge_on_test", "score"]

Fit = Callable[[Rows], dict[str, Fitted]]
MOST_SLICES = 6  # of one column
ROWS_TO_CHECK = 200_000  # A leak shows in far fewer rows than this.


def check(
    orders: Orders, study: Study, *, train: Rows, test: Rows, validation: Rows | None = None
) -> list[str]:
    progress.report("Looking for leaks")
    parts = {"train": train, "validation": validation, "test": test}
    for name, rows in parts.items():
        if rows is not None:
            split_plan.require_both_classes(name, rows.labels, orders.split.warnings)
    chosen_on, rows = ("train", train) if validation is None else ("validation", validation)
    warnings = orders.warnings + split_plan.thin_split_warnings(chosen_on, rows.labels, "choose")
    warnings += split_plan.thin_split_warnings("test", test.labels, "judge")

    if (capacity := study.goal.capacity) and capacity.period and orders.split.cut is None:
        warnings.append(
            f"Your split puts only some of each {capacity.period}'s rows in the test, so the "
            f"capacity of {capacity} is looser there than it will be in use. Split by time instead."
        )
    sample = train.at_most(max(ROWS_TO_CHECK, int(1_000 / train.labels.mean())))
    seen = sample.columns[list(dict.fromkeys([*orders.kinds, *study.goal.costs.columns]))]
    warnings += check_leaks(seen, sample.labels, ("negative", "positive"), study.columns.allow_leak)
    return warnings + Schema.fit(train.columns, orders.kinds).warnings(
        sample.columns, above_share=0.5
    )


def score(fitted: dict[str, Fitted], rows: Rows) -> Rows:
    """Each model's `predict_proba`, computed from its frozen arrays where it has them."""
    progress.report("Scoring")
    return rows.with_scores(
        {name: m.scorer.predict_proba(rows.columns) for name, m in fitted.items()}
    )


def describe(orders: Orders, study: Study, chosen_on: str, post_models: bool = False) -> Setup:
    return Setup(
        label=str(study.columns.label),
        positive=study.columns.positive,
        features=tuple(orders.kinds),
        goal=study.goal,
        rule=str(orders.rule) or None,
        draws=study.draws,
        split_by=orders.split.by,
        resampled="customers" if study.columns.customer else "rows",
        ranked_on="test",
        chosen_on=chosen_on,
        preset=study.preset,
        post_models=post_models,
        details=study.details or study.preset,
    )


def judge_on_test(
    orders: Orders,
    study: Study,
    setup: Setup,
    fit: Fit,
    fitted: dict[str, Fitted],
    chooser: Chooser,
    warnings: list[str],
    seed: int | None,
) -> BinaryResult:
    test = score(fitted, orders.part(TEST))
    searchable = dict.fromkeys(study.goal.costs.columns, "number") | orders.kinds
    searchable = {} if study.preset else searchable
    is_future = orders.split.cut is not None
    backtest = Backtest(
        test, [Round(chooser, slice(None))], study.goal, study.draws, is_future, searchable
    )
    sizes = split_sizes(orders.split.parts, orders.rows.labels)
    result = add_decision(judge_scores(test, backtest, setup, sizes, warnings), backtest, chooser)

    model = None
    if result.decision:
        policy, rates = backtest.policies[0], {"flagged": backtest.flagged, "actual": test.labels}
        model = OrderModel(
            fitted[policy.model].scorer,
            policy,
            orders.columns,
            orders.spelling,
            orders.counted,
            orders.timeline,
            orders.wait_days,
            {name: Rate.of(happened, test.groups) for name, happened in rates.items()},
        )
    return replace(
        result,
        seed=seed,
        source=orders.source,
        notes=study.notes,
        left_out=orders.split.left_out,
        estimators={name: one.pipeline for name, one in fitted.items()},
        slices=_rule_slices(orders),
        weights=_logistic_weights(fitted),
        cross_validation=_cross_validate(orders, fit, study.plan.cv) if study.plan.cv else None,
        model=model,
    )


def _cross_validate(orders: Orders, fit: Fit, count: int) -> dict[str, dict[str, list[float]]]:
    """Each model's ranking metrics in each fold of `CustomerKFold`, outside the test set."""
    pool = orders.part(TRAIN, VALIDATION)
    fold_of = (orders.groups.fractions(FOLD_SEED)[: len(pool)] * count).astype(int)
    for fold in range(count):
        split_plan.require_both_classes(f"--cv fold {fold + 1}", pool.labels[fold_of == fold])
    found: dict[str, dict[str, list[float]]] = {}
    for fold in range(count):
        progress.report("Cross-validating", fold, count)
        held_out = score(fit(pool.take(fold_of != fold)), pool.take(fold_of == fold))
        for model, scores in held_out.scores.items():
            curve = Sweep.of(held_out.labels, scores).curve
            for name, metric in RANKING_METRICS.items():
                found.setdefault(model, {}).setdefault(name, []).append(
                    float(metric.compute(curve))
                )
    return found


def _rule_slices(orders: Orders) -> tuple[Slice, ...]:
    """The training rows' positive rate by each column that the rule looks at."""
    train, slices = orders.part(TRAIN), {}
    for condition in orders.rule.conditions:
        values = train.columns[condition.column]
        if values.dtype == "category" and len(values.cat.categories) <= MOST_SLICES:
            codes = values.cat.codes
            names = [f"{condition.column}={name}" for name in values.cat.categories]
        else:
            codes, names = condition.holds(train.columns), [condition.opposite, str(condition)]
        rows, positives = np.bincount(codes), np.bincount(codes, train.labels)
        for code in np.argsort(-positives / np.maximum(rows, 1), kind="stable").tolist():
            if rows[code]:
                slices[names[code]] = Slice(names[code], int(rows[code]), int(positives[code]))
    return tuple(slices.values())


def _logistic_weights(fitted: dict[str, Fitted]) -> dict[str, float]:
    try:
        pipeline = fitted["logistic"].pipeline
        names, weights = pipeline[:-1].get_feature_names_out(), pipeline[-1].coef_[0]
    except (KeyError, AttributeError):  # The user's models may have no weights, or no names.
        return {}
    if scaler := pipeline.named_steps.get("regularise"):
        weights = weights * scaler.scale_
    return dict(zip(names.tolist(), weights.tolist(), strict=True))
