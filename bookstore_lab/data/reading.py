"""The one reader: CSV and TSV (gzipped or not), Parquet, xlsx, or a frame."""

import os
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd
import pyarrow as pa

from bookstore_lab import progress
from bookstore_lab.data import limits
from bookstore_lab.data.delimited import find_header, read_delimited
from bookstore_lab.data.table import Table, no_such_column
from bookstore_lab.errors import InputError, listing, quoted
from bookstore_lab.settings import Settings

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame


def read_table(source: Source, needed: Sequence[str], settings: Settings) -> Table:
    """`needed` are the columns that must be there. They also show which row is the header."""
    if isinstance(source, pd.DataFrame):
        columns = [_column(source.iloc[:, i]) for i in range(source.shape[1])]
        table = Table.of("the data", pa.table(columns, list(map(str, source.columns))), settings)
    else:
        table = _read_file(Path(source), needed, settings)
    table.require(needed)
    return table


def _read_file(path: Path, needed: Sequence[str], settings: Settings) -> Table:
    if not path.is_file():
        problem = "is not a regular file" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}.", "Give the path of a CSV, Parquet or xlsx file.")
    progress.report(f"Reading {path.name}")
    readers = {".parquet": _read_parquet, ".pq": _read_parquet, ".xlsx": _read_workbook}
    try:
        return readers.get(path.suffix.lower(), read_delimited)(path, needed, settings)
    except (OSError, EOFError, pa.ArrowException, zipfile.BadZipFile) as error:
        raise _unreadable(path, error) from None


def _read_parquet(path: Path, needed: Sequence[str], settings: Settings) -> Table:
    import pyarrow.parquet

    with pyarrow.parquet.ParquetFile(path) as file:
        groups = [file.metadata.row_group(i) for i in range(file.num_row_groups)]
        limits.check(path, file.metadata.num_rows, sum(group.total_byte_size for group in groups))
        cells = file.read()
    return Table.of(
        str(path), pa.table(list(map(_plain, cells.columns)), cells.column_names), settings
    )


def _read_workbook(path: Path, needed: Sequence[str], settings: Settings) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    with zipfile.ZipFile(path) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
    limits.check(path, 0, unpacked, limits.MOST_WORKBOOK_BYTES)
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheets = {
                name: book.get_sheet_by_name(name).to_python(skip_empty_area=False)
                for name in book.sheet_names
                if settings.sheet in (None, name)
            }
            names = listing([quoted(name) for name in book.sheet_names])
    except CalamineError as error:
        raise _unreadable(path, error) from None
    if not sheets:
        raise InputError(f"{path} has no sheet {quoted(settings.sheet)}.", f"It has {names}.")

    headers = {name: find_header(rows, needed) for name, rows in sheets.items()}
    complete = [quoted(name) for name, header in headers.items() if not header.missing]
    if len(complete) > 1:
        raise InputError(
            f"{path}: sheets {listing(complete)} all have these columns.", "Name one with --sheet."
        )
    name = max(headers, key=lambda name: headers[name].fit)
    header = headers[name]
    if header.missing:
        raise no_such_column(str(path), header.missing, header.names)
    body = pd.DataFrame(sheets[name][header.row + 1 :], columns=header.names, dtype=object)
    body = body.where(body != "", None)
    columns = [_column(body.iloc[:, i]) for i in range(len(header.names))]
    table = Table.of(str(path), pa.table(columns, header.names), settings, header.row + 2)
    return replace(table, source=f"{path}, sheet {quoted(name)}") if len(sheets) > 1 else table


def _column(values: pd.Series) -> pa.ChunkedArray:
    """A column of one kind keeps its type; a mixed one becomes text, as in a CSV file."""
    if values.dtype == object and len(set(map(type, values.dropna()))) > 1:
        values = values.map(_spelled, na_action="ignore").astype(object)
    return _plain(pa.chunked_array(_chunks(pa.array(values, from_pandas=True))))


def _chunks(cells: pa.Array | pa.ChunkedArray) -> pa.ChunkedArray | list[pa.Array]:
    return cells if isinstance(cells, pa.ChunkedArray) else [cells]


def _spelled(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _plain(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_dictionary(cells.type):
        return cells.cast(cells.type.value_type)
    return cells.cast(pa.large_string()) if pa.types.is_string_view(cells.type) else cells


def _unreadable(path: Path, error: Exception) -> InputError:
    return InputError(
        f"{path} cannot be read: {str(error).strip().rstrip('.')[:200]}.",
        "Check that it is whole, and that its extension says what it is.",
    )
