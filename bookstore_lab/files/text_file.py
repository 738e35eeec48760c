"""A text file as UTF-8, whatever its encoding and whether or not it is gzipped."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from bookstore_lab.errors import InputError
from bookstore_lab.files import limits

BLOCK = limits.MOST_CELL_BYTES
ENCODING_REMEDY = "Name the encoding with --encoding, such as cp1254, cp1252 or utf-16."


class Survey(NamedTuple):
    lines: int
    odd_quotes: bool  # A quote has no partner, or stands in the middle of a cell.


@dataclass(frozen=True)
class TextFile:
    source: str  # What messages call it.
    path: Path
    converted: pa.Buffer | None = None  # The text, if the file itself is not UTF-8.

    @classmethod
    def of(cls, source: str, path: Path, encoding: str | None) -> "TextFile":
        limits.check(source, 0, path.stat().st_size)
        try:
            is_utf8 = "é".encode(encoding or "utf-8", "replace") == "é".encode()
        except LookupError:
            raise InputError(f"There is no encoding {encoding!r}.", ENCODING_REMEDY) from None
        if is_utf8:
            return cls(source, path)
        # Arrow could convert it, but its threads would then call Python, and abort it on exit.
        sink = pa.BufferOutputStream()
        with io.TextIOWrapper(cls(source, path).open_bytes(), encoding, newline="") as file:
            while text := file.read(BLOCK):
                sink.write(text.encode())
                limits.check(source, 0, sink.tell())
        return cls(source, path, sink.getvalue())

    def open_bytes(self) -> pa.NativeFile:
        if self.converted is not None:
            return pa.BufferReader(self.converted)
        is_packed = self.path.suffix.lower() == ".gz"
        return pa.input_stream(self.path, compression="gzip" if is_packed else None)

    def open_text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self.open_bytes(), encoding="utf-8-sig", newline="")

    def survey(self, separator: str = ",") -> Survey:
        """Streams the file once, so that one past the limits is refused before it is loaded."""
        feeds = returns = size = quotes = 0
        last, loose = b"\n", False
        with self.open_bytes() as file:
            while block := file.read(BLOCK):
                if len(block) == BLOCK and b"\n" not in block and b"\r" not in block:
                    raise limits.too_long(f"{self.source}: line {(feeds or returns) + 1:,}")
                codes = np.frombuffer(block, np.uint8)
                feeds += int(np.count_nonzero(codes == ord("\n")))
                returns += 0 if feeds else block.count(b"\r")
                if b'"' in block:
                    positions = np.flatnonzero(codes == ord('"'))
                    quotes += len(positions)
                    loose = loose or _any_inside_a_cell(codes, positions, separator)
                size, last = size + len(block), block[-1:]
                limits.check(self.source, (feeds or returns) - 1, size)
        return Survey((feeds or returns) + (last not in b"\r\n"), loose or quotes % 2 == 1)


def _any_inside_a_cell(codes: np.ndarray, quotes: np.ndarray, separator: str) -> bool:
    """A quote that belongs to the format touches a separator, a line end or another quote."""
    is_edge = np.zeros(256, dtype=bool)
    is_edge[list(f'{separator}"\r\n'.encode())] = True
    before, after = (is_edge[codes.take(quotes + step, mode="clip")] for step in (-1, 1))
    return not (before | after).all()
