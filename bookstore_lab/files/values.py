"""Categories, yes-or-no labels, and deciding which kind a feature is."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from bookstore_lab.errors import InputError, listing, quoted
from bookstore_lab.files import limits
from bookstore_lab.files.numbers import SAMPLE, parse_numbers
from bookstore_lab.files.table import MISSING_WORDS, NO_CLASS, Column
from bookstore_lab.words import fold

YES = ("1", "true", "yes", "y", "t", "evet", "doğru")
NO = ("0", "false", "no", "n", "f", "hayir", "yanliş")
TRUTH = dict.fromkeys(YES, 1.0) | dict.fromkeys(NO, 0.0)


def read_categories(column: Column) -> pd.Categorical:
    """Spellings that differ only in case or spacing are one category, named by the commonest."""
    codes, spellings = column.distinct()
    uses = np.bincount(codes, minlength=len(spellings)).tolist()
    keys = [fold(spelling) for spelling in spellings]
    names: dict[str, str] = {}
    for code in sorted(
        range(len(keys)), key=lambda code: (keys[code], -uses[code], spellings[code])
    ):
        names.setdefault(keys[code], spellings[code])
    position = {key: position for position, key in enumerate(names)}
    recoded = np.array([position[key] for key in keys], dtype=np.int32)[codes]
    return pd.Categorical.from_codes(recoded, list(names.values()), validate=False)


def read_classes(column: Column) -> pd.Categorical:
    classes = read_categories(column)
    empty = np.isin([fold(name) for name in classes.categories], NO_CLASS)
    column.refuse(empty[classes.codes], "is empty", "Fill in the label, or remove the row.")
    if len(classes.categories) > limits.MOST_CLASSES:
        raise InputError(
            f"{column.where} has {len(classes.categories):,} different values; "
            f"the limit is {limits.MOST_CLASSES:,} classes.",
            "Check that --label names the right column.",
        )
    return classes


def read_outcomes(column: Column, positive: str | None, pending: bool = False) -> np.ndarray:
    """1.0 for a positive row and 0.0 for a negative; NaN, if `pending` allows, for neither."""
    values = read_categories(column)
    keys = np.array([label_key(name) for name in values.categories], dtype=object)
    wanted = "yes" if positive is None else label_key(positive)
    empty = np.isin(keys, MISSING_WORDS) & (keys != wanted)
    if len(set(keys)) == 2 and wanted in keys and wanted not in ("yes", "no"):
        empty &= ~np.isin(keys, ("none", "-"))  # beside "fraud", "none" is the other class
    if not pending:
        column.refuse(empty[values.codes], "is empty", "Fill in the label, or remove the row.")

    others = pd.Series(np.bincount(values.codes), keys)[~empty & (keys != wanted)]
    negative = others.groupby(level=0).sum().idxmax() if len(others) else None
    found = listing([quoted(name) for name in values.categories[~empty]])
    if positive is None and negative not in (None, "no", "-1"):
        raise InputError(
            f"{column.where} holds {found}, so the positive value is not plain.",
            "Name it with --positive.",
        )
    if wanted not in keys and len(set(others.index)) > 1 and positive is not None:
        raise InputError(
            f"{column.where} never holds {quoted(positive)}.", f"Give --positive one of {found}."
        )
    third = ~empty & (keys != wanted) & (keys != negative)
    column.refuse(third[values.codes], "holds a third value", "A label must have two values.")
    return np.where(empty, np.nan, keys == wanted)[values.codes]


def read_labels(column: Column, positive: str | None) -> np.ndarray:
    labels = read_outcomes(column, positive) == 1
    if labels.all() or not labels.any():
        raise InputError(
            f"{column.where} holds only one class, {quoted(column.cells[0].as_py())}.",
            "Both positive and negative rows are needed.",
        )
    return labels


def label_key(name: str) -> str:
    key = re.sub(r"^([01])[.,]0+(e\+0+)?$", r"\1", fold(name))
    return "yes" if key in YES else "no" if key in NO else key


def read_feature(column: Column, kind: str | None = None) -> np.ndarray | pd.Categorical:
    """Numbers (yes and no are 1 and 0) or categories. `kind` is what a saved model expects."""
    if kind == "category":
        return read_categories(column)
    if kind is None and _holds_codes(column):
        return read_categories(column)
    values, unreadable = _numbers_or_flags(column)
    # A typo among numbers is an error to mend, not a reason to call the column a category.
    if kind is None and unreadable.sum() * _patience(values) > (~np.isnan(values)).sum():
        return read_categories(column)
    remedy = "Correct the value" + ("." if kind else ", or name the column with --categorical.")
    column.refuse(unreadable, "is not a finite number", remedy)
    return values


def _numbers_or_flags(column: Column) -> tuple[np.ndarray, np.ndarray]:
    sample = Column(column.name, column.cells.slice(0, SAMPLE), column.table)
    if column.is_text and len(sample.distinct()[1]) < 20:  # few values: quicker one by one
        codes, spellings = column.distinct()
        keys = [fold(spelling) for spelling in spellings]
        flags = np.array([TRUTH.get(key, np.nan) for key in keys])
        if not any(char.isdigit() for key in keys if key not in TRUTH for char in key):
            return flags[codes], (np.isnan(flags) & ~np.isin(keys, MISSING_WORDS))[codes]
    return parse_numbers(column)


def _patience(values: np.ndarray) -> int:
    """Yes, no and maybe are categories; yes, no and one "ture" in a hundred hold a typo."""
    return 1 if ((values != 0) & (values != 1) & ~np.isnan(values)).any() else 100


def _holds_codes(column: Column) -> bool:
    """007 and 7 are different codes, though the same number."""
    if not column.is_text:
        return False
    padded = column.cells.filter(pc.starts_with(column.cells, "0")).unique()
    return bool(pc.any(pc.match_substring_regex(padded, r"^0\d+$")).as_py())
