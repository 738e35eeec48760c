"""The one reader: CSV and TSV (gzipped or not), Parquet, xlsx, or a frame."""

import os
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError

from bookstore_lab import progress
from bookstore_lab.errors import InputError
from bookstore_lab.files import limits
from bookstore_lab.files.delimited import read_delimited
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.frames import plain, table_of
from bookstore_lab.files.table import Table
from bookstore_lab.files.workbook import read_workbook

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame


def read_table(source: Source, needed: Sequence[str], file_format: FileFormat) -> Table:
    """`needed` are the columns that must be there. They also show which row is the header."""
    if isinstance(source, pd.DataFrame):
        table = replace(table_of("the data", source, file_format), frame=source[:])
    else:
        table = _read_file(Path(source), needed, file_format)
    table.require(needed)
    return table


def _read_file(path: Path, needed: Sequence[str], file_format: FileFormat) -> Table:
    if not path.is_file():
        problem = "is not a regular file" if path.exists() else "does not exist"
        raise InputError(f"{path} {problem}.", "Give the path of a CSV, Parquet or xlsx file.")
    if path.suffix.lower() in (".xls", ".xlsb", ".ods", ".numbers", ".zip", ".json"):
        raise InputError(f"{path} is not a kind that is read.", "Save it as CSV, Parquet or xlsx.")
    progress.report(f"Reading {path.name}")
    readers = {
        ".parquet": _read_parquet,
        ".pq": _read_parquet,
        ".xlsx": read_workbook,
        ".xlsm": read_workbook,
    }
    try:
        return readers.get(path.suffix.lower(), read_delimited)(path, needed, file_format)
    except (OSError, EOFError, pa.ArrowException, zipfile.BadZipFile, CalamineError) as error:
        raise InputError(
            f"{path} cannot be read: {str(error).strip().rstrip('.')[:200]}.",
            "Check that it is whole, and that its extension says what it is.",
        ) from None


def _read_parquet(path: Path, needed: Sequence[str], file_format: FileFormat) -> Table:
    import pyarrow.parquet

    pd.io.parquet.get_engine("pyarrow")  # teaches pyarrow the periods and intervals of pandas

    with pyarrow.parquet.ParquetFile(path) as file:
        groups = [file.metadata.row_group(i) for i in range(file.num_row_groups)]
        limits.check(path, file.metadata.num_rows, sum(group.total_byte_size for group in groups))
        cells = file.read()
    return Table.of(
        str(path), pa.table(list(map(plain, cells.columns)), cells.column_names), file_format
    )
