"""The lab's experiments, which fit models."""

import os
from collections.abc import Mapping
from typing import Any

from bookstore_lab.api.keywords import Amount, Names, with_helpful_errors
from bookstore_lab.experiments.cancel import run_cancel
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.reading import Source
from bookstore_lab.options import Capacity, Columns, Costs, Goal, SplitPlan, Study, presets
from bookstore_lab.options.checks import as_text
from bookstore_lab.options.study import DRAWS
from bookstore_lab.results import BinaryResult, ClassesResult, Replication


@with_helpful_errors
def cancel(
    orders: Source | None = None,
    *,
    models: Mapping[str, Any] | None = None,
    seed: int | None = None,
    label: str | None = None,
    positive: object = None,
    customer: str | None = None,
    no_customer: Names = (),
    allow_customer: Names = (),
    time: str | None = None,
    outcome_time: str | None = None,
    outcome_delay: float | None = None,
    features: Names = (),
    add_feature: Names = (),
    categorical: Names = (),
    allow_leak: Names = (),
    history_features: str | None = None,
    rule: Names = (),
    false_alarm_cost: Amount = None,
    miss_cost: Amount = None,
    value: Amount = None,
    action_cost: Amount = None,
    success_rate: float | None = None,
    currency: str | None = None,
    threshold: float | None = None,
    capacity: float | str | None = None,
    min_precision: float | None = None,
    step: float | None = None,
    split: str | None = None,
    split_by: str | None = None,
    cv: int | None = None,
    draws: int | None = None,
    details: bool = False,
    encoding: str | None = None,
    date_format: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> BinaryResult:
    """Which orders will be cancelled, and does flagging them pay?

    `orders` is a frame or a file; by default they are generated. `models` maps names to your own
    classifiers, which take the place of ours. docs/commands.md explains the other keywords. The
    bookstore's columns, rule and costs apply unless `features` is given.

    >>> result = cancel(miss_cost=60, draws=0)
    >>> list(result.estimators), result.decision.model
    (['logistic', 'trees'], 'logistic')
    """
    columns = Columns(
        label=label,
        positive=as_text("positive", positive),
        customer=customer,
        no_customer=no_customer,
        allow_customer=allow_customer,
        time=time,
        outcome_time=outcome_time,
        outcome_delay=outcome_delay,
        features=features,
        add_feature=add_feature,
        categorical=categorical,
        allow_leak=allow_leak,
        history_features=history_features,
    )
    costs = Costs(false_alarm_cost, miss_cost, value, action_cost, success_rate, currency)
    study = Study(
        columns,
        SplitPlan(split, split_by, cv),
        Goal(costs, rule, threshold, Capacity.parse(capacity), step, min_precision),
        FileFormat(encoding, date_format, decimal, sheet),
        DRAWS if draws is None else draws,
        seed,
        details,
    )
    return run_cancel(orders, presets.for_orders(study, orders is None), models)


@with_helpful_errors
def topics(
    reviews: Source | None = None,
    suspects: bool = False,
    *,
    model: Any = None,
    seed: int | None = None,
    text: str | None = None,
    label: str | None = None,
    customer: str | None = None,
    no_customer: Names = (),
    allow_customer: Names = (),
    time: str | None = None,
    features: Names = (),
    add_feature: Names = (),
    categorical: Names = (),
    allow_leak: Names = (),
    min_precision: float | None = None,
    embeddings: str | os.PathLike[str] | None = None,
    split: str | None = None,
    split_by: str | None = None,
    draws: int | None = None,
    encoding: str | None = None,
    date_format: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> ClassesResult:
    """What is each review about?

    `reviews` is a frame or a file; by default they are generated. With `suspects`, the result also
    lists the labels most likely to be wrong. `model` is your own classifier or pipeline.
    docs/commands.md explains the other keywords.

    >>> topics(draws=0).classes
    ['Content', 'Price', 'PrintQuality', 'Shipping']
    """
    from bookstore_lab.experiments.topics import run_topics  # `cancel` should not wait for it.

    columns = Columns(
        label=label,
        text=text,
        customer=customer,
        no_customer=no_customer,
        allow_customer=allow_customer,
        time=time,
        features=features,
        add_feature=add_feature,
        categorical=categorical,
        allow_leak=allow_leak,
    )
    study = Study(
        columns,
        SplitPlan(split, split_by),
        Goal(min_precision=min_precision),
        FileFormat(encoding, date_format, decimal, sheet),
        DRAWS if draws is None else draws,
        seed,
    )
    encoder = as_text("embeddings", embeddings)
    return run_topics(reviews, presets.for_reviews(study), suspects, model, encoder)


def replicate(seeds: int = 200, jobs: int | None = None) -> Replication:
    """Both experiments on fresh seeds, beside the post's figures. `jobs` counts the processes."""
    from bookstore_lab.teaching.replicate import run_replicate

    return run_replicate(seeds, jobs)
