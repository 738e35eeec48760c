"""Text tables, with commas, semicolons, tabs or bars between the cells."""

import csv
import io
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

from bookstore_lab.errors import InputError
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.header import HEADER_WITHIN_ROWS, find_header, require_columns
from bookstore_lab.files.quoting import Layout, check_rows
from bookstore_lab.files.table import Table, no_rows
from bookstore_lab.files.text_file import BLOCK, TextFile

SEPARATORS = ",;\t|"
HEADER_WITHIN_CHARACTERS = 2**18


def read_delimited(
    source: str, path: Path, needed: Sequence[str], file_format: FileFormat
) -> Table:
    file = TextFile.of(source, path, file_format.encoding)
    layout = _find_layout(file, needed)
    survey = file.survey(layout.separator)
    if survey.lines <= layout.skip:
        raise no_rows(source)

    cells, warnings = None, []
    if not survey.odd_quotes:
        with suppress(pa.ArrowInvalid):  # The strict pass will find the row at fault.
            cells = _read_cells(file, layout)
    if cells is not None and len(cells) + layout.skip == survey.lines:
        numbers = np.arange(len(cells), dtype=np.int32) + layout.header.row + 2
    else:
        rows = check_rows(file, layout)
        numbers, warnings = np.array(rows.numbers), rows.warnings
        if cells is None or not rows.quoted:
            cells = _read_cells(file, layout, rows.quoted, checked=True)
        if len(numbers) != len(cells):
            raise InputError(
                f"{source} has rows whose ends cannot be found.",
                "Check its quotes, and that each row has as many cells as the header.",
            )
    table = Table.of(source, cells, file_format, numbers, layout.separator)
    table.warnings.extend(warnings)
    return table


def _find_layout(file: TextFile, needed: Sequence[str]) -> Layout:
    """The separator under which the header fits best, and that header."""
    with file.open_text() as text:
        start = text.read(HEADER_WITHIN_CHARACTERS)
    if not start.strip():
        raise InputError(f"{file.source} is empty.", "Check the export.")
    lines = io.StringIO(start, newline="").readlines()
    if "\0" in lines[0]:  # UTF-16 without its mark passes for UTF-8.
        raise UnicodeError
    found = []
    # The first of equally good separators wins, which decides it for a file of one column.
    for separator in ("\t" if ".tsv" in file.path.name.lower() else "") + SEPARATORS:
        reader, rows, ends = csv.reader(lines, delimiter=separator), [], [0]
        with suppress(csv.Error):  # A wrong separator can make one huge cell.
            for row in islice(reader, HEADER_WITHIN_ROWS):
                rows.append(row)
                ends.append(reader.line_num)
        header = find_header(rows, needed)
        found.append((Layout(separator, header, ends[min(header.row + 1, len(rows))]), rows))
    layout, rows = max(found, key=lambda pair: pair[0].header.fit)
    require_columns(file.source, layout.header, rows)
    return layout


def _read_cells(
    file: TextFile, layout: Layout, quoted: bool = True, checked: bool = False
) -> pa.Table:
    """Once the rows are `checked`, any of the wrong width is known to be blank, and is skipped."""
    names = [str(position) for position in range(layout.width)]
    with file.open_bytes() as stream:
        cells = pyarrow.csv.read_csv(
            stream,
            pyarrow.csv.ReadOptions(
                column_names=names,
                skip_rows=layout.skip,
                block_size=BLOCK,
                use_threads=not checked,  # A thread that calls Python can abort it on exit.
            ),
            pyarrow.csv.ParseOptions(
                delimiter=layout.separator,
                quote_char='"' if quoted else False,
                newlines_in_values=quoted,
                # Empty rows are dropped later, so that the others keep their numbers.
                ignore_empty_lines=layout.width == 1,
                invalid_row_handler=(lambda _: "skip") if checked else None,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    return cells.rename_columns(layout.header.names)
