"""Excel workbooks. The sheet to read is the visible one that holds the columns asked for."""

import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

from bookstore_lab.errors import InputError, listing, quoted
from bookstore_lab.files import limits, sheet_xml
from bookstore_lab.files.cells import spelled
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.frames import table_of
from bookstore_lab.files.header import Header, find_header, require_columns
from bookstore_lab.files.table import Table, header_key

Merges = list[tuple[tuple[int, int], tuple[int, int]]]


class Sheet(NamedTuple):
    name: str
    rows: list[list]
    header: Header


def read_workbook(source: str, path: Path, needed: Sequence[str], file_format: FileFormat) -> Table:
    limits.check(source, 0, path.stat().st_size, limits.MOST_WORKBOOK_BYTES)
    if is_xlsx := zipfile.is_zipfile(path):
        sheet_xml.check_size(source, path)
    with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
        sheet = _choose_sheet(source, book, needed, file_format.sheet)
        if len(book.sheet_names) > 1:
            source = f"{source}, sheet {quoted(sheet.name)}"
    require_columns(source, sheet.header, sheet.rows)

    formulas = sheet_xml.formulas_without_values(path, sheet.name) if is_xlsx else []
    warnings = _check_formulas(source, sheet.header, formulas, needed)
    first = sheet.header.row + 1
    body = pd.DataFrame(sheet.rows[first:], columns=sheet.header.names, dtype=object)
    errors = body.map(lambda value: isinstance(value, CellError)).to_numpy(bool)
    if errors.any():
        names = [quoted(name) for name in body.columns[errors.any(axis=0)]]
        warnings.append(
            f"{source} has errors such as {body.to_numpy()[errors][0].value} in column "
            f"{listing(names)}. Those cells are read as empty ({errors.sum():,} in all)."
        )
    body = body.where((body != "") & ~errors, None)
    table = table_of(source, body, file_format, np.arange(len(body)) + first + 1)
    table.warnings.extend(warnings)
    return table


def _choose_sheet(
    source: str, book: CalamineWorkbook, needed: Sequence[str], given: str | None
) -> Sheet:
    if given is not None:
        if given not in book.sheet_names:
            has = listing([quoted(name) for name in book.sheet_names])
            raise InputError(f"{source} has no sheet {quoted(given)}.", f"It has {has}.")
        return _load(book, given, needed)

    hidden = [s.name for s in book.sheets_metadata if s.visible != SheetVisibleEnum.Visible]
    sheets = [_load(book, name, needed) for name in book.sheet_names if name not in hidden]
    complete = [quoted(sheet.name) for sheet in sheets if not sheet.header.missing]
    if len(complete) > 1:
        raise InputError(
            f"{source}: sheets {listing(complete)} all have these columns.",
            "Name one with --sheet.",
        )
    for name in () if complete else hidden:
        if not _load(book, name, needed).header.missing:
            raise InputError(
                f"{source}: only the hidden sheet {quoted(name)} has these columns.",
                "Check the column names, or name that sheet with --sheet.",
            )
    if not sheets:
        raise InputError(f"{source} has no visible sheet.", "Check the export.")
    return max(sheets, key=lambda sheet: sheet.header.fit)


def _load(book: CalamineWorkbook, name: str, needed: Sequence[str]) -> Sheet:
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    rows: list[list] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    merges = sheet.merged_cell_ranges or []
    # A cell that is merged down over several rows holds for each, though only the first stores it.
    for (top, column), (bottom, _) in merges:
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row):
                row[column] = rows[top][column]
    return Sheet(name, rows, _whole_header(rows, merges, needed))


def _whole_header(rows: list[list], merges: Merges, needed: Sequence[str]) -> Header:
    """A header takes several rows if some of its cells are merged down over them."""
    header = find_header(rows, needed)
    spans = [(top, end) for (top, _), (end, _) in merges if top <= header.row <= end and top < end]
    if not spans or not rows:
        return header
    first, last = min(top for top, _ in spans), max(end for _, end in spans)
    lines = [list(row) for row in rows[first : last + 1]]
    for (top, left), (_, right) in merges:  # A heading across columns belongs to each of them.
        if first <= top < first + len(lines) - 1:
            for column in range(left + 1, min(right + 1, len(rows[top]))):
                lines[top - first][column] = rows[top][left]
    wanted, names = set(map(header_key, needed)), []
    for cells in zip(*lines, strict=True):
        parts = list(dict.fromkeys(spelled(cell) for cell in cells if cell != ""))
        choices = [" ".join(parts), *reversed(parts)]
        names.append(next((name for name in choices if header_key(name) in wanted), choices[0]))
    return Header.of(last, names, needed)


def _check_formulas(
    source: str, header: Header, formulas: list[tuple[int, int]], needed: Sequence[str]
) -> list[str]:
    """A formula with no value is refused in a column that is asked for, and named in any other."""
    rows_of: dict[str, list[int]] = {}
    for row, column in formulas:
        if row > header.row and column < len(header.names):
            rows_of.setdefault(header.names[column], []).append(row + 1)
    warnings = []
    for name, rows in rows_of.items():
        error = InputError(
            f"{source}: column {quoted(name)} has formulas with no saved result in "
            f"{'row' if len(rows) == 1 else 'rows'} {listing(rows)}.",
            "Open the file in a spreadsheet program and save it again.",
        )
        if header_key(name) in map(header_key, needed):
            raise error
        warnings.append(str(error))
    return warnings
