"""Reviews, typed and split. Equal texts stay on one side."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from bookstore_lab import progress
from bookstore_lab.data import history, splits
from bookstore_lab.files.values import read_classes, read_feature
from bookstore_lab.data.customers import Customers, fingerprint, identify
from bookstore_lab.data.orders import check_features
from bookstore_lab.files.reading import Source, read_table
from bookstore_lab.files.table import Column, Table
from bookstore_lab.errors import InputError, listing, quoted
from bookstore_lab.settings import Settings
from bookstore_lab.words import words


@dataclass(frozen=True)
class Reviews:
    """Sorted by content, so that the file's order never matters."""

    table: Table
    positions: np.ndarray  # where each review stands in the table
    texts: pd.Series
    words: pd.Series  # each text as its folded words, with spaces between
    features: pd.DataFrame  # any columns beside the text
    labels: np.ndarray
    classes: list[str]
    groups: Customers  # what is split and resampled whole: customers, or else equal texts
    parts: np.ndarray
    warnings: list[str]


def read_words(column: Column) -> pd.Series:
    codes, texts = column.distinct()
    spaced = pd.Series([" ".join(words(text)) for text in texts], dtype="str")
    return spaced.take(codes).reset_index(drop=True)


def load_reviews(source: Source, settings: Settings) -> Reviews:
    check_features(settings)
    roles = [settings.text, settings.label, settings.customer, settings.time, settings.split]
    needed = [name for name in [*roles, *settings.features] if name]
    table = read_table(source, needed, settings)
    table.require(settings.categorical)
    progress.report("Finding the words")
    labels = read_classes(table[str(settings.label)])
    spaced = read_words(table[str(settings.text)])
    if (spaced == "").all():
        raise InputError(
            f"{table[str(settings.text)].where} has no usable word in any row.",
            "Name the column of reviews with --text.",
        )
    features = {name: read_feature(table[name]) for name in settings.features}

    codes, distinct = pd.factorize(spaced, sort=True)
    groups = Customers(codes, pa.array(distinct), np.zeros(0, dtype=np.uint64))
    content = fingerprint([groups.lots(0), labels])
    if settings.customer:
        groups = identify(table[settings.customer], [content], len(table), [*features.values()])
    parts = _split(table, settings, groups)

    texts = table[str(settings.text)].text().to_pandas()
    spelling = pd.factorize(texts, sort=True)[0]
    # The last key leads. Features only break ties, so adding one lists the same mistakes.
    order = np.lexsort(
        [fingerprint([content, *features.values()]), spelling, parts, groups.codes, content]
    )
    warnings = table.repeat_warnings(needed) + groups.warnings
    # `predict` leaves a text with no word unclassified, so it neither teaches nor tests.
    order = order[(spaced != "").to_numpy()[order]]
    labels = labels[order].remove_unused_categories()
    warnings += _text_warnings(len(table) - len(order), codes[order], parts[order])
    warnings += _class_warnings(labels, parts[order])
    return Reviews(
        table,
        order,
        texts.take(order),
        spaced.take(order).reset_index(drop=True),
        pd.DataFrame({name: values[order] for name, values in features.items()}, range(len(order))),
        labels.codes.astype(np.int64),
        labels.categories.tolist(),
        Customers(groups.codes[order], groups.ids, groups.anonymous),
        parts[order],
        warnings,
    )


def _split(table: Table, settings: Settings, groups: Customers) -> np.ndarray:
    if settings.split:
        return splits.with_validation(splits.read_split(table[settings.split]), groups)
    if settings.time and settings.split_by == "time":
        return splits.split_by_time(history.read_order_times(table, settings.time))
    return splits.split_by_customer(groups)


def _text_warnings(wordless: int, codes: np.ndarray, parts: np.ndarray) -> list[str]:
    warnings = []
    if wordless:
        warnings.append(f"Texts with no usable word, left out: {wordless:,}.")
    if seen := int(np.isin(codes[parts == splits.TEST], codes[parts != splits.TEST]).sum()):
        warnings.append(f"Test texts that also stand among the training rows: {seen:,}.")
    return warnings


def _class_warnings(labels: pd.Categorical, parts: np.ndarray) -> list[str]:
    total = np.bincount(labels.codes)
    tested = np.bincount(labels.codes[parts == splits.TEST], minlength=len(total))
    if np.count_nonzero(total - tested) < 2 or not tested.any():
        raise InputError(
            f"The split leaves {tested.sum():,} test rows, and {(total - tested).sum():,} "
            f"training rows of {np.count_nonzero(total - tested)} class(es).",
            "A model needs more than one class to learn from, and some rows to be tested on.",
        )
    problems = {
        "Classes with only one example": total == 1,
        "Classes only in the test rows, which the model can never predict": tested == total,
        "Classes with no test row, left out of macro accuracy": tested == 0,
    }
    return [
        f"{problem}: {listing([quoted(name) for name in labels.categories[affected]], 20)}."
        for problem, affected in problems.items()
        if affected.any()
    ]
