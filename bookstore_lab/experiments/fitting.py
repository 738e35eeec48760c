"""The steps of `cancel` that touch features and models."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from bookstore_lab import progress
from bookstore_lab.data import splits
from bookstore_lab.data.leaks import check_leaks
from bookstore_lab.data.orders import Orders
from bookstore_lab.data.scores import Scored
from bookstore_lab.metrics.drift import Rate
from bookstore_lab.metrics.scores import RANKING_METRICS
from bookstore_lab.metrics.sweep import Sweep
from bookstore_lab.models.encoding import Encoding
from bookstore_lab.models.orders import MODELS, Training
from bookstore_lab.models.saved import ORDER_ROLES, OrderModel
from bookstore_lab.models.scorers import Scorer
from bookstore_lab.results import Choice, Slice
from bookstore_lab.settings import Settings

Rows = slice | np.ndarray

STOPPING_SHARE = 0.15
MOST_SLICES = 6  # of one column


def check(orders: Orders, settings: Settings) -> list[str]:
    progress.report("Looking for leaks")
    warnings = list(orders.warnings)
    for part, name in enumerate(splits.PARTS):
        labels = orders.labels[orders.rows_of(part)]
        splits.require_both_classes(name, labels)
        if part != splits.TRAIN:
            warnings += splits.thin_split_warnings(name, labels)
    train = orders.rows_of(splits.TRAIN)
    features, labels = _features(orders, train, settings), orders.labels[train]
    warnings += check_leaks(features, labels, ("negative", "positive"), settings.allow_leak)
    return warnings + Encoding.learn(features, labels).warnings(features, above_share=0.5)


def fit(orders: Orders, rows: Rows, settings: Settings, step: str = "") -> dict[str, Scorer]:
    held_out = stopping_rows(orders, rows) if settings.early_stopping else None
    training = Training(_features(orders, rows, settings), orders.labels[rows], held_out)
    models = {}
    for name, fit_model in MODELS.items():
        progress.report(f"Fitting {name}{step}")
        models[name] = fit_model(training)
    return models


def stopping_rows(orders: Orders, rows: Rows) -> np.ndarray:
    """Which of these training rows are held out to stop early: whole customers."""
    held_out = orders.customers.lots(splits.STOPPING_SEED)[rows] < STOPPING_SHARE
    splits.require_both_classes(
        "training (without early stopping's rows)", orders.labels[rows][~held_out]
    )
    if not held_out.any():
        splits.require_both_classes("early-stopping", orders.labels[rows][held_out])
    return held_out


def score(models: dict[str, Scorer], orders: Orders, rows: Rows) -> Scored:
    progress.report("Scoring")
    return Scored(
        orders.labels[rows],
        {name: model.score(orders.columns.iloc[rows]) for name, model in models.items()},
        orders.customers.codes[rows],
        None if orders.rule is None else orders.rule[rows],
    )


def cross_validate(orders: Orders, settings: Settings) -> dict[str, dict[str, list[float]]] | None:
    """Each model's ranking metrics in each fold of the customers outside the test split."""
    if not settings.cv:
        return None
    fold_of = splits.folds(orders.customers, settings.cv)[orders.parts != splits.TEST]
    for fold in range(settings.cv):
        labels = orders.labels[np.flatnonzero(fold_of == fold)]
        splits.require_both_classes(f"--cv fold {fold + 1}", labels)
    found: dict[str, dict[str, list[float]]] = {m: {k: [] for k in RANKING_METRICS} for m in MODELS}
    for fold in range(settings.cv):
        step = f", fold {fold + 1} of {settings.cv}"
        models = fit(orders, np.flatnonzero(fold_of != fold), settings, step)
        held = score(models, orders, np.flatnonzero(fold_of == fold))
        for model, scores in held.scores.items():
            curve = Sweep.of(held.labels, scores).curve
            for name, metric in RANKING_METRICS.items():
                found[model][name].append(float(metric.compute(curve)))
    return found


def rule_slices(orders: Orders) -> tuple[Slice, ...]:
    """The training rows' positive rate by each column that the rule looks at."""
    train = orders.rows_of(splits.TRAIN)
    slices: dict[str, Slice] = {}
    for condition in orders.conditions:
        values = orders.columns[condition.column].iloc[train]
        if values.dtype == "category" and len(values.cat.categories) <= MOST_SLICES:
            codes = values.cat.codes
            names = [f"{condition.column}={name}" for name in values.cat.categories]
        else:
            codes = condition.holds(values.array if values.dtype == "category" else values.values)
            names = [condition.opposite, str(condition)]
        rows, positives = np.bincount(codes), np.bincount(codes, orders.labels[train])
        for code in np.argsort(-positives / np.maximum(rows, 1), kind="stable").tolist():
            if rows[code]:
                slices[names[code]] = Slice(names[code], int(rows[code]), int(positives[code]))
    return tuple(slices.values())


def to_save(
    models: dict[str, Scorer], choice: Choice, orders: Orders, test: Scored, settings: Settings
) -> OrderModel | None:
    if choice.threshold is None:
        return None
    happened = {"flagged": test.scores[choice.model] >= choice.threshold, "actual": test.labels}
    return OrderModel(
        models[choice.model],
        choice.model,
        choice.threshold,
        asdict(settings.costs) if settings.costs else None,
        settings.remembered(*ORDER_ROLES) | {"negative": orders.negative},
        orders.first_time,
        {name: asdict(Rate.of(rows, test.customers)) for name, rows in happened.items()},
    )


def _features(orders: Orders, rows: Rows, settings: Settings) -> pd.DataFrame:
    return orders.columns[list(settings.features)].iloc[rows]
