"""Times as people write them. One order of day and month holds for a whole column."""

import re
from contextlib import suppress
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bookstore_lab.errors import InputError
from bookstore_lab.files.cells import encode, matches
from bookstore_lab.files.days import TIME, infer_day_first, parse_days, refuse_year_first
from bookstore_lab.files.numbers import read_numbers
from bookstore_lab.files.table import Column, is_missing

REMEDY = "Correct it, or give the format with --date-format, such as '%d.%m.%Y %H:%M'."
COUNTED_FROM = {"unix": ("s", "unix"), "unix-ms": ("ms", "unix"), "excel": ("D", "1899-12-30")}

_PARTS = (
    r"(?i)^(?P<day>.*?)(?:(?:T|,? +(?:at )?)(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d(?:[.,]\d+)?))? ?(?:(?P<half>[AP])\.?M\.?)? ?"
    r"(?P<zone>Z|UTC|GMT|(?:UTC|GMT)?[+-]\d\d(?::?\d\d)?)?)?$"
)
_PLAIN_NUMBER = r"^[+-]?\d*[.,]?\d*$"


def on_the_clock(column: Column, times: np.ndarray) -> np.ndarray:
    """The column's `times` in the zone that it wrote them in, so that a day is a local day."""
    if pa.types.is_timestamp(column.cells.type):
        return pc.local_timestamp(column.cells).cast(pa.timestamp("us"), safe=False).to_numpy()
    parts = pc.extract_regex(column.text(), _PARTS)
    zones = pc.fill_null(pc.struct_field(parts, "zone"), "")
    codes, distinct = encode(zones)
    return times + np.array(list(map(_offset, distinct.to_pylist())), "m8[s]")[codes]


def read_times(column: Column) -> np.ndarray:
    """Times in UTC, with NaT where one is missing. A time with no zone is taken as UTC."""
    if _is_typed(column):
        return column.cells.cast(pa.timestamp("us"), safe=False).to_numpy()
    if column.mixed is not None:
        rows, typed, others = column.set_aside(date)
        times = read_times(others).copy()
        times[rows] = [pd.Timestamp(value).to_datetime64().astype(TIME) for value in typed]
        return times
    given, usual = column.table.file_format.date_format, column.table.file_format.usual_date_format
    if given or not usual:
        return _read(column, given)
    # A usual format that fits every cell is right, but any number would fit a count of seconds.
    first, second = (None, usual) if usual in COUNTED_FROM else (usual, None)
    try:
        return _read(column, first)
    except InputError:
        return _read(column, second)


def holds_times(column: Column) -> bool:
    """Whether some cells are filled, and all of those are times. Plain numbers never are."""
    if not looks_like_times(column):
        return False
    if _is_typed(column) or _iso(column) is not None:
        return True
    text = column.text().unique()
    return bool(_could_be_times(column, text.filter(~is_missing(text))).all())


def looks_like_times(column: Column) -> bool:
    """Whether nearly all of the first filled cells are times. The rest are then mistakes."""
    if _is_typed(column):
        return column.cells.null_count < len(column.cells)
    if not column.is_text:
        return False
    text = column.sample()[:200]
    if not len(text) or (matches(text, r"\d") & ~matches(text, _PLAIN_NUMBER)).mean() < 0.9:
        return False
    return bool(_could_be_times(column, text).mean() >= 0.9)


def _is_typed(column: Column) -> bool:
    return pa.types.is_timestamp(column.cells.type) or pa.types.is_date(column.cells.type)


def _could_be_times(column: Column, text: pa.Array) -> np.ndarray:
    day, days = pd.factorize(_parts(text)["day"])
    possible = ~np.isnat(parse_days(days.tolist(), True)) | ~np.isnat(
        parse_days(days.tolist(), False)
    )
    possible = possible[day]
    file_format = column.table.file_format
    for spelling in {file_format.date_format, file_format.usual_date_format} - set(COUNTED_FROM):
        if spelling:
            possible |= ~np.isnat(_as_told(text, spelling))
    return possible & ~matches(text, _PLAIN_NUMBER)


def _iso(column: Column) -> np.ndarray | None:
    """The quick way, for ISO 8601, which no reader can mistake."""
    if not column.is_text:
        return None
    start, cells = column.sample()[:1], column.cells
    for kind in pa.timestamp("us", "UTC"), pa.timestamp("us"):
        with suppress(pa.ArrowInvalid):
            start.cast(kind)  # Arrow is slow to fail on a whole column.
            if pc.min(pc.binary_length(cells)).as_py() in range(len("2025-01-01")):
                cells = pc.if_else(is_missing(cells), None, cells)
            return cells.cast(kind).to_numpy()
    return None


def _read(column: Column, spelling: str | None) -> np.ndarray:
    if not (spelling or "").startswith("%Y-%d") and (times := _iso(column)) is not None:
        return times
    if spelling in COUNTED_FROM:
        if not looks_like_times(column):
            return _counted(column, *COUNTED_FROM[spelling])
        spelling = None  # The option is meant for another column.

    codes, distinct = encode(column.text())
    filled = ~is_missing(distinct)
    times = _as_told(distinct, spelling) if spelling else _inferred(column, distinct, codes)
    if spelling and spelling[:2] in ("%d", "%m") and (np.isnat(times) & filled).any():
        # One format may serve two columns, of which only one has hours, so only its order is kept.
        times = _inferred(column, distinct, codes, spelling)
    unreadable = np.isnat(times) & filled
    remedy = REMEDY
    if matches(distinct.filter(unreadable), _PLAIN_NUMBER).any():
        remedy = "For a count of seconds or days, give --date-format unix, unix-ms or excel."
    column.refuse(unreadable[codes], "is not a time", remedy)
    return times[codes]


def _counted(column: Column, unit: str, origin: str) -> np.ndarray:
    times = pd.to_datetime(
        counts := read_numbers(column), unit=unit, origin=origin, errors="coerce"
    )
    absurd = ~np.isnan(counts) & ~((times.year >= 1900) & (times.year < 2200))
    column.refuse(absurd, "is not a time", "Check --date-format.")
    return times.round("ms").to_numpy(TIME)


def _as_told(distinct: pa.Array, spelling: str) -> np.ndarray:
    try:
        times = pd.to_datetime(distinct.to_pandas(), format=spelling, utc=True, errors="coerce")
    except (ValueError, re.error):
        return np.full(len(distinct), "NaT", TIME)
    return times.dt.tz_localize(None).to_numpy(TIME)


def _parts(text: pa.Array) -> pd.DataFrame:
    """Each time's day, hour, minute, second, half of the day and zone, as text."""
    text = pc.utf8_normalize(text, "NFKC")
    if matches(text, r"(?i)[AP]\.?M\b").any():  # 3 PM is 3:00 PM.
        text = pc.replace_substring_regex(text, r"(?i)( \d\d?) ?([AP]\.?M\b)", r"\1:00 \2")
    found = pc.extract_regex(text, _PARTS)
    parts = pa.table([pc.fill_null(part, "") for part in found.flatten()], found.type.names)
    return parts.to_pandas(types_mapper=pd.ArrowDtype)


def _numbers(text: pd.Series) -> np.ndarray:
    codes, distinct = pd.factorize(text)
    return np.array([float(part.replace(",", ".") or 0) for part in distinct.tolist()])[codes]


def _inferred(
    column: Column, distinct: pa.Array, codes: np.ndarray, order: str | None = None
) -> np.ndarray:
    """`order` is a format that shows whether the day or the month comes first."""
    parts = _parts(distinct)
    hour, minute, second = (_numbers(parts[name]) for name in ("hour", "minute", "second"))
    morning, afternoon = (parts["half"].isin(list(half)).to_numpy(bool) for half in ("aA", "pP"))
    impossible = (hour > np.where(morning, 12, 23)) | (minute > 59) | (second >= 61)
    hour = np.where(morning | afternoon, hour % 12 + 12 * afternoon, hour)
    zone, zones = pd.factorize(parts["zone"])
    seconds = 3600 * hour + 60 * minute + second - np.array(list(map(_offset, zones)))[zone]

    day, days = pd.factorize(parts["day"])
    day_first = order[:2] == "%d" if order else infer_day_first(column, days.tolist(), day[codes])
    if "%y" not in (order or ""):
        refuse_year_first(column, days.tolist(), day_first, day[codes])
    times = parse_days(days.tolist(), day_first)[day] + np.round(seconds * 1e6).astype("m8[us]")
    times[impossible] = np.datetime64("NaT", "us")
    has_zone = (parts["zone"] != "").to_numpy(bool)
    if has_zone.any():
        column.refuse(
            (~has_zone & ~np.isnat(times))[codes],
            "has a time zone in some rows, but none",
            "Give every time a zone, or none.",
        )
    return times


def _offset(zone: str) -> int:
    digits = re.sub(r"\D", "", zone).ljust(4, "0")
    return (-1 if "-" in zone else 1) * (3600 * int(digits[:2]) + 60 * int(digits[2:]))
