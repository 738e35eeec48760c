"""Does a feature know the answer? Asked of the training rows, before any model is fitted."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from bookstore_lab.errors import InputError, quoted
from bookstore_lab.files.table import header_key

# A feature is refused when, alone, it gets this share of each class right on average.
GIVES_AWAY = 0.95
FEWEST_TO_JUDGE = 10  # rows of the rarest class
# A slice with no row of a class is suspicious once it is this large, and should hold this many.
SLICE_SHARE, SLICE_EXPECTED = 0.01, 30
BINS = 64


class _Cells(NamedTuple):
    """A feature's rows in groups: its categories, or its ranges and the empty rows."""

    counts: np.ndarray  # two halves of the rows x cells x classes
    slices: np.ndarray  # slices x classes
    describe: Callable[[int], str]  # a slice, in words


def check_leaks(
    features: pd.DataFrame, labels: np.ndarray, classes: Sequence[str], allowed: Collection[str]
) -> list[str]:
    """Raise for a feature that gives the answer away; return warnings for lesser ones."""
    totals = np.bincount(labels, minlength=len(classes))
    half_and_class = (np.arange(len(labels)) % 2) * len(classes) + labels
    allowed_keys = set(map(header_key, allowed))
    warnings, refusals = [], {}
    for name, values in features.items():
        group = _by_category if values.dtype == "category" else _by_range
        cells = group(values, half_and_class, len(classes))
        accuracy = _accuracy_alone(cells.counts) if totals.max() >= FEWEST_TO_JUDGE else 0
        ruled_out = _ruled_out(cells, totals, classes)
        if accuracy >= GIVES_AWAY and np.sort(totals)[-2] >= FEWEST_TO_JUDGE:
            evidence = (
                f"Feature {quoted(name)} gives the answer away: alone, it predicts the label with "
                f"a macro accuracy of {accuracy:.1%}.{f' Also, {ruled_out}.' if ruled_out else ''}"
            )
            if header_key(name) in allowed_keys:
                warnings.append(f"{evidence} It is kept by --allow-leak.")
            else:
                refusals[name] = evidence
        elif ruled_out and len(classes) == 2 and header_key(name) not in allowed_keys:
            warnings.append(
                f"Feature {quoted(name)} rules a class out: {ruled_out}. "
                "Check that it is known before the outcome."
            )
    if refusals:
        raise InputError(
            " ".join(refusals.values()),
            "Leave it out or, if it really is known in time, add "
            + " ".join(f"--allow-leak {name}" for name in refusals)
            + ".",
        )
    return warnings


def _count(cell: np.ndarray, cells: int, half_and_class: np.ndarray, classes: int) -> np.ndarray:
    flat = np.bincount(half_and_class * cells + cell, minlength=2 * classes * cells)
    return flat.reshape(2, classes, cells).transpose(0, 2, 1)


def _by_category(values: pd.Series, half_and_class: np.ndarray, classes: int) -> _Cells:
    codes, names = values.cat.codes.to_numpy(), values.cat.categories
    # Rare values are judged as one group, so that a column of refund numbers is caught too.
    common = np.flatnonzero(np.bincount(codes) > 2)
    cell = np.full(len(names), len(common))
    cell[common] = np.arange(len(common))
    counts = _count(cell[codes], len(common) + 1, half_and_class, classes)

    def describe(position: int) -> str:
        if position == len(common):
            return "has a rare value"
        return f"is {quoted(names[common[position]])}" if names[common[position]] else "is empty"

    return _Cells(counts, counts.sum(axis=0), describe)


def _by_range(values: pd.Series, half_and_class: np.ndarray, classes: int) -> _Cells:
    numbers = values.to_numpy()
    sample = np.sort(numbers[:: max(1, len(numbers) // 100_000)])
    sample = sample[~np.isnan(sample)]
    edges = np.unique(sample)
    if len(edges) > BINS:
        edges = np.unique(sample[np.linspace(0, len(sample) - 1, BINS).astype(int)])
    # Cell 2k + 1 is exactly edge k, so a common value such as 0 stands alone. Empty comes last.
    bounds = np.r_[np.c_[edges, np.nextafter(edges, np.inf)].ravel(), np.inf]
    counts = _count(
        np.searchsorted(bounds, numbers, "right"), len(bounds) + 1, half_and_class, classes
    )

    both = counts.sum(axis=0)
    up_to, filled = both[:-1].cumsum(axis=0)[1::2], both[:-1].sum(axis=0)
    slices = np.vstack([both[-1], filled, both[1:-1:2], up_to, filled - up_to])
    words = ["is empty", "is filled in"]
    words += [f"is {how}{edge:g}" for how in ("", "at most ", "above ") for edge in edges]
    return _Cells(counts, slices, words.__getitem__)


def _accuracy_alone(counts: np.ndarray) -> float:
    """Mean recall of a vote in each cell, learnt on one half of the rows and tried on the other."""
    totals = counts.sum(axis=(0, 1))
    right = np.zeros(len(totals))
    for learn, trial in (counts, counts[::-1]):
        vote = (learn / np.maximum(totals, 1)).argmax(axis=1)
        seen = learn.any(axis=1)
        # A cell that the first half never met takes the vote of the nearest one below it.
        vote = vote[np.maximum.accumulate(np.where(seen, np.arange(len(vote)), seen.argmax()))]
        right += np.bincount(vote, trial[np.arange(len(vote)), vote], len(totals))
    return float((right[totals > 0] / totals[totals > 0]).mean())


def _ruled_out(cells: _Cells, totals: np.ndarray, classes: Sequence[str]) -> str:
    sizes = cells.slices.sum(axis=1, keepdims=True)
    expected = sizes * totals / totals.sum()
    surprise = expected * ((cells.slices == 0) & (sizes >= SLICE_SHARE * totals.sum()))
    if surprise.max() < SLICE_EXPECTED:
        return ""
    position, absent = divmod(int(surprise.argmax()), len(classes))
    return (
        f"none of the {sizes[position, 0]:,} training rows where it {cells.describe(position)} "
        f"is {classes[absent]} (we would expect {expected[position, absent]:,.0f})"
    )
