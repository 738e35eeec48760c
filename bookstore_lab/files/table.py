"""Cells as they stood in the file, and how to point a user at one of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bookstore_lab.errors import InputError, listing, nearest, quoted
from bookstore_lab.files import limits
from bookstore_lab.files.cells import as_text, encode, is_blank, is_text
from bookstore_lab.files.format import BOTH_MARKS, FileFormat
from bookstore_lab.words import fold

# What databases and spreadsheets write for "no value". In a category, these are names.
MISSING_WORDS = ("", "na", "n/a", "#n/a", "null", "nan", "none", "\\n", "-", "?")
# Those that nobody would choose as the name of a class.
NO_CLASS = ("", "#n/a", "null", "nan", "\\n")
SAMPLE = 2_000  # This many rows are enough to see how a column is written.


def header_key(name: str) -> str:
    """`Customer Id`, `customer_id` and `CustomerId` are one name."""
    return fold(name).replace(" ", "").replace("_", "").replace("-", "")


def is_missing(text: pa.ChunkedArray | pa.Array) -> np.ndarray:
    return np.asarray(pc.is_in(pc.ascii_lower(text), pa.array(MISSING_WORDS, text.type)))


@dataclass(frozen=True)
class Column:
    name: str
    cells: pa.ChunkedArray
    table: "Table"
    mixed: np.ndarray | None = None  # See Table.mixed.

    @property
    def is_text(self) -> bool:
        return is_text(self.cells.type)

    @property
    def where(self) -> str:
        return f"{self.table.source}: column {quoted(self.name)}"

    def text(self) -> pa.ChunkedArray:
        """The cells as trimmed text, with "" for an empty one."""
        if pa.types.is_nested(self.cells.type):
            raise InputError(
                f"{self.where} holds values of type {self.cells.type}.",
                "Use a column of text, numbers or times.",
            )
        return pc.utf8_trim_whitespace(pc.fill_null(as_text(self.cells), ""))

    def distinct(self) -> tuple[np.ndarray, list[str]]:
        """A code for each row, and the text of each code: most work is then done once a value."""
        if pa.types.is_boolean(self.cells.type):
            codes = pc.fill_null(self.cells.cast(pa.int8()), 2).to_numpy()
            used, codes = np.unique(codes, return_inverse=True)
            return codes, [("false", "true", "")[code] for code in used]
        codes, values = encode(self.cells if self.is_text else self.text())
        recoded, trimmed = encode(self.holding(pa.chunked_array([values])).text())
        return recoded[codes], trimmed.to_pylist()

    def sample(self) -> pa.Array:
        """The text of the first filled cells."""
        for cells in self.cells.slice(0, SAMPLE), self.cells:
            text = self.holding(cells).text()
            if len(filled := text.filter(~is_missing(text))):
                break
        return filled.slice(0, SAMPLE).combine_chunks()

    def holding(self, cells: pa.ChunkedArray) -> "Column":
        return Column(self.name, cells, self.table)

    def set_aside(self, kinds: type | tuple[type, ...]) -> tuple[np.ndarray, list, "Column"]:
        """The rows whose cells arrived as one of these types, their values, and the other cells."""
        if self.mixed is None:
            return np.zeros(0, dtype=int), [], self
        typed = np.array([isinstance(value, kinds) for value in self.mixed])
        others = self.holding(pc.if_else(typed, None, self.cells))
        return np.flatnonzero(typed), self.mixed[typed].tolist(), others

    def warn(self, message: str) -> None:
        if (warning := f"{self.where} {message}") not in self.table.warnings:
            self.table.warnings.append(warning)

    def refuse(self, bad: np.ndarray, problem: str, remedy: str) -> None:
        """Raise, naming the rows and their values, if any row is bad."""
        if not bad.any():
            return
        rows = np.flatnonzero(bad)
        shown = [
            f"{self.table.row_numbers[row]} ({quoted(self.cells[row].as_py() or '')})"
            if self.is_text or not self.cells[row].is_valid
            else f"{self.table.row_numbers[row]} ({self.cells[row].as_py()})"
            for row in rows[:5].tolist()
        ]
        noun = "row" if len(rows) == 1 else "rows"
        raise InputError(
            f"{self.where} {problem} in {noun} {listing(shown, total=len(rows))}.", remedy
        )


@dataclass(frozen=True)
class Table:
    source: str  # What messages call it.
    cells: pa.Table
    row_numbers: np.ndarray  # As a spreadsheet would show them.
    file_format: FileFormat
    separator: str | None = None  # Only a text file has one.
    frame: pd.DataFrame | None = None  # The caller's own, if the table came as one.
    # An Arrow column has one type, so a column of several types is text in `cells`.
    # Its values are kept here as they arrived, under the column's position.
    mixed: dict[int, np.ndarray] = field(default_factory=dict)
    # These three grow as columns are read.
    warnings: list[str] = field(default_factory=list)
    decimal_marks: dict[str, str] = field(default_factory=dict)
    date_formats: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        source: str,
        cells: pa.Table,
        file_format: FileFormat,
        row_numbers: np.ndarray | None = None,
        separator: str | None = None,
        mixed: dict[int, np.ndarray] | None = None,
    ) -> "Table":
        """The table without its empty rows."""
        cells = pa.table(list(map(_with_room, cells.columns)), cells.column_names)
        kept = _filled_rows(cells)
        if not kept.any():
            raise no_rows(source)
        table = cls(
            source,
            cells if kept.all() else cells.filter(kept),
            np.flatnonzero(kept) + 1 if row_numbers is None else row_numbers[kept],
            file_format,
            separator,
            mixed={position: values[kept] for position, values in (mixed or {}).items()},
        )
        table._refuse_long_cells()
        return table

    def _refuse_long_cells(self) -> None:
        for name, cells in zip(self.cells.column_names, self.cells.columns, strict=True):
            if is_text(cells.type) and cells.nbytes > limits.MOST_CELL_BYTES:
                too_long = pc.greater(pc.binary_length(cells), limits.MOST_CELL_BYTES)
                if (row := pc.index(too_long, True).as_py()) >= 0:
                    where = f"the cell in row {self.row_numbers[row]} of column {quoted(name)}"
                    raise limits.too_long(f"{self.source}: {where}")

    def __len__(self) -> int:
        return len(self.cells)

    def __contains__(self, name: str | None) -> bool:
        return bool(name and self._matches(name))

    def __getitem__(self, name: str) -> Column:
        self.require([name])
        position, *others = self._matches(name)
        if others:
            raise InputError(
                f"{self.source} has {len(others) + 1} columns called {quoted(name)}.",
                "Rename all but one.",
            )
        return Column(name, self.cells.column(position), self, self.mixed.get(position))

    def spelling(self) -> FileFormat:
        """How the columns read so far were spelled, for a saved model to remember."""
        disagree = BOTH_MARKS if self.decimal_marks else None
        return FileFormat(
            usual_decimal=self.file_format.decimal or _agreed(self.decimal_marks) or disagree,
            usual_date_format=self.file_format.date_format or _agreed(self.date_formats),
        )

    def require(self, names: Sequence[str]) -> None:
        if missing := [name for name in names if name not in self]:
            raise no_such_column(self.source, missing, self.cells.column_names)

    def _matches(self, name: str) -> list[int]:
        headers = list(enumerate(self.cells.column_names))
        exact = [position for position, header in headers if header == name]
        return exact or [i for i, header in headers if header_key(header) == header_key(name)]


def no_rows(source: str) -> InputError:
    return InputError(f"{source} has no rows below its header.", "Check the export.")


def no_such_column(source: str, missing: Sequence[str], headers: Sequence[str]) -> InputError:
    return InputError(
        f"{source} has no column {listing([quoted(name) for name in missing])}.",
        f"Nearest to {quoted(missing[0])}: {nearest(missing[0], headers)}. "
        "Options such as --label name your own columns; see --help.",
    )


def _agreed(spellings: dict[str, str]) -> str | None:
    found = set(spellings.values())
    return found.pop() if len(found) == 1 else None


def _filled_rows(cells: pa.Table) -> np.ndarray:
    """In a table of one column, an empty cell is still a row."""
    empty = np.arange(len(cells) if cells.num_columns > 1 else 0)
    for column in cells.columns:
        if len(empty):
            empty = empty[is_blank(column if len(empty) == len(cells) else column.take(empty))]
    filled = np.ones(len(cells), dtype=bool)
    filled[empty] = False
    return filled


def _with_room(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    is_large = pa.types.is_string(cells.type) and cells.nbytes > limits.LARGE_TEXT_BYTES
    return cells.cast(pa.large_string()) if is_large else cells
