"""Categories, ids, yes-or-no labels, and deciding which kind a feature is."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bookstore_lab.errors import InputError, listing, quoted
from bookstore_lab.files import limits
from bookstore_lab.files.cells import encode, matches
from bookstore_lab.files.frames import SHEET_DIGITS
from bookstore_lab.files.numbers import parse_numbers
from bookstore_lab.files.table import MISSING_WORDS, NO_CLASS, SAMPLE, Column, is_missing
from bookstore_lab.files.times import looks_like_times, read_times
from bookstore_lab.words import fold, group_names

YES = ("1", "true", "yes", "y", "t", "evet", "doğru")
NO = ("0", "false", "no", "n", "f", "hayir", "yanliş")
TRUTH = dict.fromkeys(YES, 1.0) | dict.fromkeys(NO, 0.0)

# The ends and ranges of a scale: >4, 5+, 10-19, under 18, 65 or more.
_BAND = (
    r"(?i)^(?:(?:[<>]=?|[≤≥]|under|over|up to|(?:less|more) than) ?\d[\d.,]*"
    r"|\d[\d.,]* ?(?:\+|(?:-|–|to) ?\d[\d.,]*|(?:or|and) [a-z]+))$"
)
MOST_BANDS = 50


def read_categories(column: Column) -> pd.Categorical:
    """Spellings that differ only in case or spacing are one category, named by the commonest."""
    categories, merged = _categories(column)
    if merged:
        pairs = [f"{quoted(spelling)} as {quoted(name)}" for spelling, name in merged]
        column.warn(f"spells some names in more than one way. We read {listing(pairs, most=3)}.")
    return categories


def _categories(column: Column) -> tuple[pd.Categorical, list[tuple[str, str]]]:
    """The categories, and each spelling that now goes under another name."""
    codes, spellings = column.distinct()
    uses = np.bincount(codes, minlength=len(spellings)).tolist()
    keys = [fold(spelling) for spelling in spellings]
    groups = group_names(spellings, keys)
    order = sorted(range(len(keys)), key=lambda code: (keys[code], -uses[code], spellings[code]))
    names: dict[int, str] = {}
    for code in order:
        names.setdefault(groups[code], spellings[code])
    merged = [(spellings[c], name) for c in order if (name := names[groups[c]]) != spellings[c]]
    position = {group: position for position, group in enumerate(names)}
    recoded = np.array([position[group] for group in groups], dtype=np.int32)[codes]
    return pd.Categorical.from_codes(recoded, list(names.values()), validate=False), merged


def read_ids(column: Column) -> tuple[np.ndarray, pa.Array]:
    """A code for each row, -1 where the id is empty, and the sorted ids."""
    codes, spellings = encode(column.text())
    rounded = _rounded_floats(column)
    if matches(spellings, "[.,]").any():
        rounded |= matches(spellings, r"^\d[.,]\d+[eE]\+\d+$")[codes]
        # A tool that met an empty id may have rewritten the rest as 17850.0.
        spellings = pc.replace_substring_regex(spellings, r"^(\d+)\.0$", r"\1")
        recoded, spellings = encode(pa.chunked_array([spellings]))
        codes = recoded[codes]
    column.refuse(
        rounded,
        "holds an id that was rounded as a number",
        "Export the ids as text, because rounding gives different customers the same id.",
    )
    order = pc.sort_indices(spellings).to_numpy()
    order = order[~is_missing(spellings)[order]]
    ranks = np.full(len(spellings), -1, dtype=np.int32)
    ranks[order] = np.arange(len(order))
    return ranks[codes], spellings.take(order)


def _rounded_floats(column: Column) -> np.ndarray:
    if pa.types.is_floating(column.cells.type):
        values = column.cells.to_numpy()
    else:
        rows, floats, _ = column.set_aside(float)
        if not floats:
            return np.zeros(len(column.cells), dtype=bool)
        values = np.zeros(len(column.cells))
        values[rows] = floats
    sizes = np.abs(values.astype(float))
    inexact = sizes >= 2.0 ** (np.finfo(values.dtype).nmant + 1)
    # A float can hold most ids of 16 digits, but a spreadsheet turns the last digit into 0.
    long = (sizes >= 10**SHEET_DIGITS) & ~inexact
    return inexact | (long & (sizes[long] % 10 == 0).all())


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
    values, _ = _categories(column)
    *keys_found, wanted = _label_keys([*values.categories, "yes" if positive is None else positive])
    keys = np.array(keys_found, dtype=object)
    empty = np.isin(keys, MISSING_WORDS) & (keys != wanted)
    if len(set(keys)) == 2 and wanted in keys and wanted not in ("yes", "no"):
        empty &= ~np.isin(keys, ("none", "-"))  # Beside "fraud", "none" is the other class.
    if not pending:
        column.refuse(empty[values.codes], "is empty", "Fill in the label, or remove the row.")

    others = pd.Series(np.bincount(values.codes), keys)[~empty & (keys != wanted)]
    negative = others.groupby(level=0).sum().idxmax() if len(others) else None
    found = listing([quoted(name) for name in values.categories[~empty]])
    if positive is None and negative not in (None, "no", "-1"):
        raise InputError(
            f"{column.where} holds {found}, so it is not clear which value is positive.",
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


def _label_keys(names: list[str]) -> list[str]:
    """Equal keys for names that mean the same. Kır and Kir do not, though they fold alike."""
    keys = [label_key(name) for name in names]
    groups = group_names(names, keys)
    first: dict[str, int] = {}
    return [
        key if first.setdefault(key, group) == group or key in ("yes", "no") else f"{key} #{group}"
        for key, group in zip(keys, groups, strict=True)
    ]


def read_feature(column: Column, kind: str | None = None) -> np.ndarray | pd.Categorical:
    """Numbers (yes and no are 1 and 0), times or categories.

    `kind` is what a saved model expects: "number", "time" or "category".
    """
    if kind == "time":
        return read_times(column)
    if kind is None and looks_like_times(column):
        try:
            return read_times(column)
        except InputError as error:
            remedy = f"{error.remedy} If these are not times, name the column with --categorical."
            raise InputError(error.problem, remedy) from None
    if kind == "category" or (kind is None and _holds_codes(column)):
        return read_categories(column)
    values, unreadable = _numbers_or_flags(column)
    if kind is None and unreadable.any():
        # A typo among numbers is an error to correct, not a reason to call the column a category.
        is_text = unreadable.sum() * _patience(values) > (~np.isnan(values)).sum()
        if is_text or _holds_bands(column, unreadable):
            return read_categories(column)
    remedy = "Correct the value" + ("." if kind else ", or name the column with --categorical.")
    column.refuse(unreadable, "is not a finite number", remedy)
    return values


def _holds_bands(column: Column, unreadable: np.ndarray) -> bool:
    """1, 2, 3, 4 and >4 are the steps of a scale. One <0.01 among measurements is not."""
    text = column.text()
    return len(text.unique()) <= MOST_BANDS and bool(matches(text.filter(unreadable), _BAND).all())


def _numbers_or_flags(column: Column) -> tuple[np.ndarray, np.ndarray]:
    sample = column.holding(column.cells.slice(0, SAMPLE))
    if column.is_text and len(sample.distinct()[1]) < 20:  # A few are quicker one by one.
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
