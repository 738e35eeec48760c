"""The one split behind `cancel`, `topics` and `evaluate`: which rows teach, and which judge.

It keeps groups together, judges on the future when there is a time, and uses no outcome that was
still unknown at the moment of the cut.
"""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from bookstore_lab.data import splits
from bookstore_lab.data.groups import Groups
from bookstore_lab.data.outcomes import OutcomeTimes
from bookstore_lab.data.splits import PARTS, TEST, TRAIN, VALIDATION
from bookstore_lab.errors import InputError
from bookstore_lab.files.table import Column
from bookstore_lab.files.values import read_categories
from bookstore_lab.options import SplitPlan
from bookstore_lab.words import fold

LEFT_OUT = -1
SPELLINGS = {name: part for part, name in enumerate(PARTS)}
SPELLINGS |= {"training": TRAIN, "valid": VALIDATION, "val": VALIDATION, "testing": TEST}
FEW = 30  # With fewer rows of a class than this, a threshold is mostly sampling noise.


@dataclass
class Split:
    parts: np.ndarray  # TRAIN, VALIDATION, TEST or LEFT_OUT for each row
    by: str  # "column", "time", "customer" or "row"
    cut: np.datetime64 | None = None  # when the test begins, if it lies in the others' future
    left_out: dict[str, int] = field(default_factory=dict)  # how many rows, by reason

    def leave_out(self, rows: np.ndarray, reason: str) -> None:
        if count := int(np.count_nonzero(rows & (self.parts != LEFT_OUT))):
            self.parts[rows], self.left_out[reason] = LEFT_OUT, count

    @property
    def warnings(self) -> list[str]:
        return [
            f"{n:,} {'rows are' if n > 1 else 'row is'} left out: {reason}."
            for reason, n in self.left_out.items()
        ]


def make_split(
    plan: SplitPlan,
    groups: Groups,
    *,
    given: Column | None = None,
    times: np.ndarray | None = None,
    outcomes: OutcomeTimes | None = None,
    preset: bool = False,
    fits: bool = True,
) -> Split:
    """Split the rows. `given` is the user's own split column.

    The `preset` keeps the post's split by customer, even though its orders have times. Where no
    model is fitted, `fits` is false: no row is then kept for training.
    """
    by_time = plan.split_by == "time" or (plan.split_by is None and not preset)
    by = "customer" if len(groups.ids) else "row"
    by = "column" if given else "time" if by_time and times is not None else by
    split = Split(np.full(len(groups.codes), TEST, np.int8), by)
    if given:
        split.parts = read_parts(given)
    if outcomes and times is not None and (by == "time" or not preset):
        reason = f"they are too recent to have an outcome, which takes {_days(outcomes)}"
        split.leave_out(times > outcomes.latest - outcomes.wait, reason)

    used = split.parts != LEFT_OUT
    if by == "time" and times is not None:
        _mark_oldest(split, times, used, 1 - splits.TEST_SHARE if fits else 0.5, VALIDATION)
    elif fits and not given:
        fractions = map(groups.fractions, (splits.TEST_SEED, splits.VALIDATION_SEED))
        split.parts[used] = splits.assign_parts(*fractions)[used]
    if times is not None and by in ("time", "column"):
        _cut_at_the_test(split, times, outcomes)

    earlier = (split.parts == TRAIN) | (split.parts == VALIDATION)
    if fits and by == "time" and times is not None:
        _mark_oldest(split, times, earlier, 1 - splits.VALIDATION_SHARE, TRAIN)
    elif fits and given and not (split.parts == VALIDATION).any():
        drawn = groups.fractions(splits.VALIDATION_SEED) < splits.VALIDATION_SHARE
        split.parts[earlier & drawn] = VALIDATION
    elif not fits:
        split.leave_out(split.parts == TRAIN, "they are marked train, so the model has seen them")
    return split


def labels_at_the_cut(
    split: Split, labels: np.ndarray, outcomes: OutcomeTimes | None
) -> np.ndarray:
    """Before the test, a positive whose news came after the cut still looked like a negative."""
    if outcomes is None or split.cut is None:
        return labels
    return labels & ((split.parts == TEST) | (outcomes.known_at <= split.cut))


def mind_copies(split: Split, copies: np.ndarray | None, labels: np.ndarray) -> list[str]:
    """Say how many rows are copies, and leave out any test row whose copy came before the test.

    That can only happen in a split by time or by a column.
    """
    if copies is None:
        return []
    is_test = split.parts == TEST
    seen = is_test & np.isin(copies, copies[~is_test])
    # Equal rows at a later time are new events, if they are few or have outcomes of their own.
    shares = [seen[is_test & same].mean() for same in (labels, ~labels) if (is_test & same).any()]
    earlier = pd.Series(labels[~is_test]).groupby(copies[~is_test]).first()[copies[seen]]
    surprises = np.count_nonzero(earlier.to_numpy() != labels[seen])
    if split.cut is None or (max(shares, default=0) > 0.05 and surprises < 0.05 * seen.sum()):
        split.leave_out(seen, "they are test rows that are copies of rows outside the test")
    return [
        f"Rows that are copies of another row: {len(copies) - len(np.unique(copies)):,}. Copies "
        "stay on one side of the split, and are resampled together. Each counts in the totals."
    ]


def in_order_of_parts(split: Split, hashes: np.ndarray, tie_breaker: np.ndarray) -> np.ndarray:
    """The rows that are used: by part, and within a part by their hashes, which looks random."""
    # One 64-bit key sorts much faster than three: 2 bits, then 42, then 20. LEFT_OUT sorts last.
    key = split.parts.astype(np.uint64) << 62 | hashes >> 22 << 20 | tie_breaker >> 44
    return np.argsort(key)[: np.count_nonzero(split.parts != LEFT_OUT)]


def deal_folds(
    groups: np.ndarray, labels: np.ndarray, hashes: np.ndarray, count: int
) -> np.ndarray:
    """Deal whole groups to the folds in turn, those with positives first.

    Each fold then gets its share of a rare class. The turn follows the `hashes` of the rows'
    content and not their ids, so renaming the customers changes nothing.
    """
    codes = pd.factorize(groups, sort=True)[0]
    content = np.zeros(codes.max() + 1, np.uint64)
    np.add.at(content, codes, hashes)
    has_no_positive = (np.bincount(codes, labels) == 0).astype(np.uint64)
    turn = np.argsort(has_no_positive << np.uint64(63) | content >> np.uint64(1), kind="stable")
    fold_of = np.empty(len(turn), np.int8)
    fold_of[turn] = np.arange(len(turn)) % count
    return fold_of[codes]


def time_blocks(times: np.ndarray, count: int) -> np.ndarray:
    """Number the rows by period, with about equally many in each. Equal times stay together."""
    instants = times.view(np.int64)
    cuts = np.quantile(instants, np.arange(1, count) / count, method="higher")
    return np.searchsorted(cuts, instants, "right")


def require_both_classes(name: str, labels: np.ndarray, left_out: list[str] | None = None) -> None:
    positives = int(labels.sum())
    if positives in (0, len(labels)):
        has = "only one class" if len(labels) else "no rows"
        problem = f"The {name} split has {has}: {positives:,} positives in {len(labels):,} rows."
        raise InputError(
            " ".join([problem, *(left_out or [])]),
            "Each split needs both classes. Use more rows, remove copies, or set --split-by.",
        )


def thin_split_warnings(name: str, labels: np.ndarray, job: str) -> list[str]:
    positives = int(labels.sum())
    if min(positives, len(labels) - positives) >= FEW:
        return []
    rarer = "positives" if positives <= len(labels) / 2 else "negatives"
    return [
        f"The {name} split has {positives:,} positives in {len(labels):,} rows: too few {rarer} "
        f"to {job} a threshold with confidence."
    ]


def shared_customer_warnings(split: Split, groups: Groups) -> list[str]:
    """Only for a split that the user gave, and that is not a split by time."""
    if split.by != "column" or split.cut is not None:
        return []
    earlier = np.isin(split.parts, (TRAIN, VALIDATION))
    shared = np.intersect1d(groups.codes[split.parts == TEST], groups.codes[earlier])
    message = (
        f"{len(shared):,} customers have rows both in your test split and outside it, so the "
        "result holds for known customers. For new ones, leave out --split."
    )
    return [message] if len(shared) else []


def read_parts(column: Column) -> np.ndarray:
    names = read_categories(column)
    parts = np.array([SPELLINGS.get(fold(name), -1) for name in names.categories], dtype=np.int8)
    column.refuse(parts[names.codes] < 0, "names no part", "Use train, validation or test.")
    return parts[names.codes]


def _mark_oldest(
    split: Split, times: np.ndarray, among: np.ndarray, share: float, part: int
) -> None:
    if among.any():
        instants = times.view(np.int64)
        cut = np.quantile(instants[among], share, method="higher")
        split.parts[among & (instants < cut)] = part


def _cut_at_the_test(split: Split, times: np.ndarray, outcomes: OutcomeTimes | None) -> None:
    is_test = split.parts == TEST
    earlier = ~is_test & (split.parts != LEFT_OUT)
    if not (is_test.any() and earlier.any()) or times[earlier].max() > times[is_test].min():
        return
    split.cut = cut = times[is_test].min()
    if outcomes:
        reason = (
            f"their outcome was not yet known when the test began, as it takes {_days(outcomes)}"
        )
        split.leave_out(earlier & (times > cut - outcomes.wait), reason)


def _days(outcomes: OutcomeTimes) -> str:
    return f"up to about {outcomes.wait_days:.3g} days"
