"""A table as an xlsx sheet. A value that a sheet would change is written as text."""

import io
import math
import traceback
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from tempfile import TemporaryDirectory
from typing import IO, Any

import numpy as np
import pyarrow as pa

from bookstore_lab.errors import InputError
from bookstore_lab.files.cells import as_text, is_ordinary, widened
from bookstore_lab.files.frames import SHEET_DIGITS

SHEET_ROWS, SHEET_COLUMNS, SHEET_CELL = 1_048_575, 16_384, 32_767
BATCH = 2**15
REMEDY = "Write .csv or .parquet instead."
TIME_FORMATS = {  # A datetime is also a date, so it comes first.
    datetime: "yyyy-mm-dd hh:mm:ss",
    date: "yyyy-mm-dd",
    time: "hh:mm:ss",
    timedelta: "[h]:mm:ss",
}


def write_xlsx(
    table: pa.Table, file: IO[bytes], mixed: dict[int, np.ndarray] | None = None
) -> None:
    """`mixed` holds the values of the columns that have more than one type, as in Table."""
    import xlsxwriter

    if len(table) > SHEET_ROWS or table.num_columns > SHEET_COLUMNS:
        raise InputError(
            f"A sheet holds at most {SHEET_ROWS:,} rows and {SHEET_COLUMNS:,} columns.", REMEDY
        )
    # XlsxWriter leaves its files open and in place if it fails, so it gets a folder and a buffer.
    packed = io.BytesIO()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": folder})
        sheet = book.add_worksheet()
        styles = {
            kind: book.add_format({"num_format": code}) for kind, code in TIME_FORMATS.items()
        }
        try:
            _fill(sheet, styles, table, mixed or {})
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            (cause,) = error.args
            traceback.clear_frames(cause.__traceback__)  # This closes its zip before our buffer.
            raise cause from None
        finally:
            with suppress(OSError):
                sheet.row_data_fh.close()
    file.write(packed.getvalue())


def _fill(sheet: Any, styles: dict, table: pa.Table, mixed: dict[int, np.ndarray]) -> None:
    sheet.freeze_panes(1, 0)
    for column, name in enumerate(table.column_names):
        _write_text(sheet, 0, column, name)
    for start in range(0, len(table), BATCH):
        columns = [
            mixed[position][start : start + BATCH] if position in mixed else _values(cells)
            for position, cells in enumerate(table.slice(start, BATCH).columns)
        ]
        for row, values in enumerate(zip(*columns, strict=True), start + 1):
            for column, value in enumerate(values):
                if value is not None:
                    _write_cell(sheet, styles, row, column, value)


def _values(cells: pa.ChunkedArray) -> list:
    if is_ordinary(cells.type) or pa.types.is_duration(cells.type):
        with suppress(OverflowError):  # Python has no time after the year 9999.
            return widened(cells).to_pylist()
    return as_text(cells).to_pylist()


def _write_cell(sheet: Any, styles: dict, row: int, column: int, value: Any) -> None:
    if isinstance(value, str):
        _write_text(sheet, row, column, value)
    elif isinstance(value, bool | np.bool_):
        sheet.write_boolean(row, column, value)
    elif _fits_as_number(value):
        sheet.write_number(row, column, float(value))
    elif _fits_as_time(value):
        style = next(style for kind, style in styles.items() if isinstance(value, kind))
        plain = value.replace(tzinfo=None) if isinstance(value, datetime) else value
        sheet.write_datetime(row, column, plain, style)
    elif value == value:  # NaN is an empty cell.
        _write_text(sheet, row, column, f"{value:f}" if isinstance(value, Decimal) else str(value))


def _fits_as_number(value: object) -> bool:
    if isinstance(value, float | np.floating):
        return math.isfinite(value)
    if isinstance(value, int | np.integer):
        return bool(abs(value) < 10**SHEET_DIGITS)
    if isinstance(value, Decimal) and value.is_finite() and abs(value) < 10**SHEET_DIGITS:
        return Decimal(f"{value:.{SHEET_DIGITS}g}") == value
    return False


def _fits_as_time(value: object) -> bool:
    """A sheet has no time zones, no negative durations and no days before March 1900."""
    if isinstance(value, timedelta):
        return value >= timedelta(0)
    if isinstance(value, date):
        in_utc = not isinstance(value, datetime) or value.tzname() in (None, "UTC")
        return in_utc and (value.year, value.month) >= (1900, 3)
    return isinstance(value, time) and value.tzinfo is None


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    """XlsxWriter's own `write` would make formulas and links of some text."""
    if len(text) > SHEET_CELL:
        raise InputError(
            f"Row {row + 1} has more than the {SHEET_CELL:,} characters that a cell holds.", REMEDY
        )
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter takes this for XML.
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    elif text:
        sheet.write_string(row, column, text)
