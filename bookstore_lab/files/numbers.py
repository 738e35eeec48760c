"""Numbers as people write them: 1234.5, 1,234.50, 1.234,50, 15% or 440 TL."""

from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bookstore_lab.files.table import Column, Table, encode, is_missing

SAMPLE = 2_000
CURRENCY = r"(?:[$€£₺¥₹]|TL|TRY|USD|EUR|GBP)"


def _pattern(decimal: str) -> str:
    thousands = "[, ']" if decimal == "." else "[. ']"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{thousands}\d{{3}})+)"
    return rf"^[+-]?(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?$"


def read_numbers(column: Column, remedy: str = "Correct the value.") -> np.ndarray:
    """Floats, with NaN where a value is missing. Anything else that is no number is refused."""
    values, unreadable = parse_numbers(column)
    column.refuse(unreadable, "is not a finite number", remedy)
    return values


def parse_numbers(column: Column) -> tuple[np.ndarray, np.ndarray]:
    """The values, and which rows hold something other than a number or nothing."""
    kind = column.cells.type
    values = None
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        values = column.cells.cast(pa.float64(), safe=False).to_numpy()
    elif column.is_text and _plainly_written(column):
        with suppress(pa.ArrowInvalid):  # the quick way, for a column with nothing unusual
            values = column.cells.cast(pa.float64()).to_numpy()
    if values is not None:
        return values, np.isinf(values)

    codes, distinct = encode(column.text())
    bare = _bare(distinct)
    decimal = _decimal_mark(column, bare, codes)
    readable = pc.match_substring_regex(bare, _pattern(decimal))
    digits = pc.replace_substring_regex(bare, "[, ']" if decimal == "." else "[. ']", "")
    digits = pc.if_else(readable, pc.replace_substring(digits, ",", "."), None)
    values = digits.cast(pa.float64()).to_numpy(zero_copy_only=False)
    # Rounded, so that 1.1% is the same float as 0.011.
    values = np.where(np.asarray(pc.match_substring(distinct, "%")), _percent(values), values)
    _refuse_mixed_currencies(column, pc.if_else(readable, distinct, None), codes)
    return values[codes], (~np.isfinite(values) & ~is_missing(distinct))[codes]


def _percent(values: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return np.round(values / 100, 14)


def _bare(text: pa.Array) -> pa.Array:
    """Without a currency or percent sign, and with a plain minus in front."""
    text = pc.replace_substring(pc.utf8_normalize(text, "NFKC"), "−", "-")
    for pattern, replacement in [
        (rf" ?(?:{CURRENCY}|%)$", ""),
        (r"^\((.+)\)$|^(.*\d)-$", r"-\1\2"),
        (rf"^(-?)(?:{CURRENCY}|%) ?", r"\1"),
    ]:
        text = pc.replace_substring_regex(text, pattern, replacement)
    return text


def _refuse_mixed_currencies(column: Column, distinct: pa.Array, codes: np.ndarray) -> None:
    (signs,) = pc.extract_regex(distinct, f"(?P<sign>{CURRENCY})").flatten()
    if len(used := signs.drop_null().unique()) > 1:
        other = np.asarray(pc.fill_null(pc.not_equal(signs, used[0]), False))
        column.refuse(other[codes], f"mixes {used[0]} with another currency", "Convert to one.")


def _plainly_written(column: Column) -> bool:
    given = column.table.file_format.decimal
    if given:
        return given == "."
    sample = column.cells.slice(0, SAMPLE)
    return _evidence(sample) == "." or not pc.any(pc.match_substring(column.cells, ".")).as_py()


def _readable(bare: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Which values are numbers if the decimal mark is a point, and which if it is a comma."""
    point, comma = (
        np.asarray(pc.fill_null(pc.match_substring_regex(bare, _pattern(mark)), False))
        for mark in ".,"
    )
    return point, comma


def _evidence(bare: pa.Array) -> str | None:
    """The decimal mark that more of the values need, if any needs one."""
    point, comma = _readable(bare)
    lead = int(point.sum()) - int(comma.sum())
    return None if lead == 0 else ".,"[lead < 0]


def _decimal_mark(column: Column, bare: pa.Array, codes: np.ndarray) -> str:
    if mark := column.table.file_format.decimal or _evidence(bare):
        return mark
    point, comma = _readable(bare)
    either = point & comma & np.asarray(pc.match_substring_regex(bare, "[.,]"))
    if not either.any():
        return "."
    if len(marks := _marks_elsewhere(column.table)) == 1:
        return marks.pop()
    if column.table.file_format.usual_decimal:
        return column.table.file_format.usual_decimal
    if column.table.point_is_likely:
        either &= np.asarray(pc.match_substring(bare, ","))
    column.refuse(
        either[codes],
        "could hold thousands or decimals",
        "Give the decimal mark with --decimal . or --decimal ,",
    )
    return "."


def _marks_elsewhere(table: Table) -> set[str]:
    marks = set()
    for cells in table.cells.slice(0, SAMPLE).columns:
        if (other := Column("", cells, table)).is_text:
            text = other.text().combine_chunks()
            bare = _bare(text.filter(~is_missing(text)))
            if np.logical_or(*_readable(bare)).all() and (mark := _evidence(bare)):
                marks.add(mark)
    return marks
