"""How large an input may be. Sizes are checked before anything is held in memory."""

from pathlib import Path

from bookstore_lab.errors import InputError

MOST_ROWS = 30_000_000
MOST_BYTES = 4 * 2**30  # after decompression
MOST_WORKBOOK_BYTES = 2**30
MOST_SHEET_CELLS = 50_000_000
MOST_CLASSES = 1_000
LARGE_TEXT_BYTES = 2**30  # Past this, text needs Arrow's large type: the usual one ends at 2 GiB.


def check(path: Path, rows: int, size: int, most_bytes: int | None = None) -> None:
    most_bytes = most_bytes or MOST_BYTES
    if rows > MOST_ROWS or size > most_bytes:
        raise InputError(
            f"{path} is past the limit of {MOST_ROWS:,} rows or "
            f"{most_bytes / 2**30:g} GiB uncompressed.",
            "Export fewer columns, a shorter period or a sample of the customers.",
        )
