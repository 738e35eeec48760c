"""JSON Lines: one object a line, whose keys are the columns."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from bookstore_lab.errors import InputError
from bookstore_lab.files import limits
from bookstore_lab.files.format import FileFormat
from bookstore_lab.files.frames import table_of
from bookstore_lab.files.table import Table
from bookstore_lab.files.text_file import TextFile


def read_json_lines(
    source: str, path: Path, needed: Sequence[str], file_format: FileFormat
) -> Table:
    file = TextFile.of(source, path, file_format.encoding)
    file.survey()
    # The readers of pandas and Arrow would round long ids, or turn some text into times.
    with file.open_text() as text:
        rows = {n: _row(source, n, line) for n, line in enumerate(text, 1) if line.strip()}
    if not rows:
        raise InputError(f"{source} is empty.", "Check the export.")
    # Every key becomes a column, with a cell of 8 bytes in every row.
    limits.check(source, len(rows), 8 * len(rows) * len(set().union(*rows.values())))
    frame = pd.DataFrame(list(rows.values()), dtype=object)
    return table_of(source, frame, file_format, np.array(list(rows)))


def _row(source: str, number: int, line: str) -> dict:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise InputError(
            f"{source}: line {number} is not a JSON object.",
            'Give each row one line, such as {"text": "Late again", "topic": "delivery"}.',
        )
    return row
