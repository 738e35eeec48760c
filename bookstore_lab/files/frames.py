"""Cells that arrive with types of their own: from a frame, a sheet or Parquet."""

from contextlib import suppress
from datetime import date, datetime

import pandas as pd
import pyarrow as pa


def cells_of(frame: pd.DataFrame) -> pa.Table:
    columns = [_column(frame.iloc[:, position]) for position in range(frame.shape[1])]
    return pa.table(columns, [str(name) for name in frame.columns])


def plain(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(cells.type):
        cells = cells.cast(cells.type.value_type)
    return cells.cast(pa.large_string()) if pa.types.is_string_view(cells.type) else cells


def _column(values: pd.Series) -> pa.ChunkedArray:
    """A column of one kind keeps its type; any other becomes text, as in a CSV file."""
    kinds = set(map(type, values.dropna())) if values.dtype == object else set()
    if kinds == {date, datetime}:  # a sheet gives midnight as a date
        values, kinds = pd.to_datetime(values), set()
    if len(kinds) <= 1:
        with suppress(pa.ArrowException, TypeError, OverflowError):
            cells = _arrow(values)
            if kinds == {float}:  # a sheet gives every number as a float, even an ISBN
                with suppress(pa.ArrowInvalid):
                    cells = cells.cast(pa.int64())
            return cells
    return _arrow(values.astype(object).map(_spelled, na_action="ignore").astype("str"))


def _arrow(values: pd.Series) -> pa.ChunkedArray:
    return plain(pa.table([pa.array(values, from_pandas=True)], ["cells"])[0])


def _spelled(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
