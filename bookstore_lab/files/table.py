"""Cells as they stood in the file, and how to point a user at one of them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bookstore_lab.errors import InputError, listing, nearest, quoted
from bookstore_lab.files.format import FileFormat
from bookstore_lab.words import fold

# What databases and spreadsheets write for "no value". In a category, these are names.
MISSING_WORDS = ("", "na", "n/a", "#n/a", "null", "nan", "none", "\\n", "-")


# Those that nobody would choose as the name of a class.
NO_CLASS = ("", "#n/a", "null", "nan", "\\n")


def header_key(name: str) -> str:
    """`Customer Id`, `customer_id` and `CustomerId` are one name."""
    return fold(name).replace(" ", "").replace("_", "").replace("-", "")


@dataclass(frozen=True)
class Column:
    name: str
    cells: pa.ChunkedArray
    table: "Table"

    @property
    def is_text(self) -> bool:
        return pa.types.is_string(self.cells.type) or pa.types.is_large_string(self.cells.type)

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
        recoded, trimmed = encode(replace(self, cells=pa.chunked_array([values])).text())
        return recoded[codes], trimmed.to_pylist()

    @property
    def where(self) -> str:
        return f"{self.table.source}: column {quoted(self.name)}"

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
    source: str  # what messages call it
    cells: pa.Table
    row_numbers: np.ndarray  # as a spreadsheet would show them
    file_format: FileFormat
    point_is_likely: bool = True  # whether 1.234 may be read as a decimal, failing other evidence
    frame: pd.DataFrame | None = None  # the caller's own, if it came as one
    warnings: list[str] = field(default_factory=list)  # grows as columns are read

    @classmethod
    def of(
        cls,
        source: str,
        cells: pa.Table,
        file_format: FileFormat,
        row_numbers: np.ndarray | None = None,
        point_is_likely: bool = True,
    ) -> "Table":
        """The table without its empty rows. In a lone column, an empty cell is still a row."""
        empty = np.arange(len(cells) if cells.num_columns > 1 else 0)
        for column in cells.columns:
            if len(empty):
                empty = empty[_is_blank(column if len(empty) == len(cells) else column.take(empty))]
        kept = np.ones(len(cells), dtype=bool)
        kept[empty] = False
        if not kept.any():
            raise InputError(f"{source} has no rows below its header.", "Check the export.")
        numbers = np.flatnonzero(kept) + 1 if row_numbers is None else row_numbers[kept]
        return cls(
            source,
            cells.filter(kept) if len(empty) else cells,
            numbers,
            file_format,
            point_is_likely,
        )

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
        return Column(name, self.cells.column(position), self)

    def spelling(self) -> FileFormat:
        """How the columns read so far were spelled, for a saved model to remember."""
        given = self.file_format
        return FileFormat(usual_decimal=given.decimal, usual_date_format=given.date_format)

    def require(self, names: Sequence[str]) -> None:
        if missing := [name for name in names if name not in self]:
            raise no_such_column(self.source, missing, self.cells.column_names)

    def _matches(self, name: str) -> list[int]:
        headers = list(enumerate(self.cells.column_names))
        exact = [position for position, header in headers if header == name]
        return exact or [i for i, header in headers if header_key(header) == header_key(name)]

    def repeat_warnings(self, used: Sequence[str]) -> list[str]:
        # With no column beside those in use, such as an id, equal rows are to be expected.
        if not set(map(header_key, self.cells.column_names)) - {"", *map(header_key, used)}:
            return []
        # One column at a time, keeping only the rows still alike: an id ends this at once.
        rows, group = np.arange(len(self)), np.zeros(len(self), dtype=np.int64)
        for column in self.cells.columns:
            if not len(rows):
                return []
            cells = column if len(rows) == len(self) else column.take(rows)
            codes, values = encode(cells if is_ordinary(cells.type) else as_text(cells))
            if len(values) == len(rows):
                return []
            group = pd.factorize(group * len(values) + codes)[0]
            alike = np.bincount(group)[group] > 1
            rows, group = rows[alike], group[alike]
        repeats = len(rows) - len(np.unique(group))
        message = (
            f"{self.source}: {repeats:,} {'row repeats' if repeats == 1 else 'rows repeat'} "
            "another in every column. All are kept; remove duplicates that the export made."
        )
        return [message] if repeats else []


def no_such_column(source: str, missing: Sequence[str], headers: Sequence[str]) -> InputError:
    return InputError(
        f"{source} has no column {listing([quoted(name) for name in missing])}.",
        f"Nearest to {quoted(missing[0])}: {nearest(missing[0], headers)}. "
        "Options such as --label name your own columns; see --help.",
    )


def encode(cells: pa.ChunkedArray) -> tuple[np.ndarray, pa.Array]:
    encoded = pc.dictionary_encode(cells, null_encoding="encode")
    codes = pa.chunked_array([chunk.indices for chunk in encoded.chunks]).to_numpy()
    return codes, encoded.chunk(encoded.num_chunks - 1).dictionary


def is_ordinary(kind: pa.DataType) -> bool:
    """Text, numbers, yes or no, and times: what every file format can hold."""
    tests = "string large_string dictionary integer floating decimal boolean timestamp date time"
    return any(getattr(pa.types, f"is_{name}")(kind) for name in tests.split())


def as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if not is_ordinary(cells.type):  # a UUID, a list, a period and so on, as Python spells it
        of_pandas = getattr(cells.type, "extension_name", "").startswith("pandas.")
        values = pd.Series(cells.to_pandas() if of_pandas else cells.to_pylist(), dtype=object)
        return pa.chunked_array(
            [pa.array(values.map(_spelled, na_action="ignore"), pa.string(), from_pandas=True)]
        )
    if pa.types.is_floating(cells.type):
        with suppress(pa.ArrowInvalid):  # an id stored as 1.2e15 is still written in full
            cells = cells.cast(pa.int64())
    return cells if pa.types.is_large_string(cells.type) else cells.cast(pa.string())


def _spelled(value: object) -> str:
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def is_missing(text: pa.ChunkedArray | pa.Array) -> np.ndarray:
    return np.asarray(pc.is_in(pc.ascii_lower(text), pa.array(MISSING_WORDS, text.type)))


def _is_blank(cells: pa.ChunkedArray) -> np.ndarray:
    if pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type):
        cells = pc.fill_null(cells, "")
        return pc.or_(pc.equal(cells, ""), pc.utf8_is_space(cells)).to_numpy()
    return cells.is_null(nan_is_null=True).to_numpy()
