"""A slow, strict pass over a text table, so that a stray quote never swallows rows unseen."""

import csv
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from bookstore_lab.errors import InputError, listing, quoted
from bookstore_lab.files import limits
from bookstore_lab.files.header import Header, shape
from bookstore_lab.files.table import SAMPLE
from bookstore_lab.files.text_file import TextFile

REMEDY = 'Put that cell in quotes, and double each quote inside it ("").'
_LINE_END = re.compile(r"\r\n?|\n")
_PROPERLY_QUOTED = re.compile(r'"[^"]*(?:""[^"]*)+"')


class Layout(NamedTuple):
    separator: str
    header: Header
    skip: int  # The number of lines up to the end of the header.

    @property
    def width(self) -> int:
        return len(self.header.names)


@dataclass
class Rows:
    """How to read the quotes, and the number of each row that will then be found."""

    quoted: bool
    numbers: list[int] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def check_rows(file: TextFile, layout: Layout) -> Rows:
    """Quotes enclose cells. Only in TSV, which is often written without them, may they be text."""
    try:
        return _with_quotes(file, layout)
    except InputError:
        if layout.separator == "\t" and (rows := _without_quotes(file, layout)):
            return rows
        raise


def _with_quotes(file: TextFile, layout: Layout) -> Rows:
    rows, loose = Rows(quoted=True), []
    shapes: set[tuple[int, str]] = set()
    suspects, needed_quotes = {}, False
    for number, row, line_count in _records(file, layout):
        if row is None:
            loose.append(number)
        elif len(row) != layout.width and (row or layout.width == 1):
            _refuse_unless_blank(file, layout, number, row)
            continue
        elif line_count > 1 and (inside := _rows_inside(row, layout)):
            suspects[number] = inside
        else:
            needed_quotes = needed_quotes or line_count > 1 or layout.separator in "".join(row)
            if len(rows.numbers) < SAMPLE:
                shapes.update(enumerate(map(shape, row)))
        rows.numbers.append(number)
    if loose:
        rows.warnings.append(
            f"{file.source}: text follows the closing quote of a cell in row {listing(loose)}. "
            "The cell is read without its quotes."
        )
    alone = not needed_quotes and len(suspects) <= 3
    rows.warnings += _judge(file.source, suspects, shapes, alone and layout.width > 1)
    return rows


def _records(file: TextFile, layout: Layout) -> Iterator[tuple[int, list[str] | None, int]]:
    """Each row's number, cells and count of lines. A line like `"Dune" is long` has no cells."""
    number = layout.header.row + 1
    with file.open_text() as text, _long_cells():
        reader = csv.reader(
            islice(text, layout.skip, None), delimiter=layout.separator, strict=True
        )
        while True:
            number, start = number + 1, reader.line_num
            try:
                if (row := next(reader, None)) is None:
                    return
            except csv.Error as error:
                row, in_one_line = None, reader.line_num == start + 1
                if "field limit" in str(error):
                    where = "a cell" if in_one_line else "a cell, or a quote that is not closed,"
                    raise limits.too_long(f"{file.source}: {where} in row {number}") from None
                if (
                    not in_one_line
                    or "expected after" not in str(error)
                    or layout.separator == "\t"
                ):
                    raise InputError(
                        f"{file.source}: a quote in row {number} is not closed in its cell.",
                        REMEDY,
                    ) from None
            yield number, row, reader.line_num - start


@contextmanager
def _long_cells() -> Iterator[None]:
    usual = csv.field_size_limit(limits.MOST_CELL_BYTES)
    try:
        yield
    finally:
        csv.field_size_limit(usual)


def _refuse_unless_blank(file: TextFile, layout: Layout, number: int, row: list[str]) -> None:
    if "".join(row).strip():
        raise InputError(
            f"{file.source}: row {number} ({quoted(layout.separator.join(row))}) has {len(row)} "
            f"{'cell' if len(row) == 1 else 'cells'}, but the header has {layout.width}.",
            f"Remove notes and totals, and put quotes around cells that hold {layout.separator!r}.",
        )


def _rows_inside(row: list[str], layout: Layout) -> list[list[str]]:
    """The further rows that a cell would hold if its quotes were strays, without its own column."""
    separator = layout.separator
    plain = [_LINE_END.sub("", cell).replace(separator, "") for cell in row]
    for position, cell in enumerate(row):
        if cell == plain[position]:
            continue
        padded = separator.join([*plain[:position], cell, *plain[position + 1 :]])
        lines = [line.split(separator) for line in _LINE_END.split(padded) if line.strip(" ")]
        if len(lines) > 1 and all(len(line) == layout.width for line in lines):
            return [[*line[:position], "", *line[position + 1 :]] for line in lines[1:]]
    return []


def _judge(
    source: str, suspects: dict[int, list[list[str]]], shapes: set[tuple[int, str]], alone: bool
) -> list[str]:
    """Two of three signs show that a cell swallowed rows, and one is worth a warning.

    The signs: it holds many rows, they resemble the others, and no other cell needs its quotes.
    """
    doubtful = []
    for number, inside in suspects.items():
        known = [any(c and (i, shape(c)) in shapes for i, c in enumerate(row)) for row in inside]
        signs = (len(inside) >= 3) + (2 * sum(known) >= len(known)) + alone
        if signs >= 2:
            raise InputError(
                f"{source}: a quote in row {number} is not closed until row "
                f"{number + len(inside)}, so those rows would become one cell.",
                REMEDY,
            )
        if signs:
            doubtful.append(number)
    warning = (
        f"{source}: a quoted cell in row {listing(doubtful)} has several lines that could be "
        "rows. It is read as one cell. If that is wrong, correct its quotes."
    )
    return [warning] if doubtful else []


def _without_quotes(file: TextFile, layout: Layout) -> Rows | None:
    """Each line as a row, if all have the header's width and the file does not quote properly."""
    rows, strays = Rows(quoted=False), 0
    with file.open_text() as text:
        *_, header_line = islice(text, layout.skip)
        if header_line.startswith('"'):
            return None
        for number, line in enumerate(text, layout.header.row + 2):
            cells = line.rstrip("\r\n").split(layout.separator)
            if layout.width > 1 if cells == [""] else len(cells) == layout.width:
                rows.numbers.append(number)
            elif line.strip():
                return None
            for cell in cells if '"' in line else ():
                if cell.startswith('"'):
                    strays += -1 if _PROPERLY_QUOTED.fullmatch(cell) else 1
    rows.warnings.append(
        f"{file.source} has quotes that do not enclose cells, so all its quotes are read as text."
    )
    return rows if strays > 0 else None
