"""Cells that arrive with types of their own: from a frame, a sheet or Parquet."""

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
    """A column of one kind keeps its type; a mixed one becomes text, as in a CSV file."""
    if values.dtype == object and len(set(map(type, values.dropna()))) > 1:
        values = values.map(_spelled, na_action="ignore").astype(object)
    return plain(pa.table([pa.array(values, from_pandas=True)], ["cells"])[0])


def _spelled(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
