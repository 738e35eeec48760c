"""Cells that arrive with types of their own: from a frame, a sheet, JSON or Parquet."""

from contextlib import suppress
from datetime import date, datetime

import numpy as np
import pandas as pd
import pyarrow as pa

from bookstore_lab.files.cells import spelled
from bookstore_lab.files.decimal_marks import NUMBER_TYPES, Readings
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.table import Table

SHEET_DIGITS = 15  # A spreadsheet rounds every number to this many digits.


def table_of(
    source: str, frame: pd.DataFrame, file_format: FileFormat, row_numbers: np.ndarray | None = None
) -> Table:
    columns, mixed = [], {}
    for position in range(frame.shape[1]):
        values = frame.iloc[:, position]
        if (cells := _of_one_type(values)) is None:
            mixed[position] = values.to_numpy(object, copy=True, na_value=None)
            cells = _mixed_as_text(mixed[position])
        columns.append(cells)
    names = [str(name) for name in frame.columns]
    return Table.of(source, pa.table(columns, names), file_format, row_numbers, mixed=mixed)


def plain(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """The same values, in a layout that all of Arrow's functions accept."""
    if pa.types.is_dictionary(cells.type):
        kind = cells.type.value_type
        if pa.types.is_string(kind):  # Decoded, it may pass the 2 GiB that a string array holds.
            kind = pa.large_string()
        cells = cells.cast(pa.dictionary(pa.int32(), kind)).cast(kind)
    return cells.cast(pa.large_string()) if pa.types.is_string_view(cells.type) else cells


def _mixed_as_text(values: np.ndarray) -> pa.ChunkedArray:
    """Numbers take the decimal mark of the text around them, so that an output reads rightly."""
    written = pa.array([value for value in values if isinstance(value, str)], pa.large_string())
    mark = Readings.of(written.unique()).evidence() or "."
    text = [
        None if v is None else spelled(v).replace(".", mark if isinstance(v, NUMBER_TYPES) else ".")
        for v in values
    ]
    return pa.chunked_array([pa.array(text, pa.large_string())])


def _of_one_type(values: pd.Series) -> pa.ChunkedArray | None:
    kinds = set(map(type, values.dropna())) if values.dtype == object else set()
    if kinds == {date, datetime}:  # A sheet gives midnight as a date.
        values = values.map(pd.Timestamp, na_action="ignore")
    elif len(kinds) > 1 and kinds != {int, float}:
        return None
    try:
        cells = plain(pa.table([pa.array(values, from_pandas=True)], ["cells"])[0])
    except (pa.ArrowException, TypeError, ValueError, OverflowError):
        return None
    # A sheet gives every number as a float, even an ISBN. One that it may have rounded stays so.
    if kinds == {float} and np.nanmax(np.abs(cells.to_numpy())) < 10**SHEET_DIGITS:
        with suppress(pa.ArrowInvalid):
            return cells.cast(pa.int64())
    return cells
