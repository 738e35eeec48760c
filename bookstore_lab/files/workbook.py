"""xlsx workbooks. The sheet to read is the one that holds the columns asked for."""

import re
import zipfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from python_calamine import CalamineSheet, CalamineWorkbook

from bookstore_lab.errors import InputError, listing, quoted
from bookstore_lab.files import limits
from bookstore_lab.files.delimited import find_header
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.frames import table_of
from bookstore_lab.files.table import Table, no_such_column


def read_workbook(path: Path, needed: Sequence[str], file_format: FileFormat) -> Table:
    _check_size(path)
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        names = book.sheet_names
        sheets = {
            name: _rows(book.get_sheet_by_name(name, load_merged_cells=True))
            for name in names
            if file_format.sheet in (None, name)
        }
    if not sheets:
        has = listing([quoted(name) for name in names])
        raise InputError(f"{path} has no sheet {quoted(file_format.sheet)}.", f"It has {has}.")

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
    source = f"{path}, sheet {quoted(name)}" if len(names) > 1 else str(path)
    numbers = np.arange(len(body)) + header.row + 2
    return table_of(source, body.where(body != "", None), file_format, numbers)


def _rows(sheet: CalamineSheet) -> list[list]:
    """A cell merged down over several rows holds for each, though only the first stores it."""
    rows: list[list] = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row):
                row[column] = rows[top][column]
    return rows


def _check_size(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        parts = archive.infolist()
        limits.check(path, 0, sum(part.file_size for part in parts), limits.MOST_WORKBOOK_BYTES)
        for part in parts:  # one stray cell far away makes a tiny file a huge grid
            with archive.open(part) as file:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', file.read(2048))
            if corner:
                columns = sum((c - 64) * 26**place for place, c in enumerate(corner[1][::-1]))
                if columns * int(corner[2]) > limits.MOST_SHEET_CELLS:
                    raise InputError(
                        f"{path} has a sheet that reaches cell {(corner[1] + corner[2]).decode()}, "
                        f"past the limit of {limits.MOST_SHEET_CELLS:,} cells.",
                        "Delete the unused rows and columns, or save it as CSV.",
                    )
