"""The one reader: CSV, TSV, JSON Lines, Parquet, a workbook, a zip of one of them, or a frame."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import TypeAlias
from xml.etree.ElementTree import ParseError

import pandas as pd
import pyarrow as pa
from python_calamine import CalamineError

from bookstore_lab import progress
from bookstore_lab.errors import InputError, listing, quoted
from bookstore_lab.files import limits
from bookstore_lab.files.delimited import read_delimited
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.frames import table_of
from bookstore_lab.files.json_lines import read_json_lines
from bookstore_lab.files.parquet import read_parquet
from bookstore_lab.files.table import Table
from bookstore_lab.files.text_file import ENCODING_REMEDY
from bookstore_lab.files.workbook import read_workbook

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame

READERS = {
    (".csv", ".tsv", ".csv.gz", ".tsv.gz"): read_delimited,
    (".jsonl", ".ndjson", ".jsonl.gz", ".ndjson.gz"): read_json_lines,
    (".parquet", ".pq"): read_parquet,
    (".xlsx", ".xlsm", ".xls"): read_workbook,
}
NOT_READ = (".xlsb", ".ods", ".numbers", ".json", ".zip")  # A zip inside a zip is not opened.
DAMAGE = (OSError, EOFError, pa.ArrowException, zipfile.BadZipFile, zlib.error, ParseError)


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
    progress.report(f"Reading {path.name}")
    read = _read_zip if path.suffix.lower() == ".zip" else _read_by_extension
    try:
        return read(str(path), path, needed, file_format)
    except UnicodeError:
        encoding = file_format.encoding or "UTF-8"
        raise InputError(f"{path} is not {encoding} text.", ENCODING_REMEDY) from None
    except (*DAMAGE, CalamineError) as error:
        raise InputError(
            f"{path} cannot be read: {str(error).strip().rstrip('.')[:200]}.",
            "Check that the file is complete, and that its extension matches its format.",
        ) from None


def _read_by_extension(
    source: str, path: Path, needed: Sequence[str], file_format: FileFormat
) -> Table:
    name = path.name.lower()
    if name.endswith(NOT_READ):
        raise InputError(
            f"{source} is in a format that cannot be read.",
            "Save it as CSV, Parquet, xlsx or JSON Lines (.jsonl).",
        )
    read = next((read for ends, read in READERS.items() if name.endswith(ends)), read_delimited)
    return read(source, path, needed, file_format)


def _read_zip(source: str, path: Path, needed: Sequence[str], file_format: FileFormat) -> Table:
    with zipfile.ZipFile(path) as archive, TemporaryDirectory() as folder:
        member = _only_table(source, archive)
        limits.check(source, 0, member.file_size)  # zipfile never unpacks more than this.
        copy = Path(folder, "table" + "".join(PurePosixPath(member.filename).suffixes[-2:]))
        try:
            with archive.open(member) as packed, copy.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
        except RuntimeError:
            raise InputError(
                f"{source} needs a password, or is packed in an unusual way.",
                "Unpack it, and give the path of the table.",
            ) from None
        return _read_by_extension(
            f"{source}, file {quoted(member.filename)}", copy, needed, file_format
        )


def _only_table(source: str, archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    """Hidden files, such as those that macOS adds, and notes beside a table do not count."""
    files = [
        member
        for member in archive.infolist()
        if not member.is_dir() and not PurePosixPath(member.filename).name.startswith(".")
    ]
    tables = [file for file in files if file.filename.lower().endswith(sum(READERS, ()))] or files
    if len(tables) != 1:
        found = listing([quoted(member.filename) for member in tables]) or "no file"
        raise InputError(
            f"{source} must hold one table, but it holds {found}.",
            "Unpack it, and give the path of the table.",
        )
    return tables[0]


def path_of(source: Source | None) -> Path | None:
    """A result keeps this, so that saving can never overwrite the file that was read."""
    return Path(source).absolute() if isinstance(source, str | os.PathLike) else None
