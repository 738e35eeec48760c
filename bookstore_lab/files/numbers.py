"""Numbers as people write them: 1234.5, 1,234.50, 1.234,50, 15% or 440 TL."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bookstore_lab.errors import InputError, quoted
from bookstore_lab.files.cells import encode, matches, widened
from bookstore_lab.files.decimal_marks import (
    CURRENCY,
    NUMBER_TYPES,
    THOUSANDS,
    Readings,
    column_mark,
    file_mark,
)
from bookstore_lab.files.table import SAMPLE, Column, is_missing


def read_numbers(column: Column, remedy: str = "Correct the value.") -> np.ndarray:
    """Floats, with NaN where a value is missing. Anything else that is no number is refused."""
    values, unreadable = parse_numbers(column)
    column.refuse(unreadable, "is not a finite number", remedy)
    return values


def read_typed_number(text: str, column: Column) -> float:
    """A number that the user typed to compare with this column, or NaN if it is no number."""
    typed = pa.array([text.strip()])
    readings, mark = Readings.of(typed), "."
    if readings.ambiguous()[0] or readings.needing(","):
        if column.name not in column.table.decimal_marks:
            parse_numbers(column)
        mark = column.table.decimal_marks.get(column.name) or file_mark(column.table) or "."
    if readings.ambiguous()[0] and mark not in text:
        as_point, as_comma = (_values(typed, readings, either)[0] for either in ".,")
        raise InputError(
            f"{quoted(text)} could mean {as_point:g} or {as_comma:g}, because {column.where} "
            f"has {mark!r} as its decimal mark.",
            f"Write it with no thousands separator, and with {mark!r} before any decimals.",
        )
    value = _values(typed, readings, mark)[0]
    return float(value) if np.isfinite(value) else np.nan


def parse_numbers(column: Column) -> tuple[np.ndarray, np.ndarray]:
    """The values, and which rows hold something other than a number or nothing."""
    kind = column.cells.type
    if pa.types.is_decimal(kind):  # Arrow's direct cast can miss the nearest float.
        values = widened(column.cells).cast(pa.string()).cast(pa.float64()).to_numpy()
    elif pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        values = widened(column.cells).cast(pa.float64(), safe=False).to_numpy()
    elif column.mixed is not None:
        return _parse_mixed(column)
    elif (values := _parse_plain(column)) is None:
        return _parse_text(column)
    return values, np.isinf(values)


def _parse_mixed(column: Column) -> tuple[np.ndarray, np.ndarray]:
    rows, typed, others = column.set_aside(NUMBER_TYPES)
    values, unreadable = _parse_text(others)
    values[rows] = [float(str(v)) if isinstance(v, np.floating) else float(v) for v in typed]
    return values, unreadable | np.isinf(values)


def _parse_plain(column: Column) -> np.ndarray | None:
    """The quick way, for a column such as 1234.5 that Arrow can read and nobody could misread."""
    if not column.is_text:
        return None
    cells, start = column.cells, column.cells.slice(0, SAMPLE).combine_chunks()
    if _cast(pc.if_else(is_missing(start), None, start)) is None:
        return None
    values = None if is_missing(start).any() else _cast(cells)
    if values is None and (values := _cast(pc.if_else(is_missing(cells), None, cells))) is None:
        return None
    if column.table.file_format.decimal != "," and Readings.of(start).evidence() == ".":
        column.table.decimal_marks[column.name] = "."
        return values
    return None if pc.any(pc.match_substring(cells, ".")).as_py() else values


def _cast(text: pa.Array | pa.ChunkedArray) -> np.ndarray | None:
    try:
        return np.asarray(text.cast(pa.float64()))
    except pa.ArrowInvalid:
        return None


def _parse_text(column: Column) -> tuple[np.ndarray, np.ndarray]:
    codes, distinct = encode(column.text())
    readings = Readings.of(distinct)
    mark = column_mark(column, distinct, readings, codes)
    values = _values(distinct, readings, mark or ".")
    _refuse_mixed_currencies(column, pc.if_else(np.isnan(values), None, distinct), codes)
    unreadable = ~np.isfinite(values) & ~is_missing(distinct)
    if mark and not unreadable.any():
        column.table.decimal_marks[column.name] = mark
    return values[codes], unreadable[codes]


def _values(text: pa.Array, readings: Readings, mark: str) -> np.ndarray:
    digits = pc.replace_substring_regex(readings.bare, THOUSANDS[mark], "")
    digits = pc.if_else(readings.under[mark], pc.replace_substring(digits, ",", "."), None)
    values = digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
    with np.errstate(over="ignore"):  # Rounding makes 1.1% the same float as 0.011.
        return np.where(matches(text, "[%％]"), np.round(values / 100, 14), values)


def _refuse_mixed_currencies(column: Column, distinct: pa.Array, codes: np.ndarray) -> None:
    (signs,) = pc.extract_regex(distinct, f"(?P<sign>{CURRENCY})").flatten()
    if len(used := signs.drop_null().unique()) > 1:
        other = np.asarray(pc.fill_null(pc.not_equal(signs, used[0]), False))
        column.refuse(
            other[codes],
            f"mixes {used[0]} with another currency",
            "Convert all the amounts to one currency.",
        )
