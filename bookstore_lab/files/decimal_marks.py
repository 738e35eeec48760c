"""Whether 1.234 is a little over one, or over a thousand."""

from decimal import Decimal
from numbers import Real
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bookstore_lab.files.cells import matches
from bookstore_lab.files.format import BOTH_MARKS
from bookstore_lab.files.table import SAMPLE, Column, Table, is_missing

CURRENCY = r"(?:[$€£₺¥₹]|TL|TRY|USD|EUR|GBP)"
THOUSANDS = {".": "[, ']", ",": "[. ']"}  # What may group the digits, for each decimal mark.
OTHER = {".": ",", ",": "."}
NUMBER_TYPES = (Real, Decimal)


def number_pattern(mark: str) -> str:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{THOUSANDS[mark]}\d{{3}})+)"
    return rf"^[+-]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?$"


def without_signs(text: pa.Array) -> pa.Array:
    """Without a currency or percent sign, and with a plain minus in front."""
    if matches(text, r"^(?:-?[\d.,]+)?$").all():
        return text
    text = pc.replace_substring(pc.utf8_normalize(text, "NFKC"), "−", "-")
    for pattern, replacement in [
        (rf" ?(?:{CURRENCY}|%)$", ""),
        (r"^\((.+)\)$|^(.*\d)-$", r"-\1\2"),
        (rf"^(-?)(?:{CURRENCY}|%) ?", r"\1"),
    ]:
        text = pc.replace_substring_regex(text, pattern, replacement)
    return text


class Readings(NamedTuple):
    """Which values are numbers under each decimal mark."""

    bare: pa.Array
    under: dict[str, np.ndarray]

    @classmethod
    def of(cls, text: pa.Array) -> "Readings":
        bare = without_signs(text)
        return cls(bare, {mark: matches(bare, number_pattern(mark)) for mark in OTHER})

    def needing(self, mark: str) -> int:
        return int((self.under[mark] & ~self.under[OTHER[mark]]).sum())

    def evidence(self) -> str | None:
        """The mark that more of the values need, if any value needs one."""
        lead = self.needing(".") - self.needing(",")
        return None if lead == 0 else "." if lead > 0 else ","

    def ambiguous(self) -> np.ndarray:
        return self.under["."] & self.under[","] & matches(self.bare, "[.,]")


def column_mark(
    column: Column, text: pa.Array, readings: Readings, codes: np.ndarray
) -> str | None:
    """The decimal mark of a column's distinct values, or None if it makes no difference."""
    table = column.table
    if given := table.file_format.decimal:
        return _given_unless_impossible(column, given, readings)
    if mark := readings.evidence():
        return mark
    if not (ambiguous := readings.ambiguous()).any():
        return "." if readings.needing(".") else None
    mark = _mark_from_context(table, text, readings.bare)
    column.refuse(
        ambiguous[codes] & (mark is None),
        "could hold either thousands or decimals",
        "Give the decimal mark: '--decimal ,' if 1.250 is over a thousand, "
        "or '--decimal .' if 1,250 is.",
    )
    return mark


def _mark_from_context(table: Table, text: pa.Array, bare: pa.Array) -> str | None:
    """What the other columns, a saved model or the separator say, or None if that leaves doubt."""
    usual, shown = table.file_format.usual_decimal, _marks_shown(table)
    # Money rarely has three decimals, and 1.105 rarely stands beside 950.
    looks_grouped = matches(text, CURRENCY).any() or matches(bare, r"^-?\d\d\d?$").any()
    written = {mark for mark in OTHER if matches(bare, f"[{mark}]").any()}
    if len(shown) == 1 and not (looks_grouped and shown & written):
        # Programs add scores like 0.66 to files that otherwise have decimal commas.
        return None if shown == {"."} and usual in (",", BOTH_MARKS) else shown.pop()
    if usual:
        return None if usual == BOTH_MARKS else usual
    is_plain = not looks_grouped and written == {"."} and table.separator in (None, ",")
    return "." if is_plain else None


def file_mark(table: Table) -> str | None:
    """The decimal mark of the file as a whole, if it shows one."""
    if table.file_format.decimal:
        return table.file_format.decimal
    marks = set(table.decimal_marks.values()) or _marks_shown(table)
    return "," if "," in marks else "." if marks else None


def output_mark(table: Table) -> str:
    """The decimal mark for the numbers that we add to a text file."""
    if table.separator == ",":  # Few programs expect decimal commas here, unless it has some.
        return "," if file_mark(table) == "," and "," in _marks_shown(table) else "."
    return file_mark(table) or ("," if table.separator == ";" else ".")


def _given_unless_impossible(column: Column, given: str, readings: Readings) -> str:
    """One file may hold totals like 1.105 TL beside a program's scores like 0.66."""
    other = OTHER[given]
    # A rare 2.5 among values like 1.105 is more likely a mistake, and is left to be refused.
    if readings.needing(given) or 20 * readings.needing(other) <= readings.ambiguous().sum():
        return given
    column.warn(
        f"is read with {other!r} as its decimal mark, "
        f"because it holds numbers that cannot be read with {given!r}."
    )
    return other


def _marks_shown(table: Table) -> set[str]:
    """The marks that the columns of numbers need. Typed cells have no mark."""
    marks = set()
    for position, cells in enumerate(table.cells.slice(0, SAMPLE).columns):
        mixed = table.mixed[position][:SAMPLE] if position in table.mixed else None
        _, _, column = Column("", cells, table, mixed).set_aside(NUMBER_TYPES)
        if column.is_text:
            text = column.text().combine_chunks()
            readings = Readings.of(text.filter(~is_missing(text)))
            if (readings.under["."] | readings.under[","]).all() and (mark := readings.evidence()):
                marks.add(mark)
    return marks
