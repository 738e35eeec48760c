"""Small operations on Arrow columns that reading and writing share."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def is_text(kind: pa.DataType) -> bool:
    return pa.types.is_string(kind) or pa.types.is_large_string(kind)


def is_ordinary(kind: pa.DataType) -> bool:
    """Text, numbers, yes or no, and times: what every file format can hold."""
    tests = "string large_string dictionary integer floating decimal boolean timestamp date time"
    return any(getattr(pa.types, f"is_{name}")(kind) for name in tests.split())


def encode(cells: pa.ChunkedArray) -> tuple[np.ndarray, pa.Array]:
    """A code for each row, and the distinct values that the codes point to."""
    encoded = pc.dictionary_encode(cells, null_encoding="encode")
    codes = pa.chunked_array([chunk.indices for chunk in encoded.chunks]).to_numpy()
    return codes, encoded.chunk(encoded.num_chunks - 1).dictionary


def matches(text: pa.ChunkedArray | pa.Array, pattern: str) -> np.ndarray:
    return np.asarray(pc.fill_null(pc.match_substring_regex(text, pattern), False))


def widened(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Narrow numbers in a wide type, as they print: a float32 0.7 becomes 0.7, not 0.69999999."""
    kind = cells.type
    if pa.types.is_float32(kind):
        return cells.cast(pa.string()).cast(pa.float64())
    if pa.types.is_float16(kind):  # Arrow prints these with too many digits, and NumPy does not.
        codes, bits = pd.factorize(cells.to_numpy().view(np.uint16))
        values = bits.view(np.float16).astype(str).astype(float)[codes]
        return pa.chunked_array([pa.array(values, from_pandas=True)])
    if pa.types.is_decimal(kind) and kind.bit_width < 128:
        return cells.cast(pa.decimal128(kind.precision, kind.scale))
    return cells


def as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if not is_ordinary(cells.type):  # A UUID, a list or a period is spelled as Python spells it.
        of_pandas = getattr(cells.type, "extension_name", "").startswith("pandas.")
        values = pd.Series(cells.to_pandas() if of_pandas else cells.to_pylist(), dtype=object)
        return pa.chunked_array(
            [pa.array(values.map(spelled, na_action="ignore"), pa.string(), from_pandas=True)]
        )
    cells = widened(cells)
    if pa.types.is_floating(cells.type):
        with suppress(pa.ArrowInvalid):  # An id that is stored as 1.2e15 is written in full.
            cells = cells.cast(pa.int64())
    return cells if is_text(cells.type) else cells.cast(pa.string())


def spelled(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, pd.Timedelta) and not value.nanoseconds:
        value = value.to_pytimedelta()  # The spelling must not depend on the stored unit.
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def is_blank(cells: pa.ChunkedArray) -> np.ndarray:
    if is_text(cells.type):
        cells = pc.fill_null(cells, "")
        return pc.or_(pc.equal(cells, ""), pc.utf8_is_space(cells)).to_numpy()
    return cells.is_null(nan_is_null=True).to_numpy()
