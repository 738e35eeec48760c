"""How large an input may be. Sizes are checked before the cells are held in memory."""

from bookstore_lab.errors import InputError

MOST_ROWS = 30_000_000
MOST_BYTES = 4 * 2**30  # This is the size after decompression.
MOST_CELL_BYTES = 4 * 2**20
MOST_WORKBOOK_BYTES = 2**30
MOST_SHEET_CELLS = 50_000_000
MOST_CLASSES = 1_000
LARGE_TEXT_BYTES = 2**30  # Past this, text takes Arrow's large type. The usual one ends at 2 GiB.


def check(source: str, rows: int, size: int, most_bytes: int | None = None) -> None:
    most_bytes = most_bytes or MOST_BYTES
    if rows > MOST_ROWS or size > most_bytes:
        limit = (
            f"{MOST_ROWS:,} rows" if rows > MOST_ROWS else f"{most_bytes / 2**30:g} GiB unpacked"
        )
        raise InputError(
            f"{source} is past the limit of {limit}.",
            "Export fewer columns, a shorter period or a sample of the customers.",
        )


def too_long(where: str) -> InputError:
    return InputError(
        f"{where} is past the limit of {MOST_CELL_BYTES / 2**20:g} MiB of text.",
        "Shorten it, or leave its column out of the export.",
    )
