"""Which rows train a model, which choose its threshold, and which judge both."""

import numpy as np

from bookstore_lab.files.values import read_categories
from bookstore_lab.data.customers import Customers
from bookstore_lab.files.table import Column
from bookstore_lab.errors import InputError
from bookstore_lab.words import fold

TRAIN, VALIDATION, TEST = range(3)
PARTS = ("train", "validation", "test")
SPELLINGS = {name: part for part, name in enumerate(PARTS)}
SPELLINGS |= {"training": TRAIN, "valid": VALIDATION, "val": VALIDATION, "testing": TEST}

TEST_SHARE, VALIDATION_SHARE = 0.20, 0.25
# Each cut has its own seed. With one seed twice, the test rows have already taken the lots
# below 0.20, and validation is left only those from 0.20 to 0.25.
TEST_SEED, VALIDATION_SEED, STOPPING_SEED, FOLD_SEED = 7, 11, 13, 17

FEW = 30  # with fewer rows of a class than this, a threshold is mostly luck


def split_by_customer(customers: Customers, validation_seed: int = VALIDATION_SEED) -> np.ndarray:
    parts = np.where(customers.lots(TEST_SEED) < TEST_SHARE, TEST, TRAIN).astype(np.int8)
    return with_validation(parts, customers, validation_seed)


def with_validation(
    parts: np.ndarray, customers: Customers, seed: int = VALIDATION_SEED
) -> np.ndarray:
    """The split as it is if it has validation rows; else with some taken from training."""
    if (parts == VALIDATION).any():
        return parts
    moved = (parts == TRAIN) & (customers.lots(seed) < VALIDATION_SHARE)
    return np.where(moved, np.int8(VALIDATION), parts)


def split_by_time(times: np.ndarray) -> np.ndarray:
    """The same shares, oldest rows first. Rows of one instant stay together."""
    instants = times.view(np.int64)
    shares = [(1 - TEST_SHARE) * (1 - VALIDATION_SHARE), 1 - TEST_SHARE]
    cuts = np.quantile(instants, shares, method="higher")
    return np.searchsorted(cuts, instants, "right").astype(np.int8)


def split_in_halves(customers: Customers, labels: np.ndarray) -> np.ndarray:
    """Deal customers to validation and test in turn, those with positives first.

    Dealing gives each half its share of a rare class, which drawing lots may not.
    """
    lot = np.zeros(customers.codes.max() + 1)
    lot[customers.codes] = customers.lots(TEST_SEED)
    has_positives = np.bincount(customers.codes, labels) > 0
    # Whole numbers ending in the code: no ties, so any sort gives the same order.
    turn = ((lot + ~has_positives) * 2**30).astype(np.int64) << 31 | np.arange(len(lot))
    part = np.full(len(lot), TEST, dtype=np.int8)
    part[np.sort(turn)[::2] & (2**31 - 1)] = VALIDATION
    return part[customers.codes]


def folds(customers: Customers, count: int) -> np.ndarray:
    return (customers.lots(FOLD_SEED) * count).astype(np.int8)


def read_split(column: Column) -> np.ndarray:
    names = read_categories(column)
    parts = np.array([SPELLINGS.get(fold(name), -1) for name in names.categories], dtype=np.int8)
    column.refuse(parts[names.codes] < 0, "names no part", "Use train, validation or test.")
    return parts[names.codes]


def require_both_classes(name: str, labels: np.ndarray) -> None:
    positives = int(labels.sum())
    if positives in (0, len(labels)):
        has = "only one class" if len(labels) else "no rows"
        raise InputError(
            f"The {name} split has {has}: {positives:,} positives in {len(labels):,} rows.",
            "Each split needs both classes; use more rows, or another split.",
        )


def thin_split_warnings(name: str, labels: np.ndarray) -> list[str]:
    positives = int(labels.sum())
    if min(positives, len(labels) - positives) >= FEW:
        return []
    rarer = "positives" if positives <= len(labels) / 2 else "negatives"
    return [
        f"The {name} split has {positives:,} positives in {len(labels):,} rows: too few {rarer} "
        f"to {'choose' if name == 'validation' else 'judge'} a threshold with confidence."
    ]


def shared_customer_warnings(customers: np.ndarray, parts: np.ndarray) -> list[str]:
    """For a split that the user gave."""
    shared = np.intersect1d(customers[parts == TEST], customers[parts != TEST])
    message = (
        f"Customers with rows both in the test split and outside it: {len(shared):,}. "
        "The test may flatter the model on new customers."
    )
    return [message] if len(shared) else []
