"""The bookstore: the post's columns, rule, costs and method, and when they apply."""

from dataclasses import fields, replace
from typing import Any, TypeVar

from bookstore_lab.files.format import FileFormat
from bookstore_lab.options.columns import Columns
from bookstore_lab.options.goal import Costs, Goal
from bookstore_lab.options.study import Study

ORDER_COLUMNS = Columns(
    label="IsCancelled",
    customer="CustomerId",
    time="OrderedAtUtc",
    outcome_time="CancelledAtUtc",
    features=(
        *("PaymentMethod", "ShippingMethod", "Warehouse", "IsCampaign", "HasBackorderItem"),
        *("ItemCount", "OrderTotal", "DiscountRate", "PreviousOrders", "IsFirstOrder"),
    ),
)
COSTS = Costs(false_alarm_cost=3, miss_cost=40, currency="TL")
GOAL = Goal(rule=("PaymentMethod=CashOnDelivery", "HasBackorderItem=true"), step=0.01)
CALIBRATION_BANDS = (0, 0.03, 0.06, 0.10, 0.15, 1)
REVIEW_COLUMNS = Columns(label="Topic", text="Text")

OWN_METHOD = (
    "The models are tuned and calibrated by cross-validation (the trees stop early), and fitted "
    "on all rows outside the test set. A time column means a split by time. So the figures "
    "differ from the lab's."
)

Record = TypeVar("Record", Columns, Costs, FileFormat, Goal)


def laid_over(given: Record, defaults: Record) -> Record:
    """The defaults, except where the user gave an option."""
    values: dict[str, Any] = {field.name: getattr(given, field.name) for field in fields(given)}
    return replace(defaults, **{n: v for n, v in values.items() if v is not None and v != ()})


def for_orders(study: Study, generated: bool, configured: bool = False) -> Study:
    """The bookstore, unless the user describes their own data with --features or --config."""
    columns, goal = ORDER_COLUMNS, study.goal
    if study.columns.outcome_delay is not None:  # it replaces the bookstore's outcome column
        columns = replace(columns, outcome_time=None)

    if configured or study.columns.features:
        roles = replace(columns, features=()) if generated else Columns(label=columns.label)
        note = (
            f"The bookstore preset is off, because {'--config' if configured else '--features'} "
            f"was given: its rule and its costs do not apply. {OWN_METHOD}"
        )
        return replace(study, columns=laid_over(study.columns, roles), notes=(note,))

    costs = laid_over(goal.costs, Costs(currency="TL") if goal.costs.as_value else COSTS)
    study = replace(study, columns=laid_over(study.columns, columns))
    if costs.columns or (goal.capacity and goal.capacity.period):
        reason = "costs that differ by row" if costs.columns else f"a capacity of {goal.capacity}"
        note = (
            f"The bookstore preset is off, because the post's method cannot follow {reason}. "
            f"Its features and its rule still apply. {OWN_METHOD}"
        )
        goal = replace(laid_over(goal, replace(GOAL, step=None)), costs=costs)
        return replace(study, goal=goal, notes=(note,))
    return replace(study, goal=replace(laid_over(goal, GOAL), costs=costs), preset=True)


def for_reviews(study: Study, configured: bool = False) -> Study:
    """The bookstore, unless the user describes their own data with --text or --config."""
    own_data = configured or bool(study.columns.text)
    note = (
        f"The bookstore preset is off, because {'--config' if configured else '--text'} was "
        "given: C is chosen on validation rows, and a time column means a split by time."
    )
    columns = laid_over(study.columns, REVIEW_COLUMNS)
    return replace(study, columns=columns, preset=not own_data, notes=(note,) * own_data)


LAB_ORDERS = for_orders(Study(), generated=True)
LAB_REVIEWS = for_reviews(Study())
