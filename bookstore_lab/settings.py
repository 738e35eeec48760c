"""Everything a user can choose, and the bookstore as one such choice."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any

from bookstore_lab.errors import InputError, nearest, quoted

# Picked to tell the post's story: the first seed that `bookstore-lab pick-seed` accepts.
DEFAULT_SEED = 2360

HISTORY_FEATURES = ("PreviousOrders", "IsFirstOrder", "PreviousCancellations")

# The lowest and highest value that each numeric setting may take.
RANGES = {
    "seed": (0, 2**63 - 1),
    "false_alarm_cost": (1e-100, 1e100),
    "miss_cost": (1e-100, 1e100),
    "outcome_delay": (0, 36_500),
    "threshold": (-1e308, 1e308),
    "capacity": (1e-9, 1),
    "step": (1e-9, 1e100),
    "cv": (2, 100),
    "draws": (0, 20_000),
}


@dataclass(frozen=True)
class Costs:
    false_alarm: float
    miss: float
    currency: str = ""

    @property
    def theoretical_threshold(self) -> float:
        """The risk at which flagging and not flagging cost the same."""
        return self.false_alarm / (self.false_alarm + self.miss)

    def of(self, false_alarms: Any, misses: Any) -> Any:
        """The bill, for two counts or two arrays of them."""
        return self.false_alarm * false_alarms + self.miss * misses


@dataclass(frozen=True)
class Settings:
    """Up to `draws`, each field is the command-line option of the same name."""

    seed: int = DEFAULT_SEED
    # How to read the file
    encoding: str | None = None
    date_format: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    # What its columns are
    label: str | None = None
    positive: str | None = None
    customer: str | None = None
    time: str | None = None
    outcome_time: str | None = None
    outcome_delay: float | None = None
    features: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    allow_leak: tuple[str, ...] = ()
    text: str | None = None
    score: tuple[str, ...] = ()
    class_scores: tuple[str, ...] = ()
    predicted: str | None = None
    # How to split, decide and judge
    split: str | None = None
    split_by: str = "customer"
    rule: tuple[str, ...] = ()
    false_alarm_cost: float | None = None
    miss_cost: float | None = None
    currency: str = ""
    threshold: float | None = None
    capacity: float | None = None
    step: float | None = None
    cv: int | None = None
    draws: int = 1000
    # Where the lab follows the post, not what suits other data
    bands: tuple[float, ...] | None = None
    early_stopping: bool = True
    text_c: float | None = None
    # What a saved model remembers of its training file
    negative: str | None = None
    usual_decimal: str | None = None  # like the next, only for a file that is ambiguous
    usual_date_format: str | None = None

    def __post_init__(self) -> None:
        for name, (low, high) in RANGES.items():
            value = getattr(self, name)
            if value is not None and not low <= value <= high:
                raise InputError(f"{option(name)} cannot be {value:g}.", _allowed(name, value))
        if self.threshold is not None and self.capacity is not None:
            raise InputError("--threshold and --capacity each set the threshold.", "Give only one.")
        if (self.false_alarm_cost is None) != (self.miss_cost is None):
            raise InputError(
                "One cost alone decides nothing.", "Give both --false-alarm-cost and --miss-cost."
            )
        if self.split_by not in ("customer", "time"):
            raise InputError(f"Cannot split by {self.split_by!r}.", "Use customer or time.")
        if self.split_by == "time" and (self.split or not self.time):
            raise InputError(
                "--split-by time makes its own split from the time of each row.",
                "Name that column with --time, and leave out --split.",
            )
        if self.decimal not in (None, ".", ","):
            raise InputError(f"--decimal cannot be {self.decimal!r}.", "Give '.' or ','.")

    @property
    def costs(self) -> Costs | None:
        if self.false_alarm_cost is None or self.miss_cost is None:
            return None
        return Costs(float(self.false_alarm_cost), float(self.miss_cost), self.currency)

    @property
    def asks_for_decision(self) -> bool:
        return any(given is not None for given in (self.costs, self.threshold, self.capacity))

    def remembered(self, *roles: str) -> dict[str, Any]:
        """What a saved model keeps, so that `predict` reads new rows as these were read."""
        spelling = {"usual_decimal": self.decimal, "usual_date_format": self.date_format}
        return {role: getattr(self, role) for role in roles} | spelling

    def changed(self, **options: Any) -> "Settings":
        """These settings with a user's options laid over them; None means not given."""
        given = {name: value for name, value in options.items() if _is_given(value)}
        added = _names("add_feature", given.pop("add_feature", ()))
        defaults = {field.name: field.default for field in fields(self)}
        for name, value in given.items():
            if name not in defaults:
                raise InputError(
                    f"There is no setting {name!r}.", f"The nearest are {nearest(name, defaults)}."
                )
            if isinstance(defaults[name], tuple):
                given[name] = _names(name, value)
            elif name in RANGES:
                given[name] = _number(name, value)
            elif name not in ("bands", "early_stopping", "text_c"):
                given[name] = _text(name, value)
        given["features"] = _names("features", given.get("features", self.features) + added)
        if "positive" in given:  # the other value may then be spelled otherwise too
            given.setdefault("negative", None)
        return replace(self, **given)


BOOKSTORE_ORDERS = Settings(
    label="IsCancelled",
    customer="CustomerId",
    time="OrderedAtUtc",
    outcome_time="CancelledAtUtc",
    features=(
        *("PaymentMethod", "ShippingMethod", "Warehouse", "IsCampaign", "HasBackorderItem"),
        *("ItemCount", "OrderTotal", "DiscountRate", "PreviousOrders", "IsFirstOrder"),
    ),
    rule=("PaymentMethod=CashOnDelivery", "HasBackorderItem=true"),
    false_alarm_cost=3,
    miss_cost=40,
    currency="TL",
    step=0.01,
    bands=(0, 0.03, 0.06, 0.10, 0.15, 1),
    early_stopping=False,
)
BOOKSTORE_REVIEWS = Settings(label="Topic", text="Text", text_c=9)


def order_settings(options: dict[str, Any], generated: bool, configured: bool = False) -> Settings:
    """The bookstore, unless the user describes their own data."""
    base = BOOKSTORE_ORDERS
    if configured or _is_given(options.get("features")):
        roles = ("label", "customer", "time", "outcome_time") if generated else ("label",)
        base = Settings(**{role: getattr(base, role) for role in roles})
    if options.get("outcome_delay") is not None:  # it replaces the bookstore's outcome column
        base = replace(base, outcome_time=None)
    return base.changed(**options)


def review_settings(options: dict[str, Any], configured: bool = False) -> Settings:
    own_data = configured or options.get("text")
    base = replace(BOOKSTORE_REVIEWS, text_c=None) if own_data else BOOKSTORE_REVIEWS
    return base.changed(**options)


def nothing_to_save() -> InputError:
    return InputError(
        "Only a model that was fitted here, and that makes a decision, can be saved.",
        "Give `cancel` both costs, a --capacity or a --threshold.",
    )


def option(name: str) -> str:
    return "--" + name.replace("_", "-")


def _is_given(value: Any) -> bool:
    return len(value) > 0 if isinstance(value, tuple | list) else value is not None


# From Python, a value may be of any type.
def _names(name: str, value: Any) -> tuple[str, ...]:
    names = list(value) if _is_several(value) else [value]
    if not all(isinstance(one, str) or type(one) is int for one in names):
        raise _not_a_name(name)
    return tuple(dict.fromkeys(map(str, names)))


def _text(name: str, value: Any) -> str:
    if _is_several(value):
        raise _not_a_name(name)
    return str(value)


def _number(name: str, value: Any) -> float:
    try:
        whole = name in ("seed", "cv", "draws")
        if whole and int(value) != value:
            raise ValueError
        return int(value) if whole else float(value)
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"{option(name)} cannot be {quoted(value)}.", _allowed(name, 1)) from None


def _is_several(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _not_a_name(name: str) -> InputError:
    return InputError(
        f"{name}= takes text, such as a column's name.",
        "Arrays go with arrays, as in evaluate(labels, scores, customer=ids).",
    )


def _allowed(name: str, value: float) -> str:
    low, high = RANGES[name]
    if name == "capacity":
        return "Give a share above 0 and up to 1, such as 0.01 for the riskiest 1%."
    if low > 0 and high >= 1e100 and (value <= 0 or not math.isfinite(value)):
        return "Give a positive, finite number."
    return f"Give a number from {low:g} to {high:g}."
