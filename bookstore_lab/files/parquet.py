"""Parquet files. A small one can unpack to a huge table, so its size is worked out first."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bookstore_lab.files import limits
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.frames import plain
from bookstore_lab.files.table import Table

VALUE_BYTES = {"BOOLEAN": 1, "INT32": 4, "FLOAT": 4, "BYTE_ARRAY": 4}  # The other types take 8.


def read_parquet(source: str, path: Path, needed: Sequence[str], file_format: FileFormat) -> Table:
    import pyarrow.parquet

    pd.io.parquet.get_engine("pyarrow")  # This teaches pyarrow the periods and intervals of pandas.

    _check_size(source, path)
    # Old Spark and Hive times would overflow outside the years 1677 to 2262 as nanoseconds.
    with pyarrow.parquet.ParquetFile(path, coerce_int96_timestamp_unit="us") as file:
        cells = _with_index(file.read())
    return Table.of(
        source, pa.table(list(map(plain, cells.columns)), cells.column_names), file_format
    )


def _with_index(cells: pa.Table) -> pa.Table:
    """pandas stores an index like 5000, 5001, 5002 as a note, and not as a column."""
    for index in (cells.schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, dict) and index.get("name") not in (None, *cells.column_names):
            ids = range(index["start"], index["stop"], index["step"])
            if len(ids) == len(cells):  # A tool that dropped rows may have kept the note.
                values = pa.array(np.arange(ids.start, ids.stop, ids.step))
                cells = cells.add_column(0, str(index["name"]), values)
    return cells


def _check_size(source: str, path: Path) -> None:
    import pyarrow.parquet

    metadata = pyarrow.parquet.read_metadata(path)
    size, coded = 0, []
    for group, position in product(range(metadata.num_row_groups), range(metadata.num_columns)):
        chunk = metadata.row_group(group).column(position)
        width = metadata.schema.column(position).length or VALUE_BYTES.get(chunk.physical_type, 8)
        stored = max(chunk.total_uncompressed_size, chunk.num_values * width)
        size += stored
        # Text that is stored at such length would not fit in a dictionary, and is counted as it is.
        is_short = stored < limits.LARGE_TEXT_BYTES
        if chunk.physical_type == "BYTE_ARRAY" and chunk.has_dictionary_page and is_short:
            coded.append((group, position, chunk, stored))
    limits.check(source, metadata.num_rows, size)

    # A text that is stored once may stand in every row, which only its codes can show.
    positions = list({position for _, position, _, _ in coded})
    with pyarrow.parquet.ParquetFile(path, read_dictionary=positions) as file:
        for group, _, chunk, stored in coded:
            cells = file.read_row_group(group, [chunk.path_in_schema]).column(0)
            size += max(0, sum(map(_decoded_size, cells.chunks)) - stored)
            limits.check(source, 0, size)


def _decoded_size(values: pa.Array) -> int:
    if pa.types.is_dictionary(values.type):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
    if pa.types.is_struct(values.type):
        return sum(map(_decoded_size, values.flatten()))
    return _decoded_size(values.values) if hasattr(values, "values") else values.nbytes
