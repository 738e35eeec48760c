"""Tables as files: CSV, Parquet or xlsx. A user's text never becomes a formula."""

import csv
import gzip
import io
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from bookstore_lab.errors import InputError
from bookstore_lab.files.cells import as_text, is_ordinary, is_text, widened
from bookstore_lab.files.decimal_marks import CURRENCY, output_mark
from bookstore_lab.files.sheet_writing import write_xlsx
from bookstore_lab.files.table import Table

Writer = Callable[[IO[bytes]], object]
BATCH = 2**17


@dataclass(frozen=True)
class Annotated:
    """Rows of an input, untouched, and the columns that we add to them."""

    table: Table
    added: pd.DataFrame
    positions: np.ndarray | None = None  # Which rows, in which order, or None for all.

    @property
    def mixed(self) -> dict[int, np.ndarray]:
        rows = slice(None) if self.positions is None else self.positions
        return {position: values[rows] for position, values in self.table.mixed.items()}


def rows_writer(rows: Annotated, path: Path) -> Writer:
    """Writes the rows in the format that the path's extension names."""
    write, cells, table = table_writer(path), joined(rows), rows.table
    if write is write_xlsx:
        return partial(write_xlsx, cells, mixed=rows.mixed)
    if write is write_parquet or table.separator is None:
        return partial(write, cells)

    # Text goes out as it came in, so that the same spreadsheet can open it.
    name = path.name.lower()
    if output_mark(table) == ",":
        cells = pa.table(list(map(_with_decimal_commas, cells.columns)), cells.column_names)
    if name.endswith((".tsv", ".tsv.gz")):
        separator = "\t"
    elif table.separator == "\t" and ".csv" not in table.source.lower():
        separator = ","
    else:
        separator = table.separator
    return partial(write_csv, cells, separator=separator, packed=name.endswith(".gz"))


def _with_decimal_commas(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    is_float = pa.types.is_floating(cells.type)
    return pc.replace_substring(as_text(cells), ".", ",") if is_float else cells


def joined(rows: Annotated) -> pa.Table:
    """The input's columns, unchanged and in order, then ours."""
    cells = rows.table.cells if rows.positions is None else rows.table.cells.take(rows.positions)
    for name, values in rows.added.items():
        while name in cells.column_names:  # The input's own column keeps its name.
            name += "_new"
        column = pa.array(values, from_pandas=True)
        is_coded = pa.types.is_dictionary(column.type)
        cells = cells.append_column(name, column.dictionary_decode() if is_coded else column)
    return cells


def joined_frame(rows: Annotated) -> pd.DataFrame:
    """A frame comes back with its own index and types, so that pandas aligns it rightly."""
    cells, table = joined(rows), rows.table
    if table.frame is None:
        frame = cells.to_pandas()
        for position, values in rows.mixed.items():
            frame.isetitem(position, pd.Series(values, dtype=object))
        return frame
    numbers = table.row_numbers if rows.positions is None else table.row_numbers[rows.positions]
    own = table.frame.iloc[numbers - 1]
    added = cells.select(range(own.shape[1], cells.num_columns)).to_pandas()
    return pd.concat([own.reset_index(drop=True), added], axis=1).set_axis(own.index)


def table_writer(path: Path) -> Callable[[pa.Table, IO[bytes]], None]:
    for extension, writer in WRITERS.items():
        if path.name.lower().endswith(extension):
            return writer
    raise InputError(
        f"The name {path} does not say which format to write.",
        f"End it with one of {', '.join(WRITERS)}.",
    )


def write_csv(table: pa.Table, file: IO[bytes], separator: str = ",", packed: bool = False) -> None:
    with ExitStack() as stack:
        out: Any = (
            stack.enter_context(gzip.GzipFile("", "wb", 1, file, mtime=0)) if packed else file
        )
        header = io.StringIO()
        names = _defused(pa.array(table.column_names)).to_pylist()
        csv.writer(header, delimiter=separator).writerow(names)
        out.write(header.getvalue().removesuffix("\r\n").encode() + b"\n")
        for start in range(0, len(table), BATCH):
            columns = list(map(_defused, table.slice(start, BATCH).columns))
            out.write(_csv_rows(pa.table(columns, names), separator))


def _csv_rows(table: pa.Table, separator: str) -> pa.Buffer:
    def written(quoting: str) -> pa.Buffer:
        sink = pa.BufferOutputStream()
        options = pyarrow.csv.WriteOptions(
            include_header=False, delimiter=separator, quoting_style=quoting
        )
        pyarrow.csv.write_csv(table, sink, options)
        return sink.getvalue()

    try:  # Arrow quotes either all text or none, and raises if a cell needs quotes.
        return written("none")
    except pa.ArrowInvalid:
        return written("needed")


def _defused(cells: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Spreadsheets run a CSV cell that starts like a formula, unless a ' comes first."""
    if not pa.types.is_float32(cells.type):  # Arrow prints those well as they are.
        cells = widened(cells)
    # pyarrow would write a long id that is stored as a float as 1.2e+10.
    is_long = pa.types.is_floating(cells.type) and (pc.max(pc.abs(cells)).as_py() or 0) >= 1e9
    if is_long or not is_ordinary(cells.type):
        cells = as_text(cells)
    if not is_text(cells.type):
        return cells
    first = pc.utf8_slice_codeunits(pc.ascii_ltrim(cells, " "), 0, 1)
    risky = pc.is_in(first, pa.array(list("=+-@\t\r"), cells.type))
    if not pc.any(risky).as_py():
        return cells
    # No letters before an amount: to a spreadsheet, -EUR1 is a formula on cell EUR1.
    plain, amount = r"[\d., ]*([eE][+-]?\d+)?%?", rf"\p{{Sc}}?\d[\d., ]*{CURRENCY}?"
    number = pc.match_substring_regex(cells, f"^ *[+-]({plain}|{amount})$")
    return pc.if_else(pc.and_not(risky, number), pc.utf8_replace_slice(cells, 0, 0, "'"), cells)


def write_parquet(table: pa.Table, file: IO[bytes]) -> None:
    import pyarrow.parquet

    pyarrow.parquet.write_table(table, file)


WRITERS: dict[str, Callable[[pa.Table, IO[bytes]], None]] = {
    ".csv": write_csv,
    ".tsv": partial(write_csv, separator="\t"),
    ".csv.gz": partial(write_csv, packed=True),
    ".tsv.gz": partial(write_csv, separator="\t", packed=True),
    ".parquet": write_parquet,
    ".xlsx": write_xlsx,
}


def write_generated(rows: pd.DataFrame, file: IO[bytes]) -> None:
    """As the series writes its files: true and false, and times like 2024-11-01T05:16:00Z."""
    table = pa.Table.from_pandas(rows, preserve_index=False)
    for position, field in enumerate(table.schema):
        if pa.types.is_timestamp(field.type):
            text = table[position].cast(pa.timestamp("s")).cast(pa.large_string())
            text = pc.binary_replace_slice(pc.binary_replace_slice(text, 10, 11, "T"), 19, 19, "Z")
            table = table.set_column(position, field.name, text)
    write_csv(table, file)
