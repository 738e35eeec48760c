"""Which orders will be cancelled, and does flagging them pay? Read this beside the post."""

from dataclasses import replace

from bookstore_lab.data.orders import load_orders
from bookstore_lab.files.reading import Source
from bookstore_lab.data.splits import TEST, TRAIN, VALIDATION
from bookstore_lab.experiments import fitting
from bookstore_lab.experiments.choosing import choose
from bookstore_lab.experiments.judging import judge, split_sizes
from bookstore_lab.results import BinaryResult
from bookstore_lab.settings import Settings
from data_gen import generate_orders


def run_cancel(source: Source | None, settings: Settings) -> BinaryResult:
    # 1. The orders, each with what was known when it was placed, split by customer.
    rows = generate_orders(settings.seed).rows if source is None else source
    orders = load_orders(rows, settings)

    # 2. Refuse a split that cannot work, and any feature that already knows the answer.
    warnings = fitting.check(orders, settings)

    # 3. Fit each model on the training rows, and score the others.
    models = fitting.fit(orders, orders.rows_of(TRAIN), settings)
    validation = fitting.score(models, orders, orders.rows_of(VALIDATION))
    test = fitting.score(models, orders, orders.rows_of(TEST))

    # 4. On validation alone: sweep the thresholds, and choose the model and the cheapest one.
    choice = choose(validation, settings, probabilities=dict.fromkeys(models, True))

    # 5. On test, once: the metrics, the cost against the rule, calibration, and how sure it is.
    sizes = split_sizes(orders.parts, orders.labels)
    result = judge(
        ranked=test, test=test, choice=choice, settings=settings, splits=sizes, warnings=warnings
    )

    return replace(
        result,
        seed=settings.seed if source is None else None,
        slices=fitting.rule_slices(orders),
        cross_validation=fitting.cross_validate(orders, settings),
        model=fitting.to_save(models, choice, orders, test, settings),
    )
