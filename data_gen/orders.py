"""Two years of orders, each cancelled with a known chance."""

import numpy as np
import pandas as pd

from data_gen.drawing import (
    DAYS,
    FIRST_DAY,
    SECONDS_A_DAY,
    Generated,
    below,
    instants,
    numbered,
    pick,
    pick_name,
)

ORDER_COUNT = 24_180
CUSTOMER_COUNT = 4_000

KINDS = pd.DataFrame(
    [
        ("loyal", 0.25, 6, 6, 0.12, 0.05),
        ("bargain hunter", 0.28, 3, 15, 0.28, 0.05),
        ("occasional", 0.45, 1, 1, 0.28, 0.05),
        ("institution", 0.02, 3, 3, 0.00, 1.00),
    ],
    columns=["kind", "share", "frequency", "campaign_frequency", "on_delivery", "by_transfer"],
).set_index("kind")

# Six campaigns of seven days.
CAMPAIGN_STARTS = np.array(
    ["2024-11-24", "2025-04-21", "2025-09-08", "2025-11-23", "2026-04-20", "2026-09-07"],
    dtype="datetime64[D]",
)
IS_CAMPAIGN_DAY = np.isin(DAYS, CAMPAIGN_STARTS[:, None] + np.arange(7).astype("m8[D]"))
IZMIR_OPENS = (np.datetime64("2026-03-01") - FIRST_DAY).astype(int)


def generate_orders(seed: int, count: int = ORDER_COUNT) -> Generated:
    """Orders in time order. The truth holds each one's `CancelChance` and `CustomerKind`."""
    rng = np.random.default_rng([seed, 1])
    second = _order_times(rng, count)
    day = second // SECONDS_A_DAY
    in_campaign = IS_CAMPAIGN_DAY[day]
    customer, kind = _customers(rng, in_campaign)
    is_bulk = kind == "institution"
    payment = _payment_methods(rng, kind)
    has_backorder = rng.random(count) < np.where(is_bulk, 0.35, 0.024)

    chance = (
        0.02
        + 0.06 * (payment == "CashOnDelivery")
        + 0.10 * has_backorder
        + 0.03 * ~pd.Series(customer).duplicated().to_numpy()  # a first order
        + 0.02 * in_campaign
        + 0.02 * (kind == "bargain hunter")
    )
    cancelled = rng.random(count) < chance

    shipping = pick_name(rng, {"Standard": 0.84, "Express": 0.16}, count)
    rows = pd.DataFrame(
        {
            "OrderId": numbered("O", np.arange(count), 6),
            "CustomerId": numbered("C", customer, 5),
            "OrderedAtUtc": instants(second),
            "PaymentMethod": payment,
            "ShippingMethod": shipping,
            "Warehouse": _warehouses(rng, day),
            **_baskets(rng, is_bulk, in_campaign),
            "IsCampaign": in_campaign,
            "HasBackorderItem": has_backorder,
            "IsCancelled": cancelled,
            **_aftermath(rng, second, cancelled, shipping == "Express", has_backorder),
        },
        copy=False,
    )
    return Generated(rows, pd.DataFrame({"CancelChance": chance, "CustomerKind": kind}))


def _order_times(rng: np.random.Generator, count: int) -> np.ndarray:
    is_december = pd.DatetimeIndex(DAYS).month == 12
    volume = (
        np.linspace(1, 1.5, len(DAYS))
        * np.where(is_december, 1.25, 1)
        * np.where(IS_CAMPAIGN_DAY, 2.2, 1)
    )
    minute = 5 * 60 + below(rng, 16 * 60, count)  # waking hours in Türkiye
    return np.sort(pick(rng, volume, count) * SECONDS_A_DAY + minute * 60)


def _customers(
    rng: np.random.Generator, in_campaign: np.ndarray
) -> tuple[np.ndarray, pd.Categorical]:
    # The pool grows with the orders, so a customer orders as often at any size.
    pool = max(1, round(len(in_campaign) * CUSTOMER_COUNT / ORDER_COUNT))
    kind = pick_name(rng, KINDS["share"].to_dict(), pool)
    customer = np.empty(len(in_campaign), dtype=np.int64)
    for orders, frequency in [(~in_campaign, "frequency"), (in_campaign, "campaign_frequency")]:
        customer[orders] = pick(rng, KINDS[frequency].to_numpy()[kind.codes], orders.sum())
    return customer, kind[customer]


def _payment_methods(rng: np.random.Generator, kind: pd.Categorical) -> pd.Categorical:
    draw = rng.random(len(kind))
    on_delivery = draw < KINDS["on_delivery"].to_numpy()[kind.codes]
    by_transfer = draw >= 1 - KINDS["by_transfer"].to_numpy()[kind.codes]
    code = np.select([on_delivery, by_transfer], [1, 2], 0)
    return pd.Categorical.from_codes(code, ["CreditCard", "CashOnDelivery", "BankTransfer"])


def _warehouses(rng: np.random.Generator, day: np.ndarray) -> pd.Categorical:
    code = pick(rng, [0.52, 0.48], len(day))
    code[(day >= IZMIR_OPENS) & (rng.random(len(day)) < 0.16)] = 2
    return pd.Categorical.from_codes(code, ["IST-1", "ANK-1", "IZM-1"])


def _baskets(
    rng: np.random.Generator, is_bulk: np.ndarray, in_campaign: np.ndarray
) -> dict[str, np.ndarray]:
    count = len(is_bulk)
    bulk_items = 10 + (110 * rng.random(count) * rng.random(count)).astype(np.int64)
    items = np.where(is_bulk, bulk_items, 1 + pick(rng, [58, 24, 10, 5, 3], count))
    unit_price = 120 + 625 * (rng.random(count) + rng.random(count) * rng.random(count)) / 2
    discount = np.where(
        in_campaign,
        np.array([0.15, 0.20, 0.25, 0.30])[below(rng, 4, count)],
        np.where(rng.random(count) < 0.12, 0.10, 0.0),
    )
    total = np.round(items * unit_price * (1 - discount), 2)
    return {"ItemCount": items, "OrderTotal": total, "DiscountRate": discount}


def _aftermath(
    rng: np.random.Generator,
    second: np.ndarray,
    cancelled: np.ndarray,
    is_express: np.ndarray,
    has_backorder: np.ndarray,
) -> dict[str, pd.Series]:
    """What is only known later. As features, these columns give the answer away."""
    count = len(second)
    minutes_to_cancel = 120 + (96 * 60 * rng.random(count) * rng.random(count)).astype(np.int64)
    days = np.where(is_express, 1, 2) + below(rng, np.where(is_express, 2, 4), count)
    return {
        "CancelledAtUtc": instants(second + 60 * minutes_to_cancel).where(cancelled),
        "DeliveryDays": pd.Series(days + 5 * has_backorder, dtype="Int16").mask(cancelled),
        "TrackingEventCount": pd.Series(2 + days + below(rng, 3, count), dtype="Int16").mask(
            cancelled
        ),
    }
