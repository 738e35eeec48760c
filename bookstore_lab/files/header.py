"""The header is the row that holds the columns asked for, whatever stands above it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bookstore_lab.errors import InputError, listing, quoted
from bookstore_lab.files.cells import spelled
from bookstore_lab.files.table import header_key, no_such_column

HEADER_WITHIN_ROWS = 50


class Header(NamedTuple):
    row: int
    names: list[str]
    missing: list[str]

    @classmethod
    def of(cls, row: int, cells: Sequence[object], needed: Sequence[str]) -> "Header":
        names = [spelled(cell) for cell in cells]
        keys = set(map(header_key, names))
        return cls(row, names, [name for name in needed if header_key(name) not in keys])

    @property
    def fit(self) -> tuple[int, int]:
        return -len(self.missing), sum(map(bool, self.names))


def find_header(rows: Sequence[Sequence[object]], needed: Sequence[str]) -> Header:
    candidates = [Header.of(i, row, needed) for i, row in enumerate(rows[:HEADER_WITHIN_ROWS])]
    if complete := [header for header in candidates if not header.missing]:
        return complete[0]
    return max(candidates, key=lambda header: header.fit, default=Header(0, [], list(needed)))


def require_columns(source: str, header: Header, rows: Sequence[Sequence[object]]) -> None:
    if not header.missing:
        return
    below = rows[header.row + 1 : header.row + HEADER_WITHIN_ROWS]
    seen = {(position, shape(spelled(cell))) for row in below for position, cell in enumerate(row)}
    familiar = [(i, shape(name)) in seen for i, name in enumerate(header.names) if name.strip()]
    if any(familiar) and 3 * sum(familiar) >= len(familiar):
        raise InputError(
            f"{source} has no column {listing([quoted(name) for name in header.missing])}. "
            f"Its header seems to be missing, because row {header.row + 1} looks like data: "
            f"{listing([quoted(name) for name in header.names], most=3)}.",
            "Add a first row that names the columns.",
        )
    raise no_such_column(source, header.missing, header.names)


def shape(cell: str) -> str:
    """Cells of one column tend to be equal once their numbers are left out."""
    return re.sub(r"\d+(?:[.,]\d+)*", "0", cell.strip())
