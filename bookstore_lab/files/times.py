"""Times as people write them. One order of day and month holds for a whole column."""

import re
from contextlib import suppress
from datetime import date, datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from bookstore_lab.errors import InputError
from bookstore_lab.files.numbers import read_numbers
from bookstore_lab.files.table import Column, encode, is_missing

TIME = "datetime64[us]"
REMEDY = "Correct it, or give the spelling with --date-format, such as '%d.%m.%Y %H:%M'."
COUNTED_FROM = {"unix": ("s", "unix"), "unix-ms": ("ms", "unix"), "excel": ("D", "1899-12-30")}

_PARTS = (
    r"(?i)^(?P<day>.*?)(?:(?:T|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d(?:[.,]\d+)?))? ?(?P<half>[AP]M)? ?"
    r"(?P<zone>Z|UTC|GMT|(?:UTC|GMT)?[+-]\d\d(?::?\d\d)?)?)?$"
)
_THREE_NUMBERS = re.compile(r"(\d{1,4})[./-] ?(\d{1,2})[./-] ?(\d{1,4})\.?")


def read_times(column: Column) -> np.ndarray:
    """Times in UTC, with NaT where one is missing. A time with no zone is taken as UTC."""
    file_format = column.table.file_format
    try:
        return _read(column, file_format.date_format)
    except InputError:
        if file_format.date_format or not file_format.usual_date_format:
            raise
        return _read(column, file_format.usual_date_format)


def _read(column: Column, spelling: str | None) -> np.ndarray:
    if pa.types.is_timestamp(column.cells.type) or pa.types.is_date(column.cells.type):
        return column.cells.cast(pa.timestamp("us"), safe=False).to_numpy()
    # The quick way: ISO 8601, which no reader can mistake.
    for zone in () if spelling and spelling.startswith("%Y-%d") else ("UTC", None):
        with suppress(pa.ArrowInvalid, pa.ArrowNotImplementedError):
            if column.is_text:
                cells = pc.if_else(pc.equal(column.cells, ""), None, column.cells)
                return cells.cast(pa.timestamp("us", zone)).to_numpy()
    if spelling in COUNTED_FROM:
        return _counted(column, *COUNTED_FROM[spelling])

    codes, distinct = encode(column.text())
    times = _as_told(distinct, spelling) if spelling else _inferred(column, distinct, codes)
    if (
        spelling
        and spelling[:2] in ("%d", "%m")
        and (np.isnat(times) & ~is_missing(distinct)).any()
    ):
        # One format may serve two columns, of which only one has hours: keep to its order.
        times = _inferred(column, distinct, codes, day_first=spelling[:2] == "%d")
    unreadable = np.isnat(times) & ~is_missing(distinct)
    counts = np.asarray(pc.match_substring_regex(distinct, r"^[\d.]+$"))
    remedy = REMEDY
    if (counts & unreadable).any():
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


def _inferred(
    column: Column, distinct: pa.Array, codes: np.ndarray, day_first: bool | None = None
) -> np.ndarray:
    found = pc.extract_regex(pc.utf8_normalize(distinct, "NFKC"), _PARTS)
    parts = {
        field.name: pc.fill_null(part, "").to_pandas()
        for field, part in zip(found.type, found.flatten(), strict=True)
    }
    hour, minute, second = (
        parts[name]
        .str.replace(",", ".")
        .replace("", "0")
        .astype("float64[pyarrow]")
        .to_numpy(float)
        for name in ("hour", "minute", "second")
    )
    half = parts["half"].str.upper()
    hour = np.where(half == "", hour, hour % 12 + 12 * (half == "PM"))
    zone, zones = pd.factorize(parts["zone"])
    seconds = 3600 * hour + 60 * minute + second - np.array(list(map(_offset, zones)))[zone]

    day, days = pd.factorize(parts["day"])
    if day_first is None:
        day_first = _is_day_first(column, days.tolist(), day[codes])
    times = _days(days.tolist(), day_first)[day] + np.round(seconds * 1e6).astype("m8[us]")
    times[(hour > 23) | (minute > 59) | (second >= 61)] = np.datetime64("NaT", "us")
    has_zone = (parts["zone"] != "").to_numpy()
    if has_zone.any():
        column.refuse(
            (~has_zone & ~np.isnat(times))[codes],
            "gives a time zone in other rows, but none",
            "Give every time a zone, or none.",
        )
    return times


def _offset(zone: str) -> int:
    digits = re.sub(r"\D", "", zone).ljust(4, "0")
    return (-1 if "-" in zone else 1) * (3600 * int(digits[:2]) + 60 * int(digits[2:]))


def _days(days: list[str], day_first: bool) -> np.ndarray:
    return np.array([_day(text, day_first) for text in days], dtype=TIME)


def _is_day_first(column: Column, days: list[str], day_of_row: np.ndarray) -> bool:
    day_first, month_first = _days(days, True), _days(days, False)
    lead = np.isnat(month_first).sum() - np.isnat(day_first).sum()
    if lead == 0:
        differ = day_first.view(np.int64) != month_first.view(np.int64)
        column.refuse(
            differ[day_of_row],
            "could be day first or month first",
            "Say which with --date-format, such as '%d.%m.%Y' or '%m/%d/%Y %H:%M'.",
        )
    _refuse_year_first(column, days, day_first if lead >= 0 else month_first, day_of_row)
    return bool(lead >= 0)


def _refuse_year_first(
    column: Column, days: list[str], read: np.ndarray, day_of_row: np.ndarray
) -> None:
    """24-11-05 also reads with the year last, but a column of such days then sprawls."""
    short = np.array([bool(re.fullmatch(r"\d\d([./-]\d\d?){2}", day)) for day in days])
    if not short.any():
        return
    other = _days([f"20{day}" for day in days], True)[short]
    if np.ptp(other) < np.ptp(read[short]):
        column.refuse(
            short[day_of_row],
            "could start with the year",
            "Say which with --date-format, such as '%y-%m-%d' or '%d-%m-%y'.",
        )


def _day(text: str, day_first: bool) -> date | None:
    with suppress(ValueError, OverflowError):
        if numbers := _THREE_NUMBERS.fullmatch(text):
            first, second, third = map(int, numbers.groups())
            if len(numbers[1]) == 4:
                return date(first, second, third)
            year = third if third > 99 else datetime.strptime(numbers[3], "%y").year
            return date(year, second, first) if day_first else date(year, first, second)
        if re.fullmatch(r"(19|20)\d{6}", text):
            return date.fromisoformat(text)
        if re.search("[A-Za-z]{3}", text) and ":" not in text and len(text) < 40:
            # dateutil fills in whatever is absent, so two defaults show whether anything was.
            one, other = (parser.parse(text, default=datetime(2000 + n, n, n)) for n in (1, 3))
            return one.date() if one == other else None
    return None
