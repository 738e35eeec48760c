"""Text tables. The header is the row that holds the columns asked for, whatever stands above."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from bookstore_lab.errors import InputError, quoted
from bookstore_lab.files import limits
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.table import Table, header_key, no_such_column

SEPARATORS = ",;\t|"
HEADER_WITHIN_ROWS = 50
BLOCK = 4 * 2**20


class Header(NamedTuple):
    row: int
    names: list[str]
    missing: list[str]

    @property
    def fit(self) -> tuple[int, int]:
        return -len(self.missing), sum(map(bool, self.names))


def find_header(rows: Iterable[Sequence[object]], needed: Sequence[str]) -> Header:
    candidates = []
    for position, row in enumerate(islice(rows, HEADER_WITHIN_ROWS)):
        names = [str(cell) for cell in row]
        keys = set(map(header_key, names))
        candidates.append(Header(position, names, [n for n in needed if header_key(n) not in keys]))
    if complete := [header for header in candidates if not header.missing]:
        return complete[0]
    return max(candidates, key=lambda header: header.fit, default=Header(0, [], list(needed)))


def read_delimited(path: Path, needed: Sequence[str], file_format: FileFormat) -> Table:
    encoding = file_format.encoding or "utf-8"
    try:
        "".encode(encoding)
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}.", _ENCODING_REMEDY) from None
    try:
        return _read(path, needed, file_format, codecs.lookup(encoding).name)
    except (UnicodeError, pa.ArrowInvalid) as error:
        if isinstance(error, pa.ArrowInvalid) and "invalid UTF8" not in str(error):
            raise
        raise InputError(f"{path} is not {encoding} text.", _ENCODING_REMEDY) from None


_ENCODING_REMEDY = "Name the encoding with --encoding, such as cp1254, cp1252 or utf-16."


def _read(path: Path, needed: Sequence[str], file_format: FileFormat, encoding: str) -> Table:
    line_count = _count_lines(path)
    with _open_text(path, encoding) as file:
        lines = io.StringIO(file.read(BLOCK // 16).removeprefix("\ufeff"), newline="").readlines()
    if not "".join(lines).strip():
        raise InputError(f"{path} is empty.", "Check the export.")
    if "\0" in lines[0]:  # UTF-16 without its mark passes for UTF-8
        raise UnicodeError
    separator, header, header_end = _layout(lines, needed)
    if header.missing:
        raise no_such_column(str(path), header.missing, header.names)

    ragged: list[str] = []

    def on_wrong_width(row: pyarrow.csv.InvalidRow) -> str:
        if row.text.strip(f'{separator}" \t\xa0'):
            ragged.append(row.text)
            return "error"
        return "skip"

    names = [str(position) for position in range(len(header.names))]
    try:
        with _open(path) as file:
            cells = pyarrow.csv.read_csv(
                file,
                pyarrow.csv.ReadOptions(
                    column_names=names,
                    skip_rows=header_end,
                    block_size=BLOCK,
                    encoding="utf8" if encoding == "utf-8" else encoding,
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=separator,
                    newlines_in_values=True,
                    ignore_empty_lines=len(names) == 1,  # else later, so rows keep their numbers
                    invalid_row_handler=on_wrong_width,
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
            )
    except pa.ArrowInvalid:
        if len(lines) <= header_end:
            raise InputError(f"{path} has no rows below its header.", "Check the export.") from None
        if ragged:
            _check_rows(path, encoding, separator, header, header_end)
        raise
    numbers = np.arange(len(cells), dtype=np.int32) + header.row + 2
    if len(cells) + header_end < line_count:  # a cell holds line breaks, or a quote ate rows
        numbers = _check_rows(path, encoding, separator, header, header_end)
        if len(numbers) != len(cells):
            raise InputError(f"{path}: its rows cannot be told apart.", "Check its quotes.")
    cells = cells.rename_columns(header.names)
    return Table.of(str(path), cells, file_format, numbers, separator)


def _layout(lines: list[str], needed: Sequence[str]) -> tuple[str, Header, int]:
    """The separator under which the header fits best, the header, and the line it ends on."""
    layouts = []
    for separator in SEPARATORS:
        reader, rows, ends = csv.reader(lines, delimiter=separator), [], [0]
        with suppress(csv.Error):  # a wrong separator can make one huge cell
            for row in islice(reader, HEADER_WITHIN_ROWS):
                rows.append(row)
                ends.append(reader.line_num)
        header = find_header(rows, needed)
        layouts.append((separator, header, ends[min(header.row + 1, len(rows))]))
    return max(layouts, key=lambda layout: layout[1].fit)


def _check_rows(path: Path, encoding: str, separator: str, header: Header, skip: int) -> np.ndarray:
    """A slow, strict pass that names the row at fault, or else numbers the rows pyarrow kept."""
    number, kept, width = header.row + 1, [], len(header.names)
    csv.field_size_limit(BLOCK)
    with _open_text(path, encoding) as file:
        try:
            for row in csv.reader(islice(file, skip, None), delimiter=separator, strict=True):
                number += 1
                if len(row) == width or (not row and width > 1):
                    kept.append(number)
                elif "".join(row).strip():
                    raise InputError(
                        f"{path}: row {number} ({quoted(separator.join(row))}) has {len(row)} "
                        f"cell(s), but the header has {width}.",
                        f"Remove notes and totals, and quote cells that hold {separator!r}.",
                    )
        except csv.Error:
            raise InputError(
                f"{path}: a quote in row {number + 1} is not closed where its cell ends.",
                'Put the cell in quotes, and double each quote inside it ("").',
            ) from None
    return np.array(kept)


def _count_lines(path: Path) -> int:
    """Streams the file once, so that one past the limits is refused before it is loaded."""
    limits.check(path, 0, path.stat().st_size)
    feeds = returns = size = 0
    last = b"\n"
    with _open(path) as file:
        while block := file.read(BLOCK):
            feeds += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            returns += 0 if feeds else block.count(b"\r")
            size, last = size + len(block), block[-1:]
            limits.check(path, (feeds or returns) - 1, size)
    return (feeds or returns) + (last not in b"\r\n")


def _open(path: Path) -> pa.NativeFile:
    return pa.input_stream(path, compression="gzip" if path.suffix.lower() == ".gz" else None)


def _open_text(path: Path, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(_open(path), encoding=encoding, newline="")
